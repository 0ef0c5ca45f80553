"""Keeping Ctrl-C a `KeyboardInterrupt`. Importing dask-jobqueue makes it call `sys.exit`, which would lose the plan."""

import contextlib
import signal
import threading
from collections.abc import Generator
from types import FrameType


@contextlib.contextmanager
def interrupting() -> Generator[None]:
    """Meanwhile, a handler of Ctrl-C that exits raises `KeyboardInterrupt` instead."""
    handler = signal.getsignal(signal.SIGINT)
    is_main = threading.current_thread() is threading.main_thread()
    if handler is signal.default_int_handler or not callable(handler) or not is_main:
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except SystemExit:
            raise KeyboardInterrupt from None

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
