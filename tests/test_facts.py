"""A misspelt fact fails when it is loaded, where it would otherwise switch a check off."""

import re
import shutil

import pytest

from tests.support import ROOT, write
from toolcat.facts import apis, dialects, hosts, models, tables
from toolcat.facts.layers import profile_for
from toolcat.lowering.constructs import is_known

CACHES = (
    *(tables.table, tables.needs_checking, tables._is_stored, tables._stored),
    *(apis.apis, dialects.dialects, hosts.hosts, models.models_of, models._vendor),
)


@pytest.fixture
def facts(tmp_path, monkeypatch):
    """A folder of facts to edit, which is read in place of the real one."""
    folder = shutil.copytree(ROOT / "toolcat/facts", tmp_path / "facts")
    monkeypatch.setattr(tables, "__file__", str(folder / "tables.py"))
    for cached in CACHES:
        cached.cache_clear()
    yield folder
    for cached in CACHES:
        cached.cache_clear()


def load_all():
    return dialects.dialects(), hosts.hosts(), [models.models_of(api) for api in apis.apis()]


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("apis", " tools: {error: 128}", " tols: {error: 128}"),
        ("apis", "programmatic-strict:", "programatic-strict:"),
        ("apis", "[tool_search,", "[tool_serach,"),
        ("apis", "meter: gpt-5", "meter: gtp-5"),
        ("apis", "strict: openai-strict", "strict: openai-strcit"),
        ("apis", "vendors: [openai]", "vendors: [opnai]"),
        ("apis", "duplicates: warning", "duplicates: warn"),
        ("apis", "role: search", "role: serach"),
        ("apis", '"[a-zA-Z0-9_-]+"', '"[a-z"'),
        ("apis", "    function:", "    functon:"),
        ("apis", "{default: openai-responses, ", "{"),
        ("apis", "date: 2026-12", "date: soon"),
        ("apis", "{defer_loading: tool-search", "{defer_loding: tool-search"),
        ("models", "retires: 2027-01-22", "retires: soon"),
        ("models", "o1-mini: 2025-10-27", "o1-mini: soon"),
        ("models", "o1-mini: 2025-10-27", "o3-mini: 2025-10-27"),
        ("models", "claude-haiku-5-5:", "claude-haiku-latest:"),
        ("hosts", "partly-strict:", "partly-strikt:"),
        ("hosts", "default: groq", "default: grok"),
        ("hosts", "apis: {openai-chat: {}}", "apis: {openai-chta: {}}"),
        ("hosts", "thinks_by_default", "thinks"),
        ("dialects", "open-object", "open-objet"),
        ("dialects", "extends: openai", "extends: opnai"),
        ("dialects", "root: {error:", "root: {eror:"),
        ("models", "cache_minimum: 1024", "cache_minimun: 1024"),
        ("models", "on: {bedrock:", "on: {bedrok:"),
        ("models", "{strict: disputed}", "{strict: disputd}"),
        ("models", "extends: claude-sonnet-5\n      source: claude-docs\n", "extends: claude-sonnet-5\n"),
        ("models", "source: claude-docs, certainty: documented,", "source: claude-docs,"),
    ],
)
def test_a_misspelt_or_missing_fact_fails_at_load(facts, file, right, wrong):
    path = facts / f"{file}.yaml"
    text = re.sub(r"(?m)^#.*\n", "", path.read_text("utf-8"))
    assert right in text
    write(path, text.replace(right, wrong, 1).encode())
    with pytest.raises(tables.FactError, match=f"{file}.yaml"):
        load_all()


def test_the_facts_pass_their_checks(facts):
    """A run skips those while the parsed copy is current."""
    write(facts / "apis.yaml", (facts / "apis.yaml").read_bytes() + b"\n")
    assert tables.needs_checking()
    assert all(load_all()[:2])


def test_every_construct_that_the_source_names_is_in_the_table():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "toolcat").rglob("*.py"))
    named = set(re.findall(r'"((?:shape|pattern|keyword|root):[$\w-]+)"', source))
    assert len(named) > 30
    assert [name for name in named if not is_known(name) and ":x-" not in name] == []


def test_facts_name_only_what_exists_elsewhere():
    """These would slow every start, so they are not checked at load."""
    from genai_prices.data import providers

    price_lists = {provider.id for provider in providers} | {"*"}
    for name, api in apis.apis().items():
        for layer in (api.facts, *api.platforms.values()):
            assert set(layer.get("price_lists", ())) <= price_lists
        for host in hosts.hosts_of(name).values():
            assert set(host.facts["price_lists"]) <= price_lists
        if api.starter and api.starter.model:
            assert profile_for(name, api.starter.model).entry
    assert {vendor for api in apis.apis().values() for vendor in api.vendors} == tables.table("models")[
        "vendors"
    ].keys()
    assert tables.table("fitted")["meters"].keys() <= tables.table("meters")["meters"].keys()
