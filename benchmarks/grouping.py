"""How near drafted groups come to their authors' own, and how long drafting takes."""

import json
import time
from collections import Counter
from collections.abc import Iterable
from itertools import count, islice
from math import comb

from benchmarks.corpus import ABSENT, CORPUS, catalogs
from benchmarks.real_catalogs import imported
from toolcat.importer.grouping import propose_groups
from toolcat.util.data import JsonObject

TOOL_LISTS = {"github": "catalogs/github.json", "azure": "queries/catalogs/azure.json"}


def adjusted_rand_index(expected: Iterable[list[str]], found: Iterable[list[str]]) -> float:
    """Over the tools that `expected` lists, each in the first group that lists it. Chance is 0, and a match is 1."""
    truth: dict[str, int] = {}
    for index, members in enumerate(expected):
        for name in members:
            truth.setdefault(name, index)
    labels = [(truth[name], index) for index, members in enumerate(found) for name in members if name in truth]

    def pairs(values: Iterable[object]) -> int:
        return sum(comb(size, 2) for size in Counter(values).values())

    wanted, made = pairs(label for label, _ in labels), pairs(label for _, label in labels)
    chance = wanted * made / comb(len(labels), 2)
    best = (wanted + made) / 2
    return 1.0 if best == chance else (pairs(labels) - chance) / (best - chance)


def scores() -> dict[str, float]:
    """The adjusted Rand index of each server's drafted groups. All its tools are grouped, as `import` would."""
    if not CORPUS.is_dir():
        raise SystemExit(ABSENT)
    result = {}
    for name, file in TOOL_LISTS.items():
        drafted = propose_groups(name, imported(json.loads((CORPUS / file).read_bytes())["tools"]))
        authors = json.loads((CORPUS / f"groups/{name}.json").read_bytes())
        result[name] = adjusted_rand_index(
            (group["tools"] for group in authors.values()), (group["tools"] for _, group in drafted)
        )
    return result


def real_tools(size: int) -> dict[str, JsonObject]:
    """The corpus's tools as one source, repeated under numbered names if there are too few."""
    real = {name: tool for tools in catalogs().values() for name, tool in imported(tools).items()}
    copies = ((f"{name}_{copy}" if copy else name, tool) for copy in count() for name, tool in real.items())
    return dict(islice(copies, size))


def seconds_to_group(size: int = 1000) -> float:
    """CPU time to group, name and describe that many real tools."""
    tools = real_tools(size)
    start = time.process_time()
    propose_groups("corpus", tools)
    return time.process_time() - start
