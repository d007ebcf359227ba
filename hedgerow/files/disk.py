"""Reading text, and writing so that a file is either whole or as it was."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from hedgerow.errors import FileError, HedgerowError, TooLargeError

MAX_TEXT_BYTES = 2_000_000_000

FilePath = str | os.PathLike[str]


class Kind(NamedTuple):
    """A kind of file that Hedgerow writes, such as "a page", and the test of whether one is it."""

    name: str
    recognises: Callable[[Path], bool]


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name in front of any complaint, the system's included."""
    try:
        yield
    except OSError as error:
        raise FileError(f"{path}: {error.strerror or error}") from None
    except HedgerowError as error:
        named = str(error).startswith(f"{path}:")
        raise (error if named else type(error)(f"{path}: {error}")) from None


def read_text(path: FilePath) -> str:
    """A file's text, in UTF-8, UTF-16 with its mark, or Windows-1252, with plain line ends."""
    from bs4.dammit import UnicodeDammit

    if os.path.getsize(path) > MAX_TEXT_BYTES:
        raise TooLargeError(f"a text file may have up to {MAX_TEXT_BYTES / 1e9:g} GB")
    data = Path(path).read_bytes()
    if not data:
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise FileError("this is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


@contextmanager
def replacing(path: FilePath, kind: Kind | None = None) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only once it is complete and on disk."""
    with naming(path):
        check_writable(path, kind)
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            with open(path, "wb") as stream:  # A device or a pipe cannot be replaced.
                yield stream
            return
        draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
        try:
            with open(draft, "xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: FilePath, text: str, kind: Kind | None = None) -> None:
    """Write UTF-8, all at once or not at all."""
    with replacing(path, kind) as stream:
        stream.write(text.encode(errors="replace"))


def check_writable(path: FilePath, kind: Kind | None = None) -> None:
    """Refuse, before any long work, a path that cannot be written or holds another `kind`."""
    folder = Path(path).resolve().parent
    if os.path.isdir(path):
        raise FileError(f"{path}: this is a folder")
    if not os.access(folder, os.W_OK) or not folder.is_dir():
        raise FileError(f"{path}: its folder does not exist, or cannot be written to")
    if kind and os.path.isfile(path) and os.path.getsize(path) and not kind.recognises(Path(path)):
        raise FileError(f"{path}: this is not {kind.name}, so it is kept: choose another name")
