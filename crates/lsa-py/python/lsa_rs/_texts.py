"""Texts as the lists of strings that the Rust side borrows."""

from collections.abc import Iterable


def is_missing(value: object) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def as_list(values: Iterable[object], name: str) -> list[object]:
    if isinstance(values, str | bytes):
        raise ValueError(f"{name} must be an iterable of strings, not one string; put it in a list")
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{name} must have one dimension; pass a single column")
    # Far faster than iterating over a pandas column.
    return list(values.tolist() if hasattr(values, "tolist") else values)


def as_texts(documents: Iterable[object]) -> list[str]:
    """Bytes are read as UTF-8. Anything else that is no string is an error."""

    def text(number: int, value: object) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, bytes):
            return value.decode()
        remedy = 'fill it with ""' if is_missing(value) else "convert it with str"
        raise ValueError(f"document {number} (from 0) is {value!r:.40}, not a string; {remedy}")

    values = enumerate(as_list(documents, "the documents"))
    return [value if type(value) is str else text(number, value) for number, value in values]
