"""Must-link and cannot-link pairs: the knowledge that guides a clustering."""

from .pairs import Constraints, ContradictionError, check_constraints

__all__ = ["Constraints", "ContradictionError", "check_constraints"]
