"""Calls into C that Ctrl-C can leave.

Python runs a signal's handler only between such calls.  So a call that may be long runs on a thread
of its own, while the main one waits.  After Ctrl-C that thread finishes its call, and ends.

No Python code may run there, nor the garbage collector: PARI's objects, and so Sage's, corrupt
memory if another thread frees them."""

import _thread
import gc
import threading
from collections.abc import Callable
from itertools import starmap
from queue import Empty, SimpleQueue
from typing import Any

SHORT_SECONDS = 0.1
_PENDING = object()

# What each unfinished call uses, by the queue that awaits its result.
_in_use: dict[SimpleQueue[Any], object] = {}


def _wait(results: SimpleQueue[Any]) -> Any:  # noqa: ANN401
    """Briefly, since another thread may take the signal and not wake this one."""
    try:
        return results.get(timeout=SHORT_SECONDS)
    except Empty:
        return _PENDING


def directly(function: Callable[..., Any], *arguments: object, held: object = None) -> Any:  # noqa: ANN401
    return function(*arguments)


def interruptibly(function: Callable[..., Any], *arguments: object, held: object = None) -> Any:  # noqa: ANN401
    """Calls a function of ctypes.  `held` is memory that it reaches through its arguments."""
    main = threading.main_thread()
    if threading.current_thread() is not main or not main.is_alive():  # no handler would run
        return function(*arguments)
    for finished in [queue for queue in _in_use if not queue.empty()]:
        del _in_use[finished]
    results: SimpleQueue[Any] = SimpleQueue()
    _in_use[results] = arguments, held
    collects = gc.isenabled()
    try:
        gc.disable()  # while ctypes converts the arguments
        _thread.start_new_thread(next, (map(results.put, starmap(function, [arguments])),))
        result = _wait(results)
    finally:
        if collects:
            gc.enable()
    while result is _PENDING:
        result = _wait(results)
    del _in_use[results]
    return result
