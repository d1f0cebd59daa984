import copy
import subprocess
import sys

import pytest

from tests.support import ROOT, write
from toolcat.catalog.model import Tool
from toolcat.engine.check import check_catalog, open_catalog
from toolcat.engine.lint import lint_catalog
from toolcat.findings import Violation
from toolcat.rules import RULES
from toolcat.rules.ruleset import RuleSet


def shouting():
    rules = RuleSet()

    @rules.tool.rule("warning")
    def shouted_name(tool: Tool):
        if tool.name.isupper():
            yield Violation("it shouts", ("tools", tool.name), "use small letters")

    return rules


def test_a_rule_set_is_a_value(here):
    catalog = open_catalog(write("all.yaml", {"tools": {"LOUD": {}, "quiet": {}}}))
    assert [(found.rule, found.line) for found in lint_catalog(catalog, [], shouting())] == [("shouted-name", 2)]
    assert "shouted-name" not in RULES


def test_two_rules_cannot_have_one_name():
    with pytest.raises(ValueError, match="shouted-name"):
        RuleSet.union(shouting(), shouting())


def test_a_wrong_scope_fails_mypy(tmp_path):
    rule = write(
        tmp_path / "rule.py",
        """
        from toolcat.catalog.model import Tool
        from toolcat.findings import Violation
        from toolcat.rules.ruleset import RuleSet

        @RuleSet().payload.rule("error")
        def wrong(tool: Tool) -> list[Violation]:
            return []
        """,
    )
    result = subprocess.run([sys.executable, "-m", "mypy", rule], cwd=ROOT, capture_output=True, text=True)
    assert 'expected "Callable[[Payload]' in result.stdout


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_catalog_has_the_same_findings(duplicate):
    catalog = open_catalog(ROOT / "tests/data/every-rule")
    findings = check_catalog(duplicate(catalog)).findings
    assert len(findings) > 40
    assert findings == check_catalog(catalog).findings
