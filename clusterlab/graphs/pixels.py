"""A picture as a graph, after Shi and Malik, "Normalized cuts and image segmentation" (2000)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..validation import above, between, check_points
from .neighbors import close_pairs

MAX_PIXELS = 160_000
# A speck of noise keeps some hold on its surroundings, or it would be the cheapest thing to cut off.
FAINTEST = 1e-4


def pixel_graph(image: ArrayLike, radius: float = 2.0, contrast: float = 0.1) -> sparse.csr_array:
    """Join pixels up to `radius` apart, by the weight exp(-(Δcolour / contrast)² - (Δplace / radius)²).

    `image` is height by width, with or without a last axis of channels. Colours are scaled so that the
    picture's own range is 1, and Δcolour is the root mean square over the channels.
    """
    between(1, 5).check("radius", radius)
    above(0).check("contrast", contrast)
    pixels = np.asarray(image)
    if pixels.ndim not in (2, 3) or not pixels.size:
        raise ValueError(f"An image has shape (height, width) or (height, width, 3), not {pixels.shape}.")
    height, width = pixels.shape[:2]
    limit = int(MAX_PIXELS * min(1, 4 / radius**2))
    if height * width > limit:
        raise ValueError(
            f"At this radius the limit is {limit:,} pixels, not {height * width:,}. Shrink the image first, "
            "for example with PIL's Image.thumbnail((200, 200))."
        )
    colors = check_points(pixels.reshape(height * width, -1))
    colors = colors / (np.ptp(colors, axis=0).max() or 1)
    places = np.indices((height, width), dtype=float).reshape(2, -1).T
    i, j = close_pairs(places, radius).T
    alike = np.exp(-np.mean((colors[i] - colors[j]) ** 2, axis=1) / contrast**2)
    near = np.exp(-np.sum((places[i] - places[j]) ** 2, axis=1) / radius**2)
    upper = sparse.csr_array((np.maximum(alike, FAINTEST) * near, (i, j)), shape=(len(places), len(places)))
    return upper + upper.T
