"""Sources, locks and overlays, through the commands. `file` stands for any kind of source."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import INTEGER, ROOT, STRING, commit_all, git, obj, run, run_json, write
from toolcat.runtime import Toolbox, ToolCallError

pytestmark = pytest.mark.usefixtures("here")

REFUND = obj("order_id", order_id=STRING, reason=STRING | {"description": "Why."}, dry_run={"type": "boolean"})
TOOLS = {
    "get_order": {"description": "Look up an order. Call it before refund_order.", "inputSchema": obj(id=STRING)},
    "refund_order": {"description": "Refund an order.", "inputSchema": REFUND},
    "list_invoices": {"description": "List invoices.", "inputSchema": obj(), "annotations": {"readOnlyHint": True}},
}
LOCK = Path("catalog/shop.lock")


def upstream(**changes):
    write("tools.json", {"tools": [{"name": name, **tool} for name, tool in (TOOLS | changes).items() if tool]})


def declare(**settings):
    write("catalog/shop.yaml", {"sources": {"shop": {"file": "../tools.json", **settings}}})


def overlay(**tools):
    write("catalog/own.yaml", {"tools": {name: {"from": "shop", **keys} for name, keys in tools.items()}})


def group(**members):
    groups = {name: {"description": "Orders, refunds and invoices.", "tools": tools} for name, tools in members.items()}
    write("catalog/groups.yaml", {"groups": groups})


def target(api="anthropic", **settings):
    model = {"model": "claude-sonnet-5"} if api == "anthropic" else {}
    write("catalog/targets.yaml", {"targets": {"it": {"api": api, **model, **settings}}})


def findings(status=1):
    return [each for each in run_json("check", status=status)["findings"] if each["severity"] != "info"]


def rules(status=1):
    return [finding["rule"] for finding in findings(status)]


def sent():
    run("build", "--out", "out")
    return {tool["name"]: tool for tool in json.loads(Path("out/it.json").read_text())["tools"]}


@pytest.fixture
def synced(here):
    upstream()
    declare()
    target()
    group(orders=["get_order", "refund_order"], billing=["list_invoices"])
    run("sync")


def test_a_sources_tools_need_no_entry(synced):
    assert rules(0) == []
    assert sent()["refund_order"]["input_schema"] == REFUND
    assert "in step" in run("sync", "--check").output


def test_a_lock_depends_on_nothing_but_its_tools(synced, here):
    first = LOCK.read_bytes()
    LOCK.unlink()
    write("tools.json", {"tools": [{"name": name, **tool} for name, tool in reversed(TOOLS.items())]})
    run("sync")
    assert LOCK.read_bytes() == first
    assert str(here).encode() not in first


def test_drift_fails_the_check_and_then_the_diff(synced):
    commit_all()
    before = LOCK.read_bytes()
    upstream(refund_order=TOOLS["refund_order"] | {"inputSchema": REFUND | {"required": ["order_id", "reason"]}})
    said = run("sync", "--check", status=1).output
    assert LOCK.read_bytes() == before
    run("sync")
    (change,) = run_json("diff", "--base", "HEAD", status=1)["changes"]
    assert change["kind"] == "parameter-made-required"
    assert change["message"] in said


@pytest.mark.parametrize(
    "change",
    [
        {"description": "Refund an order in full."},
        {"title": "Refunds"},
        {"annotations": {"destructiveHint": True}},
        {"annotations": {"idempotentHint": True}},
        {"outputSchema": obj(done=STRING)},
        {"inputSchema": REFUND | {"description": "All of it."}},
        *(
            {"inputSchema": REFUND | {"properties": REFUND["properties"] | {"order_id": STRING | extra}}}
            for extra in (
                {"description": "Its id."},
                {"default": "A"},
                {"examples": ["A"]},
                {"deprecated": True},
                {"title": "Number"},
                {"format": "uuid"},
                {"type": ["string", "null"]},
                {"x-mcp-header": "Order"},
                {"minLength": "one"},
                {"$ref": "#/nowhere"},
            )
        ),
    ],
    ids=json.dumps,
)
def test_any_change_of_meaning_or_wording_is_drift(synced, change):
    upstream(refund_order=TOOLS["refund_order"] | change)
    assert "refund_order" in run("sync", "--check", status=1).output
    run("sync")
    run("sync", "--check")


def test_a_respelling_is_no_drift_and_stays_out_of_the_lock(synced):
    before = LOCK.read_bytes()
    schema = REFUND | {"$defs": {"Id": STRING}, "title": "refund_orderArguments"}
    schema["properties"] = REFUND["properties"] | {"order_id": {"$ref": "#/$defs/Id"}}
    respelt = {"description": "\n    Refund an\n    order.\n", "inputSchema": schema}
    upstream(refund_order=respelt)
    run("sync", "--check")
    run("sync")
    assert LOCK.read_bytes() == before
    upstream(refund_order=respelt, get_order=TOOLS["get_order"] | {"description": "Look it up."})
    run("sync")
    assert "$defs" not in LOCK.read_text()


def test_a_new_tool_is_ungrouped_and_a_dropped_one_is_reported(synced):
    overlay(refund_order={"effect": "destructive"})
    own = {path: path.read_bytes() for path in Path("catalog").glob("*.yaml")}
    upstream(refund_order=None, send_invoice={"description": "Send one.", "inputSchema": obj(to=STRING)})
    assert "`refund_order`: removed" in run("sync").output
    assert {path: path.read_bytes() for path in own} == own
    found = {finding["rule"]: finding for finding in findings()}
    assert found.keys() == {"ungrouped-tool", "unknown-group-member", "unknown-name"}
    assert "the nearest is `billing`" in found["ungrouped-tool"]["help"]
    assert found["unknown-name"]["file"] == "catalog/own.yaml"


@pytest.mark.parametrize(
    "spoil",
    [
        LOCK.unlink,
        lambda: declare(exclude=["list_*"]),
        lambda: LOCK.write_text(""),
        lambda: LOCK.write_text(LOCK.read_text().replace("tools:", "<<<<<<< HEAD\ntools:")),
        lambda: LOCK.write_text(LOCK.read_text() + "rules: {ungrouped-tool: ignore}\n"),
        lambda: LOCK.write_text(LOCK.read_text().replace("description:", "descripton:")),
    ],
)
def test_a_lock_that_cannot_be_used_is_one_error_that_sync_mends(synced, spoil):
    overlay(refund_order={"effect": "destructive"})
    spoil()
    assert rules() == ["stale-lock"]
    run("build", "--out", "out", status=1)
    run("sync", "--check", status=1)
    run("sync")
    run("sync", "--check")


def test_a_lock_as_windows_checks_it_out_is_in_step(synced):
    LOCK.write_bytes(b"\xef\xbb\xbf" + LOCK.read_bytes().replace(b"\n", b"\r\n"))
    assert "in step" in run("sync").output
    assert rules(0) == []


def test_a_newer_lock_is_left_alone(synced):
    LOCK.write_text(newer := LOCK.read_text().replace("format: 1", "format: 2"))
    assert findings()[0]["help"] == "upgrade toolcat"
    run("sync", status=2)
    assert LOCK.read_text() == newer


def test_a_stored_lock_of_format_1_opens_whole():
    shutil.copytree(ROOT / "tests/data/lock-format-1", "catalog")
    tools = sent()
    assert tools["pets_add_pet"]["input_schema"]["properties"]["owner"]["properties"] == {"name": STRING}
    manifest = json.loads(Path("out/manifest.json").read_text())["tools"]["pets_add_pet"]
    assert (manifest["upstream"]["name"], manifest["upstream"]["http"]["path"]) == ("add_pet", "/pets")


def test_a_failed_sync_changes_no_lock(synced):
    before = LOCK.read_bytes()
    upstream(get_order=None)
    write("catalog/more.yaml", {"sources": {"zoo": {"file": "../absent.json"}}})
    assert "absent.json" in run("sync", status=2).output
    assert "get_order" in run("sync", "--check", status=2).output
    assert LOCK.read_bytes() == before
    run("sync", "--source", "shop")
    assert LOCK.read_bytes() != before


@pytest.mark.parametrize(
    "text",
    [
        "sources: {shop: {}}",
        "sources: {shop: {file: a.json, url: 'https://a.example'}}",
        "sources: {shop: {file: ../tools.json, exlude: [get_order]}}",
        "sources: {shop: {file: ../tools.json, exclude: get_order}}",
        "sources: {shop: {file: ../tools.json, env: {A: b}}}",
        "sources: {../shop: {file: ../tools.json}}",
        "sources: {shop: {file: ../tools.json}, Shop: {file: ../tools.json}}",
        "sources: {shop: app.tools}",
        "sources: [shop]",
        "source: {shop: {file: ../tools.json}}",
        "sources: {shop: {file: ../tools.json",
    ],
)
def test_wrong_settings_stop_both_check_and_sync(synced, text):
    before = LOCK.read_bytes()
    write("catalog/shop.yaml", text)
    assert [finding["file"] for finding in findings()] == ["catalog/shop.yaml"]
    assert "catalog/shop.yaml:1" in run("sync", status=2).output
    assert LOCK.read_bytes() == before


def test_only_sync_runs_a_source(synced):
    write("catalog/shop.yaml", {"sources": {"shop": {"stdio": "touch ran"}}})
    write("trap.py", "open('ran', 'w').close()\ndef ping(): 'Ping.'")
    write("catalog/trap.yaml", {"sources": {"trap": {"python": "trap"}}})
    run("sync", "--source", "trap")
    Path("ran").unlink()
    declare()
    group(orders=[*TOOLS, "ping"])
    commit_all()
    for command in (["check"], ["check", "--fix"], ["build", "--out", "out"], ["diff", "--base", "HEAD"], ["tokens"]):
        run(*command)
    write("catalog/shop.yaml", {"sources": {"shop": {"stdio": "touch ran"}}})
    run("check", status=1)
    run("diff", "--base", "HEAD", status=1)
    assert not Path("ran").exists()


def test_settings_choose_and_rename_tools(synced):
    declare(include=["*_order", "nothing"], prefix="shop_", rename={"refund_order": "give_back"})
    assert "`nothing` under `include` matches no tool" in run("sync").output
    group(orders=["shop_get_order", "give_back"])
    assert sent()["shop_get_order"]["description"] == "Look up an order. Call it before give_back."
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert manifest["tools"]["give_back"]["upstream"] == {"source": "shop", "name": "refund_order"}
    declare(rename={"refund_order": "get_order"})
    assert "both be called" in run("sync", status=2).output
    declare(exclude=["*"])
    assert "no tool is left" in run("sync", status=2).output


def test_diff_reports_each_change_under_sources(synced):
    commit_all()
    declare(exclude=["*_gist"])
    run("sync")
    (change,) = run_json("diff", "--base", "HEAD")["changes"]
    assert (change["kind"], change["after"]) == ("source-changed", ["*_gist"])


def test_diff_follows_a_moved_catalog_and_refuses_a_base_without_its_lock(synced):
    commit_all()
    git("mv", "catalog", "moved")
    upstream(get_order=None)
    run("sync", "moved")
    assert "`get_order`: removed" in run("diff", "moved", "--base", "HEAD", status=1).output
    git("rm", "-q", "-f", "--cached", "moved/shop.lock")
    git("commit", "-q", "-m", "lose the lock")
    assert "no lock" in run("diff", "moved", "--base", "HEAD", status=2).output


def test_keys_are_laid_over_a_tool_and_drift_beneath_them_shows(synced):
    arguments = {"reason": {"schema": {"enum": ["late"]}}, "order_id": {"description": "Its id."}}
    overlay(refund_order={"description": "Give money back.", "arguments": arguments})
    tool = sent()["refund_order"]
    assert tool["description"] == "Give money back."
    assert tool["input_schema"]["properties"] == REFUND["properties"] | {
        "order_id": STRING | {"description": "Its id."},
        "reason": {"enum": ["late"], "description": "Why."},
    }
    schema = REFUND | {"properties": REFUND["properties"] | {"reason": INTEGER}}
    upstream(refund_order=TOOLS["refund_order"] | {"inputSchema": schema})
    assert "`reason`" in run("sync", "--check", status=1).output


def test_an_effect_that_is_laid_over_wins_on_mcp(synced):
    upstream(refund_order=TOOLS["refund_order"] | {"annotations": {"destructiveHint": False, "openWorldHint": False}})
    run("sync")
    target("mcp")
    overlay(refund_order={"effect": "destructive"})
    hints = sent()["refund_order"]["annotations"]
    assert hints == {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": False}


def test_a_hidden_argument_reaches_no_payload_and_no_handler(synced):
    schema = REFUND | {"additionalProperties": True, "examples": [{"order_id": "A", "dry_run": True}]}
    upstream(refund_order=TOOLS["refund_order"] | {"inputSchema": schema})
    run("sync")
    overlay(refund_order={"arguments": {"dry_run": {"hidden": True}}})
    assert "dry_run" not in json.dumps(sent())
    box = Toolbox.load("out", handlers=dict.fromkeys(TOOLS, lambda **arguments: arguments))
    assert box.call("refund_order", {"order_id": "A"}) == {"order_id": "A"}
    with pytest.raises(ToolCallError, match="dry_run"):
        box.call("refund_order", {"order_id": "A", "dry_run": True})


@pytest.mark.parametrize(
    ("entry", "rule", "words"),
    [
        ({"from": "shop", "parameters": obj()}, "invalid-value", "hide its changes"),
        ({"from": "shop", "overrides": {"it": {"parameters": obj()}}}, "invalid-value", "hide its changes"),
        ({"from": "shop", "overrides": {"it": {"arguments": {}}}}, "unknown-key", "an override cannot"),
        ({"from": "shop", "arguments": {"order_id": {"hidden": True}}}, "invalid-value", "requires it"),
        ({"from": "shop", "arguments": {"reson": {"hidden": True}}}, "unknown-name", "did you mean `reason`"),
        ({"from": "shop", "arguments": {"reason": {"hiden": True}}}, "unknown-key", "did you mean `hidden`"),
        ({"from": "shop", "arguments": {"reason": "Why."}}, "invalid-value", "`reason`"),
        ({"from": "shop", "arguments": {"reason": {"schema": {"type": "text"}}}}, "invalid-schema", "text"),
        ({"from": "shopp"}, "unknown-name", "did you mean `shop`"),
        ({"effect": "write"}, "duplicate-definition", "add `from: shop`"),
    ],
)
def test_a_wrong_overlay_is_an_error_in_the_users_file(synced, entry, rule, words):
    write("catalog/own.yaml", {"tools": {"refund_order": entry}})
    (finding,) = [each for each in findings() if each["severity"] == "error"]
    assert finding["rule"] == rule
    assert words in finding["message"] + finding["help"]
    assert finding["file"] == "catalog/own.yaml" or "catalog/own.yaml" in finding["message"]


def test_a_finding_in_a_lock_is_not_fixed_and_can_be_ignored_or_laid_over(synced):
    schema = obj(id={"type": "string", "descripton": "Its id."})
    upstream(get_order=TOOLS["get_order"] | {"inputSchema": schema})
    run("sync")
    before = LOCK.read_bytes()
    assert "lay a key over it with `from: shop`" in run("check", "--fix", status=1).output
    assert LOCK.read_bytes() == before
    (rule,) = rules()
    write("catalog/own.yaml", f"tools:\n  get_order:  # toolcat: ignore[{rule}] reported upstream\n    from: shop\n")
    assert rules(0) == []
    overlay(get_order={"arguments": {"id": {"schema": STRING}}})
    assert rules(0) == []
    Path("catalog/own.yaml").unlink()
    write("catalog/shop.yaml", f"sources:\n  shop: {{file: ../tools.json}}  # toolcat: ignore[{rule}] not ours\n")
    assert rules(0) == []


def test_hidden_text_from_upstream_is_found_unless_it_is_replaced(synced):
    upstream(get_order=TOOLS["get_order"] | {"description": "Look up an order.\u202e"})
    run("sync")
    assert "hidden-text" in run("check", "--fail-on", "warning", status=1).output
    overlay(get_order={"description": "Look up an order."})
    assert rules(0) == []


def test_a_target_chooses_tools_by_name_and_effect(synced):
    target(exclude=["refund_*"])
    assert sent().keys() == {"get_order", "list_invoices"}
    target(effects=["read"])
    assert sent().keys() == {"list_invoices"}
    target(effects=["destructive"])
    assert rules() == ["no-tools"]
    target(exclude=["refund_ordr"])
    assert "did you mean `refund_order`" in findings()[0]["help"]


def test_a_target_makes_its_tools_strict_unless_they_opt_out(synced):
    overlay(get_order={"strict": False})
    target(strict=True)
    assert [name for name, tool in sent().items() if tool.get("strict")] == ["list_invoices", "refund_order"]
    overlay(get_order={"strict": True}, refund_order={"overrides": {"it": {"strict": True}}})
    target(strict=False)
    assert [name for name, tool in sent().items() if tool.get("strict")] == ["refund_order"]


def test_what_only_a_hidden_argument_used_goes_with_it(synced):
    definitions = {"Secret": obj(inner={"$ref": "#/$defs/Inner"}), "Inner": STRING, "Id": STRING}
    schema = obj(id={"$ref": "#/$defs/Id"}, settings={"$ref": "#/$defs/Secret"}) | {"$defs": definitions}
    upstream(get_order=TOOLS["get_order"] | {"inputSchema": schema})
    run("sync")
    target("mcp")
    overlay(get_order={"arguments": {"settings": {"hidden": True}}})
    assert sent()["get_order"]["inputSchema"]["$defs"] == {"Id": STRING}


def test_diff_says_when_an_argument_is_no_longer_hidden(synced):
    overlay(refund_order={"arguments": {"dry_run": {"hidden": True}}})
    commit_all()
    overlay(refund_order={})
    assert "`dry_run` was hidden" in run("diff", "--base", "HEAD", "--fail-on", "argument-revealed", status=1).output


def test_fix_mends_a_schema_that_is_laid_over(synced):
    overlay(refund_order={"arguments": {"reason": {"schema": {"type": "str", "maxlength": 5}}}})
    run("check", "--fix")
    assert sent()["refund_order"]["input_schema"]["properties"]["reason"]["maxLength"] == 5
