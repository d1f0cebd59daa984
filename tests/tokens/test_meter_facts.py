"""A slip in the meters' facts is an error, never a weight of zero."""

from pathlib import Path

import pytest

from toolcat.facts import meters, tables
from toolcat.source.yaml_reader import parse_yaml


@pytest.fixture(autouse=True)
def forget_loaded_facts():
    meters.meter_facts.cache_clear()
    meters.fitted_settings.cache_clear()
    yield
    meters.meter_facts.cache_clear()
    meters.fitted_settings.cache_clear()


def load_every_meter():
    return {name: meters.fitted_settings(name) for name in meters.meter_facts().meters}


def test_fitted_values_lie_over_stated_ones():
    settings = load_every_meter()["claude-3"]
    fit = tables.table("fitted")["meters"]["claude-3"]
    assert settings.band.tokens == fit["band"]["tokens"]
    assert settings.weights.items() >= (fit["weights"] | {"text": 1, "programmatic": 990}).items()


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("meters", "unknown_model:", "unknown_modle:"),
        ("meters", "guessed:", "guesed:"),
        ("meters", "{percent: 90}", "{precent: 90}"),
        ("meters", "family: gemini", "family: gemeni"),
        ("meters", "responses_serial: {", "response_serial: {"),
        ("meters", "cjk:", "ckj:"),
        ("meters", "if_model_differs:", "if_model_difers:"),
        ("meters", "thinking: 29", "thinkng: 29"),
        ("meters", "programmatic: 990", "programatic: 990"),
        ("meters", "scaled_band:", "# scaled_band:"),
        ("fitted", "scaled_band:", "scaled_bnad:"),
    ],
)
def test_a_misspelt_fact_is_refused(monkeypatch, file, right, wrong):
    text = Path(tables.__file__).with_name(f"{file}.yaml").read_text("utf-8")
    data = parse_yaml(file, text.replace(right, wrong, 1)).data
    monkeypatch.setattr(meters, "table", lambda name: data if name == file else tables.table(name))
    with pytest.raises(tables.FactError, match=f"{file}.yaml"):
        load_every_meter()
