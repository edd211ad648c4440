"""Compute a film in short slices and feed it to the player, so that the kernel stays free."""

import asyncio
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count

from . import wire
from .film import Film, in_words
from .player import Player

FIRST_FRAME_PATIENCE = 0.5  # Seconds to wait for a first frame before showing progress instead.
SLICE = 0.04
CHART_INTERVAL = 0.7


@contextmanager
def interruptible() -> Iterator[None]:
    """Between cells the kernel ignores its Stop button, so an endless loop would hold it for good."""
    if threading.current_thread() is not threading.main_thread():  # Signals reach no other thread.
        yield
        return
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


class Projector:
    """Runs one film's `work`, a generator that adds frames and may yield notes on its progress."""

    _serial = count()

    def __init__(
        self,
        player: Player,
        film: Film,
        work: Iterator[str | None],
        scene: wire.Wire,
        chart: Callable[[], str],
    ) -> None:
        self.player, self.film = player, film
        self._work, self._scene, self._chart = work, scene, chart
        self._id = next(self._serial)
        self._sent: set[int] = set()
        self._note = ""
        self._task: asyncio.Task[None] | None = None
        self.done = False

    def start(self) -> None:
        """Show the current frame at once, and the rest when the kernel has time."""
        self.run(lambda: bool(self.film.frames), FIRST_FRAME_PATIENCE)
        with suppress(RuntimeError):  # A script has no event loop. It gets frames when it asks for them.
            self._task = asyncio.get_running_loop().create_task(self._fill())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def run(self, until: Callable[[], bool] = lambda: False, seconds: float = float("inf")) -> None:
        """Work until the condition holds, the time is up or nothing is left, then send what is new."""
        deadline = time.perf_counter() + seconds
        try:
            while not (self.done or until() or time.perf_counter() > deadline):
                self._note = next(self._work) or ""
        except StopIteration:
            self.done = True
        except KeyboardInterrupt:
            self.done = True
            self.player.problem = "Interrupted. Change a control, or press Reset, to compute again."
            raise
        finally:
            self._send()

    def resend(self) -> None:
        """For a page that has just loaded."""
        self._send_batch(list(self.film.packed))

    def send_chart(self) -> None:
        try:
            self.player.chart = {"figure": self._chart() if self.film.colors else ""}
        except Exception as error:
            self.player.problem = f"The chart could not be drawn. {in_words(error)}"

    async def _fill(self) -> None:
        await asyncio.sleep(0.01)  # Let the first frame leave.
        charted = time.perf_counter()
        while not self.done:
            with suppress(KeyboardInterrupt), interruptible():
                self.run(seconds=SLICE)
            if time.perf_counter() - charted > CHART_INTERVAL and not self.done:
                self.send_chart()
                charted = time.perf_counter()
            await asyncio.sleep(0.002)  # Long enough for waiting messages to be handled.
        self.send_chart()

    def _send(self) -> None:
        film, player = self.film, self.player
        new = [stop for stop in film.packed if stop not in self._sent]
        with player.hold_sync():
            if new and not self._sent:
                player.scene = self._scene
                player.reel = {
                    "film": self._id,
                    "length": len(film.stops),
                    "frames": [film.packed[s] for s in new],
                }
            elif new:
                self._send_batch(new)
            elif not player.reel:
                player.scene = self._scene  # Grey points, while the very first frame is in the making.
            counting = (
                f"Computing: {len(film.frames)} of {len(film.stops)} frames" if film.stops else "Computing"
            )
            player.progress = "" if self.done else self._note or ("" if film.complete else counting)
        self._sent.update(new)

    def _send_batch(self, stops: list[int]) -> None:
        frames = [self.film.packed[stop] for stop in stops]
        self.player.batch = {"serial": next(self._serial), "film": self._id, "frames": frames}
