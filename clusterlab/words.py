"""Numbers in captions and messages."""


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(1200, "empty row")
    ('1 row', '1,200 empty rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
