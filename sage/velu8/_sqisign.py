"""The verification of SQIsign signatures."""

import ctypes
import struct
from typing import Any, overload

from ._batch import Batch, Task
from ._calls import Operation, Request
from ._errors import Error, named
from ._library import find_set, lib
from ._values import bytes_of, kind_of

NAMES = "SQIsign_p324_3, SQIsign_p500_27 and SQIsign_p664_17"
Bytes = bytes | bytearray | memoryview


class SQIsign:
    """A parameter set of SQIsign 3.0: "SQIsign_p324_3", "SQIsign_p500_27" or "SQIsign_p664_17"."""

    name: str

    def __init__(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f'expected a name such as "SQIsign_p324_3", not {kind_of(name)}')
        self.name = name
        self._set = find_set(lib.velu8_sqisign_find, name, NAMES)

    def __reduce__(self) -> tuple[type["SQIsign"], tuple[str]]:
        return type(self), (self.name,)

    def __repr__(self) -> str:
        return f"velu8.SQIsign({self.name!r})"

    # fmt: off
    @overload
    def verify(
        self, public_key: Bytes, message: Bytes, signature: Bytes,
        *, threads: int = 1, progress: bool = False,
    ) -> bool: ...
    @overload
    def verify(
        self, public_key: object, message: object, signature: object,
        *, threads: int = 1, progress: bool = False,
    ) -> Any: ...  # noqa: ANN401
    def verify(
        self, public_key: object, message: object, signature: object,
        *, threads: int = 1, progress: bool = False,
    ) -> Any:
        """Whether the signature is valid.  A key or signature of the wrong length is not.

        A list of any of the three is a batch, and gives a list of verdicts.  Such a list is true
        even if they are all false: test it with all()."""
        sizes = lib.velu8_sqisign_signature_bytes(self._set), lib.velu8_sqisign_pk_bytes(self._set)
        operation = Operation(lib.velu8_sqisign_verify, self._set)

        def task(key: Any, text: Any, signed: Any) -> Task[bool]:  # noqa: ANN401
            key, text = named("public_key", bytes_of, key), named("message", bytes_of, text)
            signed = named("signature", bytes_of, signed)
            if (len(signed), len(key)) != sizes:
                return False
            pointer, length = bytes(ctypes.c_char_p(text)), struct.pack("N", len(text))
            try:
                yield Request(operation, (signed, key, pointer, length), held=text)
            except Error:
                return False
            return True

        batch = Batch.of_lists(public_key=public_key, message=message, signature=signature)
        return batch.run(task, threads, progress)
    # fmt: on
