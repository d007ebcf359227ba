"""The container of saved files: a ZIP of one JSON document and the `.npy` arrays that it names.

Nothing in it is code. The ZIP's checksums catch damage.
"""

import hashlib
import json
import math
import re
import zipfile
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import numpy as np

from hedgerow.errors import FileError

FORMAT, VERSION = "hedgerow", 1


def write_archive(stream: IO[bytes], content: dict[str, Any]) -> None:
    """Write plain data, fractions and arrays, nested in any way."""
    arrays: list[np.ndarray] = []
    document = {"format": FORMAT, "version": VERSION, "content": _encoded(content, arrays)}
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo("hedgerow.json"), json.dumps(document))
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, version=(2, 0), allow_pickle=False)


def read_archive(stream: IO[bytes]) -> dict[str, Any]:
    """What `write_archive` wrote. Tuples come back as lists."""
    with zipfile.ZipFile(stream) as archive:
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("it is compressed")
        document = json.loads(archive.read("hedgerow.json"))
        if document["format"] != FORMAT:
            raise ValueError("it is another program's")
        if document["version"] > VERSION:
            raise FileError(
                f"it was saved by a newer Hedgerow, in format version {document['version']}, "
                f"and this one reads up to version {VERSION}: upgrade to open it"
            )
        return _decoded(document["content"], archive)


def holds(path: Path) -> object:
    """What a file says that it holds, or None if it is no archive."""
    with suppress(OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
        with zipfile.ZipFile(path) as archive, archive.open("hedgerow.json") as document:
            found = re.search(rb'\["holds", "(\w+)"\]', document.read(200))
        return found and found[1].decode()
    return None


def digest(content: Any) -> str:
    """A hash of anything that could be written."""
    arrays: list[np.ndarray] = []
    hashed = hashlib.sha256(json.dumps(_encoded(content, arrays), sort_keys=True).encode())
    for array in arrays:
        hashed.update(f"{array.dtype} {array.shape}".encode())
        hashed.update(np.ascontiguousarray(array).ravel().view(np.uint8).data)
    return hashed.hexdigest()


def _encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """JSON in which every object has one key, that says what it stands for."""
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return {"objects": _encoded(value.tolist(), arrays)}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, Fraction):
        # Hexadecimal, because Python limits the length of decimal integers.
        return {"fraction": [hex(value.numerator), hex(value.denominator)]}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if hasattr(value, "items"):
        return {"mapping": [_encoded(pair, arrays) for pair in value.items()]}
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _encoded(item, arrays) for item in value]
    plain = value is None or isinstance(value, str | int | float)
    return value if plain else np.asarray(value).tolist()


def _decoded(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [item if type(item) is str else _decoded(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, body),) = value.items()
    if tag == "array":
        return _read_array(archive, f"{body}.npy")
    if tag == "mapping":
        return {
            tuple(key) if isinstance(key, list) else key: item
            for key, item in _decoded(body, archive)
        }
    if tag == "objects":
        return np.array(_decoded(body, archive), object)
    return Fraction(int(body[0], 16), int(body[1], 16)) if tag == "fraction" else float(body)


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # The checksum is compared only on reaching the end.
            raise ValueError(f"{name} is longer than its array")
    return array
