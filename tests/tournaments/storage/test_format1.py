"""Files of format 1 get their events from the rules or, without those, by inference."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import cardcore
from cardcore import InputError, load_game
from cardcore.engine.knowledge import Knowledge
from cardcore.model.events import Answered, Moved
from cardcore_tournaments import Results
from runs import ROOT, exported

RELEASED = ROOT / "tests/released"
FILES = ["d19218e/climbing.db", "d19218e/euchre.db", "d19218e/league/events/pairs-4.db"]
FILES += [f"d19218e-games/{name}.db" for name in ("hearts", "briscola", "joker", "skat", "bridge")]


def refuse(*_, **__):
    raise InputError("The plugin is gone.")


@pytest.fixture(params=FILES)
def both(request, write, released_games, monkeypatch):
    """A game with its rules at hand, and the same game without them."""
    shutil.copy(RELEASED / request.param, "old.db")
    exact = Results("old.db")[1]
    monkeypatch.setattr(cardcore, "load_game", refuse)
    inferred = Results("old.db")[1]
    assert Path("old.db").read_bytes() == (RELEASED / request.param).read_bytes()
    return exact, inferred


def test_the_rules_give_the_true_events(both):
    game, inferred = both
    rules = load_game(game.config).rules(len(game.seats))
    last = {len(s.history): (s, move) for s, move in game.record.replay(rules, game.seed)}
    for number, (state, move) in last.items():
        state.apply(move)
        assert game.record.deals[number].events == state.events
    assert game.to_json() == inferred.to_json()


def cards_seen(deal, seat):
    """Each card that the seat saw somebody else answer with, receive or give up."""
    for event in filter(None, (event.as_seen_by(seat) for event in deal.events)):
        if isinstance(event, Answered):
            yield event.seat, str(event.move)
        elif isinstance(event, Moved):
            yield from ((event.target, card) for card in event.cards)


def test_inferred_events_show_no_seat_more_than_it_saw_and_account_for_the_hands(both):
    exact, inferred = (game.record for game in both)
    assert (bool(exact.deck_size), inferred.deck_size) == (True, 0)
    for true, deal in zip(exact.deals, inferred.deals, strict=True):
        seats, sizes = range(len(deal.dealt)), [*map(len, deal.dealt)]
        for seat in (None, *seats):
            assert {*cards_seen(deal, seat)} <= {*cards_seen(true, seat)}
        start = Knowledge.at_the_deal(sum(deal.dealt, ()) * 9, sizes)
        ends = start.after(deal.events), start.after(true.events)
        for seat in seats:
            assert len({len(end.slots(f"hand {seat}")) for end in ends}) == 1


def test_rules_that_now_give_other_scores_are_not_trusted(write, monkeypatch):
    shutil.copy(RELEASED / "970f316/finished.db", "old.db")
    game = Results("old.db")[0]
    changed = load_game(game.config | {"scoring": {"exact": 777, "miss": -777}})
    monkeypatch.setattr(cardcore, "load_game", lambda *_, **__: changed)
    again = Results("old.db")[0]
    assert game.record.deck_size and not again.record.deck_size
    assert again.to_json() == game.to_json()


@pytest.mark.parametrize("name", ["hearts", "briscola", "joker", "skat", "bridge"])
def test_the_export_is_that_of_the_release(cli, name):
    folder = RELEASED / "d19218e-games"
    shutil.copy(folder / f"{name}.db", "run.db")
    first = json.loads((folder / f"{name}.json").read_text("utf-8"))
    assert exported(cli)[0] == first


def format_of(file):
    with closing(sqlite3.connect(file)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.slow
def test_a_file_becomes_format_2_only_when_it_gets_new_blocks(cli):
    shutil.copytree(RELEASED / "970f316", ".", dirs_exist_ok=True)
    for file in ("finished.db", "killed.db"):
        cli("run", "cup.yaml", "--out", file)
    assert (format_of("finished.db"), format_of("killed.db")) == (1, 2)
    for more in (["--events"], ["--table", "deals"], ["--table", "moves"]):
        old, mixed = (cli("export", file, *more).stdout for file in ("finished.db", "killed.db"))
        assert old == mixed
