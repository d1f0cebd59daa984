"""What the runtime raises."""

from typing import Literal, TypeAlias, TypeVar

_Words = TypeVar("_Words")
Interruption: TypeAlias = Literal["cut-off", "filtered", "failed", "unfinished"]

_EXPLANATIONS: dict[Interruption, str] = {
    "cut-off": "the response was cut off at a limit",
    "filtered": "the response was stopped by a filter or a refusal",
    "failed": "the response failed",
    "unfinished": "the response is not finished",
}


class ToolboxError(Exception):
    """The built files, the handlers or the way they are used is wrong. It is the application's to mend."""


class IdentityError(ToolboxError):
    """A call lacks the user or session that its tool's cache scope needs."""


class IncompleteResponseError(ToolboxError):
    """The model's response is not complete, so none of its calls ran. `reason` is the provider's own word."""

    def __init__(self, kind: Interruption, reason: str | None) -> None:
        super().__init__(kind, reason)
        self.kind, self.reason = kind, reason

    def __str__(self) -> str:
        return f"{_EXPLANATIONS[self.kind]} ({self.reason or 'it has no stop reason'}), so no tool call was run"


class ToolCallError(Exception):
    """The model called a tool wrongly. The message is fit to hand back to it.

    A handler may raise this too, for a failure that the model should hear of.
    """


class InvalidArgumentsError(ToolCallError):
    """The arguments were refused, so the handler did not run."""


def invalid_arguments(tool: str, problem: str) -> ToolCallError:
    return InvalidArgumentsError(f"Invalid arguments for {tool}: {problem}. Correct them and call it again.")


def failure_words(tool: str, words: _Words) -> _Words | str:
    """A provider may refuse an error that has no text."""
    return words or f"The tool {tool} failed."
