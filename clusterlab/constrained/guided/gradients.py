"""Describe a picture by which way its edges run, region by region.

After Dalal and Triggs, "Histograms of oriented gradients for human detection", 2005. Shifting a stroke by
a pixel changes most of its pixels, but hardly changes these numbers.
"""

import numpy as np

from ...arrays import Floats

N_DIRECTIONS = 12
GRID = 7


def gradient_histograms(X: Floats, image_shape: tuple[int, ...]) -> Floats:
    """For each flattened picture, the strength of its edges in each direction and each cell of a grid."""
    height, width = image_shape[:2]
    pictures = X.astype(np.float32).reshape(len(X), height, width, -1).transpose(0, 3, 1, 2)
    down, across = np.gradient(pictures, axis=(2, 3))
    strength = np.hypot(down, across) + np.float32(1e-12)
    down, across = down / strength, across / strength
    rows, columns = _cells(height), _cells(width)
    histograms = []
    for angle in np.linspace(0, 2 * np.pi, N_DIRECTIONS, endpoint=False, dtype=np.float32):
        match = np.maximum(across * np.cos(angle) + down * np.sin(angle), 0)
        for _ in range(3):
            match *= match  # The eighth power of a cosine: an edge counts for about three directions.
        histograms.append(rows @ (match * strength) @ columns.T)
    # The root keeps a few strong edges from drowning the faint ones.
    return np.sqrt(np.stack(histograms, axis=1).reshape(len(X), -1))


def _cells(n_pixels: int) -> Floats:
    """How much each pixel (column) counts towards each of the overlapping cells (row) along one side."""
    n_cells = min(GRID, n_pixels)
    places = (np.arange(n_pixels) + 0.5) * n_cells / n_pixels - 0.5
    shares = np.exp(-2 * (places - np.arange(n_cells)[:, None]) ** 2)
    return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
