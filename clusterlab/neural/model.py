"""What the estimators built on the training loop have in common."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.base import TransformerMixin

from ..arrays import Floats
from ..steps import Estimator
from .allowed import AUTO, DEVICE, FLAG, WIDTHS
from .storage import Storable

# Longer inputs let the random first weights drown what the pairs teach. Shorter ones learn curves slowly.
INPUT_LENGTH = 3.0


def is_wide(X: Floats) -> bool:
    """Pictures and texts need wider layers, a lower rate and dropout. Tables train best without."""
    return X.shape[1] > 40


class NeuralModel(Storable, Estimator):
    """An estimator with a network, `network_`, which can `save` and `load`.

    A parameter left at "auto" is chosen from the shape of the data; docs/networks.md has the table.
    `hidden` lists the widths of the hidden layers. `scale` centres and scales the features, so that their
    units do not matter. `anneal` lowers the learning rate to zero over the second half of training.
    `device="auto"` trains on CUDA where there is one; the fitted model lives on the CPU. `verbose` shows a
    progress bar once training has taken a few seconds.
    """

    _dtype = [np.float64, np.float32]  # Either stays as it is, so MNIST is not doubled in memory.
    _allowed = {"hidden": WIDTHS | AUTO, "anneal": FLAG, "scale": FLAG, "device": DEVICE}

    def _settings(self, auto: dict[str, Any]) -> SimpleNamespace:
        """The parameters named in `auto`, which supplies the value of each one left at "auto"."""
        given = {name: getattr(self, name) for name in auto}
        return SimpleNamespace(**{name: auto[name] if v == "auto" else v for name, v in given.items()})


class Embedder(TransformerMixin, NeuralModel):
    """A model whose `transform` gives each point a new place, in float32."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
