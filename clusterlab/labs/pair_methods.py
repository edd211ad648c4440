"""Whatever a user hands to the constraints lab as a method, behind one way to call it."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from sklearn.base import ClusterMixin, clone
from sklearn.utils.validation import has_fit_parameter

from ..arrays import Floats, Ints
from ..constrained.cop_kmeans import COPKMeans
from ..constrained.cvqe import CVQE
from ..constrained.lcvqe import LCVQE
from ..constrained.mpck_means import MPCKMeans
from ..constrained.pck_means import PCKMeans
from ..constraints import Constraints
from .frame.student import student_labels

Fit = Callable[[Constraints], tuple[Ints, Any]]

METHODS: Mapping[str, Any] = {
    "COP-k-Means": COPKMeans,
    "textbook": COPKMeans(algorithm="textbook"),
    "PCK-Means": PCKMeans,
    "MPCK-Means": MPCKMeans,
    "CVQE": CVQE,
    "LCVQE": LCVQE,
}


def by_name(given: Any) -> dict[str, Any]:
    """From one method, a list of them, or a dict that names them."""
    entries = list(given.values() if isinstance(given, Mapping) else given if is_several(given) else [given])
    named: dict[str, Any] = {}
    for number, entry in enumerate(entries):
        method = METHODS.get(entry) if isinstance(entry, str) else entry
        if not isinstance(method, ClusterMixin) and not callable(method):
            raise ValueError(
                f"{entry!r} is not a method. Give a clusterer such as cl.PCKMeans, a function of "
                f"(X, k, must_link, cannot_link), or one of these names: {', '.join(METHODS)}."
            )
        usual = (name for name, known in METHODS.items() if known is method)
        name = next(usual, getattr(method, "__name__", type(method).__name__))
        name = str(list(given)[number]) if isinstance(given, Mapping) else name
        named[f"{name} ({number + 1})" if name in named else name] = method
    if not named:
        raise ValueError("Give at least one method.")
    return named


def is_several(given: Any) -> bool:
    return isinstance(given, Mapping | list | tuple)


def fitter(method: Any, X: Floats, n_clusters: int, seed: int) -> Fit:
    """A function from pairs to the labels and the fitted model. A class gets one start, to be quick."""
    if isinstance(method, type) or method is METHODS["textbook"]:
        estimator = method() if isinstance(method, type) else clone(method)
        settings = {"n_clusters": n_clusters, "n_init": 1, "random_state": seed, "verbose": False}
    elif isinstance(method, ClusterMixin):
        estimator = clone(method)
        settings = {"random_state": seed} if getattr(method, "random_state", None) is None else {}
    else:
        return lambda pairs: (student_labels(method, X, n_clusters, pairs.must_link, pairs.cannot_link), None)
    estimator.set_params(**{name: settings[name] for name in settings.keys() & estimator.get_params()})

    def fit(pairs: Constraints) -> tuple[Ints, Any]:
        if hasattr(estimator, "refit"):  # It can reuse the work that does not depend on the pairs.
            model = copy(estimator if hasattr(estimator, "labels_") else estimator.fit(X)).refit(pairs)
        elif has_fit_parameter(estimator, "constraints"):
            model = clone(estimator).fit(X, constraints=pairs)
        else:
            model = clone(estimator).fit(X)
        return model.labels_, model

    return fit
