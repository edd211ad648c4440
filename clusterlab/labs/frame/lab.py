"""The frame of every lab: controls above, a film below, and the state that Python can ask for."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar

import ipywidgets as widgets
import numpy as np

from ...arrays import Floats, Ints
from ...constraints import Constraints
from ...datasets import Dataset
from ...projection import View, views
from . import controls, export, gif, wire
from .film import Film, in_words
from .gestures import Gesture, Tool
from .picture import Frame
from .player import Player, plotly_script
from .projector import Projector
from .reruns import close_on_rerun
from .stage import Stage, as_dataset

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Settings = Mapping[str, Any]


class Lab:
    """A subclass names its slider, and writes `prepare` and `frame`. See docs/extending.md.

    Every lab takes X and y (or a data set, or its name) and these options: `seed`; `settings`, starting
    values by the names of the controls; `presets`, named sets of such values; `hide`, the names of controls
    to leave out; and `lecture`, for large type and a score that stays hidden until revealed.
    """

    title: ClassVar[str] = "Lab"
    slider_name = "step"
    examples: ClassVar[Sequence[str]] = ("blobs",)  # The data on offer when none is given.
    legend: Sequence[tuple[str, str, str]] = ()  # (sign, ink, meaning)
    match_colors: ClassVar[bool] = True  # False where a cluster's number is already its identity.
    seeded: ClassVar[bool] = True
    charted: ClassVar[bool] = True
    savable: ClassVar[bool] = True  # False where the lab is nothing without its kernel.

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
        self._projector: Projector | None = None
        self._held = 1
        self._wanted: Any = None

        self._own = [control for control in own_controls if isinstance(control, widgets.ValueWidget)]
        self._examples = controls.choice("data", self.examples)
        self._view = controls.choice("view", [""])
        self._seed = controls.seed_box(seed)
        self._preset = controls.choice("preset", ["", *self.presets])
        self._load(self.example(self.examples[0]) if X is None else as_dataset(X, y))

        shared = [self._examples] * (X is None and len(self.examples) > 1)
        shared += [self._view, *[self._seed] * self.seeded, self._preset]
        self.controls = {c.description: c for c in [self.slider, *self._own, *shared]}
        self._lay_out([*own_controls, *shared], hide, lecture)
        self._connect()
        self._held = 0
        self.apply(settings or {})
        self._opening = self.settings
        close_on_rerun(self.close)

    # What a lab writes.

    def prepare(self) -> Sequence[Any] | Generator[str, None, Sequence[Any]]:
        """Do the work that all frames share, and return the slider's values. Long work yields notes."""
        raise NotImplementedError

    def frame(self, stop: int) -> Frame:
        """The result at `self.stops[stop]`."""
        raise NotImplementedError

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        """Every (stop, frame), with notes on progress between. Override it to compute several at once."""
        for stop in order:
            try:
                yield stop, self.frame(stop)
            except Exception as error:
                yield stop, self.film.blank(error)

    def opening_stop(self) -> int:
        """Where the slider starts on new data."""
        return 0

    def chart(self) -> "Figure":
        """The figure beside the points. It is also asked for while `self.film` is incomplete."""
        from ...plots import lines

        name = max((frame.score[0] for frame in self.film.frames.values() if frame.score), default="")
        figure = lines(list(self.stops), {name: self.film.scores}, x=self.slider_name)
        return figure.update_yaxes(range=[-0.02, 1.02]) if name == "NMI" else figure

    def tools(self) -> list[Tool]:
        """What the pointer can do. The first tool is in hand at the start."""
        return [
            Tool("Brush", "brush", self.brush, "Drag to add points. Start on a point to extend its class.")
        ]

    def keys(self) -> dict[str, Callable[[], None]]:
        """Keys of the lab's own, by their JavaScript names."""
        return {}

    def example(self, name: str) -> Dataset:
        """The data for one of `examples`."""
        return as_dataset(name)

    def fit_controls(self) -> None:
        """Suit the lab's own controls to data that has just been loaded."""

    def descriptions(self) -> Sequence[str] | None:
        """For each row, text to show on hover in place of its values."""
        return None

    # What a lab reads.

    @property
    def X(self) -> Floats:
        return self.data.X

    @property
    def y(self) -> Ints | None:
        return self.data.y

    @property
    def view(self) -> View:
        return self._views[self._view.value]

    @property
    def xy(self) -> Floats:
        return self.stage.xy

    @property
    def seed(self) -> int:
        return self._seed.value

    @property
    def stops(self) -> Sequence[Any]:
        return self.film.stops

    # What a user reads.

    @property
    def current(self) -> Frame:
        """The frame that the slider is on. If that is an error, it is raised."""
        self._work_until(lambda: self.slider.index in self.film.frames)
        frame = self.film.frames[self.slider.index]
        if frame.error:
            raise frame.error
        return frame

    @property
    def labels(self) -> Ints:
        return self.current.labels.copy()

    @property
    def constraints(self) -> Constraints:
        return self.current.constraints or Constraints()

    @property
    def model(self) -> Any:
        """The estimator, fitted at the current settings."""
        frame = self.current
        if callable(frame.model) and not hasattr(frame.model, "get_params"):
            frame.model = frame.model()
        return frame.model

    @property
    def settings(self) -> dict[str, Any]:
        """All that `apply` needs to bring this picture back."""
        values = {
            name: control.value for name, control in self.controls.items() if control is not self._preset
        }
        values[self.slider_name] = self.slider.value if self.stops and not self.film.failed else self._wanted
        return values | {"data": self.data, "edits": self.edits}

    # What changes the lab.

    def apply(self, settings: Settings) -> None:
        """Set controls by name, as in `lab.apply({"MinPts": 8})`. "data" is a data set or its name."""
        unknown = settings.keys() - {*self.controls, "data", "edits"}
        if unknown:
            raise ValueError(f"This lab has no control {unknown.pop()!r}. It has {', '.join(self.controls)}.")
        if self._projector and self.stops and not self.film.failed and settings.keys() == {self.slider_name}:
            self._go_to(controls.nearest(self.stops, settings[self.slider_name]))
            return
        with self.changing():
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
        self.apply(self._opening)

    def remember(self, name: str) -> None:
        """Keep the present data, seed and controls as a preset."""
        self.presets[name] = self.settings
        self._preset.options = controls.options_for(["", *self.presets])
        self._preset.layout.display = None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Make any number of changes, and then one new film."""
        if not self._held and self._projector and self.stops and not self.film.failed:
            self._wanted = self.keep_place()
        self._held += 1
        try:
            yield
        finally:
            self._held -= 1
            if not self._held:
                self._new_film()

    def keep_place(self) -> Any:
        """The slider's value to look for in the next film."""
        return self.slider.value

    def refresh(self) -> None:
        """Compute the film again, after a change that no control made."""
        with self.changing():
            pass

    def play_next_film(self) -> None:
        """Have the browser play the next film once, briskly, as the answer to a gesture."""
        self.player.send({"kind": "play"})

    def finish(self) -> Film:
        """Compute all the frames now, and return them."""
        self._work_until(lambda: False)
        return self.film

    def save_html(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write one file in which the sliders and Play work with no kernel or network."""
        export.write_new(path, export.to_html(self).encode(), overwrite)

    def save_gif(self, path: str | PathLike[str], overwrite: bool = False, seconds: float = 8) -> None:
        """Write the main slider's film as an animation that lasts about `seconds`."""
        export.write_new(path, gif.to_gif(self.finish(), self._scene, seconds), overwrite)

    def close(self) -> None:
        """Take the lab off the page and free its widgets."""
        if self._projector:
            self._projector.stop()
        for widget in [self._link, self.widget, self._examples, self._seed]:
            controls.close_tree(widget)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return (self.widget._repr_mimebundle_(**options) or {}) | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{self.title} lab: run this cell in JupyterLab to see it>"

    # The machinery.

    def _load(self, data: Dataset) -> None:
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
        self.widget = widgets.VBox([bar, self.player]).add_class("cl-lab")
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
        for control in [*self._own, self._view, self._seed]:
            control.observe(self.guarded(lambda change: self.refresh()), "value")
        self._examples.observe(self.guarded(lambda change: self.apply({"data": change.new})), "value")
        self._preset.observe(self.guarded(self._choose_preset), "value")
        self.player.on_msg(lambda _, message, buffers: self.guarded(self._receive)(message))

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

    def _choose_preset(self, change: Any) -> None:
        if change.new:
            self.apply(self.presets[change.new])

    def _receive(self, message: dict[str, Any]) -> None:
        match message["kind"]:
            case "hello" if self._projector:
                self._projector.resend()
            case "plotly":
                self.player.send({"kind": "plotly"}, [plotly_script()])
            case "undo":
                self.undo()
            case "reset":
                self.reset()
            case "key":
                self.keys()[message["key"]]()
            case "gesture":
                self.tools()[message["tool"]].use(
                    Gesture(message["rows"], np.reshape(message["xy"], (-1, 2)))
                )

    def brush(self, gesture: Gesture) -> None:
        self.edit(self.stage.with_stroke(gesture.xy, next(iter(gesture.rows), None)))

    def _go_to(self, stop: int) -> None:
        self.slider.index = self.player.index = stop

    def _new_film(self) -> None:
        earlier = None
        if self._projector:
            self._projector.stop()
            if self.stage.data.name == self.data.name:
                earlier = self.film.colors.get(self.slider.index)
        if not self._projector or self.stage.data is not self.data or self.stage.view is not self.view:
            self.stage = Stage(self.data, self.view)
            self._scene = wire.scene(self.stage, self.descriptions())
        earlier = earlier or [np.zeros(0, dtype=int) if self.y is None else self.y]
        self.film = Film(self.stage, earlier if self.match_colors else None)
        self.player.problem = ""
        self._projector = Projector(self.player, self.film, self._shoot(), self._scene, self.chart_json)
        self._projector.start()

    def chart_json(self) -> str:
        return self.chart().to_json() if self.charted else ""

    def _work_until(self, condition: Callable[[], bool]) -> None:
        assert self._projector
        if self._projector.done and not self.film.complete:  # An interrupt killed the work.
            self.refresh()
        self._projector.run(condition)
        if self._projector.done and not self.film.complete:
            self._work_until(condition)

    def _shoot(self) -> Iterator[str | None]:
        film = self.film
        held = [f"{c.description} {controls.text_of(c.value)}" for c in self._own if hasattr(c, "options")]

        def add(stop: int, frame: Frame) -> None:
            film.add(stop, frame, [f"{self.slider_name} {controls.text_of(film.stops[stop])}", *held])

        try:
            prepared = self.prepare()
            film.stops = controls.plain_values(
                (yield from prepared) if isinstance(prepared, Generator) else prepared
            )
            stop = self.opening_stop() if self._wanted is None else controls.nearest(film.stops, self._wanted)
            with self.slider.hold_sync():
                out_of_reach = stop >= len(self.slider.options)
                self.slider.options = controls.options_for(film.stops)
                if out_of_reach:  # Sent together, the browser would cut the new index down to the old range.
                    self.slider.send_state("_options_labels")
                self._go_to(stop)
            for item in self.frames(film.missing(lambda: self.slider.index)):
                if isinstance(item, str):
                    yield item
                else:
                    add(*item)
                    yield None
            if not film.complete:
                raise RuntimeError("The lab's `frames` left out some stops.")
        except Exception as error:
            film.failed = True
            film.stops = controls.values_of(self.slider)
            for stop in set(range(len(film.stops))) - film.frames.keys():
                add(stop, film.blank(error))
