"""Writes a file so that a reader never sees half of it, and a failure leaves the old one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opsweep.errors import InputError

_RUN_FILES = ("manifest.json", "summary.csv", "samples.csv", "journal.jsonl", "experiment.yaml")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which then takes the place of `path`."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    if path.name in _RUN_FILES and path.with_name("manifest.json").exists():
        raise InputError(f"{path} belongs to a results folder; choose another name")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Shards on several machines may write at once, so a process id would not do.
    partial = path.with_name(f".{path.name}.{secrets.token_hex(8)}")
    try:
        partial.write_bytes(b"")
        yield partial
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | str) -> None:
    with replacing(path) as partial:
        partial.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
