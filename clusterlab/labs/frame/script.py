"""What the author of a lab writes. `Lab` adds everything that runs it."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, ClassVar

import ipywidgets as widgets
lazy from plotly.graph_objects import Figure

from ...arrays import Floats, Ints
from ...datasets import Dataset
from .drawn import Drawn
from .film import Film
from .gestures import Gesture, Tool
from .picture import Frame
from .stage import Stage, as_dataset
lazy from ...plots import lines, subplots


class Script:
    """`prepare` and `frame` must be written. The rest have defaults."""

    title: ClassVar[str] = "Lab"
    slider_name = "step"
    examples: ClassVar[Sequence[str]] = ("blobs",)  # The data on offer when none is given.
    legend: Sequence[tuple[str, str, str]] = ()  # (sign, ink, meaning)
    match_colors: ClassVar[bool] = True  # False where a cluster's number is already its identity.
    seeded: ClassVar[bool] = True  # False where the method involves no chance.
    seeded_examples: ClassVar[bool] = False  # True where the seed draws the example's points instead.
    charted: ClassVar[bool] = True
    savable: ClassVar[bool] = True  # False where the lab is nothing without its kernel.
    unlisted: ClassVar[Sequence[str]] = ()  # Controls that the status line need not name.
    sidebar: Drawn | None = None  # A panel of the lab's own, beside the picture.

    data: Dataset
    stage: Stage
    film: Film
    slider: widgets.SelectionSlider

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

    def keep_place(self) -> Any:
        """The slider's value to look for in the next film."""
        return self.slider.value

    def chart(self) -> Figure:
        """The figure beside the points. It is also asked for while `self.film` is incomplete."""
        name = max((frame.score[0] for frame in self.film.frames.values() if frame.score), default="")
        figure = lines(list(self.stops), {name: self.film.scores}, x=self.slider_name)
        return figure.update_yaxes(range=[-0.02, 1.02]) if name == "NMI" else figure

    def above_score(self, name: str, shares_x: bool = True) -> Figure:
        """For `chart`: an empty plot of `name`, in row 1, above the score."""
        score = Script.chart(self)
        both = subplots(2, 1, shared_xaxes=shares_x, vertical_spacing=0.08 if shares_x else 0.2)
        both.add_trace(score.data[0], row=2, col=1)
        return both.update_layout(
            showlegend=False,
            yaxis_title=name,
            yaxis2={"title": score.layout.yaxis.title, "range": score.layout.yaxis.range},
            xaxis2_title=self.slider_name,
        )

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

    def take(self, data: Dataset) -> Dataset:
        """What the lab uses of data that it is given, such as a sample."""
        return data

    def fit_controls(self) -> None:
        """Suit the lab's own controls to data that has just been loaded."""

    def descriptions(self) -> Sequence[str] | None:
        """For each row, text to show on hover in place of its values."""
        return None

    def brush(self, gesture: Gesture) -> None:
        """What a stroke of the brush does."""
        raise NotImplementedError

    @property
    def X(self) -> Floats:
        return self.data.X

    @property
    def y(self) -> Ints | None:
        return self.data.y

    @property
    def xy(self) -> Floats:
        return self.stage.xy

    @property
    def stops(self) -> Sequence[Any]:
        return self.film.stops
