"""How the rules fare on known rejections, recorded traffic and real catalogs. Exits 1 on any shortfall."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.corpus import catalogs, platform_of, records
from benchmarks.diffs import rewrite_faults, suite_pairs
from benchmarks.real_catalogs import build_faults, github_grouped, strict_outcomes
from benchmarks.requests import errors, findings_for
from benchmarks.schema_suite import suite_outcomes

# These say that money or accuracy is lost. They predict no rejection.
NOT_REJECTIONS = {"missing-result-shape", "cache-prefix-too-short", "non-ascii-group-description"}
UNEXPLAINED = {
    **dict.fromkeys(("bf793a4c1978", "86c9705c0b3c"), "adaptive thinking with a forced call is also accepted"),
    **dict.fromkeys(("79998e7f0c95", "882974c1b758"), "too complex, under every published limit"),
    **dict.fromkeys(
        ("680e174e4833", "92fb71cb6374", "e1d413439f9b", "e7482d5eacfa"), "the response format is not in the record"
    ),
}


class Figure(NamedTuple):
    what: str
    total: int
    misses: list[str]


def rejection_figures() -> Iterator[Figure]:
    cases = records("rejections.jsonl")
    found = {case["id"]: findings_for(case["request"], case["api"], case["model"]) for case in cases}
    twins = {case["id"]: findings_for(case["fixed"], case["api"], case["model"]) for case in cases}
    certain = [c["id"] for c in cases if c["effect"] == "rejected" and c["still_current"] == "yes"]
    others = [c["id"] for c in cases if c["still_current"] != "no" and c["id"] not in certain]

    def is_noticed(id: str) -> bool:
        return bool({f.message for f in found[id]} - {f.message for f in twins[id]})

    yield Figure("Current rejections that give an error", len(certain), [id for id in certain if not errors(found[id])])
    yield Figure(
        "Other current or unknown cases that give a finding", len(others), [i for i in others if not is_noticed(i)]
    )
    yield Figure(
        "Mended twins without an error", len(twins), [f"{id} {errors(f)}" for id, f in twins.items() if errors(f)]
    )


def recorded_figures() -> Iterator[Figure]:
    results = [
        (
            record,
            errors(
                findings_for(record["request"], record["api"], record["model"], platform_of(record)), NOT_REJECTIONS
            ),
        )
        for record in records("recorded/verdicts.jsonl")
    ]
    accepted = [(record["id"], found) for record, found in results if record["status"] == 200]
    rejected = [(r["id"], found) for r, found in results if r["status"] != 200 and r["id"] not in UNEXPLAINED]
    yield Figure(
        "Accepted requests without an error", len(accepted), [f"{id} {found}" for id, found in accepted if found]
    )
    yield Figure("Explicable recorded rejections caught", len(rejected), [id for id, found in rejected if not found])


def catalog_figures() -> Iterator[Figure]:
    real = {name: tools for name, tools in catalogs().items() if name != "xero"}  # Its references dangle.
    faults = [f"{name} {found}" for name, tools in real.items() if (found := build_faults(tools))]
    yield Figure("Real catalogs that build for all seven APIs", len(real), faults)
    outcomes = [outcome for tools in real.values() for outcome in strict_outcomes(tools)]
    what = f"Real tools that lower to strict ({outcomes.count('lowered'):,}), or get an error that names the construct"
    yield Figure(what, len(outcomes), [outcome for outcome in outcomes if outcome not in ("lowered", "refused")])


def suite_figures() -> Iterator[Figure]:
    outcomes = list(suite_outcomes())
    counts = Counter(outcome for _, outcome in outcomes)
    what = (
        f"JSON Schema Test Suite builds that keep their meaning ({counts['kept']:,}), report the change "
        f"({counts['reported']:,}) or are refused with a reason ({counts['refused']:,})"
    )
    misses = [f"{label}: {outcome}" for label, outcome in outcomes if outcome not in ("kept", "reported", "refused")]
    yield Figure(what, len(outcomes), misses)


def diff_figures() -> Iterator[Figure]:
    pairs = list(suite_pairs())
    counts = Counter(outcome for _, outcome in pairs)
    what = (
        f"Breaking pairs from that suite that fail `diff` with a witness ({counts['witness']:,}) or without one "
        f"({counts['breaking']:,}), or that only add an optional argument ({counts['new argument']:,})"
    )
    misses = [
        f"{label}: {outcome}" for label, outcome in pairs if outcome not in ("witness", "breaking", "new argument")
    ]
    yield Figure(what, len(pairs), misses)
    rewrites = list(rewrite_faults())
    misses = [f"{label}: {faults}" for label, faults in rewrites if faults]
    yield Figure("Real tools whose schema, respelt at random, is no break", len(rewrites), misses)


def main() -> None:
    figures = [*rejection_figures(), *recorded_figures(), *catalog_figures(), *suite_figures(), *diff_figures()]
    print("| Measure | Result |\n|---|--:|")
    for figure in figures:
        print(f"| {figure.what} | {figure.total - len(figure.misses):,} of {figure.total:,} |")
    noise = sum(finding.severity != "info" for finding in github_grouped().findings)
    print(f"| Findings on GitHub's 117 tools, for OpenAI, Anthropic and Gemini | {noise} |")
    for id, reason in UNEXPLAINED.items():
        print(f"not counted: {id}: {reason}")
    for figure in figures:
        for miss in figure.misses:
            print(f"MISS {figure.what}: {miss}")
    raise SystemExit(any(figure.misses for figure in figures))


if __name__ == "__main__":
    main()
