"""What a batch gives back: for each job, a solution or a failure."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hedgerow.equilibria.solution import Solution
from hedgerow.errors import HedgerowError

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Failure:
    """Stands in a batch's results for a job that gave no solution."""

    name: str
    error: str
    converged = False
    stopped_short = True

    @classmethod
    def of(cls, name: str, error: Exception) -> "Failure":
        """The failure that an exception means."""
        known = isinstance(error, HedgerowError)
        return cls(name, str(error) if known else f"{type(error).__name__}: {error}")

    def summary(self) -> dict[str, object]:
        """As `Solution.summary`."""
        return {"game": self.name, "converged": False, "error": self.error}


@dataclass(frozen=True)
class Outcome:
    """How one job ended.

    Attributes:
        position: Its source's, among those of the batch.
        name: Its source, as it was given.
        file: The name of the file in the batch's folder that holds the solution, if one does.
        unsaved: Why the solution could not be saved, if it could not.
    """

    position: int
    name: str
    result: Solution | Failure
    file: str | None = None
    unsaved: str | None = None

    @property
    def error(self) -> str | None:
        """What went wrong in solving or in saving, if anything."""
        return self.result.error if isinstance(self.result, Failure) else self.unsaved

    def row(self) -> dict[str, object]:
        """The result's summary, with the file and the error where there is one."""
        notes = {"game": self.name, "file": self.file, "error": self.error}
        return {**self.result.summary(), **{name: note for name, note in notes.items() if note}}


def summary_frame(results: Iterable[Solution | Failure]) -> "pandas.DataFrame":
    """A batch's results as one DataFrame, with a row for each."""
    import pandas

    return pandas.DataFrame([result.summary() for result in results])
