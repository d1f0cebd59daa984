"""Questions in `diff`."""

import pytest

from tests.search.shop import crowded, shop
from tests.support import run, run_json, write

pytestmark = pytest.mark.usefixtures("here")


def changes(old, new, *options, status):
    write("old.yaml", old)
    write("new.yaml", new)
    found = run_json("diff", "new.yaml", "--base", "old.yaml", *options, status=status)["changes"]
    return {change["kind"]: change["message"] for change in found if change["kind"].startswith("question")}


def reworded(description, **options):
    catalog = shop(**options)
    catalog["tools"]["get_order"]["description"] = description
    return catalog


def test_a_lost_question_fails_and_the_vanished_words_explain_it():
    message = "`get_order`: for `Where is my parcel?`, it fell from 1st to no match: it no longer has `parcel`"
    assert changes(shop(), reworded("Get an order."), status=1) == {"question-lost": message}
    run("diff", "new.yaml", "--base", "old.yaml", "--allow", "get_order")


@pytest.mark.parametrize(("rivals", "status"), [(7, 0), (8, 1)])
def test_only_a_fall_beyond_eight_fails(rivals, status):
    found = changes(shop(), crowded(shop(), rivals), status=status)
    assert "behind `parcel_0`" in found["question-lost" if status else "question-weakened"]


def test_a_score_that_falls_by_a_quarter_is_worth_a_look():
    asked = {"questions": ["track my order"]}
    found = changes(shop(**asked), reworded("Get an order.", **asked), status=0)
    assert "no longer has `track`" in found["question-weakened"]
    run("diff", "new.yaml", "--base", "old.yaml", "--fail-on", "question-weakened", status=1)


@pytest.mark.parametrize(
    ("target", "defer", "kinds"),
    [("openai", "always", ["question-lost"]), ("claude", "always", ["question-weakened"]), ("openai", "never", [])],
)
def test_a_topic_dropped_from_a_group(target, defer, kinds):
    new = shop(target, defer=defer)
    new["groups"]["orders"]["description"] = "Orders."
    assert list(changes(shop(target, defer=defer), new, status=int(kinds == ["question-lost"]))) == kinds


def test_removing_the_question_does_not_hide_the_loss():
    found = changes(shop(), reworded("Get an order.", questions=[]), status=1)
    assert found.keys() == {"question-lost", "question-relaxed"}


def test_raising_within_is_shown():
    found = changes(shop(questions=["parcel"]), shop(questions=[{"text": "parcel", "within": 9}]), status=0)
    assert "raised from 5 to 9" in found["question-relaxed"]


def test_a_translation_is_no_proved_loss():
    assert "another script" in changes(shop(), reworded("택배를 조회한다."), status=0)["question-weakened"]


def test_harmless_changes_are_quiet():
    assert changes(shop(), reworded("Track the parcels of an order."), status=0) == {}
    larger = shop()
    larger["tools"]["pay_postage"] = {"description": "Pay the postage that is due on a heavy or oversized parcel."}
    assert changes(shop(), larger, status=0) == {}
    assert changes(shop(), shop(questions=["Where is my parcel?", "Track it."]), status=0) == {}


def test_a_new_question_that_fails_is_worth_a_look():
    found = changes(shop(), shop(questions=["Where is my parcel?", "zebra"]), status=0)
    assert "`zebra` is new" in found["question-weakened"]
