"""A hold'em spot in TOML. Its keys are the arguments of `Holdem`."""

import inspect
import tomllib
from typing import Any

from hedgerow.errors import FileError, unknown
from hedgerow.files.disk import naming, read_text
from hedgerow.games.poker.spot import Holdem


def read_spot(path: Any, **changes: Any) -> Holdem:
    """The spot in a file, with `changes` in place of its own settings."""
    with naming(path):
        return Holdem(**_settings(path, changes))


def _settings(path: Any, changes: dict[str, Any]) -> dict[str, Any]:
    # A word processor's quotes cannot be part of any setting.
    text = read_text(path).translate(str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' "))
    try:
        settings = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"this is not valid TOML: {error}") from None
    settings |= changes
    parameters = inspect.signature(Holdem).parameters
    for key in settings.keys() - parameters.keys():
        raise unknown("setting", key, parameters)
    for key, parameter in parameters.items():
        if key not in settings and parameter.default is parameter.empty:
            raise FileError(f"the setting {key} is missing")
    if isinstance(ranges := settings["ranges"], dict):
        for key in ranges.keys() - {"oop", "ip"}:
            if key in parameters:
                raise FileError(f"{key} is under [ranges]: move it above that line")
            raise unknown("key of ranges", key, ["oop", "ip"])
        settings["ranges"] = (ranges.get("oop", ""), ranges.get("ip", ""))
    return settings
