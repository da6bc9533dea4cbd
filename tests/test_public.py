"""The promise: the manual shows what is public, and what was stored still opens."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import click
import pytest

import manual
from cardcore import load_game
from cardcore_tournaments import Results
from cardcore_tournaments.cli import cli as root_command
from released_quantiles import released_quantiles  # noqa: F401
from runs import ROOT, exported

HERE = Path(__file__).parent
MODULES = (
    "cardcore",
    "cardcore.rulekit",
    "cardcore.testing",
    "cardcore.rl",
    "cardcore_tournaments",
)
WRITE = os.environ.get("CARDCORE_GOLDEN") == "write"


def commands(command=root_command, path="cardcore"):
    yield path, command
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from commands(child, f"{path} {name}")


@pytest.mark.parametrize("module", MODULES)
def test_the_manual_shows_every_public_name(module):
    pages = (page.read_text("utf-8") for page in manual.PAGES if page.name != "architecture.md")
    code = " ".join(span for page in pages for _, span in re.findall(r"(`+)(.+?)\1", page, re.S))
    names = import_module(module).__all__
    assert names and sorted({*names} - {*re.findall(r"\w+", code)}) == []


def test_the_reference_of_commands_is_what_help_prints():
    pages = []
    for path, command in commands():
        if not isinstance(command, click.Group):
            context = click.Context(
                command, info_name=path, terminal_width=96, **root_command.context_settings
            )
            text = "\n".join(
                line for line in command.get_help(context).splitlines() if "--help" not in line
            )
            title, text = path.removeprefix("cardcore "), text.removesuffix("Options:").strip()
            pages.append(f"## {title}\n\n```text\n{text}\n```\n")
    file = ROOT / "docs/commands.md"
    expected = file.read_text("utf-8").partition("## ")[0] + "\n".join(pages)
    if WRITE:
        file.write_text(expected, "utf-8")
    assert file.read_text("utf-8") == expected


# That release added up the wins of a bot's copies, rated a bot that never loaded, stopped its fit
# before the sixth decimal had settled, and took two blocks with the same cards for independent.
CORRECTED = {
    ("run", "ben"): {
        "win_rate": 0.375,
        "adjusted_margin": 1.875,
        "adjusted_low": -148.294593,
        "adjusted_high": 152.044593,
    },
    ("run", "steady"): {"win_rate": 0.3125},
    ("run", "ann"): {
        "win_rate": 0.3125,
        "adjusted_margin": -45.46875,
        "adjusted_low": -153.204054,
        "adjusted_high": 62.266554,
    },
    ("run", "unfinished"): {"mu": None, "sigma": None},
    ("adaptive", "c"): {"adjusted_high": 0.711072},
    ("paired", "new"): {"win_rate": 0.479167, "adjusted_low": -1.940967, "adjusted_high": 2.565967},
    ("paired", "old"): {"win_rate": 0.479167, "adjusted_low": -1.940967, "adjusted_high": 2.565967},
    # The new and the old bot play alike, so their only opponent's interval mirrors their own.
    ("paired", "steady"): {
        "win_rate": 0.520833,
        "margin_low": -2.464948,
        "margin_high": 1.214948,
        "adjusted_low": -2.464948,
        "adjusted_high": 1.214948,
    },
}


def test_a_results_file_of_format_1_opens_whole_and_goes_on(cli):
    """These fixtures are never made again: they stand for what users have stored."""
    shutil.copytree(HERE / "released/format1", ".", dirs_exist_ok=True)
    stored = json.loads(Path("standings.json").read_text())
    assert exported(cli) == [
        json.loads(line) for line in Path("export.jsonl").read_text().splitlines()
    ]
    for old, new in zip(
        stored["standings"],
        json.loads(cli("standings", "run.db", "--json").stdout)["standings"],
        strict=True,
    ):
        assert (old | CORRECTED.get(("run", old["name"]), {})).items() <= new.items()
    assert "Deal 3" in cli("replay", "run.db", 1, "--ask", "greedy").stdout
    assert "ZeroDivisionError" in cli("faults", "run.db").stdout
    cli("report", "run.db")
    cli("run", "cup.yaml", "--games", 24, "--workers", 1)
    cli("run", "cup.yaml", "--games", 24, "--workers", 1, "--out", "anew.db")
    assert [game.record.deals for game in Results("run.db")] == [
        game.record.deals for game in Results("anew.db")
    ]


@pytest.mark.parametrize("checkpoint", [True, False])
@pytest.mark.parametrize("schedule", ["adaptive", "paired"])
def test_other_schedules_of_format_1_open_with_or_without_their_checkpoint(
    cli, schedule, checkpoint
):
    shutil.copytree(HERE / "released/format1", ".", dirs_exist_ok=True)
    if not checkpoint:
        with closing(sqlite3.connect(f"{schedule}.db")) as db, db:
            assert db.execute("DELETE FROM meta WHERE key = 'checkpoint'").rowcount == 1
    stored = json.loads(Path(f"{schedule}.json").read_text())
    read = json.loads(cli("standings", f"{schedule}.db", "--json").stdout)
    for old, new in zip(stored.pop("standings"), read["standings"], strict=True):
        expected = old | CORRECTED.get((schedule, old["name"]), {})
        assert {key: new[key] for key in old} == pytest.approx(expected)
    assert stored.items() <= read.items()
    assert len(exported(cli, f"{schedule}.db")) == stored["games"]


def test_a_stored_game_replays_through_public_names():
    results = Results(HERE / "released/format1/run.db")
    rules = load_game(results.config).rules(results.players)
    assert [game.index for game in results[-3:]] == [13, 14, 15]
    for game in results[::5]:
        moves = [str(move) for _, move in game.record.replay(rules, game.seed)]
        assert moves == [str(move) for deal in game.record.deals for move in deal.moves]
