"""Models that the table does not know, or that are going away."""

from collections.abc import Iterator
from datetime import date

from toolcat.compiler.compile import Compiled
from toolcat.facts.hosts import hosts_of
from toolcat.facts.layers import model_ids
from toolcat.facts.models import bare_id
from toolcat.facts.profiles import Profile
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.util.data import KeyPath
from toolcat.util.wording import closest, code

rules = RuleSet()


@rules.target.rule("warning")
def unknown_model(compiled: Compiled) -> Iterator[Violation]:
    """A model is not in this release's table.

    It gets the API's cautious defaults: no tool search, no calling from code, and a cache minimum of 1,024.
    `capabilities` corrects them. This is a warning if a known id is near, and for a request that names no
    `--platform`. Otherwise it is info, and the summary still says so.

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
    target = compiled.target
    if not compiled.catalog.written["targets"].get(target.name, {}).get("capabilities"):
        yield from _unknown(target.profile, target.at("model"), is_request=False)


@rules.request.also(unknown_model)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    return _unknown(payload.profile, payload.model_path, is_request=True)


def _unknown(profile: Profile, location: KeyPath, *, is_request: bool) -> Iterator[Violation]:
    if not profile.model or (profile.entry and not profile.presumed_host) or not (known := model_ids(profile.api)):
        return
    is_hosted = profile.platform in hosts_of(profile.api)
    match = None if is_hosted or profile.presumed_host else closest(bare_id(profile.model), known, cutoff=0.8)
    if host := profile.presumed_host:
        setting = f"pass `--platform {host}`" if is_request else f"set `platform: {host}`"
        help = f"if it is sent to {host}, {setting}; until then, what that host refuses is only a warning"
    else:
        remedy = "name a model like it with `--model`" if is_request else "describe it under `capabilities`"
        help = f"did you mean {code(match)}? If not, {remedy}" if match else f"to use more of it, {remedy}"
    # A request cannot be lowered to cautious defaults, so a pass there would promise too much.
    is_doubtful = match or (is_request and profile.platform == "direct")
    treatment = "only the limits of its API and host are checked" if is_request else "it gets cautious defaults"
    standing = f"seems to be served by {host}" if profile.entry else f"is not known, so {treatment}"
    yield Violation(
        f"the model {code(profile.model)} {standing}",
        location,
        help,
        severity=None if is_doubtful else "info",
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
