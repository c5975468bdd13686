"""The package's exception, and how a batch reports its bad items."""

from collections.abc import Callable, Sequence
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


class Batch:
    """Arguments of which some may be lists.  The others are the same for every item."""

    def __init__(self, **arguments: tuple[Any, bool]) -> None:
        """Takes each argument's value, and whether that is a list of items."""
        lengths = {name: len(value) for name, (value, many) in arguments.items() if many}
        if len(set(lengths.values())) > 1:
            counts = ", ".join(f"{count} for {name}" for name, count in lengths.items())
            raise Error("length", f"the lists of a batch differ in length: {counts}")
        self.single = not lengths
        self.rows = [
            [value[k] if many else value for value, many in arguments.values()]
            for k in range(max(lengths.values(), default=1))
        ]

    def prepare(self, make: Callable[..., T]) -> list[T | Error]:
        """What `make` gives for each item's arguments, or why it refuses them."""
        items: list[T | Error] = []
        for k, row in enumerate(self.rows):
            try:
                items.append(make(*row))
            except Error as error:
                items.append(error)
            except TypeError as error:
                raise TypeError(str(error) if self.single else f"item {k}: {error}") from None
        return items

    def deliver(self, outcomes: Sequence[Any]) -> Any:  # noqa: ANN401
        """Returns the results, or raises the first item's error."""
        if self.single:
            if isinstance(outcomes[0], Error):
                raise outcomes[0]
            return outcomes[0]
        results = [
            Error(outcome.cause, str(outcome), k) if isinstance(outcome, Error) else outcome
            for k, outcome in enumerate(outcomes)
        ]
        for result in results:
            if isinstance(result, Error):
                error = Error(*result.args)
                error.results = results
                raise error
        return results
