"""What every lab is built from. docs/extending.md shows how."""

from .controls import checkbox, choice, slider
from .gestures import Gesture, Tool
from .lab import Lab
from .picture import Dots, Frame, Lines, Mark, Pictures, Raster, Text, boxes, ellipse, links
from .steps_lab import StepsLab

__all__ = [
    "Dots", "Frame", "Gesture", "Lab", "Lines", "Mark", "Pictures", "Raster", "StepsLab", "Text", "Tool",
    "boxes", "checkbox", "choice", "ellipse", "links", "slider",
]  # fmt: skip
