"""The library's batch functions.  A batch goes in short parts, so that Ctrl-C can end it."""

import ctypes
import operator
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, SupportsIndex

from ._errors import Error
from ._library import Handle, buffer, check, error_of, lib
from ._waiting import SHORT_SECONDS, directly, interruptibly

LANES = 8
MAX_THREADS = 1024


def thread_count(threads: SupportsIndex) -> int:
    if not 1 <= (number := operator.index(threads)) <= MAX_THREADS:
        raise Error("argument", f"threads is {number}, and must be 1 to {MAX_THREADS}")
    return number


class Request(NamedTuple):
    """One item of a call."""

    operation: "Operation"
    inputs: Sequence[bytes]
    share: float = 0  # of its task's work, for a task that makes many requests
    held: object = None  # memory that the inputs point to


Reply = Sequence[bytes] | Error


class Operation:
    """function(handle, count, *outputs, *inputs, each, pool), and the size of an item's outputs."""

    def __init__(self, function: Any, handle: Handle, *sizes: int) -> None:  # noqa: ANN401
        self._function, self._handle, self._sizes = function, handle, sizes
        self._seconds = float("inf")  # that eight items last took

    def is_short(self) -> bool:
        return self._seconds < SHORT_SECONDS

    def replies(self, requests: Sequence[Request], threads: int) -> Iterator[Reply]:
        call = directly if len(requests) <= LANES and self.is_short() else interruptibly
        start = 0
        while start < len(requests):
            count = LANES * threads * max(1, int(SHORT_SECONDS / self._seconds))
            yield from self._part(call, requests[start : start + count], threads)
            start += count

    def _part(self, call: Any, requests: Sequence[Request], threads: int) -> list[Reply]:  # noqa: ANN401
        """The pool lasts for this call, so that no thread is ever left over at a fork."""
        count = len(requests)
        columns = map(b"".join, zip(*(request.inputs for request in requests), strict=True))
        inputs = [ctypes.create_string_buffer(data, len(data)) for data in columns]  # aligned
        outputs, each = [buffer(count * size) for size in self._sizes], (ctypes.c_int * count)()
        pool = None
        if threads > 1:
            pool = Handle(lib.velu8_pool_create, threads, destroy=lib.velu8_pool_destroy)
        start = time.perf_counter()
        status = call(
            self._function, self._handle, count, *outputs, *inputs, each, pool, held=requests
        )
        if not all(each):  # bad items may take no time at all
            self._seconds = (time.perf_counter() - start) / -(-count // LANES) + 1e-6
        check(status, each[:])
        return [
            error_of(each[k])
            if each[k]
            else [out[k * n : (k + 1) * n] for out, n in zip(outputs, self._sizes, strict=True)]
            for k in range(count)
        ]
