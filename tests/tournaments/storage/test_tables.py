"""The flat tables, held to the full records and to the state machine."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import cardcore
from cardcore import InputError, Registry, TrickPlay, load_game, play_game
from cardcore_bots.random_bot import Random
from cardcore_tournaments import Results
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.output.export import write_table
from cardcore_tournaments.running.start import spec_for
from cardcore_tournaments.storage import codec, deal_table, flat_tables, stored_run
from cardcore_tournaments.storage.blocks import TimedGame, pack_block
from cardcore_tournaments.storage.store import Store
from cardcore_tournaments.storage.stored_run import StoredRun
from declared_games import DECLARED
from outside_games import TOYS
from pile_games import PILE_GAMES
from runs import ROOT, bot, flags

pytestmark = pytest.mark.slow

TABLES = ("games", "deals", "moves")
RELEASED = ROOT / "tests/released"
OLD_FILES = sorted(str(file.relative_to(RELEASED)) for file in RELEASED.rglob("*.db"))
# The games with piles need a plugin that is not installed here.
OLD_FILES = [file for file in OLD_FILES if Path(file).stem not in PILE_GAMES]
GAMES = {name: {"extends": name} for name in Registry().offered("game")}
GAMES |= {name: yaml.load(text, yaml.BaseLoader) for name, text in DECLARED.items()}
GAMES["blind nil"] = {"extends": "spades", "nil": {"blind": 0}}
GAMES["wide scores"] = {"extends": "oh-hell", "deals": 3, "scoring": {"exact": 10**9, "miss": -7}}


def store(game, names="abcdefgh", blocks=1, deals=3):
    """A results file of the first few deals of each game, made without hosting any bot."""
    rules = game.rules()
    short = replace(rules, game_over=lambda past: len(past) == deals or rules.game_over(past))
    size = rules.players
    spec = spec_for(game, size, 1, [Entrant(n, "plugin", "random") for n in names], "balanced", ())
    with Store.create(Path("run.db"), spec) as file:
        for block in range(blocks):
            seed, games = spec.block_seed(block), []
            for rotation in range(size):
                bots = [Random(), *[Random] * (size - 1)]
                bots[0].rng.seed(rotation)
                games.append(TimedGame(play_game(short, bots, seed), [0] * size, [0] * size))
            table = [(block - seat) % len(names) for seat in range(size)]
            file.pending.append(pack_block(block, table, rules, games))
        file.commit()
    return Results("run.db")


def expected_games(results, rules):
    for game in results:
        totals, faulty = game.record.totals, [fault.seat for fault in game.record.faults]
        sums = {side: sum(totals[seat] for seat in side) for side in rules.sides}
        keys = {
            side: (bool({*side} & {*faulty}), total if rules.lowest_wins else -total)
            for side, total in sums.items()
        }
        for seat, name in enumerate(game.seats):
            (side,) = (side for side in rules.sides if seat in side)
            place = 1 + sum(key < keys[side] for key in keys.values())
            facts = min(side), len(game.record.deals), totals[seat], place, faulty.count(seat)
            yield game.index, game.block, seat, name, *facts


def expected_deals(results, rules):
    for game in results:
        for number, deal in enumerate(game.record.deals):
            result, shown = deal.result, deal.to_json()
            details = json.dumps(shown["details"]) if result.details else None
            heading = game.index, game.block, number, result.hand_size, result.dealer
            heading += shown["turned"], shown["trump"], result.announcement
            for seat, name in enumerate(game.seats):
                (side,) = (min(side) for side in result.sides or rules.sides if seat in side)
                own = result.bids, result.won, result.scores, result.adjustments, result.totals
                faults = sum((f.deal, f.seat) == (number, seat) for f in game.record.faults)
                yield *heading, seat, name, side, *(part[seat] for part in own), faults, details


def expected_moves(results, rules):
    """Without the column `fault`."""
    for game in results:
        turns = [0] * len(game.record.deals)
        for state, move in game.record.replay(rules, game.seed):
            number, seat, trick = len(state.history), state.actor, (None, None, None)
            in_trick = isinstance(state.deal.phases[state.phase], TrickPlay)
            if in_trick and state.question in ("play", "call"):
                if state.question == "play":
                    owner = state.trick_order[len(state.trick)]
                taken = game.record.deals[number].result.tricks[len(state.tricks)]
                trick = len(state.tricks), owner, taken.winner
            heading = game.index, game.block, number, turns[number], seat, game.seats[seat]
            yield *heading, state.question, str(move), *trick
            turns[number] += 1


def check(results, monkeypatch):
    def rows(name):
        return [tuple(row.values()) for row in results.rows(name)]

    rules = load_game(results.config).rules(results.players)
    assert rows("games") == [*expected_games(results, rules)]
    assert rows("deals") == [*expected_deals(results, rules)]
    moves = rows("moves")
    assert [row[:-1] for row in moves] == [*expected_moves(results, rules)]
    # As when the game's plugin is gone.
    monkeypatch.setattr(cardcore, "load_game", lambda *_, **__: Results("absent.db"))
    results = Results(results.path)
    assert rows("moves") == moves


@pytest.mark.parametrize("name", GAMES)
def test_the_tables_of_every_preset_agree_with_its_records(write, monkeypatch, name):
    check(store(load_game(GAMES[name])), monkeypatch)


@pytest.mark.parametrize("name", TOYS)
def test_the_tables_of_other_peoples_games_agree_too(write, outside_games, monkeypatch, name):
    check(store(load_game(write("toy.yaml", f"{{{TOYS[name][1]}, {name}: true}}"))), monkeypatch)


@pytest.mark.parametrize("file", OLD_FILES)
def test_released_files_and_league_events_give_tables(write, released_games, monkeypatch, file):
    check(Results(shutil.copy(RELEASED / file, "old.db")), monkeypatch)


@pytest.mark.parametrize(("name", "column"), [("joker", "call"), ("hearts", "pass")])
def test_whole_games_in_many_batches(write, monkeypatch, name, column):
    for module in (deal_table, flat_tables):
        monkeypatch.setattr(module, "BATCH_ROWS", 150)
    results = store(load_game(name), blocks=2, deals=None)
    assert column in results.table("moves")["question"]
    check(results, monkeypatch)


def test_equal_bids_keep_their_order(write):
    rules = {"extends": "oh-hell", "deals": "1 x 8", "bidding": {"first": "dealer"}}
    results = store(load_game(rules), deals=None)
    dealers = [row["dealer"] for row in results.rows("deals") if row["seat"] == 0]
    assert [row["seat"] for row in results.rows("moves") if row["turn"] == 0] == dealers


def test_moves_that_were_made_for_a_bot_are_marked(cli, write):
    write("wrong.py", bot(bid="return 99"))
    write("dies.py", bot(play="if view.history: os._exit(1)"))
    cli(*flags("wrong.py", "dies.py", "random", players=3, games=3))
    for row in Results("run.db").rows("moves"):
        fault = {("wrong", "bid", 0): "illegal", ("wrong", "bid", 1): "illegal"}
        fault["dies", "play", 1] = "crash"
        assert row["fault"] == fault.get((row["bot"], row["question"], row["deal"]))


def test_every_move_is_marked_of_a_bot_that_could_not_be_made(cli, write):
    write("unmade.py", bot(extra="def __init__(self):\n    assert self.rng.random() > 0.2"))
    cli(*flags("unmade.py", "random", "greedy", players=3, games=18))
    results = Results("run.db")
    unmade = {(game.index, fault.seat) for game in results for fault in game.record.faults}
    assert 0 < len(unmade) < 18
    for row in results.rows("moves"):
        assert row["fault"] == ("error" if (row["game"], row["seat"]) in unmade else None)


NAMES = ["=1+1", 'Zoë, "Z"', "-2", "a\nb"]
IN_CSV = dict(zip(NAMES, ["'=1+1", 'Zoë, "Z"', "'-2", "a\\nb"], strict=True))


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", ["euchre", "wide scores"])
def test_every_format_holds_the_same_rows(cli, name, table):
    results = store(load_game(GAMES[name]), NAMES, blocks=4)
    rows = [*results.rows(table)]
    assert results.table(table) == {key: [row[key] for row in rows] for key in rows[0]}
    export = "export", "run.db", "--table", table
    assert [*map(json.loads, cli(*export).stdout.splitlines())] == rows
    text = cli(*export, "--csv").stdout_bytes
    assert [*csv.DictReader(io.StringIO(text.decode()))] == [
        {key: "" if v is None else IN_CSV.get(v, str(v)) for key, v in row.items()} for row in rows
    ]
    assert cli(*export, "--csv", "--bom").stdout_bytes == b"\xef\xbb\xbf" + text


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.data_science
def test_a_data_frame_takes_a_table(write, library):
    frame = pytest.importorskip(library).DataFrame
    results = store(load_game("euchre"))
    for name in TABLES:
        assert len(frame(results.table(name))) == len([*results.rows(name)])
    assert frame(results.table("deals"))["score"].sum() == sum(results.table("games")["total"])


def test_a_column_of_numbers_and_text_becomes_text():
    batches = flat_tables._batched(iter([(1, 1), ("pass", 2), (None, None)]))
    lists = flat_tables.FlatTable(["bid", "seat"], batches).lists()
    assert lists == {"bid": ["1", "pass", None], "seat": [1, 2, None]}


def test_letters_past_the_surrogates_have_their_places():
    places = [0, 0xD800 - 36, 0xD800 - 35, 70_000]
    assert [codec.place_of(ord(codec._letter(place))) for place in places] == places


@pytest.mark.parametrize("table", TABLES)
def test_rows_are_written_a_batch_behind_the_reading(write, monkeypatch, table):
    def blocks(*span):
        for _ in range(40):
            written.append(out.getvalue().count(b"\n"))
            yield block

    for module in (deal_table, flat_tables):
        monkeypatch.setattr(module, "BATCH_ROWS", 50)
    run = StoredRun(store(load_game({"extends": "oh-hell", "deals": 1})).path)
    (block,), out, written = run.blocks(), io.BytesIO(), []
    monkeypatch.setattr(run, "blocks", blocks)
    write_table(flat_tables.flat_table(run, table), out, False, False)
    rows_a_block = out.getvalue().count(b"\n") / 40
    assert max(number * rows_a_block - rows for number, rows in enumerate(written)) < 50


def test_a_file_with_no_games_has_the_columns(cli):
    results = store(load_game("whist"), blocks=0)
    page = (ROOT / "docs/results.md").read_text("utf-8")
    for name in TABLES:
        columns = results.table(name)
        assert cli("export", "run.db", "--table", name, "--csv").stdout == ",".join(columns) + "\n"
        assert [column for column in columns if f"`{column}`" not in page] == []


def test_an_export_rates_no_block_but_misses_none(cli, monkeypatch):
    shutil.copy(RELEASED / "970f316/finished.db", "old.db")
    monkeypatch.setattr(stored_run, "load_state", None)
    cli("export", "old.db", "--table", "deals")
    with closing(sqlite3.connect("old.db")) as db, db:
        db.execute("DELETE FROM blocks WHERE block = (SELECT max(block) FROM blocks)")
    assert "blocks are missing" in cli("export", "old.db", "--table", "deals", status=2).stderr


def test_bad_requests_are_refused(cli):
    with pytest.raises(InputError, match=r"no table 'tricks'\. The tables are games, deals"):
        store(load_game("whist"), blocks=0).rows("tricks")
    assert "--csv goes with --table" in cli("export", "run.db", "--csv", status=2).stderr
    assert (
        "--bom needs --csv" in cli("export", "run.db", "--table", "games", "--bom", status=2).stderr
    )
