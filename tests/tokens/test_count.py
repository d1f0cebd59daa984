import base64
import hashlib
import json
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.accuracy import percent_off, row_of, whole_catalogs
from benchmarks.fit import samples
from tests.support import ROOT, STRING, checked, many, obj, run, run_json, spec, write
from toolcat.facts.layers import profile_for
from toolcat.providers.request import read_request
from toolcat.report.text import cell_width
from toolcat.tokens import o200k, tokenizers
from toolcat.tokens.count import count
from toolcat.tokens.messages import Conversation
from toolcat.tokens.prices import costs, prices_for
from toolcat.util import cache

KOREAN = [
    "계좌 잔고와 보유 종목, 수익률을 조회한다.",
    "시세와 호가, 거래 규격을 읽는다.",
    "수집기 상태를 보고 서비스를 다시 띄운다.",
]
ENGLISH = [
    "Account balances, holdings and returns.",
    "Quotes, order books and trading rules.",
    "Collector status and restarts.",
]


def tool_tokens(tools, api="openai-responses", model="gpt-5.6-terra"):
    return count(read_request(tools, profile_for(api, model)), Conversation(), tokenizers.exact_tokenizer()).tool_tokens


def namespaces(descriptions):
    deferred = {"type": "function", "name": "f", "description": "Long. " * 200, "defer_loading": True}
    names = ["portfolio", "market", "orders", "research", "strategy", "risk", "operations"]
    pairs = zip(names, descriptions or names, strict=False)
    return [
        *({"type": "namespace", "name": n, "description": d, "tools": [deferred]} for n, d in pairs),
        {"type": "tool_search"},
    ]


def test_the_vocabulary_is_the_one_that_tiktoken_pins():
    ranks = o200k.vocabulary()
    published = b"".join(b"%s %d\n" % (base64.b64encode(token), ranks[token]) for token in sorted(ranks, key=ranks.get))
    digest = hashlib.sha256(published).hexdigest()
    assert digest == "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"


def test_the_split_pattern_is_tiktokens(monkeypatch):
    from tiktoken_ext import openai_public

    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: {})
    assert openai_public.o200k_base()["pat_str"] == o200k.SPLIT


def test_seven_name_only_namespaces():
    assert tool_tokens(namespaces(None)) == pytest.approx(495, abs=10)


@pytest.mark.parametrize(("descriptions", "least", "most"), [(KOREAN, 3, 5), (ENGLISH, 0.9, 1.1)])
def test_what_namespace_descriptions_cost(descriptions, least, most):
    billed = tool_tokens(namespaces(descriptions)) - tool_tokens(namespaces(["x"] * 3)) + 3
    assert least <= billed / sum(map(tokenizers.o200k_count, descriptions)) <= most


def test_eight_requests_on_sonnet_5():
    prices = prices_for(profile_for("anthropic", "claude-sonnet-5"), None, 3305)
    uncached, five_minutes, one_hour = costs(prices, prefix=3305, other=1260, requests=8)
    assert (round(uncached.dollars, 4), round(five_minutes.dollars, 4)) == (0.0554, 0.0154)
    assert (five_minutes.break_even, one_hour.break_even) == (2, 3)


@pytest.mark.parametrize(
    ("api", "model"), [("openai-responses", "gpt-5.6-terra"), ("gemini-interactions", "gemini-3.8-flash")]
)
def test_a_deferred_tool_at_the_top_is_billed_for_its_description_alone(api, model):
    def cost(**fields):
        return tool_tokens([{"type": "function", "name": "f", "defer_loading": True} | fields], api, model)

    assert cost(parameters=obj(a=STRING, b=STRING)) == cost()
    assert cost(description="word " * 50) >= cost() + 50


@pytest.mark.parametrize("target", ["openai", "claude", "interactions"])
def test_the_flat_count_is_that_of_the_flat_payload(target, here):
    def report(defer):
        write("c.yaml", spec(many(30), (target, {"defer": defer})))
        return run_json("tokens", "c.yaml")["reports"][0]

    deferred, flat = report("always"), report("never")
    assert deferred["flat_tool_tokens"] == flat["tool_tokens"] == flat["flat_tool_tokens"] > deferred["tool_tokens"]
    assert deferred["groups"][0]["loading_adds"] == sum(tool["tokens"] for tool in flat["tools"])


def test_the_cheap_bounds_hold():
    for compiled in checked([path.read_text("utf-8") for path in (ROOT / "catalog").glob("*.yaml")]).compiled:
        least, exact, most = (
            count(compiled.payload, Conversation(), tokenizer).flat_tool_tokens
            for tokenizer in (tokenizers.floor, tokenizers.exact_tokenizer(), tokenizers.ceiling)
        )
        assert exact / 3 < least < exact < most


def test_a_prefix_far_above_the_minimum_loads_no_tokenizer(here):
    write("catalog/c.yaml", spec(many(20, words=100), ("claude", {"cache": "5m"}), "openai"))
    code = "import sys, toolcat; toolcat.load(); print([m for m in ('tiktoken', 'ctok', 'rich') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_request_counts_its_text_and_names_the_rest(here):
    content = [{"type": "text", "text": "<|endoftext|> " + "word " * 100}, {"type": "image", "source": {}}]
    write("r.json", {"model": "claude-sonnet-4-6", "messages": [{"role": "user", "content": content}]})
    (report,) = run_json("tokens", "--api", "anthropic", "r.json")["reports"]
    assert (report["name"], report["tool_tokens"], report["uncounted"]) == ("r.json", 0, ["`image` content"])
    assert 105 < report["input_tokens"] < 130


def test_own_prices_and_a_wider_band_for_an_unknown_model(here):
    write("c.yaml", spec(many(3), "chat", ("new", {"api": "openai-chat", "model": "qwen3", "prices": {"input": 2}})))
    known, new = run_json("tokens", "c.yaml", "--requests", "500")["reports"]
    assert new["costs"][0]["dollars"] == pytest.approx(new["input_tokens"] / 1000)
    assert new["error_percent"] > known["error_percent"] + 20
    assert new["unconfirmed"] == ["the model `qwen3`"]


def test_the_report_fits_80_columns(here):
    catalog = spec(many(3, prefix="a" * 58), "claude", "gemini")
    catalog["groups"] = {"아주 긴 한국어 묶음 이름" * 5: catalog["groups"]["things"]}
    assert max(map(cell_width, run("tokens", write("c.yaml", catalog)).stdout.splitlines())) <= 80


@pytest.mark.parametrize("damage", [b"\x00garbage", b'{"a": "b"}', None])
def test_a_damaged_or_unusable_count_cache_only_costs_time(damage, here, monkeypatch):
    monkeypatch.setenv("TOOLCAT_CACHE_DIR", "cache")
    if damage:
        cache.write_entry("counts", damage)
    else:
        write("cache", "a file, not a folder")
    tokenizer = tokenizers.ExactTokenizer()
    assert tokenizer("o200k", "one two three") == 3
    tokenizer.memo.save()
    assert not damage or list(json.loads(cache.read_entry("counts")).values()) == [3]


def test_a_count_is_remembered(here, monkeypatch):
    monkeypatch.setenv("TOOLCAT_CACHE_DIR", "cache")
    first = tokenizers.ExactTokenizer()
    first("o200k", "one two three")
    first.memo.save()
    monkeypatch.setattr(tokenizers, "o200k_count", None)
    assert tokenizers.ExactTokenizer()("o200k", "one two three") == 3


def test_the_shipped_weights_meet_the_targets(corpus):
    claude = (0.3, 2) if tokenizers.has_ctok() else (1.5, 10)
    targets = {"Claude": claude, "OpenAI, both APIs, gpt-4o and later": (0.5, 4), "Gemini API, 2.5 and later": (5, 22)}
    results = [(row_of(sample), sample, sample.count(tokenizers.exact_tokenizer())) for sample in samples()]
    for row, (median, high) in targets.items():
        errors = sorted(percent_off(sample, counted) for own, sample, counted in results if own == row)
        assert errors[len(errors) // 2] <= median, row
        assert errors[int(len(errors) * 0.95)] <= high, row
    assert sum(percent_off(sample, c) <= c.error_percent for _, sample, c in results) >= 0.95 * len(results)


@pytest.mark.parametrize("use_ctok", [False, True])
def test_whole_real_catalogs_match_claudes_own_count(use_ctok, corpus):
    if use_ctok and not tokenizers.has_ctok():
        pytest.skip("ctok needs Python 3.12")
    tokenizer = tokenizers.ExactTokenizer(use_ctok=use_ctok)
    results = [(sample, sample.count(tokenizer)) for sample in whole_catalogs()]
    assert len(results) >= 14
    for sample, counted in results:
        assert counted.whole.least <= sample.billed <= counted.whole.most
        assert percent_off(sample, counted) <= (0.1 if use_ctok else counted.error_percent)


def claude_count(description, model, tokenizer=None):
    tools = [{"name": "f", "description": description, "input_schema": obj()}]
    return count(
        read_request(tools, profile_for("anthropic", model)), Conversation(), tokenizer or tokenizers.exact_tokenizer()
    )


@pytest.mark.parametrize(
    ("model", "escapes", "is_assumed"),
    [
        ("claude-3-5-haiku", True, True),
        ("claude-sonnet-4", True, False),
        ("claude-haiku-4-5", True, False),
        ("claude-sonnet-4-5", True, False),
        ("claude-sonnet-4-6", False, False),
        ("claude-opus-4-7", False, False),
        ("claude-sonnet-5", False, False),
        ("claude-opus-5-5", False, True),
        ("claude-sonnet-9", False, True),
        (None, False, True),
    ],
)
def test_escaping_is_a_fact_of_the_model(model, escapes, is_assumed):
    counted = claude_count("Stars \U0001f30c \u2014 " * 20, model)
    assert (sum(part.escaping for part in counted.parts) > 0) == escapes
    assert any("escap" in name for name in counted.unconfirmed) == is_assumed


@pytest.mark.parametrize("model", ["claude-sonnet-4-5", "claude-3-7-sonnet", "claude-opus-5-5", "claude-sonnet-9"])
def test_the_band_covers_an_assumption_about_escaping_being_false(model):
    tools = [{"name": "f", "description": " ".join(KOREAN * 20), "input_schema": obj()}]
    profile = profile_for("anthropic", model)
    assumed, otherwise = (
        count(read_request(tools, each), Conversation(), tokenizers.exact_tokenizer())
        for each in (profile, replace(profile, escapes_tools=not profile.escapes_tools))
    )
    gap = abs(assumed.tool_tokens - otherwise.tool_tokens)
    assert assumed.tools.least <= otherwise.tool_tokens <= assumed.tools.most
    assert 40 < 100 * gap / otherwise.tool_tokens <= assumed.error_percent


def test_the_band_covers_a_namespace_description_being_plain():
    descriptions = [text * 10 for text in KOREAN]
    profile = profile_for("openai-responses", "gpt-5.6-terra")
    counted = count(read_request(namespaces(descriptions), profile), Conversation(), tokenizers.exact_tokenizer())
    assert counted.tools.least <= tool_tokens(namespaces(["x"] * 3)) + sum(map(tokenizers.o200k_count, descriptions))
    assert "the escaping of namespace descriptions" in counted.unconfirmed


# None of these is in the fit. The counts are ctok's, of the whole request on Sonnet 4.6 and on Sonnet 5.
@pytest.mark.parametrize(
    ("sentence", "exact"),
    [
        ("도서관에서 빌린 책의 반납 기한을 연장하고, 연체료가 있으면 금액을 알려 줍니다. ", (1968, 1834)),
        ("図書館で借りた本の返却期限を延長し、延滞料金があればその金額を知らせます。", (1549, 1414)),
        ("延长图书馆借阅图书的归还期限。如有逾期费用则告知金额。", (1429, 1294)),
        ("Verlängert die Leihfrist ausgeliehener Bücher und nennt fällige Mahngebühren. ", (1459, 1535)),
    ],
)
def test_the_estimate_holds_its_band_in_other_languages(sentence, exact):
    for model, tokens in zip(("claude-sonnet-4-6", "claude-sonnet-5"), exact, strict=True):
        estimate = claude_count(sentence * 30, model, tokenizers.ExactTokenizer(use_ctok=False))
        assert estimate.tools.least <= tokens <= estimate.tools.most
        assert not tokenizers.has_ctok() or claude_count(sentence * 30, model).tool_tokens == tokens


def test_a_long_context_is_priced_at_its_own_tier():
    profile = profile_for("anthropic", "claude-sonnet-4-5")
    short, at_limit, over = (prices_for(profile, None, tokens).input for tokens in (1000, 200_000, 200_001))
    assert short == pytest.approx(at_limit)
    assert over > at_limit


FRAGMENTS = [
    *"aZ9 \n\r\t'/_-.\"{}:\u00a0\u0301\ud83dé가中😀",
    "'s",
    "n't",
    " the",
    "Order",
    '":"',
    "  ",
    "-" * 70,
    "://",
    "\n/",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=30).map("".join))
def test_a_partial_encoding_encodes_its_text_as_the_whole_one_does(text):
    assert o200k.partial_encoding(text).encode_ordinary(text) == o200k.whole_encoding().encode_ordinary(text)


@pytest.mark.parametrize(("vocabulary", "version"), [("claude-3", "3.0"), ("claude-4.7", "4.8")])
def test_counting_by_words_gives_ctoks_count_of_the_whole(vocabulary, version):
    ctok = pytest.importorskip("ctok")
    pieces = [*"aZ.,:\"{['}_-1\n\t\u2019\u0301\u00e9\ud55c\U0001f600", *[" "] * 8, "the", "HTTP", "Get", "'s", '": ']
    chance, frame = random.Random(1), ctok.token_count("a", version) - 1
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 16)))
        assert tokenizers.ctok_count(vocabulary, text) == ctok.token_count(text, version) - frame, text
