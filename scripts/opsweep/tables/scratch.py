"""The folder in which an import is put together, and that nothing leaves behind for long."""

import fcntl
import os
import shutil
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

_PREFIX = ".import-"
_STOPPING_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


@contextmanager
def _on_stop(handler: Callable[[int, object], None] | signal.Handlers) -> Iterator[None]:
    with ExitStack() as stack:
        for number in _STOPPING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def _locked(path: Path, flags: int) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):  # Some clusters' file systems have no locks.
            descriptor = os.open(path, flags, 0o600)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def uninterrupted(folder: Path) -> Iterator[None]:
    """Neither a signal nor another import cuts into the few renames that finish an import."""
    with _locked(folder, os.O_RDONLY), _on_stop(signal.SIG_IGN):
        yield


def _clear_abandoned(folder: Path) -> None:
    """A running import holds its lock, and a killed one cannot."""
    for scratch in folder.glob(_PREFIX + "[a-z0-9_]" * 8):
        with suppress(OSError), (scratch / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(scratch)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    # An import that was killed before its folder existed worked one level up.
    _clear_abandoned(parent.resolve().parent)
    _clear_abandoned(parent)
    cleanup = ExitStack()

    def stop(number: int, _frame: object) -> None:
        cleanup.close()
        if number == signal.SIGINT:
            raise KeyboardInterrupt
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    with _on_stop(stop), cleanup:
        # It gets the name that other imports look for only once it is locked.
        unlocked = Path(mkdtemp(prefix=_PREFIX, suffix=".new", dir=parent))
        scratch = unlocked.with_suffix("")
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        cleanup.enter_context(_locked(unlocked / "lock", os.O_WRONLY | os.O_CREAT))
        yield unlocked.rename(scratch)
