"""Predicted against billed tokens. Each record is predicted by weights fitted without its repository."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.fit import Sample, fit_meters, rendered_catalogs, samples
from toolcat import facts
from toolcat.tokens.count import Count
from toolcat.tokens.rulers import Tokenizers, has_ctok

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


def held_out(everything: list[Sample], ruler: Tokenizers, scaled: Tokenizers) -> Iterator[tuple[Sample, Count, Count]]:
    repositories = sorted({sample.record["source"]["repo"] for sample in everything})
    for fold in range(FOLDS):
        left_out = set(repositories[fold::FOLDS])
        training = [sample for sample in everything if sample.record["source"]["repo"] not in left_out]
        facts.table("fitted")["meters"] = fit_meters(training, ruler, scaled)
        for sample in everything:
            if sample.record["source"]["repo"] in left_out:
                yield sample, sample.count(ruler), sample.count(scaled)


def percent_off(sample: Sample, count: Count) -> float:
    return 100 * abs(count.input_tokens - sample.billed) / sample.billed


def main() -> None:
    ruler, scaled = Tokenizers(), Tokenizers(use_ctok=False)
    rows = defaultdict(list)
    for sample, count, scaled_count in held_out(samples(), ruler, scaled):
        row = row_of(sample)
        if row == "Claude":
            rows["Claude, Python 3.11"].append((sample, scaled_count))
            row = "Claude, Python 3.12 and later" if has_ctok() else None
        if row:
            rows[row].append((sample, count))
        rows["Every record, with built-in tools and without tools"].append((sample, count))

    print("| Records | Count | Median error | 95th percentile | Inside the stated band |\n|---|--:|--:|--:|--:|")
    for row, results in sorted(rows.items(), key=lambda item: (item[0].startswith("Every"), item[0])):
        errors = [percent_off(*result) for result in results]
        inside = np.mean([error <= count.error_percent for error, (_, count) in zip(errors, results, strict=True)])
        print(
            f"| {row} | {len(errors):,} | {np.median(errors):.2f}% | {np.quantile(errors, 0.95):.1f}% | {inside:.1%} |"
        )

    for vocabulary in ("claude-3", "claude-4.7") if has_ctok() else ():
        totals = [
            [sum(r(vocabulary, t) for t in tools) for r in (scaled, ruler)] for tools in rendered_catalogs().values()
        ]
        gaps = [100 * abs(estimate - exact) / exact for estimate, exact in totals]
        print(
            f"\nReal catalogs, 3.11 against ctok ({vocabulary}): {np.median(gaps):.1f}% median, {max(gaps):.1f}% most"
        )
    ruler.memo.save()


if __name__ == "__main__":
    main()
