"""`explain`."""

import click

from toolcat.cli.console import say
from toolcat.report.manual import rule_list, rule_page


@click.command("explain")
@click.argument("rule", required=False)
def explain_command(rule: str | None) -> None:
    """Show a rule's page, or list the rules."""
    say(rule_page(rule) if rule else rule_list())
