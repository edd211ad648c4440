"""STING's SQL-like queries. The grammar is a reconstruction that covers the paper's examples."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from math import inf, nextafter
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

GRAMMAR = r"""
query: _SELECT (_REGION | statistic ("," statistic)*) _FROM NAME _WHERE _condition (_AND _condition)*
statistic: (RANGE | MEAN | MIN | MAX | COUNT) "(" NAME ")"

_condition: density | area | attribute | location | confidence
density: DENSITY _IN interval
area: AREA interval
attribute: NAME RANGE interval [_WITH _PERCENT interval]
location: LOCATION NAME
confidence: _WITH CONFIDENCE "="? NUMBER
!interval: ("(" | "[") NUMBER "," NUMBER (")" | "]")

NAME: /[^\W\d][\w-]*/ | /"[^"\n]+"/
NUMBER: /[+-]?(∞|[Ii][Nn][Ff]\b|([0-9]+(_[0-9]+)*(\.[0-9]*)?|\.[0-9]+)([Ee][+-]?[0-9]+)?)/
%ignore /\s+/
"""
# A keyword is a whole word, so "area-code" is a name. Quotes make a name of anything, even "area".
KEYWORDS = "_SELECT _REGION _FROM _WHERE _AND _IN _WITH _PERCENT DENSITY AREA LOCATION CONFIDENCE"
STATISTICS = "RANGE MEAN MIN MAX COUNT"
MAX_LENGTH = 10_000


class QueryError(ValueError):
    """A mistake in a query. The message shows the spot, and `position` is its index in the text."""

    def __init__(self, problem: str, text: str, position: int, length: int = 1) -> None:
        super().__init__(problem, text, position, length)
        self.problem, self.text, self.position, self.length = problem, text, position, length

    def __str__(self) -> str:
        before = self.text[: self.position].rpartition("\n")[2][-60:]
        after = self.text[self.position :].partition("\n")[0][:40]
        line = "".join(sign if sign.isprintable() else " " for sign in before + after)
        return f"{self.problem}\n    {line}\n    {' ' * len(before)}{'^' * min(self.length, 40)}"


class Interval(NamedTuple):
    """It includes both ends."""

    low: float
    high: float


ANY = Interval(0, inf)


class Requirement(NamedTuple):
    """The share `percent` of a cell's values of attribute `name` must lie in `values`."""

    name: str
    values: Interval
    percent: Interval


@dataclass
class Query:
    """What was asked. `statistics` holds pairs such as ("mean", "age")."""

    statistics: list[tuple[str, str]] = field(default_factory=list)
    density: Interval = ANY
    area: Interval = ANY
    requirements: list[Requirement] = field(default_factory=list)
    location: str | None = None
    confidence: float = 0.95


@cache
def _parser() -> Lark:
    words = f"{KEYWORDS} {STATISTICS}".split()
    terminals = "".join(rf"{word}.2: /{word.strip('_')}(?![\w-])/i" + "\n" for word in words)
    return Lark(GRAMMAR + terminals, start="query", parser="lalr")


def parse(text: str, attributes: Collection[str], locations: Collection[str]) -> Query:
    """Read a query about a map that has these attributes and named locations."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise ValueError(f"A query is a string of at most {MAX_LENGTH:,} characters.")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        explained = _explain(error, text)
    else:
        return _Reader(text, attributes, locations).read(tree)
    raise explained  # Out here it does not hold on to lark's error, which cannot be sent between processes.


def _explain(error: Any, text: str) -> QueryError:
    def in_words(terminal: str) -> str:
        special = {"NAME": "a name", "NUMBER": "a number", "$END": "the end of the query"}
        if terminal in special or terminal in f"{KEYWORDS} {STATISTICS}".split():
            return special.get(terminal, terminal.strip("_"))
        return f"'{_parser().get_terminal(terminal).pattern.value}'"

    *others, last = sorted(map(in_words, error.interactive_parser.accepts()))
    expected = f"Expected {', '.join(others)}{' or ' if others else ''}{last}"
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return QueryError(f"{expected}, but the query ends here.", text, len(text.rstrip()))
    found = str(error.token) if isinstance(error, UnexpectedToken) else error.char
    return QueryError(f"{expected}, not {found[:40]!r}.", text, error.pos_in_stream, len(found))


@dataclass
class _Reader:
    """Turns a parse tree into a Query, and checks what a grammar cannot."""

    text: str
    attributes: Collection[str]
    locations: Collection[str]

    def read(self, tree: Tree) -> Query:
        query, seen = Query(), set()
        clauses: list[Any] = [child for child in tree.children if isinstance(child, Tree)]
        for clause in clauses:
            kind, (first, second, *rest) = clause.data, clause.children
            if kind == "statistic":
                query.statistics.append((first.type.lower(), self.name(second, "attribute", self.attributes)))
            elif kind == "attribute":
                query.requirements.append(self.requirement(first, *rest))
            elif kind in seen:
                raise self.error(f"{first.type} is given twice. Keep one.", first)
            elif kind == "location":
                query.location = self.name(second, "location", self.locations)
            elif kind == "confidence":
                query.confidence = _number(second)
                if not 0 < query.confidence < 1:
                    raise self.error("CONFIDENCE lies between 0 and 1, such as 0.9.", second)
            else:
                setattr(query, kind, self.interval(second, f"{first.type} cannot be negative.", 0))
            seen.add(kind)
        return query

    def requirement(self, name: Token, values: Any, percent: Any) -> Requirement:
        attribute = self.name(name, "attribute", self.attributes)
        low, high = self.interval(values)
        opening, *_, closing = values.children
        low = nextafter(low, inf) if opening == "(" and abs(low) < inf else low
        high = nextafter(high, -inf) if closing == ")" and abs(high) < inf else high
        if low > high:
            raise self.error("This range is empty. Square brackets include its ends.", opening, closing)
        advice = "PERCENT takes shares from 0 to 1: write 0.7 for 70%."
        shares = Interval(0.5, 1) if percent is None else self.interval(percent, advice, 0, 1)
        return Requirement(attribute, Interval(low, high), shares)

    def interval(self, tree: Any, advice: str = "", least: float = -inf, most: float = inf) -> Interval:
        opening, low, _, high, closing = tree.children
        for bound in (low, high):
            if not least <= _number(bound) <= most:
                raise self.error(advice, bound)
        if _number(low) > _number(high):
            raise self.error("This interval is reversed. Put the smaller number first.", opening, closing)
        if _number(low) == inf or _number(high) == -inf:
            raise self.error("This interval holds no number.", opening, closing)
        return Interval(_number(low), _number(high))

    def name(self, token: Token, kind: str, known: Collection[str]) -> str:
        name = token.strip('"')
        if name not in known:
            choices = ", ".join(f'"{other}"' for other in list(known)[:20])
            advice = f"Choose from {choices}." if known else f"This map has no {kind}s."
            raise self.error(f"There is no {kind} {name[:40]!r}. {advice}", token)
        return name

    def error(self, problem: str, first: Any, last: Any = None) -> QueryError:
        return QueryError(problem, self.text, first.start_pos, (last or first).end_pos - first.start_pos)


def _number(token: Token) -> float:
    return float(token.replace("∞", "inf"))
