"""What the pointer can do in a lab's main panel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ...arrays import Floats


@dataclass(frozen=True)
class Gesture:
    """A finished gesture: `rows` of the data, and `xy` places of shape (m, 2) in the picture.

    | kind    | rows                                         | xy                 |
    |---------|----------------------------------------------|--------------------|
    | "click" | the point clicked, if any                    | where              |
    | "pair"  | two points, clicked one after the other      | the second click   |
    | "carry" | the point dragged, and the nearest at its end | where it was put   |
    | "drag"  | the number of the "center" dot dragged       | where it was put   |
    | "brush" | the point on which the stroke began, if any  | the sprayed places |
    """

    rows: list[int]
    xy: Floats


@dataclass(frozen=True)
class Tool:
    """A button that puts the pointer in a mode. `use` is called after each gesture."""

    name: str
    kind: Literal["click", "pair", "carry", "drag", "brush"]
    use: Callable[[Gesture], None]
    hint: str = ""
