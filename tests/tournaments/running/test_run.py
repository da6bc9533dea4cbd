"""`cardcore run` and the commands that read its file, with bots that behave."""

import csv
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import fmean, stdev

import pytest

from cardcore_tournaments import Results, run
from runs import ROOT, bot, exported, flags, rows

FIELD = ("heuristic", "greedy", "random", "other=random")


def test_standings_follow_the_contract_and_the_games(cli):
    result = json.loads(cli(*flags(*FIELD, games=118)).stdout)
    assert [result[key] for key in ("game", "players", "seed", "games")] == ["short", 4, 1, 120]
    standings, games = result["standings"], exported(cli)
    assert [row["rank"] for row in standings] == [1, 2, 3, 4]
    assert standings == sorted(standings, key=lambda row: 3 * row["sigma"] - row["mu"])
    assert {row["name"] for row in standings[:2]} == {"heuristic", "greedy"}
    for row in standings:
        seats = [game["seats"].index(row["name"]) for game in games]
        own = [game["totals"][seat] for game, seat in zip(games, seats, strict=True)]
        margins = [x - (sum(game["totals"]) - x) / 3 for game, x in zip(games, own, strict=True)]
        blocks = [fmean(margins[start : start + 4]) for start in range(0, 120, 4)]
        wins = [
            (x == max(g["totals"])) / g["totals"].count(x) for g, x in zip(games, own, strict=True)
        ]
        made = [
            deal["bids"][seat] == sum(trick["winner"] == seat for trick in deal["tricks"])
            for game, seat in zip(games, seats, strict=True)
            for deal in game["deals"]
        ]
        expected = {
            "games": 120,
            "faults": 0,
            "mean_score": fmean(own),
            "margin": fmean(margins),
            "adjusted_margin": fmean(margins),
            "margin_high": fmean(margins) + 2.0452 * stdev(blocks) / 30**0.5,
            "win_rate": fmean(wins),
            "bids_made": fmean(made),
        }
        assert {key: row[key] for key in expected} == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
def test_with_bags_a_side_makes_its_bid_by_taking_at_least_that_many(cli):
    Path("bags.yaml").write_text("{extends: spades, end: {max_deals: 3}}")
    standings = rows(cli(*flags(*FIELD, game="bags.yaml")))
    surplus = {name: [] for name in standings}
    for game in exported(cli):
        for deal in game["deals"]:
            for seat, name in enumerate(game["seats"]):
                bidders = [own for own in (seat, seat ^ 2) if deal["bids"][own]]
                won = sum(trick["winner"] in bidders for trick in deal["tricks"])
                surplus[name].append(won - sum(deal["bids"][seat % 2 :: 2]))
    assert max(surplus["heuristic"]) > 0 > min(surplus["random"])
    for row in [*standings.values(), *map(vars, Results("run.db").standings)]:
        made = fmean(over >= 0 for over in surplus[row["name"]])
        assert row["bids_made"] == pytest.approx(made, abs=1e-3)


@pytest.mark.parametrize("tricks_count", [False, True])
def test_a_failed_nil_helps_to_make_a_bid_only_where_its_tricks_count(cli, tricks_count):
    rules = f"extends: spades, nil: {{tricks_count: {tricks_count}}}, end: {{max_deals: 3}}"
    Path("nil.yaml").write_text(f"{{{rules}}}")
    Path("nil.py").write_text(bot(bid="return 0 if view.seat < 2 else 4"))
    made = rows(cli(*flags("nil.py", "random", game="nil.yaml")))["nil"]["bids_made"]
    alone, together = [], []
    for game in exported(cli):
        side = game["seats"].index("nil")
        for deal in game["deals"]:
            winners = [trick["winner"] for trick in deal["tricks"]]
            alone.append(winners.count(side + 2) >= 4)
            together.append(winners.count(side + 2) + winners.count(side) >= 4)
    assert alone != together
    assert made == pytest.approx(fmean(together if tricks_count else alone), abs=1e-3)


def test_a_block_deals_the_same_cards_to_each_rotation(cli):
    cli(*flags(*FIELD, games=40))
    games = exported(cli)
    assert [(game["index"], game["block"]) for game in games] == [(n, n // 4) for n in range(40)]
    for start in range(0, 40, 4):
        block = games[start : start + 4]
        cards = {
            json.dumps([(d["dealer"], d["hands"], d["turned"]) for d in g["deals"]]) for g in block
        }
        assert len(cards) == 1
        assert all(len({game["seats"][seat] for game in block}) == 4 for seat in range(4))
    assert len({json.dumps(game["deals"][0]["hands"]) for game in games}) == 10
    assert len({game["seats"][game["seats"].index("greedy") - 1] for game in games}) == 3


@pytest.mark.slow
def test_one_seed_gives_one_result_however_the_work_is_spread(cli, shell, write):
    unruly = """
        from cardcore import Bot
        import random
        import numpy
        LUCK = random.random()

        class Unruly(Bot):
            def bid(self, view):
                return random.choice(view.legal) if LUCK else 0

            def play(self, view):
                names = list({str(card) for card in set(view.legal)})
                name = names[numpy.random.randint(len(names))]
                return next(card for card in view.legal if str(card) == name)
    """
    write("unruly.py", unruly)
    bots = ("a=unruly.py", "b=unruly.py", "random", "greedy", "heuristic")
    first = shell(*flags(*bots, games=40), env={"PYTHONHASHSEED": "1"}).stdout
    assert not any(row["faults"] for row in json.loads(first)["standings"])
    ways = {
        "three.db": (3, [], bots),
        "reordered.db": (1, [], bots[::-1]),
        "process.db": (2, ["--isolation", "process"], bots),
        "foreground.db": (1, ["--foreground"], bots),
    }
    for out, (workers, more, order) in ways.items():
        command = flags(*order, games=40, workers=workers, out=out)
        assert shell(*command, *more, env={"PYTHONHASHSEED": "2"}).stdout == first, out
        assert exported(cli, out) == exported(cli), out


@pytest.mark.slow
def test_with_no_seed_one_is_drawn_and_printed(cli):
    first, second = (cli(*flags("greedy", "random", seed=None, out=None)) for _ in range(2))
    seed = json.loads(first.stdout)["seed"]
    assert f"Seed {seed}." in first.stderr
    assert json.loads(second.stdout)["seed"] != seed
    assert len(list(Path("results").iterdir())) == 2
    assert cli(*flags("greedy", "random", seed=seed)).stdout == first.stdout


def test_copies_fill_the_table_and_count_as_one_entry(cli):
    standings = rows(cli(*flags("greedy", "random", "heuristic", games=12)))
    assert [row["games"] for row in standings.values()] == [12, 12, 12]
    assert sum(row["win_rate"] for row in standings.values()) == pytest.approx(1, abs=1e-5)
    doubled = [max(game["seats"], key=game["seats"].count) for game in exported(cli)[::4]]
    assert sorted(doubled) == sorted(standings)


@pytest.mark.slow
def test_a_bot_alone_plays_its_own_copies(cli):
    (row,) = rows(cli(*flags("greedy"))).values()
    assert (row["games"], row["margin"], row["margin_low"], row["margin_high"]) == (8, 0, 0, 0)


@pytest.mark.slow
def test_copies_are_partners_and_win_together(cli):
    standings = rows(cli(*flags("heuristic", "random", game="whist", games=40)))
    assert all(game["seats"][:2] == game["seats"][2:] for game in exported(cli))
    assert list(standings) == ["heuristic", "random"]
    assert standings["heuristic"]["margin"] == -standings["random"]["margin"] > 0
    assert standings["heuristic"]["win_rate"] + standings["random"]["win_rate"] == pytest.approx(1)


@pytest.mark.slow
def test_a_partner_is_no_opponent(cli):
    standings = rows(cli(*flags(*FIELD, game="whist", games=12), "--partners", "mixed"))
    seats = [(game["totals"], game["seats"].index("greedy")) for game in exported(cli)]
    margin = fmean(totals[seat] - totals[seat - 1] for totals, seat in seats)
    assert standings["greedy"]["margin"] == pytest.approx(margin, abs=1e-5)


@pytest.mark.slow
def test_where_the_lowest_total_wins_the_better_bot_has_the_positive_margin(cli):
    best, worst = rows(cli(*flags("heuristic", "random", game="hearts"))).values()
    assert best["name"] == "heuristic"
    assert best["mean_score"] < worst["mean_score"]
    assert best["margin"] > 0 > worst["margin"]
    assert best["win_rate"] > worst["win_rate"]


def test_the_file_can_be_read_with_none_of_the_original_files(cli, write):
    write("mine.py", bot())
    printed = cli(*flags("mine.py", "greedy")).stdout
    Path("mine.py").unlink()
    Path("short.yaml").unlink()
    assert sorted(path.name for path in Path().iterdir()) == ["run.db"]
    assert cli("standings", "run.db", "--json").stdout == printed
    assert Results("run.db").config["deals"] == "2..3"
    with closing(sqlite3.connect("run.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
    game, replay = exported(cli)[5], cli("replay", "run.db", 5).stdout
    deal = game["deals"][1]
    assert f"The bids come to {sum(deal['bids'])} for 3 cards: {deal['announcement']}." in replay
    assert f">{deal['tricks'][0]['cards'][0]}" in replay
    assert "0 to 7" in cli("replay", "run.db", 8, status=2).stderr


@pytest.mark.slow
def test_the_table_marks_neighbours_that_cannot_be_separated(cli):
    command = [
        word for word in flags("heuristic", "a=random", "b=random", games=120) if word != "--json"
    ]
    lines = cli(*command).stdout.splitlines()
    assert [line.split()[0] for line in lines[4:7]] == ["1", "2~", "3"]
    assert [line.split()[2] for line in lines[4:7]] == ["1", "2–3", "2–3"]
    assert "~ The data cannot separate this bot from the next." in lines
    assert "ms_per_move" in rows(cli("standings", "run.db", "--json", "--timing"))["a"]


def test_names_stay_text_in_the_terminal_and_in_spreadsheets(cli, write):
    write("=SUM(A1).py", bot())
    cli(*flags("./=SUM(A1).py", "[red]\x1b[2Jx=random"))
    table = cli("standings", "run.db").stdout
    assert "[red]\\x1b[2Jx" in table
    assert "\x1b" not in table + cli("replay", "run.db", 0).stdout
    cells = list(csv.DictReader(io.StringIO(cli("standings", "run.db", "--csv").stdout)))
    assert {row["name"] for row in cells} == {"'=SUM(A1)", "[red]\\x1b[2Jx"}
    assert min(float(row["margin"]) for row in cells) < 0


def test_flags_override_a_tournament_file_whose_paths_count_from_its_folder(cli, write):
    write("class/house.yaml", "extends: oh-hell\ndeals: 1\n")
    write("class/bots/mine.py", bot())
    text = (
        "game: house.yaml\nseed: 3\ngames: 1,000\nout: here.db\nbots:\n  Ann-Marie: "
        "bots/mine.py\n  b: random\n"
    )
    result = cli("run", write("class/cup.yaml", text), "--games", 4, "--workers", 1, "--json")
    assert [json.loads(result.stdout)[key] for key in ("game", "seed", "games")] == ["house", 3, 4]
    assert set(rows(result)) == {"Ann-Marie", "b"}
    assert Path("class/here.db").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", sorted((ROOT / "tournaments").glob("*.yaml")), ids=lambda f: f.name
)
def test_the_example_tournaments_play(cli, file):
    standings = rows(cli("run", file, "--games", 10, "--workers", 1, "--json"))
    assert len(standings) >= 4
    assert not any(row["faults"] for row in standings.values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", "oh-hel", "--bot", "random"], "Did you mean 'oh-hell'?"),
        (["--bot", "heuristc"], "Did you mean 'heuristic'?"),
        (["--bot", "random", "--players", "9"], "for 3 to 7 players, not 9"),
        (["--bot", "mien.py"], "Did you mean 'mine.py'?"),
        (["--bot", "mine.py:Mien"], "Did you mean 'Mine'?"),
        (["--bot", "mine.py:depth=3"], "no option 'depth'"),
        (["--bot", "random:depth"], "key=value"),
        (["--bot", "broken.py"], "SyntaxError"),
        (["--bot", "a=random", "--bot", "a=greedy"], "Two bots are named 'a'"),
        (["--bot", "cmd:no-such-program x"], "Cannot run 'no-such-program'"),
        (["--bot", "random", "--games", "0"], "games"),
        (["--bot", "random", "--move-time", "nan"], "move_time"),
        (["--bot", "random", "--out", "."], "is a folder"),
        (["--bot", "random", "--out", "mine.py/x.db"], "Cannot write"),
        (["--bot", "random", "--out", "mine.py"], "not a cardcore results file"),
        (["absent.yaml"], "no such file"),
        ([], "No bots are entered"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, write, arguments, message):
    mine = write("mine.py", bot())
    write("broken.py", "def (")
    result = cli("run", "--workers", 1, *arguments, status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("Error: ", 0, 7)) == ("", 1)
    assert mine.read_text() == bot()
    assert not list(Path().rglob("*.db*"))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cardcore_tournaments", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    heavy = {
        "cardcore",
        "pydantic",
        "yaml",
        "rich",
        "trueskill",
        "sqlite3",
        "numpy",
        "numba",
        "jinja2",
    }
    assert not imported & heavy


@pytest.mark.slow
def test_a_notebook_can_run_a_tournament_and_read_it(write):
    results = run(
        game="oh-well", bots=["greedy", "random"], games=8, seed=1, workers=1, out=Path("a.db")
    )
    assert (len(results), results.standings[0].name) == (8, "greedy")
    assert [game.index for game in results] == list(range(8))
    assert max(results[-1].record.totals) >= 100
