"""A `cmd:` bot's answers are found, it hears the whole game, and it may play many."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from cardcore_tournaments.hosting.seats.command_bot import find_answer
from hosted import kinds, posix, program, quick, wrapped
from runs import exported

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "line",
    [
        '{"id": 2, "move": 0, "debug": {"id": 7}}',
        '{"debug": {"id": 2, "move": 1}, "id": 2, "move": 0}',
        '{"debug": [{"id": 7}], "note": "{\\"id\\": 2}", "move": 0, "id": 2}',
        'I saw {"id": 1, "move": 1} and {"broken then { "id": 2, "move": 0} at last',
        '{"id": 2, "type": "ask"} {"id": 2, "move": 0, "debug": {"type": "guess"}}',
    ],
)
def test_an_answer_is_found_whatever_it_holds_or_follows(line):
    assert find_answer(line, 2)["move"] == 0


@pytest.mark.parametrize(
    "line",
    ['{"log": {"id": 2, "move": 0}}', '{"id": 7, "debug": {"id": 2}}', '{"a":' * 10**5],
    ids=["within", "another", "too deep"],
)
def test_an_object_within_another_is_no_answer(line):
    assert find_answer(line, 2) is None


def heard_by(name):
    """The messages that each of a program's processes has read."""
    heard = defaultdict(list)
    for line in Path(f"{name}.heard").read_text().splitlines():
        pid, message = json.loads(line)
        heard[pid].append(message)
    return [*heard.values()]


def types(messages):
    return [message["type"] for message in messages]


GAME = ["start", "ask", "ask", "ask", "deal_ended"]


@posix
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_program_hears_the_last_deal_and_has_a_moment_to_finish(cli, write, monkeypatch, method):
    monkeypatch.setenv("CARDCORE_START_METHOD", method)
    end = "time.sleep(0.05); print('x' * 10**5); open('ended', 'a').write('.')"
    bots = program(write, "plain", end=end), wrapped(write, "wrapped", end=end)
    cli(
        *quick(
            *bots, program(write, "nested", ask="answer['debug'] = {'id': 7}"), isolation="process"
        )
    )
    for name in ("plain", "wrapped", "nested"):
        # The first start is the check that it loads.
        assert [*map(types, heard_by(name))] == [["start"], GAME, GAME, GAME]
    assert Path("ended").read_text() == "." * 8
    assert kinds(cli) == {}


@posix
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_program_that_plays_many_games_never_has_the_same_cards_twice(
    cli, write, monkeypatch, method
):
    monkeypatch.setenv("CARDCORE_START_METHOD", method)
    # With its copies at the table, it is shown each block's cards nine times.
    cli(*quick(wrapped(write, "lasting", many_games=True), games=9))
    blocks = {
        frozenset(hand): game["block"]
        for game in exported(cli)
        for hand in game["deals"][0]["hands"]
    }
    assert len(blocks) == 9
    heard = heard_by("lasting")
    assert len(heard) == 9
    for messages in heard:
        bids = [m["view"] for m in messages if m.get("question") == "bid"]
        assert [blocks[frozenset(view["hand"])] for view in bids] == [0, 1, 2]
        assert types(messages)[-18:] == [*GAME, "game_ended"] * 3


def test_a_program_that_plays_many_games_is_started_again_when_it_fails(cli, write):
    deaf = "sys.stdin = (line for line in sys.stdin if 'game_ended' not in line)\n"
    bots = [program(write, "deaf", many_games=True), "random"]
    write("deaf.py", f"import sys; {deaf}{Path('deaf.py').read_text()}")
    once = "if not os.path.exists('died'): open('died', 'w'); sys.exit(3)"
    cli(
        *quick(
            *bots, program(write, "dies", ask=once, many_games=True), games=6, isolation="process"
        )
    )
    assert [[fault["kind"] for fault in game["faults"]] for game in exported(cli)] == [
        ["crash"],
        *[[]] * 5,
    ]
    assert [*map(types, heard_by("deaf"))] == [["start"], *[GAME] * 6]
    assert max(types(messages).count("deal_ended") for messages in heard_by("dies")) == 2


@posix
def test_a_run_is_not_resumed_once_a_script_behind_its_wrapper_has_changed(cli, write):
    spec = wrapped(write, "mine", start="import tactics")
    write("tactics.py", "")
    cli(*quick(spec, "greedy", "random"))
    longer = quick(spec, "greedy", "random", games=6)
    for name in ("mine.sh", "mine.py", "tactics.py"):
        before = Path(name).read_text()
        write(name, f"{before}\n# Edited.\n")
        assert name in cli(*longer, status=2).stderr.partition("'mine' changed")[2]
        write(name, before)
    # Its own log has grown, and that is no change.
    cli(*longer)
    assert len(exported(cli)) == 6
