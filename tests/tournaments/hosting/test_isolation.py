"""A bot in a process of its own sees and does what it would in the worker."""

import gc
import weakref
from contextlib import closing
from pathlib import Path

import pytest

from cardcore_tournaments.entries.entrants import file_entrant
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.hosting.workers.status import status_in
from cardcore_tournaments.hosting.workers.worker import Worker
from hosted import kinds, quick
from runs import bot, eventually, exported, flags, replacing

pytestmark = pytest.mark.slow

# Its moves depend on all that it is shown and told.
WATCHFUL = bot(
    top="import zlib",
    extra="""
    told = ""

    def choose(self, view):
        seen = view, view.held, view.played, view.unseen, view.shown, view.discarded, view.notes
        seen += view.details, view.sides, view.plays, view.history, view.under_stock, self.told
        seen += view.hand, view.legal, view.tricks, view.calls, view.bids, view.totals
        seen += view.announcement, view.aside, view.hand_size, view.dealer
        return view.legal[zlib.crc32(repr(seen).encode()) % len(view.legal)]

    bid = play = choose

    def deal_ended(self, result):
        self.told = repr(result)
    """,
)
GAMES = {
    "euchre": "end: {target: 4}",
    "briscola": "deals: 3",
    "zheng-shangyou": "end: {max_deals: 2}",
    "joker": "deals: [8, {cards: 9, trump: {rule: eldest-chooses, after_cards: 3}}]",
    "hearts": "end: {max_deals: 2}",
    "boerenbridge": "deals: 1..3",
}


@pytest.mark.parametrize("game", GAMES)
def test_both_kinds_of_isolation_give_the_same_games(cli, write, game):
    write("watchful.py", WATCHFUL)
    write("house.yaml", f"extends: {game}\n{GAMES[game]}")
    command = flags("watchful.py", "random", game="house.yaml", games=4)
    cli(*command, "--foreground")
    cli(*replacing(command, out="apart.db", isolation="process"))
    games = exported(cli)
    assert exported(cli, "apart.db") == games
    assert not any(game["faults"] for game in games)


def test_in_its_own_process_a_bot_is_told_how_each_deal_ended(cli, write):
    ways = {"method": "def deal_ended(self, r): note(r)"}
    ways["attribute"] = "def __init__(self): self.deal_ended = note"
    for name, way in ways.items():
        note = f"def note(result): print(result, file=open('{name}', 'a'), flush=True)"
        write(f"{name}.py", bot(top=note, extra=way))
    command = flags("method.py", "attribute.py", "random", players=3, games=3)
    cli(*command, "--foreground")
    cli(*replacing(command, out="apart.db", isolation="process"))
    for name in ways:
        heard = Path(name).read_text().splitlines()
        assert len(heard) == 2 * 6
        assert heard[:6] == heard[6:]


def test_a_worker_frees_a_seat_without_the_collector(preset, write):
    """The seat remembers every view that it has sent."""
    entrant = file_entrant(write("mine.py", bot()))
    job = Job(preset("oh-hell").config, 4, (entrant,))
    with closing(Worker(job, status_in(), keep_logs=True)) as worker:
        gc.disable()
        try:
            seat = weakref.ref(worker.seat(entrant, seed=1, seat=0, alone=True))
            assert seat() is not None
            worker.end_game()
            assert eventually(lambda: seat() is None)
        finally:
            gc.enable()
            worker.runtime.streams.restore()


SPY = bot(
    top="import gc",
    extra="def __init__(self): gc.unfreeze()",
    bid="""
    Mine.bids = getattr(Mine, "bids", 0) + 1
    sees = any(type(thing).__name__ == "State" for thing in gc.get_objects())
    has_seed = "987654321" in str([sys.argv, os.environ])
    found = {"remembers": Mine.bids > 1, "sees": sees, "has_seed": has_seed, "ran": True}
    print(*filter(found.get, found), file=open("found", "a"))
    """,
)
APART, SHARED = {"ran"}, {"ran", "remembers", "sees"}


@pytest.mark.parametrize(
    ("spec", "isolation", "method", "found"),
    [
        ("class/spy.py", "", "fork", SHARED),
        ("class/spy.py", "process", "fork", APART),
        ("class/spy.py", "process", "spawn", APART),
        ("class/", "process", "fork", APART),
        ("class/", "worker", "fork", SHARED),
    ],
)
def test_a_bot_in_its_own_process_finds_nothing(
    cli, write, monkeypatch, spec, isolation, method, found
):
    monkeypatch.setenv("CARDCORE_START_METHOD", method)
    write("class/spy.py", SPY)
    cli(*quick(spec, "a=random", "b=random", seed=987654321, isolation=isolation))
    assert {*Path("found").read_text().split()} == found
    assert kinds(cli) == {}
