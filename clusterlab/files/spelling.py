"""One number as people type it: 1.5, 1,5, 1 234,5, (12), $3 or 45%."""

import re
from typing import NamedTuple

from .cells import SHORT, tidy

MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "nat", "null", "?", "-", "--", "–", "—", "."}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
MISSING_NUMBER = MISSING | {"none", "missing", "unknown", "nd", "n.d."}  # Among words, these are answers.
DECORATED = re.compile(
    r"(?P<minus>[-(])?\+?(?P<currency>[$€£¥₹])? ?(?P<inner_minus>-)?"
    r"(?P<digits>(?:\d|[.,]\d)(?:[.,' ]?\d)*\.?(?:e[-+]?\d+)?)"
    r" ?(?P<unit>[%‰$€£¥₹]|°[cf]?|[^\W\d]{1,5}(?:/[^\W\d]{1,3})?)?(?P<last_minus>[-)])?"
)
# For each decimal mark: whole digits, perhaps in groups, then the fraction and the exponent.
STYLES = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ]\d{{2,3}})*[{group}' ]\d{{3}})([{mark}]\d*)?(e[-+]?\d+)?"
    )
    for mark, group in [(".", ","), (",", ".")]
}


class Spelling(NamedTuple):
    """A number as Python writes it, if its decimal mark is a point and if it is a comma. Empty if none."""

    point: str = ""
    comma: str = ""
    unit: str = ""


def respell(text: str) -> Spelling:
    """What a tidy text says as a number."""
    parts = DECORATED.fullmatch(text.replace("−", "-").replace("’", "'")) if len(text) < SHORT else None
    if not parts or (parts["minus"] == "(") != (parts["last_minus"] == ")"):
        return Spelling()
    sign = "-" if parts["minus"] or parts["inner_minus"] or parts["last_minus"] else ""
    bare = sign + parts["digits"].replace(" ", "").replace("'", "")
    return Spelling(
        bare.replace(",", "") if STYLES["."].fullmatch(parts["digits"]) else "",
        bare.replace(".", "").replace(",", ".") if STYLES[","].fullmatch(parts["digits"]) else "",
        (parts["currency"] or "") + (parts["unit"] or ""),
    )


def is_number(text: str) -> bool:
    spelling = respell(tidy(text))
    return bool(spelling.point or spelling.comma)
