"""One column of a table, once it is known what it holds."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
lazy from sklearn.feature_extraction.text import TfidfVectorizer

from ..arrays import Bools, Floats

MAX_CATEGORIES = 50
MAX_WORDS = 5000


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are the numbers, or else each row's position among the tidied `words`. NaN is a gap.

    `left_out` says why the column is no feature unless asked for. `problem` says why it cannot be one.
    """

    name: str
    kind: Literal["number", "category", "text", "date"]
    values: Floats
    words: list[str] = field(default_factory=list)
    left_out: str = ""
    problem: str = ""
    remark: str = ""

    @cached_property
    def missing(self) -> Bools:
        return np.isnan(self.values)

    def by_row(self, by_word: Any, gap: Any) -> np.ndarray:
        """Given something for each of the `words`, the same for each row."""
        return np.append(by_word, [gap], axis=0)[np.where(self.missing, -1, self.values).astype(np.int64)]

    @property
    def texts(self) -> np.ndarray:
        return self.by_row(np.array(self.words, object), "")

    @cached_property
    def word_weights(self) -> tuple[Any, np.ndarray]:
        """For a column of texts: sparse TF-IDF rows, and their words."""
        words = TfidfVectorizer(max_features=MAX_WORDS, stop_words="english", sublinear_tf=True)
        try:
            return words.fit_transform(self.texts), words.get_feature_names_out()
        except ValueError:
            raise ValueError(f"The texts in {self.name!r} hold no words to go by. Leave them out.") from None
