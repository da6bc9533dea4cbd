"""Tests auctions, special cards and card points, in reports, exports and the protocol."""

import shutil
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore.testing import position
from cardcore_tournaments import Results
from cardcore_tournaments.hosting.seats.protocol import view_json
from declared_games import DECLARED
from pages import PHONE, check_readable, check_what_seats_see, quick_report
from rule_helpers import game_of
from runs import ROOT, exported, flags, rows

pytestmark = pytest.mark.slow

BOTS = [f"{name}=random" for name in ("Ann", "Ben", "Cleo", "Dan")]
PIRATES = "{extends: pirates, deals: [4, 10]}"


def report(keys, bots=BOTS):
    Path("game.yaml").write_text(keys)
    return quick_report("game.yaml", bots, players=4)


def go_to_the_end(page, deal=0):
    page.evaluate("(deal) => go({ deal, move: currentGame().deals[deal].steps.length })", deal)


@pytest.mark.parametrize("name", DECLARED)
def test_a_game_is_readable_on_a_phone_and_keeps_its_secrets(write, open_page, name):
    stored, page = report(DECLARED[name]), open_page("page.html", **PHONE)
    check_what_seats_see(page, stored, load_game("game.yaml").rules(4))
    check_readable(page, stored)


def test_the_declarer_the_contract_and_the_points_are_shown_by_name(write, open_page):
    stored, page = report(DECLARED["chiamata"]), open_page("page.html")
    details = stored.record.deals[0].result.details
    go_to_the_end(page)
    plates = [page.inner_text(f".seat[data-seat='{seat}'] .plate") for seat in range(4)]
    assert [seat for seat in range(4) if "declarer" in plates[seat]] == [details["declarer"]]
    assert not any("seat " in plate for plate in plates)
    points = ", ".join(map("{} {}".format, stored.seats, details["points"]))
    chips = page.locator(".info .chip").all_inner_texts()
    assert {f"contract: {details['contract']}", f"points: {points}"} <= {*chips}
    assert f"declared {details['contract']}, took " in page.inner_text("#rotations")


def test_a_void_deal_is_shown_as_one(write, open_page):
    timid = ROOT / "tournaments/bots/timid.py"
    report("{extends: tarneeb, end: {max_deals: 2}}", [f"a={timid}", f"b={timid}"])
    go_to_the_end(page := open_page("page.html"))
    assert "Void deal" in page.inner_text("#felt") and "sits out" not in page.inner_text("#felt")
    assert page.inner_text("#caption").endswith("All have passed. The deal is void.")


@pytest.mark.parametrize("keys", [PIRATES, DECLARED["storms"]], ids=["pirates", "storms"])
def test_each_special_card_has_its_own_ink_and_mark_and_its_whole_name(write, open_page, keys):
    report(keys)
    names = [str(card) for card in load_game("game.yaml").rules(4).deck.suited(None)]
    inks, marks, texts = zip(
        *open_page("page.html").evaluate(
            """(names) => names.map((name) => drawCard(name)).map((card) =>
              [card.getAttribute("fill"), card.querySelector("path").getAttribute("d"),
               card.textContent])""",
            names,
        ),
        strict=True,
    )
    assert len({*inks}) == len({*marks}) == len(names)
    assert [*texts] == [name * 2 for name in names]


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize("keys", [PIRATES, DECLARED["storms"]], ids=["pirates", "storms"])
def test_the_sample_bots_play_and_every_exact_bid_is_counted(cli, write, keys):
    write("game.yaml", keys)
    cli("bots", "new", "mine")
    bots = ROOT / "tournaments/bots"
    field = f"js=cmd:node '{bots}/careful.js'", str(bots / "timid.py"), "mine.py", "random"
    standings = rows(cli(*flags(*field, game="game.yaml", players=4, games=4), "--foreground"))
    made = {name: [] for name in standings}
    for game in Results("run.db"):
        for result in (deal.result for deal in game.record.deals):
            for name, bid, won in zip(game.seats, result.bids, result.won, strict=True):
                made[name].append(bid == won)
    for name, row in standings.items():
        assert (row["faults"], row["bids_made"]) == (0, sum(made[name]) / 8)
    winners = [t["winner"] for g in exported(cli) for d in g["deals"] for t in d["tricks"]]
    assert (None in winners) == (keys != PIRATES)


def test_the_protocol_has_the_auction_and_the_points_under_the_trump():
    choices = [60, 70, "pass", "pass", "pass", "7H", "8H", "9H", "TH", "S", "AD"]
    game, played = game_of(DECLARED["chiamata"], None), "JS 9S AS 7S"
    sent = view_json(position("KS QS TS 8S AC KC", game=game, choices=choices, played=played))
    assert [(play["seat"], play["move"]) for play in sent["plays"][:2]] == [(0, 60), (1, 70)]
    assert sent["details"] == {"declarer": 1, "contract": 70}
    assert [sent["card_points"].get(card) for card in ("JS", "JH", "9H")] == [20, 2, None]
    assert sent["points_taken"] == [45, 0, 0, 0]
    assert sent["ranking"]["9S"] > sent["ranking"]["AS"]
