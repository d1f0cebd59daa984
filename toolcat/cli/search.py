"""`search`."""

import sys
from pathlib import Path

import click

from toolcat.cli import common
from toolcat.cli.console import say
from toolcat.report.inert import json_text
from toolcat.report.searches import STAND_IN, hit_rows, hits_table
from toolcat.search.questions import Searchable


@click.command("search")
@click.argument("text")
@common.catalog_argument
@click.option("--target", metavar="NAME", help="Search what this target sends. The default has the most tools.")
@click.option("--top", type=click.IntRange(min=1), default=8, show_default=True, help="How many to show.")
@common.no_cache_option
@common.format_option("text", "json")
def search_command(text: str, catalog: Path, target: str | None, top: int, form: str) -> None:
    """Rank the tools and groups for one question."""
    candidates = common.compile_or_stop(catalog, (target,) if target else (), form)
    compiled = max(candidates, key=lambda each: len(each.plan.tools))
    searchable = Searchable(compiled)
    tools, groups = (hit_rows(index, text, top) for index in (searchable.tools, searchable.groups))
    if form == "json":
        say(json_text({"target": compiled.target.name, "tools": tools, "groups": groups}))
    else:
        footer = f"On the target `{compiled.target.name}`. {STAND_IN}"
        say("\n".join([*hits_table("Tool", tools), "", *hits_table("Group", groups), "", footer]))
    sys.exit(0 if tools else 1)
