"""A film as an animated GIF: its panels and status line, without the chart. It needs no browser."""

import io
from itertools import groupby

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ... import palette
from ...arrays import Floats
from .film import Film
from .wire import Wire, unpack

WIDTH, HEIGHT, HEADER = 960, 540, 44
SMOOTHING = 2  # Pillow draws hard edges, so draw large and shrink.
CORNERS = {
    "circle": (12, 0),
    "square": (4, 0),
    "triangle-up": (3, 0),
    "diamond": (4, 45),
    "triangle-down": (3, 60),
}


def to_gif(film: Film, scene: Wire, seconds: float) -> bytes:
    if not film.colors:
        raise ValueError(f"There is nothing to animate. {film.packed[0]['caption']}")
    pictures = [draw(film.packed[stop], scene) for stop in range(len(film.stops))]
    pause = max(20, round(1000 * seconds / len(pictures)))
    content = io.BytesIO()
    pauses = [pause] * (len(pictures) - 1) + [max(pause, 1500)]
    pictures[0].save(content, "GIF", save_all=True, append_images=pictures[1:], duration=pauses, loop=0)
    return content.getvalue()


def draw(frame: Wire, scene: Wire) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, HEIGHT), "white")
    status = " · ".join(filter(None, [frame["status"], frame["score"]]))
    font = ImageFont.load_default(min(20, 2 * WIDTH // (len(status) + 4)))
    ImageDraw.Draw(picture).text((WIDTH / 2, HEADER / 2), status, _ink("ink"), font, anchor="mm")
    count = len(frame["panels"])
    rows = 1 if count <= 3 else 2
    columns = -(-count // rows)
    width, height = WIDTH // columns, (HEIGHT - HEADER) // rows
    for number, panel in enumerate(frame["panels"]):
        drawn = _panel(panel, scene, np.array([width, height]) * SMOOTHING).reduce(SMOOTHING)
        picture.paste(drawn, (number % columns * width, HEADER + number // columns * height))
    return picture.quantize(method=Image.Quantize.FASTOCTREE)


def _ink(name: str, cluster: int | None = None, opacity: float = 1) -> tuple[int, ...]:
    color = palette.INKS.get(name, [name])[0] if cluster is None else palette.color(cluster)
    return *ImageColor.getrgb(color)[:3], round(255 * opacity)


def _panel(panel: Wire, scene: Wire, size: Floats) -> Image.Image:
    points = unpack(panel["points"] or scene["points"])[: panel["colors"]["shape"][0]]
    corners = np.reshape(panel["extent"], (2, 2)).T if panel["extent"] else points
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    scale = 0.88 / ((np.ptp(corners, axis=0) / size).max() or 1)

    def place(xy: Floats) -> Floats:
        return (xy - middle) * scale * [1, -1] + size / 2

    image = Image.new("RGB", tuple(size), "white")
    pen, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(15 * SMOOTHING)

    def marker(
        at: Floats, radius: float, cluster: int, fill: tuple[int, ...] | None, edge: tuple[int, ...]
    ) -> None:
        sides, turn = CORNERS.get(palette.shape(cluster), (6, 0))
        pen.regular_polygon((*at.tolist(), radius * (1 + 1 / sides)), sides, turn, fill, edge, SMOOTHING)

    for mark in panel["marks"]:
        if mark["kind"] == "Raster":
            left, right, bottom, top = mark["extent"]
            start, end = place(np.array([[left, top], [right, bottom]])).round().astype(int)
            raster = _raster(unpack(mark["values"])).resize(tuple(end - start), Image.Resampling.NEAREST)
            image.paste(raster, tuple(start), raster)
        elif mark["kind"] == "Lines":
            for is_gap, run in groupby(
                place(unpack(mark["xy"])).tolist(), lambda corner: np.isnan(corner[0])
            ):
                if not is_gap and len(path := list(map(tuple, run))) > 1:
                    pen.polygon(path, _ink(mark["color"], mark["cluster"], mark["fill"]))
                    color = _ink(mark["color"], mark["cluster"], mark["opacity"] / (1 + mark["dashed"]))
                    pen.line(path, color, round(mark["width"] * SMOOTHING))

    radius = float(np.clip(0.18 * np.sqrt(size.prod() / (len(points) + 1)), 3, 11))
    styles = unpack(panel["styles"]) if panel["styles"] else np.zeros(len(points))
    for at, cluster, style in zip(place(points), unpack(panel["colors"]).tolist(), styles, strict=True):
        number = -1 if style == 2 else cluster
        color = _ink("", number)
        marker(at, radius * (0.6 if number < 0 else 1), number, None if style == 1 else color, color)

    for mark in panel["marks"]:
        if mark["kind"] == "Dots":
            for number, at in enumerate(place(unpack(mark["xy"]))):
                cluster = mark["clusters"][number] if mark["clusters"] else None
                fill = _ink(mark["color"], cluster) if mark["style"] == "center" else None
                marker(at, 10 * SMOOTHING, cluster or 0, fill, _ink("ink"))
        elif mark["kind"] == "Text":
            pen.text(
                tuple(place(unpack(mark["xy"]))[0]), mark["text"], _ink(mark["color"]), font, anchor="mm"
            )
    title = " · ".join(filter(None, [panel["title"], panel["note"]]))
    pen.text((size[0] / 2, 0), title, _ink("ink"), font, anchor="ma")
    return image


def _raster(values: np.ndarray) -> Image.Image:
    if values.ndim == 2:
        pale = np.array([*(_ink("", cluster, 0.17) for cluster in range(values.max() + 1)), (0, 0, 0, 0)])
        values = pale[values].astype(np.uint8)
    return Image.fromarray(values).convert("RGBA")
