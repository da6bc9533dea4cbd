"""`cardcore play --web`, from its options to the saved game."""

import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from cardcore_tournaments import Results
from runs import ROOT, SHORT, bot
from web_tables import Command, Person


@pytest.fixture(autouse=True)
def short(write):
    write("short.yaml", SHORT)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("--humans 2", "--humans goes with --web"),
        ("--move-time 1", "--move-time goes with --web"),
        ("--web --game hearts --players 4 --humans 5", "no room for 5 people"),
        ("--web --players 3 --humans 3 --bot greedy", "no room for 3 people and 1 bot"),
        ("--web --humans 2 --together", "no fixed partnerships"),
        ("--web --host=", "--host is empty"),
        ("--web --move-time -1", "move_time"),
        ("--web --pace nan", "--pace"),
    ],
)
def test_bad_options_name_the_cause(cli, words, why):
    assert why in cli("play", *words.split(), status=2).stderr


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in cli("play", "--web", "--port", port, status=2).stderr


@pytest.mark.slow
def test_a_bot_that_does_not_load_or_a_file_in_the_way_stops_it_before_any_link(shell, write):
    write("unborn.py", bot(extra="def __init__(self): 1 / 0"))
    done = shell("play", "--web", "--bot", "unborn.py", status=2)
    assert ("cannot be loaded: ZeroDivisionError" in done.stderr, done.stdout) == (True, "")
    done = shell("play", "--web", "--out", "short.yaml", status=2)
    assert ("never overwritten" in done.stderr, done.stdout) == (True, "")
    assert Path("short.yaml").read_text() == SHORT


@pytest.mark.slow
@pytest.mark.lowest
def test_partners_play_twice_and_each_game_is_saved(cli, write):
    write("pairs.yaml", "extends: spades\nend: {max_deals: 2}")
    write("mine-2.db", "somebody's file")
    words = "--game", "pairs.yaml", "--humans", 2, "--together", "--seed", 1, "--out", "mine.db"
    with Command(*words) as command, ThreadPoolExecutor() as pool:
        sockets = psutil.Process(command.process.pid).net_connections()
        assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]
        assert "seed" not in command.output
        ann, ben = people = [*map(Person, command.links)]
        ann.send("name", name="  Ann  Lee ")
        first, _ = pool.map(Person.play, people)
        (game,) = Results("mine.db")
        assert game.seats == ("Ann Lee", "heuristic 1", "Player 2", "heuristic 3")
        assert [*game.record.totals] == first["sheet"][-1]["totals"]

        ann.play(until=lambda picture: picture["unconfirmed"] == [2])
        assert ben.until(lambda picture: picture["unconfirmed"] == [2])["result"]
        until = [lambda picture: len(picture["sheet"]) == 1] * 2
        second, _ = pool.map(Person.play, people, until)
        assert second["names"] == first["names"]
        output = command.stop(signal.SIGTERM)
    (unfinished,) = Results("mine-3.db")
    assert len(unfinished.record.deals) == 1
    assert unfinished.record.deals[0].dealt != game.record.deals[0].dealt
    assert Path("mine-2.db").read_text() == "somebody's file"
    assert "cardcore replay mine.db 0 --ask search --seat 'Ann Lee'" in output
    assert "with Ann Lee" in cli("replay", "mine.db", 0, "--ask", "greedy").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("play", "kind"),
    [
        ("while True: pass", "timeout"),
        ("time.sleep(1000)", "timeout"),
        ("os._exit(3)", "crash"),
        ("raise ValueError(f'SECRET {view.hand}')", "error"),
        ("return 'SECRET'", "illegal"),
    ],
)
def test_a_slow_or_broken_bot_does_not_stop_the_game(write, play, kind):
    write("bad.py", bot(play=play))
    with Command("--game", "short.yaml", "--bot", "bad.py", "--move-time", 0.2) as command:
        person = Person(command.links[0])
        end = person.play()
        assert {(fault["seat"], fault["kind"]) for fault in end["faults"]} == {
            (seat, kind) for seat in (1, 2, 3)
        }
        assert not [frame for frame in person.frames if "SECRET" in frame]
        children = psutil.Process(command.process.pid).children(recursive=True)
        assert f"failed ({kind})" in command.stop()
    assert not psutil.wait_procs(children, 30)[1]


@pytest.mark.slow
def test_a_killed_table_has_saved_its_finished_deals():
    with Command("--game", "short.yaml", "--out", "mine.db") as command:
        end = Person(command.links[0]).play(until=lambda picture: picture["ended"])
    assert [*Results("mine.db")[0].record.totals] == end["sheet"][0]["totals"]


@pytest.mark.slow
def test_the_page_comes_back_while_a_bot_thinks(write):
    write("slow.py", bot(bid="time.sleep(1000)"))
    write("first.yaml", f"{SHORT}seating: {{first_dealer: last-seat}}")
    with Command("--game", "first.yaml", "--bot", "slow.py", "--move-time", 0) as command:
        waiting = Person(command.links[0]).play(until=lambda picture: picture["next"]["seat"] == 1)
        again = Person(command.links[0])
        assert again.picture == waiting
        # This request is still waiting for the game when the table closes.
        again.send("review")
        assert again.socket.ping().wait(30)
        assert "The table is closed." in command.stop()


@pytest.mark.slow
def test_a_plugin_file_s_game_has_hints():
    examples = ROOT / "docs/examples"
    words = "--plugin", examples / "crazy_eights.py", "--game", examples / "crazy-eights.yaml"
    with Command(*words, "--seed", 1) as command:
        person = Person(command.links[0])
        asked = person.play(until=lambda picture: len(picture["choices"]) > 1)
        person.send("hint", turn=asked["turn"])
        hint = person.until(lambda picture: "move" in (picture["hint"] or {}))["hint"]
        assert hint["move"] in [choice["move"] for choice in asked["choices"]]
        assert re.match(r"Hint: \w+\.", hint["text"])
        assert person.play()["hint"] is None
        command.stop()
