"""A lab's controls and state: settings, presets, edits and Undo. Every change ends in one new film."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from ...datasets import Dataset
from ...projection import View, views
from . import controls
from .film import in_words
from .gestures import Gesture
from .player import Player
from .script import Script
from .stage import as_dataset

Settings = Mapping[str, Any]


class Desk(Script):
    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        own_controls: Sequence[widgets.Widget] = (),
        seed: int = 0,
        settings: Settings | None = None,
        presets: Mapping[str, Settings] | None = None,
        hide: Sequence[str] = (),
        lecture: bool = False,
    ) -> None:
        self.slider = controls.slider(self.slider_name, ["…"])
        self.player = Player()
        self.edits: dict[str, Any] = {}  # What the user has clicked or dragged; see `edit`.
        self.presets = dict(presets or {})
        self._history: list[tuple[Dataset, dict[str, Any]]] = []
        self._held = 1  # Above 0 while changes are being gathered into one new film.
        self._wanted: Any = None  # The slider's value to open the next film on.

        self._own = [control for control in own_controls if isinstance(control, widgets.ValueWidget)]
        self._examples = controls.choice("data", self.examples)
        self._view = controls.choice("view", [""])
        self._seed = controls.seed_box(seed)
        self._preset = controls.choice("preset", ["", *self.presets])
        self._load(self.example(self.examples[0]) if X is None else as_dataset(X, y))

        shared = [self._examples] * (X is None and len(self.examples) > 1)
        shared += [
            self._view,
            *[self._seed] * (self.seeded or (self.seeded_examples and X is None)),
            self._preset,
        ]
        self.controls = {c.description: c for c in [self.slider, *self._own, *shared]}
        self._lay_out([*own_controls, *shared], hide, lecture)
        self._connect()
        self._held = 0
        self.apply(settings or {})
        self.opening_settings = self.settings

    @property
    def view(self) -> View:
        return self._views[self._view.value]

    @property
    def seed(self) -> int:
        return self._seed.value

    @property
    def settings(self) -> dict[str, Any]:
        """All that `apply` needs to bring this picture back."""
        values = {
            name: control.value for name, control in self.controls.items() if control is not self._preset
        }
        values[self.slider_name] = self.slider.value if self._slider_is_set else self._wanted
        return values | {"data": self.data, "edits": self.edits}

    def apply(self, settings: Settings) -> None:
        """Set controls by name, as in `lab.apply({"MinPts": 8})`. "data" is a data set or its name."""
        unknown = settings.keys() - {*self.controls, "data", "edits"}
        if unknown:
            raise ValueError(f"This lab has no control {unknown.pop()!r}. It has {', '.join(self.controls)}.")
        if self._slider_is_set and settings.keys() == {self.slider_name}:
            self._go_to(controls.nearest(self.stops, settings[self.slider_name]))
            return
        with self.changing():
            if "seed" in settings:
                self._seed.value = settings["seed"]
                if self.seeded_examples and self.data.name in self.examples:
                    settings = {"data": self.data.name, **settings}
            if (data := settings.get("data", self.data)) is not self.data:
                self._load(
                    self.example(data)
                    if isinstance(data, str) and data in self.examples
                    else as_dataset(data)
                )
            self.edits = settings.get("edits", self.edits)
            for name in settings.keys() - {"data", "edits", self.slider_name}:
                controls.set_value(self.controls[name], settings[name])
            self._wanted = settings.get(self.slider_name, self._wanted)

    def edit(self, data: Dataset | None = None, at: Any = None, **edits: Any) -> None:
        """Change `data` or entries of `edits` in a way that Undo takes back, and move the slider to `at`."""
        self._history.append((self.data, self.edits))
        with self.changing():
            self.data, self.edits = data or self.data, self.edits | edits
            self._wanted = self._wanted if at is None else at

    def undo(self) -> None:
        if self._history:
            with self.changing():
                self.data, self.edits = self._history.pop()

    def reset(self) -> None:
        self._history.append((self.data, self.edits))
        self.apply(self.opening_settings)

    def remember(self, name: str) -> None:
        """Keep the present data, seed and controls as a preset."""
        self.presets[name] = self.settings
        self._preset.options = controls.options_for(["", *self.presets])
        self._preset.layout.display = None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Make any number of changes, and then one new film."""
        if not self._held and self._slider_is_set:
            self._wanted = self.keep_place()
        self._held += 1
        try:
            yield
        finally:
            self._held -= 1
            if not self._held:
                self._new_film()

    def refresh(self) -> None:
        """Compute the film again, after a change that no control made."""
        with self.changing():
            pass

    def guarded(self, action: Callable[..., None]) -> Callable[..., None]:
        """Wrap a widget's callback, so that an error shows in the lab and not in a hidden log."""

        def run(*arguments: Any) -> None:
            try:
                if not self._held:
                    action(*arguments)
            except Exception as error:
                self.player.problem = ""  # So that the same mistake, made twice, is announced twice.
                self.player.problem = in_words(error)

        return run

    def brush(self, gesture: Gesture) -> None:
        self.edit(self.stage.with_stroke(gesture.xy, next(iter(gesture.rows), None)))

    def _load(self, data: Dataset) -> None:
        data = self.take(data)
        self.data, self.edits, self._wanted, self._history = data, {}, None, []
        if data.name in self.examples:
            self._examples.value = data.name
        self._views = views(data.X, data.feature_names, features=data.image_shape is None)
        self._view.options = controls.options_for(self._views)
        self._view.index = 0
        self._view.layout.display = None if len(self._views) > 1 else "none"
        self.fit_controls()

    def _lay_out(self, others: list[widgets.Widget], hide: Sequence[str], lecture: bool) -> None:
        if unknown := set(hide) - set(self.controls):
            raise ValueError(
                f"There is no control {unknown.pop()!r} to hide. Try {', '.join(self.controls)}."
            )
        for name in hide:
            self.controls[name].add_class("cl-hidden")
        self._preset.layout.display = None if self.presets else "none"
        self._seed.add_class("cl-seed")
        self.slider.add_class("cl-main")
        bar = widgets.Box([self.slider, *others]).add_class("cl-controls")
        body: widgets.DOMWidget = self.player.view
        if self.sidebar:
            body = widgets.Box([body, self.sidebar.view]).add_class("cl-bench")
        self.widget = widgets.VBox([bar, body]).add_class("cl-lab")
        self.player.setup = {
            "title": self.title,
            "tools": [{"name": tool.name, "kind": tool.kind, "hint": tool.hint} for tool in self.tools()],
            "keys": list(self.keys()),
            "legend": self.legend,
            "charted": self.charted,
            "lecture": lecture,
            "live": True,
        }

    def _connect(self) -> None:
        # Linked in the browser, so dragging needs no trip to the kernel.
        self._link = widgets.jslink((self.slider, "index"), (self.player, "index"))
        for control in [*self._own, self._view]:
            control.observe(self.guarded(lambda change: self.refresh()), "value")
        self._seed.observe(self.guarded(lambda change: self.apply({"seed": change.new})), "value")
        self._examples.observe(self.guarded(lambda change: self.apply({"data": change.new})), "value")
        self._preset.observe(self.guarded(self._choose_preset), "value")

    def _choose_preset(self, change: Any) -> None:
        if change.new:
            self.apply(self.presets[change.new])

    def _go_to(self, stop: int) -> None:
        self.slider.index = self.player.index = stop

    @property
    def _slider_is_set(self) -> bool:
        return hasattr(self, "film") and bool(self.stops) and not self.film.failed

    def _new_film(self) -> None:
        raise NotImplementedError
