"""Refit `toolcat/facts/fitted.yaml`: `python -m benchmarks.fit`, on Python 3.12 or later."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from scipy.optimize import linprog

from benchmarks.corpus import catalogs, platform_of, records
from toolcat.compiler.compile import compile_targets
from toolcat.engine.check import open_catalog
from toolcat.facts import tables
from toolcat.facts.layers import profile_for
from toolcat.facts.meters import UNIT_WEIGHTS, MeterSettings, with_fit
from toolcat.providers.payload import Payload
from toolcat.providers.request import read_request
from toolcat.tokens import claude
from toolcat.tokens.count import Count, count, pieces
from toolcat.tokens.messages import Conversation, read_conversation
from toolcat.tokens.tokenizers import ExactTokenizer, ctok_count, has_ctok, traits
from toolcat.util.data import JsonObject

FUNCTIONS_ONLY = {"strict", "tools_cache_breakpoint"}
HEADER = "# Written by `python -m benchmarks.fit` from recorded usage. See docs/tokens.md for the method.\n"
BAND_QUANTILE = 0.975
PULL_TO_PRIOR = 0.02


class Sample(NamedTuple):
    record: JsonObject
    payload: Payload
    conversation: Conversation

    @property
    def billed(self) -> int:
        return self.record["input_tokens"]

    @property
    def has_only_functions(self) -> bool:
        return FUNCTIONS_ONLY.issuperset(self.record["flags"])

    def count(self, tokenizer: ExactTokenizer, settings: MeterSettings | None = None) -> Count:
        return count(self.payload, self.conversation, tokenizer, settings=settings)


def samples() -> list[Sample]:
    usable = [r for r in records("recorded/usage.jsonl") if "tools_missing_from_usage" not in r["flags"]]
    return [
        Sample(
            record,
            read_request(record["request"], profile_for(record["api"], record["model"], platform_of(record))),
            read_conversation(record["request"]),
        )
        for record in usable
    ]


def least_deviations(
    rows: list[dict[str, float]],
    totals: list[float],
    scales: list[float],
    prior: dict[str, float],
    *,
    signed: bool = True,
) -> dict[str, float]:
    """Weights that minimise the scaled absolute error, pulled weakly toward the prior."""
    names = list(prior)
    matrix = np.array([[row.get(name, 0) for name in names] for row in rows]) / np.array(scales)[:, None]
    wanted = np.array(totals) / np.array(scales)
    pull = PULL_TO_PRIOR * np.maximum(np.abs(matrix).sum(axis=0), 1e-3)
    matrix = np.vstack([matrix, np.diag(pull)])
    wanted = np.concatenate([wanted, pull * np.array(list(prior.values()))])
    # The dual problem has one constraint a weight, so it is small.
    side = "eq" if signed else "ub"
    dual = linprog(-wanted, bounds=(-1, 1), **{f"A_{side}": matrix.T, f"b_{side}": np.zeros(len(names))})
    weights = (dual.eqlin if signed else dual.ineqlin).marginals
    return {name: round(float(-value), 3) + 0.0 for name, value in zip(names, weights, strict=True)}


def fit_meter(name: str, training: list[Sample], tokenizer: ExactTokenizer, scaled: ExactTokenizer) -> JsonObject:
    stated = tables.table("meters")["meters"][name]
    weights = UNIT_WEIGHTS | stated["weights"]
    free = {feature: weight for feature, weight in stated["weights"].items() if feature not in stated["held"]}
    own = [s for s in training if s.payload.profile.meter == name and s.has_only_functions]
    own = [s for s in own if not s.conversation.uncounted]
    if not own or not free:
        return {}
    rows = []
    for sample in own:
        rows.append(Counter[str]())
        for piece in pieces(sample.payload, sample.conversation, tokenizer):
            rows[-1].update(piece.features)
    rest = [
        sample.billed - sum(weights.get(f, 0) * amount for f, amount in row.items() if f not in free)
        for sample, row in zip(own, rows, strict=True)
    ]
    # Gemini's weights carry its whole count, so a negative one would go wrong on large schemas.
    scales, signed = [s.billed + 50 for s in own], stated["family"] != "gemini"
    fitted: JsonObject = {"weights": least_deviations(rows, rest, scales, free, signed=signed)}
    settings = with_fit(name, fitted)
    with_tools = [sample for sample in own if sample.payload.functions]
    for key, used in (("band", tokenizer), ("scaled_band", scaled)):
        if key in stated and with_tools:
            counts = [sample.count(used, settings) for sample in with_tools]
            misses = [
                max(c.whole.least - s.billed, s.billed - c.whole.most) + c.base_error
                for c, s in zip(counts, with_tools, strict=True)
            ]
            fitted[key] = stated[key] | {"tokens": max(4, int(np.ceil(np.quantile(misses, BAND_QUANTILE))))}
    return fitted


def fit_meters(training: list[Sample], tokenizer: ExactTokenizer, scaled: ExactTokenizer) -> JsonObject:
    fits = {name: fit_meter(name, training, tokenizer, scaled) for name in tables.table("meters")["meters"]}
    return {name: fit for name, fit in fits.items() if fit}


def rendered(tools: list[JsonObject], *, escapes: bool) -> list[str]:
    """MCP tools, as Claude renders them."""
    return [claude.render(function, escapes=escapes) for function in read_request(tools, profile_for("mcp")).functions]


def other_scripts() -> set[str]:
    """Tools in Korean, Japanese and Chinese, of which the corpus has few, and a sentence in ten other languages."""
    descriptions = yaml.safe_load(Path(__file__).with_name("scripts.yaml").read_text("utf-8"))
    texts = {text for language in descriptions.values() for text in language}
    (example,) = compile_targets(open_catalog(Path(__file__).parents[1] / "catalog"), ("claude",))
    return texts | {claude.render(f, escapes=escapes) for f in example.payload.functions for escapes in (False, True)}


def fit_scalings(everything: list[Sample]) -> JsonObject:
    """Estimate ctok from o200k_base. Only texts are used here, never a billed count."""
    texts = other_scripts()
    for escapes in (False, True):
        texts.update(text for tools in catalogs().values() for text in rendered(tools, escapes=escapes))
        texts.update(claude.render(f, escapes=escapes) for sample in everything for f in sample.payload.functions)
    texts.update(text for sample in everything for message in sample.conversation.messages for text in message.texts)
    ordered = sorted(texts)
    rows = [traits(text) for text in ordered]
    prior = {trait: 0.0 for row in rows for trait in row} | {"o200k": 1.0}
    scalings = {}
    for vocabulary in ("claude-3", "claude-4.7"):
        totals = [ctok_count(vocabulary, text) for text in ordered]
        scalings[vocabulary] = least_deviations(rows, totals, [total + 20 for total in totals], prior)
    return scalings


def main() -> None:
    if not has_ctok():
        raise SystemExit("fitting needs ctok, and so Python 3.12 or later")
    everything = samples()
    fitted = tables.table("fitted")
    fitted["scalings"] = fit_scalings(everything)
    fitted["meters"] = fit_meters(everything, ExactTokenizer(), ExactTokenizer(use_ctok=False))
    text = yaml.safe_dump(fitted, default_flow_style=None, sort_keys=False, width=100)
    Path(tables.__file__).with_name("fitted.yaml").write_text(HEADER + text)


if __name__ == "__main__":
    main()
