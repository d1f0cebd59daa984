"""The rules' documentation, from their docstrings."""

from toolcat.rules import RULES
from toolcat.rules.ruleset import Rule
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest

_INTRODUCTION = """\
# Rules

<!-- Generated from the rules' docstrings by `make docs`. -->

- **Error**: the provider rejects it, or what you asked for will silently not happen.
- **Warning**: it costs money or accuracy, or the evidence is disputed or old.
- **Info**: advice, shown with `--show info`.

A rule's level here is its usual one; its page says where it is lower. [The catalog](catalog.md#levels-and-ignores)
can change a level or ignore a finding, except for rules marked mandatory. `toolcat explain RULE` prints a page.
The examples leave out groups where they do not matter.
"""


def _level(rule: Rule) -> str:
    return f"{rule.level}, mandatory" if rule.is_mandatory else rule.level


def rule_list() -> str:
    width = max(map(len, RULES))
    return "\n".join(f"{name:{width}}  {RULES[name].level:7}  {RULES[name].summary}" for name in sorted(RULES))


def rule_page(name: str) -> str:
    if name not in RULES:
        raise UsageError(f"there is no rule {code(name)}; {suggest(name, RULES, '`toolcat explain` lists them')}")
    return f"{name} ({_level(RULES[name])})\n\n{RULES[name].page}"


def rules_markdown() -> str:
    rules = [RULES[name] for name in sorted(RULES)]
    rows = [f"| [`{rule.name}`](#{rule.name}) | {_level(rule)} | {rule.summary} |" for rule in rules]
    table = "\n".join(["| Rule | Level | Fires when |", "|---|---|---|", *rows, ""])
    return "\n".join([_INTRODUCTION, table, *(f"## {rule.name}\n\n{rule.page}\n" for rule in rules)])
