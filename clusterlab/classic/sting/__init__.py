"""STING, a statistical information grid (Wang, Yang and Muntz, VLDB 1997).

`cells` summarises the points, `language` reads a query, and `search` answers it from the summaries alone.
The paper's distribution test, closeness rule and region growing are reconstructed in simpler forms.
"""

from .language import QueryError
from .model import STING
from .search import Answer

__all__ = ["STING", "Answer", "QueryError"]
