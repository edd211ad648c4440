"""Where public data is kept: the folder named by CLUSTERLAB_DATA first, then the user's cache."""

import io
import os
from collections.abc import Callable
from pathlib import Path

lazy import pooch

from ..files.atomic import write_atomically


def cache_folder() -> Path:
    return Path(pooch.os_cache("clusterlab"))


def download(url: str) -> bytes:
    """The bytes at an address, with a progress bar."""
    received = io.BytesIO()
    pooch.HTTPDownloader(progressbar=True, chunk_size=2**16)(url, received, None)
    return received.getvalue()


def locate(relative: str, fetch: Callable[[], bytes] | None) -> Path:
    """The file at `relative` in either folder. If neither has it, `fetch` gives its checked content."""
    own_folder = os.environ.get("CLUSTERLAB_DATA")
    if own_folder and Path(own_folder, relative).is_file():
        return Path(own_folder, relative)
    cached = cache_folder() / relative
    if cached.is_file():
        return cached
    cure = f"put the file {relative} in a folder, and set CLUSTERLAB_DATA to that folder."
    if fetch is None:
        raise FileNotFoundError(f"clusterlab knows no address for {relative}. To use it, {cure}")
    try:
        content = fetch()
    except (OSError, EOFError, ValueError) as error:
        raise ConnectionError(
            f"Could not download {relative} ({error}). Try again online, or {cure}"
        ) from error
    cached.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(cached, content)
    return cached
