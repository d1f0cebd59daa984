"""Catching words in another script that a model sometimes drops into an answer."""

from collections.abc import Awaitable, Callable, Iterable

from toolcat.runtime.errors import ToolboxError


def foreign_words(text: str, scripts: Iterable[str]) -> list[str]:
    """The runs of letters outside the allowed Unicode scripts, such as `Latin` and `Hangul`, each once."""
    import regex

    names = [scripts] if isinstance(scripts, str) else list(scripts)
    try:
        allowed = "".join(rf"\p{{Script_Extensions={regex.escape(name)}}}" for name in names)
        letter = rf"[\p{{L}}--[{allowed}\p{{Script=Common}}]]"
        return list(dict.fromkeys(regex.findall(rf"(?V1){letter}(?:{letter}|\p{{M}}|[\u200c\u200d])*", text)))
    except regex.error:
        raise ToolboxError(f"not all of {names} are Unicode scripts, such as Latin, Hangul or Han") from None


def guard_answer(answer: str, rewrite: Callable[[str], str], scripts: Iterable[str]) -> str:
    """The answer; or, if it has foreign words, one rewrite of it that has none.

    `rewrite` sends the model the instruction that it is given, after the answer, and returns the new text.
    """
    scripts = [scripts] if isinstance(scripts, str) else list(scripts)
    words = foreign_words(answer, scripts)
    return _better(answer, rewrite(_instruction(words)), scripts) if words else answer


async def aguard_answer(answer: str, rewrite: Callable[[str], Awaitable[str]], scripts: Iterable[str]) -> str:
    """As `guard_answer`, with an async `rewrite`."""
    scripts = [scripts] if isinstance(scripts, str) else list(scripts)
    words = foreign_words(answer, scripts)
    return _better(answer, await rewrite(_instruction(words)), scripts) if words else answer


def _instruction(words: list[str]) -> str:
    """Naming the words matters: asked only to try again, a model repeats them."""
    listed = ", ".join(f'"{word}"' for word in words)
    return (
        f"Your last answer has words from another language: {listed}. Give the same answer again, "
        "with each of them replaced by its equivalent in the language of the rest."
    )


def _better(original: str, rewritten: str, scripts: list[str]) -> str:
    return rewritten if rewritten and rewritten.strip() and not foreign_words(rewritten, scripts) else original
