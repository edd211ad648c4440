"""The widget that draws a film in the browser."""

from typing import Any

import traitlets
lazy from plotly.offline import get_plotlyjs

from .drawn import Drawn, View, module, read_web

# Plain files, joined into one module: there is no build step.
SCRIPT = read_web("stamps.js", "draw.js", "chart.js", "pointer.js", "toolbar.js", "player.js")
STYLE = read_web("player.css")


def plotly_script() -> bytes:
    return get_plotlyjs().encode()


class PlayerView(View):
    _esm = module(SCRIPT, "makePlayer")
    _css = STYLE


class Player(Drawn):
    """Holds a film in the browser and shows the frame at `index`, with no help from the kernel."""

    drawn_by = PlayerView

    index = traitlets.Int(0).tag(sync=True)
    setup: Any = traitlets.Dict().tag(sync=True)  # Tools, legend and the like.
    scene: Any = traitlets.Dict().tag(sync=True)  # What all frames share.
    reel: Any = traitlets.Dict().tag(sync=True)  # A new film, with its first frame.
    batch: Any = traitlets.Dict().tag(sync=True)  # Further frames.
    chart: Any = traitlets.Dict().tag(sync=True)
    progress = traitlets.Unicode().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)
