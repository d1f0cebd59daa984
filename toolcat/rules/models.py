"""Models that the table does not know, or that are going away."""

from collections.abc import Iterator
from datetime import date

from toolcat.compiler.compile import Compiled
from toolcat.facts.layers import model_ids
from toolcat.facts.models import bare_id
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.util.wording import closest, code

rules = RuleSet()


@rules.target.rule("warning")
def unknown_model(compiled: Compiled) -> Iterator[Violation]:
    """A target's model is not in this release's table.

    It gets the API's cautious defaults: no tool search, no calling from code, and a cache minimum of 1,024.
    `capabilities` corrects them. This is a warning if a known id is near, and otherwise info.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonet-5}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-7, capabilities: {like: claude-sonnet-5-6}}
        tools:
          ping: {description: Check the line.}
    """
    target, profile = compiled.target, compiled.target.profile
    written = compiled.catalog.written["targets"].get(target.name, {})
    if profile.model and not profile.entry and model_ids(profile.api) and not written.get("capabilities"):
        match = closest(bare_id(profile.model), model_ids(profile.api), cutoff=0.8)
        describe = "describe it under `capabilities`"
        yield Violation(
            f"the model {code(profile.model)} is not known, so it gets cautious defaults",
            target.at("model"),
            f"did you mean {code(match)}? If not, {describe}" if match else f"to use more of it, {describe}",
            severity=None if match else "info",
        )


@rules.payload.rule("warning")
def retired_model(payload: Payload) -> Iterator[Violation]:
    """A model is retired, or has a retirement date.

    The date is the vendor's own; another platform may keep the model for longer.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-4-5}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        tools:
          ping: {description: Check the line.}
    """
    profile = payload.profile
    if profile.retires:
        verb = "was retired by its vendor" if profile.retires <= date.today().isoformat() else "retires"
        yield Violation(
            f"{code(profile.model)} {verb} on {profile.retires}", payload.model_path, "move to a newer model"
        )
