"""Installs the games that do not ship, for this process and for those that it starts."""

import os
from pathlib import Path

import pytest

from cardcore_tournaments.hosting.runtime.loader import registry
from outside_games import TOYS
from pile_games import PILE_GAMES

SIX_SUITS = "deck: {suits: [red, orange, yellow, green, blue, purple], ranks: 15..0}"
RULE_FILES = {name: f"{{{keys}, {name}: true}}" for name, (_, keys) in (PILE_GAMES | TOYS).items()}
RULE_FILES["six_suits"] = f"{{extends: oh-hell, deals: 5 x 2, {SIX_SUITS}}}"


@pytest.fixture
def install_games(write, monkeypatch):
    """Installs these modules too. Each of `RULE_FILES` is written to a file of its name."""

    def install(*modules):
        points = "".join(f"{m} = {m}\n" for m in ("outside_games", "pile_games", *modules))
        write("site/toys-1.dist-info/METADATA", "Name: toys\nVersion: 1\n")
        site = write("site/toys-1.dist-info/entry_points.txt", f"[cardcore]\n{points}").parents[1]
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", f"{site}{os.pathsep}{Path(__file__).parent}", os.pathsep)
        for name, text in RULE_FILES.items():
            write(f"{name}.yaml", text)
        registry.cache_clear()

    yield install
    registry.cache_clear()
