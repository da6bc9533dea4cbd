"""Tests the replay viewer's controls, and what it shows of each kind of game."""

import re
import shutil

import pytest

import cardcore
from cardcore import load_game
from cardcore_tournaments import Results
from pages import PHONE, cards_in, check_places, moves_of, quick_report, shown_at, spelt
from runs import ROOT, bot, exported, flags

pytestmark = pytest.mark.slow

FOUR = ("a=greedy", "b=greedy", "c=random", "d=heuristic")


def cards(page, selector):
    return page.eval_on_selector_all(selector, "cards => cards.map(c => c.dataset.card ?? null)")


def hand(page, seat):
    return cards(page, f"[data-seat='{seat}'] .hand .card")


def plate(page, seat):
    return page.inner_text(f"[data-seat='{seat}'] .plate")


def go(page, deal, move, seat=None):
    page.evaluate("(place) => go(place)", {"deal": deal, "move": move, "seat": seat})


def house(write, rules, bots=FOUR):
    write("house.yaml", rules)
    stored = quick_report("house.yaml", bots)
    return stored, moves_of(stored, load_game("house.yaml").rules())


def test_the_viewer_steps_links_and_compares_rotations(cli, open_page):
    cli(*flags("greedy", "random", "heuristic", "other=random", games=80), "--foreground")
    cli("report", "run.db", "--replay", "77")
    page, games = open_page("run.html", "#game=77&deal=2&move=4"), exported(cli)
    game, deal = games[77], games[77]["deals"][1]
    assert f"Bids {sum(deal['bids'])}: {deal['announcement']}" in page.inner_text("#felt")
    page.keyboard.press("ArrowRight")
    for _ in range(3):
        page.click("#forward")
    trick = deal["tricks"][0]
    laid = [cards(page, f"[data-seat='{(trick['leader'] + n) % 4}'] .laid .card") for n in range(4)]
    assert laid == [[card] for card in trick["cards"]]
    assert f"{game['seats'][trick['winner']]} takes the trick" in page.inner_text("#caption")
    assert page.url.endswith("#game=77&deal=2&move=8")
    totals = page.locator("#sheet tbody b").all_inner_texts()
    assert totals == [*map(str, game["deals"][0]["scores"])]
    page.keyboard.press("ArrowLeft")
    assert page.locator(".played").count() == 3
    first = page.locator(".rotation").first
    assert first.locator("a").all_inner_texts() == [g["seats"][0] for g in games[76:]]
    scores = [g["deals"][1]["scores"][0] for g in games[76:]]
    assert [*map(int, first.locator("b").all_inner_texts())] == scores
    first.locator("a").first.click()
    page.wait_for_function("() => place.game === 76 && place.deal === 1")
    absent = min({*range(80)} - {*page.evaluate("data.events[0].games")})
    for link, message in {
        f"game={absent}": f"with --replay {absent}.",
        "game=abc": "asks for game “abc”. It must be a number from 0 to 79.",
        "game=80": "asks for game “80”",
        "game=1&seat=4": "asks for seat “4”. It must be a number from 0 to 3.",
        "game=1&deal=0": "asks for deal “0”",
        "game=1&move=-1": "asks for move “-1”",
        "game=1&event=x": "a game that this page does not have",
        "bot=": "asks for bot “”",
    }.items():
        page.evaluate("(link) => { location.hash = link }", link)
        page.wait_for_selector(f"#notice:has-text('{message}')")


def test_arrow_keys_keep_to_the_table_and_the_buttons_stay_put(write, open_page):
    house(write, "{extends: hearts, end: {max_deals: 2}}")
    page = open_page("page.html", **PHONE)
    page.keyboard.press("ArrowRight")
    page.focus("#deal-choice")
    page.keyboard.press("ArrowLeft")
    page.focus("#grid")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("[place.deal, place.move]") == [0, 0]
    page.click("#forward")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("place.move") == 1
    boxes = page.evaluate(
        """async () => {
          const boxes = [];
          for (const move of [2, 3, 11, 12, 13, 16, 40, 63, 64, 0]) {
            go({ move });
            await new Promise(requestAnimationFrame);
            boxes.push([byId("forward").getBoundingClientRect().y, byId("felt").offsetHeight]);
          }
          return boxes;
        }"""
    )
    tops, heights = map(set, zip(*boxes, strict=True))
    assert len(tops) == 1 < len(heights)


def test_foreheads_and_sealed_bids(write, open_page):
    stored, deals = house(
        write,
        "extends: up-and-down\ndeals: [{cards: 1, bidding: {forehead: true}}, {cards: 3, "
        "trump: dealer-last-card}]",
    )
    first, second = stored.to_json()["deals"]
    page = open_page("page.html", "#game=0&deal=1&move=0&seat=1")
    assert [hand(page, s) for s in range(4)] == [
        [None] if s == 1 else first["hands"][s] for s in range(4)
    ]
    # What the other bots made of the card would give it away.
    assert not re.search("[♣♦♥♠]|took", page.inner_text("#rotations"))
    bidder, me = deals[1][0][0].actor, (second["dealer"] - 1) % 4
    go(page, 1, 1, me)
    assert sorted(hand(page, me)) == sorted(second["hands"][me])
    assert hand(page, second["dealer"]) == [None, None, second["turned"]]
    assert "makes a sealed bid" in page.inner_text("#caption")
    assert not re.search(r"bid \d", page.inner_text("#felt"))
    for seat in (None, bidder):
        go(page, 1, 1, seat)
        assert f"bid {second['bids'][bidder]}, sealed" in plate(page, bidder)
        assert len(re.findall(r"bid \d", page.inner_text("#felt"))) == 1


def test_hearts_shows_the_pass_and_the_penalties(write, open_page):
    stored, (moves,) = house(write, "{extends: hearts, end: {max_deals: 1}}")
    page, names, giver = open_page("page.html"), stored.seats, moves[0][0].actor
    taker, passed = (giver + 1) % 4, spelt(move for _, move, _ in moves[:3])
    go(page, 0, 3)
    assert page.inner_text("#caption").endswith(f" to {names[taker]}.")
    assert sorted(cards(page, ".picked")) == sorted(cards_in(plate(page, giver))) == passed
    go(page, 0, 3, taker)
    assert "gives 3 cards" in plate(page, giver)
    go(page, 0, 12, taker)
    assert sorted(cards(page, f"[data-seat='{taker}'] .received")) == passed
    assert f"from {names[giver]}" in plate(page, taker)
    go(page, 0, 12 + 4 * 9)
    for seat in range(4):
        won = [str(c) for t in moves[-1][2].tricks[:9] if t.winner == seat for c in t.cards]
        points = sum(card[1] == "H" for card in won) + 13 * ("QS" in won)
        assert f" {points} penalty point" in plate(page, seat)
    go(page, 0, 64)
    assert f"{max(stored.record.totals)} penalty points" in page.inner_text("#rotations")
    # The last bot is sure to have played this deal worse than another did.
    page.select_option("#bot-choice", "4")
    assert not re.search(r"\+\d", page.inner_text("#viewer") + page.inner_text("#bot ol"))


def test_adjustments_are_named(write, open_page):
    rules = "{extends: oh-hell, deals: [1], clean_sets: {bonus: 7}, streaks: {length: 1, made: 3}}"
    stored, _ = house(write, rules)
    result, page = stored.record.deals[0].result, open_page("page.html", "#game=0&move=8")
    seat = result.scores.index(max(result.scores))
    clean = 10 + result.bids[seat] + 7
    assert result.adjustments[seat] == clean + 3
    for text in (plate(page, seat), page.inner_text("#rotations")):
        assert f"+{clean} for a clean set" in text
        assert "+3 for a streak" in text
    assert f"{stored.seats[seat]} +{clean}" in page.inner_text("#sheet tr:has-text('clean set')")


def test_euchre_shows_the_maker_and_who_sits_out(write, open_page):
    stored, deals = house(write, "extends: euchre", [f"{name}=random" for name in "abcd"])
    number = next(n for n, deal in enumerate(stored.record.deals) if deal.result.details["alone"])
    maker, page = stored.record.deals[number].result.details["maker"], open_page("page.html")
    go(page, number, 1 + [state.question for state, _, _ in deals[number]].index("alone"))
    partner = stored.seats[(maker + 2) % 4]
    assert page.inner_text("#caption") == f"{stored.seats[maker]} goes alone. {partner} sits out."
    assert "maker, alone" in plate(page, maker)
    assert ["sits out" in plate(page, (maker + n) % 4) for n in range(4)] == [0, 0, 1, 0]


def test_spades_shows_nil_and_bags(write, open_page):
    write("nil.py", bot())
    stored, _ = house(
        write, "{extends: spades, end: {max_deals: 2}}", ("nil.py", *FOUR[:2], FOUR[3])
    )
    page, bags = open_page("page.html"), stored.record.deals[0].result.details["bags"]
    go(page, 1, 4)
    assert "bid nil" in plate(page, stored.seats.index("nil"))
    assert [int(re.search(r"(\d+) bag", plate(page, seat))[1]) for seat in range(4)] == [*bags]


def test_briscola_shows_the_stock_the_draws_and_the_points(write, open_page):
    stored, (moves,) = house(write, "{extends: briscola, deals: 3}")
    page, (before, card, after) = open_page("page.html"), moves[3]
    go(page, 0, 4, 0)
    assert re.search(r" plays .* takes the trick\. .* draws ", page.inner_text("#caption"))
    assert "Stock: 23 cards" in page.inner_text(".info")
    assert cards(page, "[data-pile='under stock'] .card") == [str(after.turned)]
    assert {*cards(page, "[data-pile='stock'] .card")} == {None}
    assert cards(page, ".received") == spelt({*after.hands[0]} - {*before.hands[0], card})
    go(page, 0, 28)
    assert cards(page, ".pile .card") == []
    assert cards(page, ".hand .card").count(str(after.turned)) == 1
    go(page, 0, 40)
    points = [int(re.search(r"(\d+) point", plate(page, seat))[1]) for seat in range(4)]
    assert (points[0] + points[2], points[1] + points[3]) == stored.record.totals[:2]


def test_a_climbing_game_shows_combinations_passes_and_places(write, open_page):
    stored, (moves,) = house(write, "{extends: zheng-shangyou, players: 4, end: {max_deals: 1}}")
    number, (state, _, after) = next(
        (n, step)
        for n, step in enumerate(moves)
        if step[1] == "pass" and step[2].to_beat and len(step[2].to_beat.move.cards) > 1
    )
    page, (seat, best) = open_page("page.html"), after.to_beat
    go(page, 0, number + 1)
    assert cards(page, f"[data-seat='{seat}'] .best .card") == [*map(str, best.cards)]
    assert page.inner_text(".best .chip").startswith(f"{best.kind} to beat")
    assert page.inner_text(f"[data-seat='{state.actor}'] .laid") == "pass"
    go(page, 0, len(moves))
    places = stored.record.deals[0].result.details["places"]
    shown = [re.search(r"(\w+) place", plate(page, seat))[1] for seat in places]
    assert shown == ["1st", "2nd", "3rd", "4th"]


@pytest.mark.parametrize("name", ["euchre", "climbing"])
def test_a_file_of_format_1_replays_with_or_without_its_plugin(cli, open_page, monkeypatch, name):
    shutil.copy(ROOT / "tests" / "released" / "d19218e" / f"{name}.db", "run.db")
    stored = Results("run.db")[0]
    deals = moves_of(stored, load_game(stored.config).rules(4))
    places = [{"deal": 1, "move": move, "seat": None} for move in range(0, len(deals[1]), 3)]
    cli("report", "run.db")
    seated = [place | {"seat": place["move"] % 4} for place in places]
    check_places(open_page("run.html"), deals, places + seated)

    monkeypatch.setattr(cardcore, "load_game", lambda *_: Results("absent.db"))
    cli("report", "run.db")
    page = open_page("run.html")
    assert "The deck has" in page.inner_text("#rules")
    # The file does not say how large the deck was.
    assert page.inner_text("[data-pile='stock']") == "Stock"
    for place, shown in zip(places[3:], shown_at(page, places[3:]), strict=True):
        state = deals[1][place["move"]][0]
        assert [*map(sorted, shown["hands"])] == [*map(spelt, state.hands)]
