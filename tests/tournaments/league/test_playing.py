"""A league plays what is missing, and the same games however it is stopped."""

import csv
import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cardcore import InputError
from cardcore_tournaments import League, Results
from hand_ins import sloppy
from runs import SHORT, bot, eventually, exported

pytestmark = pytest.mark.slow

EVENT = "events/short-4.db"


def games_of(league):
    return {row.name: row.games for row in league.standings()}


def test_a_late_entry_costs_its_own_games_and_meets_the_field_and_the_anchors(
    new_league, write_class, write
):
    league = new_league()
    league.add(write_class(20))
    first = league.play(16)
    assert first <= 1.25 * 22 * 16 / 4
    assert min(games_of(league).values()) == 16
    assert league.play(16) == 0
    league.add(write("late.py", sloppy(0)))
    assert league.play(16) == 16
    met = {name for game in Results(f"league/{EVENT}")[first:] for name in game.seats}
    assert {"late v1", "random v1", "greedy v1"} < met
    assert len(met) > 10


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_stopped_play_ends_as_undisturbed_play_does(cli, new_league, write_class, write, ending):
    slow = write("slow", "")
    write("class/gated.py", bot(bid=f"if os.path.exists({str(slow)!r}): time.sleep(0.02)"))
    write("class/bad.py", bot(play="assert self.rng.random() < 0.8"))
    league = new_league(players=[4, 3])
    league.add(write_class(4))
    shutil.copytree("league", "calm")
    command = [sys.executable, "-m", "cardcore_tournaments", "league", "play", "league"]
    with subprocess.Popen([*command, "--games", "60"], stderr=subprocess.PIPE) as process:
        eventually(lambda: any(games_of(league).values()))
        assert "in use by another command" in cli("league", "add", "league", "x", status=2).stderr
        process.send_signal(ending)
        process.communicate()
    assert min(games_of(league).values()) < 60
    slow.unlink()
    league.play(60, workers=1)
    calm = League("calm")
    for games in (20, 60):
        calm.play(games, workers=2)
    assert league.standings() == calm.standings()
    seats = [
        [(g["seats"], g["totals"]) for g in exported(cli, f"{f}/{EVENT}")]
        for f in ("league", "calm")
    ]
    assert seats[0] == seats[1]
    assert [row.name for row in calm.standings() if row.status == "benched"] == ["bad"]


def test_a_fault_in_a_moved_league_can_be_reproduced(cli, shell, new_league, write):
    league = new_league()
    league.add(write("bad.py", bot(play="1 / 0")))
    league.play(40)
    row = league.standings()[-1]
    assert (row.name, row.status, row.rank, row.games) == ("bad", "benched", None, 8)
    assert "8 of its 8 games of short-4" in row.reason
    Path("league").rename("moved")
    command = cli("faults", f"moved/{EVENT}").stdout.split("cardcore ")[1].splitlines()[0]
    assert "ZeroDivisionError" in shell(*command.split(), status=1).stderr


def test_the_sandbox_is_the_default_and_hides_the_league(new_league, write):
    league = new_league(isolation=None)
    secret = league.folder / "entrants.json"
    league.add(write("spy.py", bot(bid=f"open({str(secret)!r})")), write("fine.py", sloppy(0)))
    league.play(4)
    assert [row.name for row in league.standings() if row.faults] == ["spy"]


def test_events_are_averaged_by_their_weights_and_better_is_higher(new_league, write):
    write("low.yaml", "extends: hearts\nend: {target: 20}")
    league = new_league(games=["short.yaml", "low.yaml", "whist"], anchors=["random", "heuristic"])
    league.add("greedy")
    settings = Path("league/league.yaml")
    text = settings.read_text().replace("weight: 1", "weight: 3", 1)
    settings.write_text(text.replace("whist\n  players: 4\n  weight: 1", "whist\n  weight: 0"))
    league.play(60)
    row = next(row for row in league.standings() if row.name == "greedy")
    short, low, whist = (event["strength"] for event in row.events)
    assert row.strength == pytest.approx(0.75 * short + 0.25 * low)
    assert row.strength_low < row.strength < row.strength_high
    assert row.games == sum(event["games"] for event in row.events) >= 180
    assert whist is not None
    assert league.notes() == []
    assert all(g.seats[:2] == g.seats[2:] for g in Results("league/events/whist-4.db"))


@pytest.mark.parametrize(
    ("anchors", "note"),
    [(["a=random", "b=random"], "cannot be told apart"), (["greedy", "random"], "is weaker")],
)
def test_anchors_that_give_no_scale_are_named(cli, new_league, anchors, note):
    new_league(anchors=anchors).play(100)
    result = cli("league", "standings", "league", "--json")
    assert note in json.loads(result.stdout)["notes"][0]
    assert note in cli("league", "standings", "league").stdout
    assert [row["strength"] for row in json.loads(result.stdout)["standings"]] == [None, None]


def test_an_event_keeps_its_rules(cli, new_league):
    new_league().play(4)
    Path("league/rules/short.yaml").write_text(SHORT.replace("2..3", "5"))
    assert "keeps the rules" in cli("league", "play", "league", "--games", 8).stderr
    assert {len(game.record.deals) for game in Results(f"league/{EVENT}")} == {2}


def test_the_checkpoint_is_only_a_shortcut(new_league, write_class):
    league = new_league()
    league.add(write_class(5))
    league.play(20)
    before = league.standings()
    with closing(sqlite3.connect(f"league/{EVENT}")) as db, db:
        assert db.execute("DELETE FROM meta WHERE key = 'checkpoint'").rowcount == 1
    assert league.standings() == before


def test_the_csv_has_the_figures_of_the_json_and_names_stay_text(cli, new_league, write):
    league = new_league()
    league.add(write("class/=1+1.py", sloppy(0)).parent, write("José.zip", ""))
    league.play(40)
    rows = json.loads(cli("league", "standings", "league", "--json").stdout)["standings"]
    data = cli("league", "standings", "league", "--csv", "--bom").stdout_bytes
    assert data == b"\xef\xbb\xbf" + cli("league", "standings", "league", "--csv").stdout_bytes
    lines = [*csv.DictReader(io.StringIO(data.decode("utf-8-sig")))]
    assert {line["name"] for line in lines} == {"'=1+1", "José", "random", "greedy"}
    assert [line["strength"] for line in lines] == [str(r["strength"]) for r in rows[:3]] + [""]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weight: 1", "wieght: 1", "line 5: .*Did you mean 'weight'"),
        ("weight: 1", "weight: 0", "Every weight is 0"),
        ("weight: 1", "weight: -1", "line 5: .*0 or more"),
        ("- greedy", "- search", "The anchor 'search' is not an entrant"),
        ("- greedy", "- random", "listed twice"),
        ("events:", "events:\n- rules/short.yaml", "Two events are named 'short-4'"),
        ("players: 4", "players: 9", "not 9"),
    ],
)
def test_a_mistake_in_the_settings_is_named(new_league, old, new, message):
    league, settings = new_league(), Path("league/league.yaml")
    settings.write_text(settings.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        league.play(4)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("new full", "not empty"),
        ("new x --game whist --players 3", "No game is for 3 players"),
        ("new x --anchor random", "two different anchors"),
        ("new x --anchor random --anchor nobody", "nobody"),
        ("add full greedy", "is not a league"),
        ("standings x", "is not a league"),
    ],
)
def test_a_refused_command_leaves_nothing(cli, write, words, message):
    write("full/notes.txt", "")
    assert message in cli("league", *words.split(), status=2).stderr
    assert [*map(str, sorted(Path().rglob("*")))] == ["full", os.path.join("full", "notes.txt")]


@pytest.mark.parametrize("event", ["{game: harts, players: 4}", "{game: whist, players: 3}"])
def test_an_event_that_cannot_be_played_is_named_by_its_line(new_league, event):
    league = new_league()
    Path("league/league.yaml").write_text(f"anchors: [random, greedy]\nevents:\n- {event}")
    with pytest.raises(InputError, match=r"league\.yaml, line 3"):
        league.play(4)
    assert len(league.standings()) == 2
