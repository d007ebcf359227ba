"""The rules that have a name. A module of this package adds its own by listing them in `RULES`."""

from functools import cache
from importlib import import_module
from pathlib import Path

from hedgerow.learners.rule import Rule


@cache
def named_rules() -> dict[str, Rule]:
    """Every named rule, by name."""
    files = sorted(Path(__file__).with_name("rules").glob("[!_]*.py"))
    modules = [import_module(f"hedgerow.learners.rules.{file.stem}") for file in files]
    return {rule.name: rule for module in modules for rule in getattr(module, "RULES", ())}
