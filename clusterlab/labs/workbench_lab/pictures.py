"""Pictures as a table with one row each, so that the workbench treats them like any other data."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from ...arrays import Ints
from ...datasets.table_data import TableData
from ...files.table import Table
from ...validation import MAX_DENSE_CELLS, check_points

SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"}
SIDE = 32  # Picture files are shrunk to this many pixels each way before they are compared.
SHOWN_SIDE = 240


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Album(TableData):
    """`X` holds the pixels. `originals` are the files or Pillow images that they were shrunk from, if any."""

    shape: tuple[int, ...]
    originals: Sequence[Any] = field(default=())

    def standardized(self) -> Self:
        return self  # All pixels have one unit already.

    def picture(self, row: int, side: int = SHOWN_SIDE) -> str:
        """A PNG in the form that an <img> takes as its address."""
        if self.originals:
            image = _opened(self.originals[row])
        else:
            pixels = self.X[row] - self.X[row].min()
            levels = (255 * pixels / (pixels.max() or 1)).astype(np.uint8).reshape(self.shape)
            image = Image.fromarray(levels if levels.ndim == 3 else 255 - levels)
        image.thumbnail((side, side))
        image.save(content := io.BytesIO(), "png")
        return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"


def album_of_arrays(pixels: np.ndarray, name: str = "pictures", y: Ints | None = None, **more: Any) -> Album:
    """From an array of shape (pictures, height, width) or (pictures, height, width, channels)."""
    if pixels.shape[3:] not in [(), (1,), (3,), (4,)]:
        raise ValueError(f"Give pictures the shape (count, height, width) or (..., 3), not {pixels.shape}.")
    shape = pixels.shape[1:3] if pixels.shape[3:] == (1,) else pixels.shape[1:]
    X = check_points(pixels.reshape(len(pixels), -1))
    table = pd.DataFrame({"picture": more.pop("names", range(len(X)))})
    size = " × ".join(map(str, shape))
    return Album(
        name,
        X,
        y,
        [f"pixel {i}" for i in range(X.shape[1])],
        image_shape=(shape[0], shape[1]) if len(shape) == 2 else None,
        fates={},
        source=Table(table, notes=[f"The pictures are compared by their {size} pixel values."]),
        columns=[],
        used=[],
        label=None,
        has_unit=np.zeros(X.shape[1], bool),
        shape=shape,
        **more,
    )


def album_of_files(originals: Sequence[Any], name: str = "pictures") -> Album:
    """From picture files or Pillow images."""
    if len(originals) > (most := MAX_DENSE_CELLS // (3 * SIDE**2)):
        raise ValueError(f"The workbench takes at most {most:,} picture files. Use a sample.")
    pixels = np.array([_opened(one).resize((SIDE, SIDE)) for one in originals]) / 255
    grey = (pixels == pixels[..., :1]).all()
    names = [row if isinstance(one, Image.Image) else Path(one).name for row, one in enumerate(originals)]
    return album_of_arrays(pixels[..., 0] if grey else pixels, name, names=names, originals=originals)


def album_of_folder(folder: Path) -> Album:
    files = sorted((f for f in folder.iterdir() if is_picture(f) and f.name[0] != "."), key=lambda f: f.name)
    if not files:
        raise ValueError(f"The folder {folder} holds no pictures. Name a table, or a folder of pictures.")
    return album_of_files(files, folder.resolve().name)


def is_picture(item: object) -> bool:
    return isinstance(item, Image.Image) or (
        isinstance(item, str | Path) and Path(item).suffix.lower() in SUFFIXES
    )


def _opened(original: Any) -> Image.Image:
    if not isinstance(original, Image.Image):
        try:
            with Image.open(original) as image:
                image.draft("RGB", (SHOWN_SIDE, SHOWN_SIDE))  # Decodes a large photograph much faster.
                return _opened(ImageOps.exif_transpose(image))
        except (OSError, Image.DecompressionBombError) as error:
            raise ValueError(f"{original} cannot be read as a picture ({error}). Leave it out.") from None
    on_white = Image.new("RGBA", original.size, "white")
    return Image.alpha_composite(on_white, original.convert("RGBA")).convert("RGB")
