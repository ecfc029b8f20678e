"""The exception for refused input."""

from typing import Literal

Status = Literal[
    "argument",
    "not_finite",
    "range",
    "negative",
    "inverted_box",
    "unknown_id",
    "duplicate_id",
    "too_many",
    "too_large",
    "mismatch",
    "thread",
    "cone",
    "closed",
]


class Error(ValueError):
    """A call was refused, and the index is as it was. `status` names the kind of fault."""

    __module__ = "closeby"

    def __init__(self, message: str, status: Status = "argument") -> None:
        super().__init__(message)
        self.status = status
