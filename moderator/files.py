"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

DRAFT = ".unfinished"


@contextmanager
def writing(path: Path, *, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Only its owner can read the file. Without `overwrite`, raises `FileExistsError`."""
    handle, draft = tempfile.mkstemp(DRAFT, f".{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        (os.replace if overwrite else os.link)(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # Some network shares cannot do this.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)  # Otherwise a power cut could undo the rename.
        finally:
            os.close(folder)


def write(path: Path, data: bytes, *, overwrite: bool = True) -> None:
    with writing(path, overwrite=overwrite) as file:
        file.write(data)
