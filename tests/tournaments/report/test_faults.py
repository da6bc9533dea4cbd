"""How a report shows faults, and the moves that were made for a bot after one."""

import re

import pytest

from cardcore_tournaments import Results
from pages import cards_in, quick_report
from runs import bot, flags

pytestmark = pytest.mark.slow

OTHERS = ("greedy", "heuristic", "random")


def test_a_stand_in_is_marked_and_left_out_of_the_bot_s_figures(cli, write, open_page):
    write("house.yaml", "extends: oh-hell\ndeals: 3..6")
    write("quits.py", bot(play="if len(view.history) == 1: os._exit(3)"))
    cli(*flags("quits.py", *OTHERS, game="house.yaml", games=4))
    cli("report", "run.db")
    results = Results("run.db")
    rank = next(row.rank for row in results.standings if row.name == "quits")
    page = open_page("run.html", f"#bot={rank}")
    assert "leave out 12 deals" in page.inner_text("#bot")
    assert page.locator(".bars").first.locator("span").all_inner_texts() == ["3 cards"]
    bots = page.evaluate("data.bots")
    assert {deal["deal"] for deal in bots[rank - 1]["worst"]} <= {0}
    worst = [deal for own in bots for deal in own["worst"] if deal["deal"]]
    assert worst
    for deal in worst:
        others = [
            g for g in results if g.index != deal["game"] and g.seats[deal["seat"]] != "quits"
        ]
        scores = [g.record.deals[deal["deal"]].result.scores[deal["seat"]] for g in others]
        assert [score for _, score in deal["others"]] == scores

    page.click("#bot details a")
    game = results[0]
    (fault,), first = game.record.faults, len(game.record.deals[0].moves)
    page.wait_for_function("() => place.seat !== null")
    assert page.url.endswith(
        f"#bot={rank}&game=0&deal=2&move={fault.move - first}&seat={fault.seat}"
    )
    assert f"quits has a fault here (crash): {fault.message}" in page.inner_text("#caption")
    assert "stand-in" not in page.inner_text("#felt")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#caption").startswith("A stand-in for quits plays")
    page.evaluate("go({deal: 3, move: 28})")
    marked = ["stand-in" in page.inner_text(f"[data-seat='{seat}']") for seat in range(4)]
    assert marked == [seat == fault.seat for seat in range(4)]
    assert "".join(page.locator("#sheet td").all_inner_texts()).count("†") == 3
    assert page.inner_text(".rotation").count("†") == 1


@pytest.mark.parametrize(
    ("action", "deal", "marked"),
    [("1 / 0", 0, []), ("1 / 0", 2, []), ("os._exit(3)", 0, [1, 2]), ("os._exit(3)", 2, [])],
)
def test_a_fault_after_a_deal_marks_only_the_moves_that_a_stand_in_made(
    cli, write, open_page, action, deal, marked
):
    write("house.yaml", "extends: oh-hell\ndeals: 1..3")
    listener = f"def deal_ended(self, result):\n    if result.number == {deal}: {action}"
    write("deaf.py", bot(extra=listener))
    cli(*flags("deaf.py", *OTHERS, game="house.yaml", games=4))
    cli("report", "run.db")
    results = Results("run.db")
    page = open_page("run.html", f"#bot={results.standings[-1].rank}")
    panel, left_out = page.inner_text("#bot"), [str(4 * len(marked))] if marked else []
    assert panel.startswith("deaf")
    assert re.findall(r"leave out (\d+) deals", panel) == left_out
    assert page.locator(".bars").first.locator(".bar").count() == 3 - len(marked)
    for number, record in enumerate(results[0].record.deals):
        captions = []
        for move in range(len(record.moves) + 1):
            page.evaluate("(place) => go(place)", {"deal": number, "move": move})
            captions.append(page.inner_text("#caption"))
        assert any(re.search("made for|stand-in", text) for text in captions) == (number in marked)
        assert ("deaf has a fault" in captions[-1]) == (number == deal)
        assert ("†" in page.inner_text("#rotations")) == (number in marked)
    assert "".join(page.locator("#sheet td").all_inner_texts()).count("†") == len(marked)


def test_a_fault_s_words_are_kept_from_a_seat_that_could_not_see_its_cards(write, open_page):
    write("house.yaml", "extends: oh-hell\ndeals: 5")
    write("loud.py", bot(bid="raise ValueError(view.hand)"))
    game = quick_report("house.yaml", ("loud.py", *OTHERS))
    (fault,), rows = game.record.faults, Results("run.db").standings
    held = {*map(str, game.record.deals[0].dealt[fault.seat])}
    page = open_page("page.html", f"#bot={next(r.rank for r in rows if r.name == 'loud')}")

    def seen(game, move, seat):
        page.evaluate("(place) => go(place)", {"game": game, "move": move, "seat": seat})
        return held & {*cards_in(page.inner_text("#bot") + " " + page.inner_text("#caption"))}

    other = (fault.seat + 1) % 4
    assert seen(0, fault.move, None) == seen(0, fault.move, fault.seat) == held
    assert seen(0, fault.move, other) == set()
    assert re.search(r"loud has a fault here \(error\)\.", page.inner_text("#caption"))
    assert seen(0, fault.move + 1, other) == set()
    assert "That move was made for it" in page.inner_text("#caption")
    # The block's other games have the same cards.
    assert seen(1, 0, other) == set()
