"""The package's exception."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Error(ValueError):
    """A value that the library refuses.

    cause:    a fixed word for programs, such as "kernel_order"
    item:     the index of the bad item of a batch, else None
    results:  for a batch, what each item gave: its result or its own Error; else None
    """

    def __init__(self, cause: str, message: str, item: int | None = None) -> None:
        super().__init__(cause, message, item)
        self.cause = cause
        self.item = item
        self.results: list[Any] | None = None

    def __str__(self) -> str:
        return f"{self.args[1]}" if self.item is None else f"item {self.item}: {self.args[1]}"


def named(what: str, action: Callable[..., T], *arguments: object) -> T:
    """Runs the action, and says in its errors which argument they concern."""
    try:
        return action(*arguments)
    except Error as error:
        raise Error(error.cause, f"{what}: {error}") from None
    except TypeError as error:
        raise TypeError(f"{what}: {error}") from None
