"""The errors that Springline raises on purpose. Each message is written for the user."""

from collections.abc import Sequence
from dataclasses import dataclass

LISTED_PROBLEMS = 50


class SpringlineError(Exception):
    """The base of every error below."""


@dataclass(frozen=True)
class RowProblem:
    """Something wrong or odd in one row of a file. Rows count from 1, as in a spreadsheet."""

    row: int
    cause: str
    sheet: str = ""

    def __str__(self) -> str:
        place = f"Sheet {self.sheet}, row" if self.sheet else "Row"
        return f"{place} {self.row}: {self.cause}"


@dataclass(frozen=True)
class Question:
    """What a file leaves ambiguous. `answers={key: option}` settles it."""

    key: str
    text: str
    options: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.text} Settle it with answers={{{self.key!r}: ...}}, one of: {', '.join(self.options)}."


class InputError(SpringlineError, ValueError):
    """A file or an argument cannot be used. Nothing was stored."""

    def __init__(
        self, summary: str, *, problems: Sequence[RowProblem] = (), questions: Sequence[Question] = ()
    ) -> None:
        self.summary, self.problems, self.questions = summary, tuple(problems), tuple(questions)
        lines = [summary, *map(str, questions), *map(str, problems[:LISTED_PROBLEMS])]
        if len(problems) > LISTED_PROBLEMS:
            lines.append(f"... and {len(problems) - LISTED_PROBLEMS} more, in the error's `problems`.")
        super().__init__("\n".join(lines))


class SiteError(SpringlineError):
    """A site cannot be opened or written."""


class ModelError(SpringlineError):
    """A model file is missing, damaged or made by another solver version."""


class SolverError(SpringlineError):
    """A run ended without an answer."""


class CollapseError(SolverError):
    """The ground finds no equilibrium: the opening collapses."""


class ConvergenceError(SolverError):
    """The iteration ran out of steps before it reached either equilibrium or collapse."""
