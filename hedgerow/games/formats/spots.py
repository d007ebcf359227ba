"""A hold'em spot in TOML. Its keys are the arguments of `Holdem`."""

import inspect
import tomllib

from hedgerow.errors import FileError, refuse_unknown
from hedgerow.files.archive import Record
from hedgerow.files.disk import FilePath, naming, read_text
from hedgerow.games.poker.holdem import Holdem


def read_spot(path: FilePath, **changes: object) -> Holdem:
    """The spot in a file, with `changes` in place of its own settings."""
    with naming(path):
        return Holdem(**_settings(path, changes))


def _settings(path: FilePath, changes: Record) -> Record:
    # A word processor's quotes cannot be part of any setting.
    text = read_text(path).translate(str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' "))
    try:
        settings = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"this is not valid TOML: {error}") from None
    settings |= changes
    parameters = inspect.signature(Holdem).parameters
    refuse_unknown("setting", settings, parameters)
    for key, parameter in parameters.items():
        if key not in settings and parameter.default is parameter.empty:
            raise FileError(f"the setting {key} is missing")
    if isinstance(ranges := settings["ranges"], dict):
        if strays := [key for key in ranges if key in parameters]:
            raise FileError(f"{strays[0]} is under [ranges]: move it above that line")
        refuse_unknown("key of ranges", ranges, ["oop", "ip"])
        settings["ranges"] = (ranges.get("oop", ""), ranges.get("ip", ""))
    return settings
