"""What only some hosts refuse."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.conflicts import Clash, minded
from toolcat.rules.ruleset import RuleSet
from toolcat.util.wording import code, names

rules = RuleSet()


@rules.payload.rule("error")
def refused_by_host(payload: Payload) -> Iterator[Violation]:
    """A tool is in a form that OpenAI takes, and this platform does not.

    Mistral needs `parameters` on every function, and Azure a description on every namespace. DeepSeek needs `strict`
    on all functions or on none, and its `/beta` address for it. Where the platform is only presumed from the model's
    id, this is a warning.

    Bad:

        targets:
          deepseek: {api: openai-chat, platform: deepseek, model: deepseek-chat}
        tools:
          ping: {description: Check the line., strict: true}
          pong: {description: Answer a check.}

    Good:

        targets:
          deepseek: {api: openai-chat, platform: deepseek, model: deepseek-chat}
        tools:
          ping: {description: Check the line.}
          pong: {description: Answer a check.}
    """
    if payload.profile.platform != "direct" or payload.profile.presumed_host:
        yield from minded(payload, _clashes(payload))


def _clashes(payload: Payload) -> Iterator[Clash]:
    for function in payload.functions:
        if function.fields.get("parameters") is None:
            help = 'add `"parameters": {"type": "object", "properties": {}}`'
            yield Clash(
                "function-without-parameters", f"{code(function.name)} has no `parameters`", function.path, help
            )
    for namespace in payload.namespaces:
        if not namespace.description:
            message = f"the description of the namespace {code(namespace.name)} is empty"
            yield Clash("undescribed-namespace", message, namespace.at("description"), "say what its tools do")
    strict = next((function for function in payload.functions if function.strict), None)
    if strict is None:
        return
    yield Clash("strict-off-beta", "`strict` works only at the `/beta` address", strict.at("strict"), "send it there")
    if loose := [function.name for function in payload.functions if not function.strict]:
        message = f"{code(strict.name)} is strict, and {names(loose, limit=4)} {'is' if len(loose) == 1 else 'are'} not"
        help = "set `strict` on the target, to true or false" if payload.target else "make all of them strict, or none"
        yield Clash("partly-strict", message, strict.at("strict"), help)
