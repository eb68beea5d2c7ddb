"""Files that appear in a folder together, and only when all of them are whole."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def staged(folder: Path, names: list[str]) -> Iterator[Path]:
    """Gives a hidden folder to write in. If nothing is raised, its files then replace those of `names` in `folder`.

    One that was not written is removed, so that none is left from an earlier run. After an exception, even one in the
    middle of that, `folder` is as it was.
    """
    for name in names:
        if (folder / name).is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(folder / name))
    with ExitStack() as undo:
        for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            undo.callback(_remove_if_empty, missing)
        folder.mkdir(parents=True, exist_ok=True)
        new = Path(tempfile.mkdtemp(prefix=".rowcall-", dir=folder))
        try:
            yield new
            _publish(new, folder, names)
        finally:
            shutil.rmtree(new)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _publish(new: Path, folder: Path, names: list[str]) -> None:
    written = [name for name in names if (new / name).exists()]
    for name in written:
        with open(new / name, "rb") as file:
            os.fsync(file.fileno())
        if (folder / name).exists():
            shutil.copymode(folder / name, new / name)  # A private file must not become public by being replaced.
    old = Path(tempfile.mkdtemp(prefix=".rowcall-old-", dir=folder))
    try:
        for name in names:
            with suppress(FileNotFoundError):
                os.rename(folder / name, old / name)
            if name in written:
                os.rename(new / name, folder / name)
    except BaseException:
        for name in names:
            if os.path.lexists(old / name):
                os.replace(old / name, folder / name)
            elif name in written and not (new / name).exists():
                (folder / name).unlink()
        old.rmdir()  # Not reached, and so kept, if a file could not be put back.
        raise
    shutil.rmtree(old)
