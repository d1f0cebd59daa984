"""Predicted against billed tokens. Each record is predicted by weights fitted without its repository."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.corpus import catalogs, records
from benchmarks.fit import Sample, fit_meters, rendered, samples
from toolcat.facts import tables
from toolcat.facts.layers import profile_for
from toolcat.facts.meters import fitted_settings
from toolcat.providers.request import read_request
from toolcat.tokens.count import Count
from toolcat.tokens.messages import Conversation
from toolcat.tokens.tokenizers import ExactTokenizer, has_ctok

FOLDS = 5
OLD_GPT = ("gpt-3.5", "gpt-4-turbo")


def row_of(sample: Sample) -> str | None:
    """The row of the table that a record with function tools belongs to."""
    meter, model = sample.payload.profile.meter, sample.record["model"]
    if not sample.payload.functions or not sample.has_only_functions:
        return None
    if sample.record["api"].startswith("openai"):
        return None if model == "gpt-4" or model.startswith(OLD_GPT) else "OpenAI, both APIs, gpt-4o and later"
    if meter in ("gemini-2.5", "gemini-3"):
        return "Gemini API, 2.5 and later"
    return {"claude": "Claude", "nova": "Nova"}.get(meter.partition("-")[0])


def held_out(
    everything: list[Sample], tokenizer: ExactTokenizer, scaled: ExactTokenizer
) -> Iterator[tuple[Sample, Count, Count]]:
    repositories = sorted({sample.record["source"]["repo"] for sample in everything})
    for fold in range(FOLDS):
        left_out = set(repositories[fold::FOLDS])
        training = [sample for sample in everything if sample.record["source"]["repo"] not in left_out]
        tables.table("fitted")["meters"] = fit_meters(training, tokenizer, scaled)
        fitted_settings.cache_clear()
        for sample in everything:
            if sample.record["source"]["repo"] in left_out:
                yield sample, sample.count(tokenizer), sample.count(scaled)


def percent_off(sample: Sample, count: Count) -> float:
    return 100 * abs(count.input_tokens - sample.billed) / sample.billed


def whole_catalogs() -> Iterator[Sample]:
    """Real servers' tools, with what they add to Claude's `count_tokens`. No fit sees these counts."""
    servers = catalogs()
    for record in records("recorded/whole-catalogs.jsonl"):
        tools = [
            {"name": tool["name"], "description": tool.get("description", ""), "input_schema": tool["inputSchema"]}
            for tool in servers[Path(record["catalog"]).stem]
        ]
        payload = read_request(tools, profile_for("anthropic", record["model"]))
        yield Sample(record | {"input_tokens": record["tool_tokens"]}, payload, Conversation())


def print_table(subject: str, rows: dict[str, list[tuple[Sample, Count]]], high: str, quantile: float) -> None:
    print(f"| {subject} | Count | Median error | {high} | Inside the stated band |\n|---|--:|--:|--:|--:|")
    for row, results in sorted(rows.items(), key=lambda item: (item[0].startswith("Every"), item[0])):
        errors = [percent_off(*result) for result in results]
        inside = np.mean([error <= count.error_percent for error, (_, count) in zip(errors, results, strict=True)])
        figures = f"{np.median(errors):.2f}% | {np.quantile(errors, quantile):.1f}% | {inside:.1%}"
        print(f"| {row} | {len(errors):,} | {figures} |")
    print()


def print_estimate_gaps(tokenizer: ExactTokenizer, scaled: ExactTokenizer) -> None:
    for vocabulary, escapes in (("claude-3", True), ("claude-3", False), ("claude-4.7", False)):
        gaps = []
        for tools in catalogs().values():
            texts = rendered(tools, escapes=escapes)
            estimate, exact = (sum(used(vocabulary, text) for text in texts) for used in (scaled, tokenizer))
            gaps.append(100 * abs(estimate - exact) / exact)
        form = f"{vocabulary}, {'escaped' if escapes else 'plain'}"
        print(f"Real catalogs, 3.11 against ctok ({form}): {np.median(gaps):.1f}% median, {max(gaps):.1f}% most")


def main() -> None:
    tokenizer, scaled = ExactTokenizer(), ExactTokenizer(use_ctok=False)
    pythons = {"Python 3.11": scaled} | ({"Python 3.12 and later": tokenizer} if has_ctok() else {})
    whole = {f"Claude, {name}": [(s, s.count(used)) for s in whole_catalogs()] for name, used in pythons.items()}
    print_table("Whole catalogs", whole, "Largest", 1)

    rows = defaultdict(list)
    for sample, count, scaled_count in held_out(samples(), tokenizer, scaled):
        row = row_of(sample)
        if row == "Claude":
            rows["Claude, Python 3.11"].append((sample, scaled_count))
            row = "Claude, Python 3.12 and later" if has_ctok() else None
        if row:
            rows[row].append((sample, count))
        rows["Every record, with built-in tools and without tools"].append((sample, count))

    print_table("Records", rows, "95th percentile", 0.95)
    if has_ctok():
        print_estimate_gaps(tokenizer, scaled)
    tokenizer.memo.save()


if __name__ == "__main__":
    main()
