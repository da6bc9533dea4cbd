import os
import signal
import subprocess
import sys
from functools import cache
from textwrap import dedent

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cardcore import load_game
from cardcore_tournaments.cli import cli as commands

pytest.register_assert_rewrite("pages")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # Tests start hundreds of processes, which would otherwise each compile cardcore anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # A shell's background job ignores Ctrl-C, as would the commands that tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep what the tests unpack out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def preset():
    """`load_game` for presets, each loaded once."""
    return cache(load_game)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder, and write files there."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        return path

    return write_file


@pytest.fixture
def cli(write):
    """Run a command in this process, and require its exit status."""

    def invoke(*arguments, status=0, input=None):
        words = [str(word) for word in arguments]
        result = CliRunner().invoke(commands, words, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def shell(write):
    """Run a command in a process of its own, and require its exit status."""

    def invoke(*arguments, status=0, env=None, **options):
        words = [sys.executable, "-P", "-m", "cardcore_tournaments", *map(str, arguments)]
        options.setdefault("input", "")
        environment = {**os.environ, **(env or {})}
        done = subprocess.run(
            words,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
            env=environment,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return invoke
