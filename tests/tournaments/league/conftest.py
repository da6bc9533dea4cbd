from pathlib import Path

import pytest

from cardcore import Registry
from cardcore_tournaments.league.play.lineup import Lineup
from hand_ins import sloppy
from leagues import quick_league


@pytest.fixture
def new_league(write):
    return lambda folder="league", **options: quick_league(Path(folder), **options)


@pytest.fixture
def intake_only(new_league, monkeypatch):
    """A league that does not try its bots, and that looks for installed plugins only once."""
    registry = Registry()
    monkeypatch.setattr(Lineup, "try_loading", lambda *_: None)
    for module in ("operations", "records.settings"):
        monkeypatch.setattr(f"cardcore_tournaments.league.{module}.Registry", lambda: registry)
    return new_league()


@pytest.fixture
def write_class(write):
    def make(size, folder="class", shift=0):
        for number in range(size):
            write(f"{folder}/s{number}.py", sloppy(number / size + shift))
        return folder

    return make
