"""Batches.  Each item is a task: a generator that yields its requests to the library, is sent
their outputs or thrown their errors, and returns its result.  Like requests share one call."""

import importlib
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from typing import Any, SupportsIndex, TypeVar

from ._calls import Operation, Reply, Request, thread_count
from ._errors import Error

T = TypeVar("T")
Task = Generator[Request, Sequence[bytes], T]


class Batch:
    """Arguments of which some may be lists.  The others are the same for every item."""

    def __init__(self, **arguments: tuple[Any, bool]) -> None:
        """Takes each argument's value, and whether that is a list of items."""
        lengths = {name: len(value) for name, (value, many) in arguments.items() if many}
        if len(set(lengths.values())) > 1:
            counts = ", ".join(f"{count} for {name}" for name, count in lengths.items())
            raise Error("length", f"the lists of a batch differ in length: {counts}")
        self._single = not lengths
        self._rows = [
            [value[k] if many else value for value, many in arguments.values()]
            for k in range(max(lengths.values(), default=1))
        ]

    @classmethod
    def of_lists(cls, **arguments: object) -> "Batch":
        return cls(**{name: (value, isinstance(value, list)) for name, value in arguments.items()})

    def run(
        self, task: Callable[..., Task[Any]], threads: SupportsIndex = 1, progress: bool = False
    ) -> Any:  # noqa: ANN401
        """Returns the results, or raises the first item's error."""
        tasks, threads = [task(*row) for row in self._rows], thread_count(threads)
        if not progress:
            return self._deliver(self._drive(tasks, threads, lambda _: None))
        tqdm = importlib.import_module("tqdm.auto").tqdm
        with tqdm(total=len(tasks), unit="item", unit_scale=True) as bar:
            return self._deliver(self._drive(tasks, threads, bar.update))

    def each(self, convert: Callable[..., object]) -> Any:  # noqa: ANN401
        """The same for work that makes no request."""

        def task(*row: object) -> Task[object]:
            yield from ()
            return convert(*row)

        return self.run(task)

    def _drive(
        self, tasks: list[Task[Any]], threads: int, advance: Callable[[float], object]
    ) -> list[Any]:
        outcomes: list[Any] = [None] * len(tasks)
        left = [1.0] * len(tasks)
        waiting: dict[Operation, dict[int, Request]] = defaultdict(dict)

        def resume(k: int, reply: Reply | None, share: float) -> None:
            step: Any = tasks[k].throw if isinstance(reply, Error) else tasks[k].send
            try:
                request = step(reply)
                waiting[request.operation][k] = request
            except StopIteration as stop:
                outcomes[k], share = stop.value, left[k]
            except Error as error:
                outcomes[k], share = error, left[k]
            except TypeError as error:
                raise TypeError(str(error) if self._single else f"item {k}: {error}") from None
            left[k] -= share
            advance(share)

        for k in range(len(tasks)):
            resume(k, None, 0)
        while waiting:
            requests = waiting.pop(operation := next(iter(waiting)))
            replies = operation.replies([*requests.values()], threads)
            for (k, request), reply in zip(requests.items(), replies, strict=True):
                resume(k, reply, request.share)
        return outcomes

    def _deliver(self, outcomes: Sequence[Any]) -> Any:  # noqa: ANN401
        if self._single:
            if isinstance(outcomes[0], Error):
                raise outcomes[0].with_traceback(None)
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
