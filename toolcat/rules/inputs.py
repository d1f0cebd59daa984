"""Input that cannot be read as it stands."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.facts.layers import model_ids, profile_for
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.source.document import Document, Position
from toolcat.util.data import KeyPath
from toolcat.util.wording import code, suggest

rules = RuleSet()


@rules.catalog.rule("error", mandatory=True)
def invalid_syntax(catalog: Catalog) -> Iterable[Violation]:
    """A file is not well-formed YAML or JSON, or is past a limit.

    Files are UTF-8, hold one document, and hold only what JSON can.

    Bad:

        tools:
          ping: {description: Usage: call it first.

    Good:

        tools:
          ping: {description: "Usage: call it first."}
    """
    return catalog.violations["invalid-syntax"]


@rules.catalog.rule("error")
def cut_text(catalog: Catalog) -> Iterable[Violation]:
    """YAML ends an unquoted text early, at a comma inside braces or at a `#`.

    The model would get the first part only. A `#` that reads as part of the text, as in `desk #2` or
    `Max # of rows`, is a warning, since the rest may be a comment. `--fix` adds the quotes.

    Bad:

        tools:
          refund: {description: Refund an order, in full.}

    Good:

        tools:
          refund: {description: "Refund an order, in full."}
    """
    return catalog.violations["cut-text"]


@rules.catalog.rule("warning")
def unread_file(catalog: Catalog) -> Iterator[Violation]:
    """A JSON file in the catalog's folder seems to hold tools.

    Only `.yaml` and `.yml` files are read, so those tools are not checked and reach no payload. JSON is valid YAML:
    a file in the catalog's format needs only a new name.
    """
    for name in catalog.unread_files:
        help = "rename it to `.yaml`; convert a provider's list with `toolcat import`; or move it out of the folder"
        yield Violation(
            f"{code(name, limit=300)} seems to hold tools, and is not read", Position(Document(name), 0), help
        )


@rules.catalog.rule("error", mandatory=True)
def unknown_key(catalog: Catalog) -> Iterable[Violation]:
    """A key is not part of the catalog format.

    A misspelt key would otherwise do nothing. Keys that start with `x-` are your own.

    Bad:

        tools:
          ping: {descripton: Check the line.}

    Good:

        tools:
          ping: {description: Check the line., x-owner: platform}
    """
    return catalog.violations["unknown-key"]


@rules.catalog.rule("error", mandatory=True)
def invalid_value(catalog: Catalog) -> Iterable[Violation]:
    """A value has the wrong type or is not one of those allowed, or a needed key is missing.

    Bad:

        tools:
          ping: {strict: yes}

    Good:

        tools:
          ping: {strict: true}
    """
    return catalog.violations["invalid-value"]


@rules.catalog.rule("error", mandatory=True)
def duplicate_definition(catalog: Catalog) -> Iterable[Violation]:
    """A key stands twice in a mapping, or a name is defined in two files.

    One of the two would silently win.

    Bad:

        tools:
          ping: {description: Check the line.}
          ping: {description: Check the host.}

    Good:

        tools:
          ping_line: {description: Check the line.}
          ping_host: {description: Check the host.}
    """
    return catalog.violations["duplicate-definition"]


@rules.catalog.rule("error", mandatory=True)
def unknown_name(catalog: Catalog) -> Iterator[Violation]:
    """A setting names a group, target, source, tool, argument, rule or model that does not exist.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        tools:
          ping: {overrides: {cluade: {strict: true}}}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        tools:
          ping: {overrides: {claude: {strict: true}}}
    """

    # The engine checks the names under `rules`, since only it knows them all.
    def unknown(kind: str, name: str, location: KeyPath, known: Iterable[str], otherwise: str) -> Violation:
        return Violation(f"there is no {kind} {code(name)}", location, suggest(name, known, otherwise))

    yield from catalog.violations["unknown-name"]
    for target in catalog.targets.values():
        for index, group in enumerate(target.groups or ()):
            if group not in catalog.groups and catalog.has_all("groups"):
                yield unknown("group", group, target.at("groups", index), catalog.groups, "define it, or remove it")
        api = target.profile.api
        like = catalog.written["targets"][target.name].get("capabilities", {}).get("like")
        if like is not None and not profile_for(api, like).entry:
            yield unknown("known model", like, target.at("capabilities", "like"), model_ids(api), "name a known one")
    targets = catalog.targets or catalog.assumed_targets
    for tool in catalog.tools.values():
        for name in tool.variants:
            if name not in targets and catalog.has_all("targets"):
                yield unknown(
                    "target", name, ("tools", tool.name, "overrides", name), targets, "define it, or remove it"
                )


@rules.catalog.also(unknown_name)
def _excluded_in_vain(catalog: Catalog) -> Iterator[Violation]:
    """A misspelt name would send the very tool that was meant to stay out. A glob may wait for tools to come."""
    if not catalog.has_all("tools"):
        return
    for target in catalog.targets.values():
        for index, pattern in enumerate(target.exclude):
            if not any(fnmatchcase(name, pattern) for name in catalog.tools):
                yield Violation(
                    f"no tool matches {code(pattern)}",
                    target.at("exclude", index),
                    suggest(pattern, catalog.tools, "remove it"),
                    severity=None if set(pattern).isdisjoint("*?[") else "warning",
                )


@rules.catalog.rule("error", mandatory=True)
def no_tools(catalog: Catalog) -> Iterator[Violation]:
    """There is nothing to check.

    Finding no tools is never a pass. It is an error for a catalog or a target, and a warning for a request,
    or for a blank file among others.

    Bad:

        tools: {}

    Good:

        tools:
          ping: {description: Check the line.}
    """
    if not catalog.tools and catalog.has_all("tools"):
        found = "defines no tools" if catalog.documents else "holds no `.yaml` or `.yml` file"
        help = "add `tools`, or start with `toolcat init` or `toolcat import`"
        yield Violation(f"the catalog {code(catalog.root, limit=300)} {found}", (), help)
    elif catalog.tools:
        for document in catalog.documents:
            if not document.text.strip() and not document.error:
                yield Violation("this file is empty", Position(document, 0), "delete it", severity="warning")


@rules.target.also(no_tools)
def _on_a_target(compiled: Compiled) -> Iterator[Violation]:
    catalog, target = compiled.catalog, compiled.target
    if compiled.plan.tools or not catalog.tools or not catalog.has_all("tools", "groups"):
        return
    if target.exclude or target.effects:
        key = "effects" if target.effects else "exclude"
        yield Violation(f"no tool is left for {code(target.name)}", target.at(key), "let at least one through")
    elif catalog.groups.keys() >= {*(target.groups or ())}:
        yield Violation(
            f"the groups of {code(target.name)} hold no tools", target.at("groups"), "name a group that does"
        )


@rules.request.also(no_tools)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    if not payload.entries and not payload.malformed:
        help = "give a request that has tools, or a list of tools"
        yield Violation("this request has no tools", payload.tools_path, help, severity="warning")


@rules.payload.rule("error")
def malformed_request(payload: Payload) -> Iterable[Violation]:
    """A request, or a built-in tool, is not in the API's shape.

    A tool written for another API is recognised as such. An unknown field is only a warning where the API
    is not known to reject it, and so is a built-in tool that may be newer than this release.

    Bad, with `--api openai-responses`:

        [{"type": "function", "function": {"name": "ping"}}]

    Good, with `--api openai-responses`:

        [{"type": "function", "name": "ping", "strict": false}]
    """
    return payload.malformed


@rules.catalog.rule("warning")
def unused_ignore(_catalog: Catalog) -> Iterable[Violation]:
    """An ignore comment silences nothing.

    It would hide the next real finding in its place.

    Bad:

        tools:
          ping: {effect: read}  # toolcat: ignore[cached-side-effect] safe

    Good:

        tools:
          ping: {effect: read}
    """
    return ()  # Only the engine knows what was silenced.


@rules.catalog.rule("error", mandatory=True)
def provider_rejection(_catalog: Catalog) -> Iterable[Violation]:
    """The provider refused the request that `toolcat measure` sent.

    The finding quotes the provider, and stands at the tool that caused it. If `toolcat check` passes that tool, the
    provider has a limit that this release does not know.
    """
    return ()  # Only `measure` asks a provider.
