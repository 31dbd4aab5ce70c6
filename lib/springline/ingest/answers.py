"""The questions that a file raises, and the user's answers to them."""

from collections.abc import Iterable, Mapping

from springline.core.errors import InputError, Question


class Answers:
    """Collects every open question, so that the user can answer them all at once."""

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        self.given = dict(given or {})
        self._open: dict[str, Question] = {}

    def ask(self, key: str, text: str, options: Iterable[str]) -> str | None:
        question = Question(key, text, tuple(options))
        if self.given.get(key) in question.options:
            return self.given[key]
        self._open.setdefault(key, question)
        return None

    def require_all(self) -> None:
        if self._open:
            raise InputError(
                "The file can be read in more than one way.", questions=list(self._open.values())
            )
