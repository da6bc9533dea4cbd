"""A bot in a process of its own sees and does what it would in the worker."""

import gc
import json
import re
import weakref
from contextlib import closing
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore_tournaments import Results
from cardcore_tournaments.entries.entrants import file_entrant
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.hosting.workers.status import status_in
from cardcore_tournaments.hosting.workers.worker import Worker
from hosted import kinds, program, quick
from pile_games import PILE_GAMES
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


# It lists every event that has reached its process, and not only those that its view shows.
LISTENER = bot(
    top="import gc, json\nfrom cardcore import Event",
    extra="""
    def choose(self, view):
        piles = {name: [card and str(card) for card in pile] for name, pile in view.piles.items()}
        held = [thing.to_json() for thing in gc.get_objects() if isinstance(thing, Event)]
        told = {"seat": view.seat, "hand": [*map(str, view.hand)], "piles": piles, "held": held}
        told["events"] = [event.to_json() for event in view.events]
        with open("python.heard", "a") as heard:
            print(json.dumps(told), file=heard)
        return view.legal[0]

    bid = play = choose
    """,
)


def heard(name):
    """The views that a bot has logged since the last call."""
    lines = [*map(json.loads, Path(f"{name}.heard").read_text().splitlines())]
    Path(f"{name}.heard").unlink()
    return lines if name == "python" else [m["view"] for _, m in lines if m["type"] == "ask"]


def positions(name, rules):
    """The true state at each decision of a bot, with the events that its seat saw."""
    for game in Results("run.db"):
        for state, _ in game.record.replay(rules, game.seed):
            if game.seats[state.actor] == name:
                seen = [event.as_seen_by(state.actor) for event in state.events]
                yield state, [event.to_json() for event in seen if event]


def check_cards(told, state, seen):
    """The piles are true, and no card is named that the seat has neither held nor seen."""
    assert (told["seat"], told["hand"]) == (state.actor, [*map(str, state.pile(state.actor))])
    for name, cards in told["piles"].items():
        true = [*map(str, state.pile(name))]
        assert len(cards) == len(true)
        assert all(card in true for card in cards if card)
        assert name.startswith("hand") or all(
            c in (None, t) for c, t in zip(cards, true, strict=True)
        )
    known = {*re.findall(r"[\w-]+", str([seen, state.dealt[state.actor]]))}
    hidden = {*map(str, state.rules.deck.cards)} - known
    named = {key: value for key, value in told.items() if key not in ("ranking", "held")}
    assert not hidden & {*re.findall(r"[\w-]+", str(named))}


@pytest.mark.parametrize("game", [*PILE_GAMES, "six_suits", "passing"])
def test_a_remote_bot_is_sent_what_its_seat_saw_and_no_more(cli, write, install_games, game):
    install_games()
    write("passing.yaml", "{extends: oh-hell, deals: 3 x 2, passing: {cards: 2}}")
    write("python.py", LISTENER)
    loaded = load_game(f"{game}.yaml", registry())
    rules, command = loaded.rules(loaded.table_sizes[0]), program(write, "command")
    bots = ["python.py", command, "a=random", "b=random"][: rules.players]
    run = flags(*bots, game=f"{game}.yaml", players=rules.players, games=rules.players)
    cli(*run, "--isolation", "process")
    assert kinds(cli) == {}

    from_python, ever_seen = heard("python"), set()
    for told, (state, seen) in zip(from_python, positions("python", rules), strict=True):
        check_cards(told, state, seen)
        assert told["events"] == seen
        ever_seen |= {str(event) for event in seen}
        assert {*map(str, seen)} <= {*map(str, told["held"])} <= ever_seen

    from_command, so_far = heard("command"), {}
    for told, (state, seen) in zip(from_command, positions("command", rules), strict=True):
        check_cards(told, state, seen)
        so_far.setdefault(deal := (state.actor, len(state.history)), []).extend(told["events"])
        assert so_far[deal] == seen
        assert told["called"] == [*map(str, state.called[1] if state.called else ())]

    # A review puts the same views to a bot again.
    for name, spec, views in (
        ("python", "python.py", from_python),
        ("command", command, from_command),
    ):
        cli("replay", "run.db", 0, "--ask", spec, "--seat", name, "--isolation", "process")
        again = [view | {"held": None} for view in heard(name)]
        assert again and again == [view | {"held": None} for view in views[: len(again)]]


def test_a_fault_is_reproduced_with_the_messages_of_the_run(cli, write, install_games):
    install_games()
    fails = 'if any(message["view"]["totals"]): answer["move"] = "nothing"'
    run = flags(
        program(write, "command", fails), "random", game="crazy_eights.yaml", players=2, games=2
    )
    cli(*run, "--foreground")
    in_the_run = heard("command")
    assert "It fails again" in cli("reproduce", "run.db", 0, status=1).output
    again = heard("command")
    assert any(again[-1]["totals"])
    assert again == in_the_run[: len(again)]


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
