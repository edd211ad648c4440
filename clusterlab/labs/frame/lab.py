"""A lab: it runs its script into a film, shows it, and hands the results back to Python."""

from collections.abc import Callable, Generator, Iterator
from os import PathLike
from typing import Any

import numpy as np

from ...arrays import Ints
from ...constraints import Constraints
from . import controls, export, gif, wire
from .desk import Desk
from .film import Film
from .gestures import Gesture
from .picture import Frame
from .player import plotly_script
from .projector import Projector
from .reruns import close_on_rerun
from .stage import Stage


class Lab(Desk):
    """A subclass names its slider, and writes `prepare` and `frame`. See docs/extending.md.

    Every lab takes X and y (or a data set, or its name) and these options: `seed`; `settings`, starting
    values by the names of the controls; `presets`, named sets of such values; `hide`, the names of controls
    to leave out; and `lecture`, for large type and a score that stays hidden until revealed.
    """

    _projector: Projector | None = None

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
        for widget in filter(
            None, [self._link, self.widget, self._examples, self._seed, self.player, self.sidebar]
        ):
            controls.close_tree(widget)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return (self.widget._repr_mimebundle_(**options) or {}) | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{self.title} lab: run this cell in JupyterLab to see it>"

    def _connect(self) -> None:
        super()._connect()
        self.player.on_msg(lambda _, message, buffers: self.guarded(self._receive)(message))
        close_on_rerun(self)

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
        listed = [c for c in self._own if hasattr(c, "options") and c.description not in self.unlisted]
        held = [f"{control.description} {controls.text_of(control.value)}" for control in listed]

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
