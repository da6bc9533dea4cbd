"""Each bot's lead over each other bot, and how often its interval holds the truth."""

import csv
import io
import json
import random
from dataclasses import asdict, replace
from itertools import islice
from statistics import fmean

import pytest

from cardcore_tournaments import Results
from cardcore_tournaments.output import head_to_head
from cardcore_tournaments.planning.schedule import tables
from cardcore_tournaments.rating.pairs import pair_leads
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import standings
from runs import bot, flags
from synthetic import spec, summary

PARTNERS = ((0, 2), (1, 3))


def leads(terms, summaries):
    state = RunState(terms, list)
    return pair_leads(state, standings(state), summaries)


def equal_bots(terms, blocks, rng):
    """Blocks in which a bot's luck with the cards lasts through all the games that have them."""
    luck = {}
    seatings = tables(terms, RunState(terms, list).period, 0)
    for block, table in enumerate(islice(seatings, blocks)):
        shared = luck.setdefault(terms.block_seed(block), [rng.gauss(0, 20) for _ in table])
        yield summary(table, [[round(rng.gauss(own, 5)) for own in shared] for _ in table])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("terms", "blocks"),
    [
        (spec(4), 2),
        (spec(4), 5),
        (spec(4), 30),
        (spec(3), 10),
        (spec(12, schedule="gauntlet"), 40),
        (spec(6, sides=PARTNERS), 30),
        (replace(spec(4, sides=PARTNERS), partners="copies"), 24),
        (replace(spec(5, schedule="paired"), featured=(0, 1)), 16),
    ],
)
def test_the_interval_covers_zero_for_95_in_100_pairs_of_equal_bots(terms, blocks):
    rng, found = random.Random(1), []
    while len(found) < 3000:
        terms = replace(terms, seed=rng.getrandbits(32))
        rows = leads(terms, equal_bots(terms, blocks, rng))
        found += (row for row in rows if row.bot < row.opponent and row.lead_low is not None)
    covered = [row.lead_low <= 0 <= row.lead_high for row in found]
    assert covered == [not row.separated for row in found]
    assert 0.935 < fmean(covered) < 0.965


@pytest.mark.parametrize(("blocks", "low"), [(1, None), (9, None), (10, 2)])
def test_a_few_blocks_with_the_same_lead_give_no_interval(blocks, low):
    ahead, behind = leads(spec(3, players=2), [summary((1, 0), [[1, 3], [1, 3]])] * blocks)
    assert (ahead.bot, ahead.lead, ahead.lead_low, ahead.separated) == ("0000", 2, low, bool(low))
    assert (behind.bot, behind.lead, behind.games, behind.blocks) == (
        "0001",
        -2,
        2 * blocks,
        blocks,
    )


def test_partners_who_change_within_a_block_are_compared_only_while_they_are_opponents():
    # The bots in places 0 and 1 of the table are partners in the first and the third game.
    totals = [[9, 9, 0, 0], [4, 0, 0, 4], [7, 7, 0, 0], [2, 0, 0, 2]]
    first, *_ = leads(spec(4, sides=((0, 1), (2, 3))), [summary((0, 1, 2, 3), totals)])
    assert (first.opponent, first.games, first.lead) == ("0001", 2, 3)


@pytest.mark.slow
def test_the_command_and_python_give_the_same_rows_and_names_stay_text(cli, write, monkeypatch):
    write("class/unloaded.py", "import nothing")
    write("class/=SUM(A1).py", bot())
    cli(
        *flags("class/", "a=heuristic", "b=heuristic", "[red]\x1b[2J=random", games=60),
        "--foreground",
    )
    pairs, command = Results("run.db").pairs, ("standings", "run.db", "--pairs")
    printed = json.loads(cli(*command, "--json").stdout)
    assert (printed["games"], printed["never_met"], len(pairs)) == (60, 4, 12)
    for row, pair in zip(printed["pairs"], pairs, strict=True):
        assert row == pytest.approx(asdict(pair), abs=1e-6)
    rows = [*csv.DictReader(io.StringIO(cli(*command, "--csv").stdout))]
    assert [float(row["lead"]) for row in rows] == [row["lead"] for row in printed["pairs"]]
    assert {row["opponent"] for row in rows} == {"a", "b", "'=SUM(A1)", "[red]\\x1b[2J"}
    text = cli(*command).stdout
    findings = {tuple(line.split()[:2]): line.split("  ")[-1] for line in text.splitlines()}
    assert findings["a", "b"] == "no clear lead"
    assert (findings["a", "[red]\\x1b[2J"], findings["[red]\\x1b[2J", "a"]) == ("ahead", "behind")
    assert "4 pairs of bots that never met" in text
    monkeypatch.setattr(head_to_head, "_TABLE_ROWS", 5)
    assert "omits 7 more rows" in cli(*command).stdout
    assert "--timing" in cli(*command, "--timing", status=2).stderr


@pytest.mark.slow
def test_a_run_without_any_pair_still_has_a_header(cli):
    cli(*flags("random"), "--foreground")
    command = ("standings", "run.db", "--pairs")
    header = b"\xef\xbb\xbfbot,opponent,games,blocks,lead,lead_low,lead_high,separated\n"
    assert cli(*command, "--csv", "--bom").stdout_bytes == header
    assert json.loads(cli(*command, "--json").stdout)["pairs"] == []
    assert "Opponent" in cli(*command).stdout
