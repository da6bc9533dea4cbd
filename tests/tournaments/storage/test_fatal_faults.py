"""Whether a stand-in finished a bot's game is recorded, and is inferred only for older files."""

import json

import pytest

from cardcore import Fault, load_game, play_game
from cardcore_tournaments import Results
from cardcore_tournaments.storage.format1 import with_fatality
from runs import ROOT, bot, flags

FAILING_INIT = "def __init__(self):\n    assert self.rng.random() < 0"
# The first frame of this constructor's traceback has another name.
RENAMED_INIT = "def start(self):\n    assert self.rng.random() < 0\n__init__ = start"


def first_fault(source):
    names = {}
    exec(compile(source, "mine.py", "exec"), names)
    return play_game(load_game("oh-hell").rules(), [names["Mine"]] * 4).faults[0]


@pytest.mark.parametrize(
    ("source", "fatal"),
    [
        (bot(bid="1 / 0"), False),
        (bot(extra="def prepare(self, view):\n    1 / 0\nbid = prepare"), False),
        (bot(extra=FAILING_INIT), True),
        (bot(extra=RENAMED_INIT), True),
    ],
)
def test_only_a_bot_that_could_not_be_made_is_replaced_after_an_error(source, fatal):
    fault = first_fault(source)
    assert (fault.move, fault.fatal) == (0, fatal)


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["worker", "process"])
def test_the_moves_table_marks_every_move_of_a_bot_that_could_not_be_made(cli, write, isolation):
    # The bot passes the check that it loads, which creates it once, and fails from then on.
    start = "def start(self):\n    open(__file__ + '.made', 'x').close()\n__init__ = start"
    write("once.py", bot(extra=start))
    cli(*flags("once.py", "random", "greedy", games=4), "--isolation", isolation)
    failed = {(g.index, f.seat) for g in Results("run.db") for f in g.record.faults}
    moves = [*map(json.loads, cli("export", "run.db", "--table", "moves").stdout.splitlines())]
    assert failed
    assert all((m["fault"] == "error") == ((m["game"], m["seat"]) in failed) for m in moves)


def test_it_is_inferred_for_a_fault_that_was_stored_without_it():
    def inferred(source):
        return with_fatality(Fault(**first_fault(source).to_json())).fatal

    assert inferred(bot(extra=FAILING_INIT))
    assert not inferred(bot(bid="1 / 0"))
    assert with_fatality(Fault(0, 3, 40, "timeout", "took too long")).fatal
    stored = Results(ROOT / "tests/released/format1/run.db")
    assert [fault.fatal for game in stored for fault in game.record.faults] == [False] * 16
