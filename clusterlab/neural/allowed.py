"""The values that the networks' parameters may take."""

from numbers import Real

from ..validation import Allowed, one_of, whole

AUTO = one_of("auto")
FLAG = one_of(True, False)
SHARE = Allowed(lambda v: isinstance(v, Real) and 0 <= float(v) < 1, "a number from 0 to below 1")
WIDTHS = Allowed(
    lambda v: isinstance(v, list | tuple) and all(map(whole(1).accepts, v)),
    "a tuple of layer widths, such as (8,) or (64, 64)",
)
DEVICE = Allowed(
    lambda v: isinstance(v, str) and (v in ("auto", "cpu", "cuda") or (v[:5] == "cuda:" and v[5:].isdigit())),
    "'auto', 'cpu', 'cuda' or 'cuda:N'",
)
