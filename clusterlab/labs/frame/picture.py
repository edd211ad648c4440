"""What a lab shows at one stop of its slider, as plain data.

Positions are in the plane of the picture: use `lab.xy` for the points and `lab.view.project` for others.
A colour is the name of an ink in `palette.INKS`, or any CSS colour.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints
from ...constraints import Constraints
from ...projection import with_gaps


@dataclass
class Lines:
    """A path through `xy`, broken at rows of NaN. With `cluster` it takes that cluster's colour."""

    xy: ArrayLike
    color: str = "ink"
    cluster: int | None = None
    width: float = 1.5
    dashed: bool = False
    opacity: float = 1.0
    fill: float = 0.0  # The opacity of the inside.
    above: bool = False  # Over the points, not under them.


@dataclass
class Dots:
    """Big markers over the points: "center" is solid and can be dragged, "ring" circles something."""

    xy: ArrayLike
    clusters: ArrayLike | None = None
    style: Literal["center", "ring"] = "center"
    color: str = "ink"


@dataclass
class Raster:
    """A background, top row first, over (left, right, bottom, top).

    `values` is a table of cluster numbers, drawn pale, or a uint8 picture with 3 or 4 channels.
    """

    values: ArrayLike
    extent: tuple[float, float, float, float]
    smooth: bool = True


@dataclass
class Text:
    xy: ArrayLike
    text: str
    color: str = "ink"


@dataclass
class Pictures:
    """Draw these rows of an image data set as their pictures."""

    rows: ArrayLike


Mark = Lines | Dots | Raster | Text | Pictures


@dataclass
class Frame:
    """One real result and how to draw it. Only `labels` is needed."""

    labels: Ints
    caption: str = ""  # One sentence under the status line.
    _: KW_ONLY
    caption_note: str = ""  # Scores after the caption. A lecture hides them.
    facts: Sequence[str] | None = None  # For the status line. By default: clusters and noise.
    score: tuple[str, float] | None = None  # Replaces NMI, or the silhouette.
    marks: Sequence[Mark] = ()

    hollow: Bools | None = None  # Points to draw as outlines.
    faint: Bools | None = None  # Points to draw as grey dots: not yet decided.
    memberships: Floats | None = None  # (n, k) shares by which to blend the clusters' colours.
    radius: float | None = None  # A circle of this size follows the pointer.

    title: str = ""
    note: str = ""  # A score after the title. A lecture hides it with the others.
    points: Floats | None = None  # Other positions than the data's, such as an embedding.
    axes: tuple[str, str] | None = None
    extent: tuple[float, float, float, float] | None = None  # (left, right, bottom, top) to keep in sight.
    beside: Sequence[Frame] = ()  # More panels.
    small: bool = False  # As a panel beside: a thumbnail without axes.

    cursors: dict[str, float] | None = None  # Lines on the chart, by plotly axis. Default: {"x": the stop}.
    traces: dict[int, dict[str, Any]] = field(default_factory=dict)  # Changes to the chart's traces.

    model: Any = None  # The fitted estimator, or a function that fits it when somebody asks.
    constraints: Constraints | None = None
    error: Exception | None = None


def links(xy: Floats, pairs: Ints, **style: Any) -> Lines:
    """A straight line between the two rows of each pair."""
    return Lines(with_gaps(xy[pairs]), **style)


def boxes(extents: ArrayLike, **style: Any) -> Lines:
    """A rectangle for each row (left, right, bottom, top)."""
    corners = [[0, 2], [1, 2], [1, 3], [0, 3], [0, 2]]
    return Lines(with_gaps(np.reshape(extents, (-1, 4))[:, corners]), **style)


def ellipse(center: ArrayLike, covariance: ArrayLike, **style: Any) -> Lines:
    """The outline at one standard deviation. For a circle of radius r, pass r² times the identity."""
    variances, directions = np.linalg.eigh(np.asarray(covariance, dtype=float))
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return Lines(np.asarray(center) + (circle * np.sqrt(variances.clip(0))) @ directions.T, **style)
