import os

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.corpus import ABSENT, CORPUS
from tests.support import KEY, loopback

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TOOLCAT_EXAMPLES", "100")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_count_cache(tmp_path_factory):
    os.environ["TOOLCAT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip(ABSENT)
    return CORPUS


@pytest.fixture
def provider(here, monkeypatch):
    """Starts a server, and points every SDK at it."""
    started = []

    def start(answer):
        started.append(loopback(answer))
        url, received = started[-1].__enter__()
        for name in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
            monkeypatch.setenv(name, url)
        for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"):
            monkeypatch.setenv(name, KEY)
        for name in ("ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        return received

    yield start
    for server in started:
        server.__exit__(None, None, None)
