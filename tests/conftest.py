import os
import random

import pytest
from hypothesis import HealthCheck, settings

from expmech._oracle.build import program_path
from expmech._release.curator import Curator
from expmech.cli import main
from tools.toolchain import build_oracle

from .oracle import Oracle

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--cases", type=int, default=2000, help="draws to compare with the oracle")


@pytest.fixture(scope="session")
def oracle():
    """The live oracle. If it cannot be built, the tests that need it fail."""
    with Oracle(build_oracle()) as program:
        yield program


@pytest.fixture(scope="session")
def _cache_with_oracle(tmp_path_factory):
    """A cache in which today's oracle stands where `expmech oracle build` would put it."""
    cache = tmp_path_factory.mktemp("cache")
    (cache / "expmech").mkdir()
    (cache / "expmech" / program_path().name).symlink_to(build_oracle())
    return cache


@pytest.fixture
def lean_sampler(_cache_with_oracle, monkeypatch):
    """Makes `sampler="lean"` work."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(_cache_with_oracle))


@pytest.fixture
def run(capsys):
    """Run the command line; give its exit code, standard output and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def seeded(monkeypatch):
    """Fixed bytes for the release files, which have no way to ask for any but the system's."""
    random_bytes = random.Random(0).randbytes
    monkeypatch.setattr(os, "urandom", random_bytes)
    monkeypatch.setitem(Curator.__init__.__kwdefaults__, "random_bytes", random_bytes)
