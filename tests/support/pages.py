"""Writes reports, and checks pages in any browser that offers `evaluate(function, argument)`."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore.model.events import Answered
from cardcore_tournaments import run
from cardcore_tournaments.report.page import render
from cardcore_tournaments.storage.stored_run import StoredRun

EVIL = "<img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"}
LONG_NAMES = [f"assignment3_submission_final_{number:04}" for number in range(1, 11)]
CARD = re.compile(r"\b[2-9TJQKA][SHDC]\b|\b[A-Z]+JOKER\b")
_HERE = Path(__file__).parent
_UNREADABLE, _SHOWN = (
    (_HERE / f"{name}.js").read_text("utf-8") for name in ("unreadable", "shown")
)


def browser_path(variable, *commands):
    path = os.environ.get(variable) or next(filter(None, map(shutil.which, commands)), None)
    if not path:
        assert not os.environ.get("CI"), f"CI must have {commands[0]}"
        pytest.skip(f"install {commands[0]}, or set {variable} to its path")
    return path


def quick_report(game, bots=("greedy", "random"), **more):
    """Play one block, write `page.html`, and return the first game."""
    more.setdefault("partners", "mixed")
    results = run(game=game, bots=[*bots], games=1, seed=1, foreground=True, out="run.db", **more)
    Path("page.html").write_text(render(StoredRun(results.path)), "utf-8")
    return results[0]


def largest_table(game):
    """Write a report of a game's largest table, and return the first game and its rules.

    The bots have long names that differ only at the end. The game stops once it has had its
    largest hand and every kind of deal.
    """
    players = (loaded := load_game(game)).table_sizes[-1]
    deals = loaded.rules(players).deals
    names, sizes = [deal.segment.name for deal in deals], [deal.hand_size for deal in deals]
    last = max(1, sizes.index(max(sizes)), *map(names.index, names))
    stop = f"end: {{max_deals: {last + 1}}}" if last + 1 != len(deals) else ""
    Path("game.yaml").write_text(f"extends: {game}\n{stop}")
    bots = [f"{name}={('greedy', 'random')[n % 2]}" for n, name in enumerate(LONG_NAMES[:players])]
    return quick_report("game.yaml", bots, players=players), load_game("game.yaml").rules(players)


def cards_in(text):
    """Return the cards that a text names, spelt as a results file spells them."""
    text = text.translate(str.maketrans("♣♦♥♠", "CDHS", "\ufe0e"))
    text = re.sub(r"(?i)\b(red|black) ?joker", lambda found: f"{found[1].upper()}JOKER", text)
    return CARD.findall(re.sub(r"10(?=[SHDC])", "T", text))


def spelt(cards):
    return sorted(map(str, cards))


def moves_of(stored, rules):
    """Return, for each move of each deal, the state before it, the move and the state after it."""
    deals = [[] for _ in stored.record.deals]
    for state, move in stored.record.replay(rules, stored.seed):
        after = state.copy()
        after.apply(move)
        deals[len(state.history)].append((state, move, after))
    return deals


def table_on(page, selector):
    """Return the rows of a table of figures, each as a dictionary from heading to text."""
    return page.evaluate(
        """(selector) => [...document.querySelectorAll(`${selector} tbody tr`)].map((row) =>
          Object.fromEntries([...row.querySelectorAll("th, [data-label]")].map(
            (cell) => [cell.dataset.label ?? "name", cell.textContent])))""",
        selector,
    )


def unreadable(page):
    """List what is cut off, covered, out of order, or too like something else."""
    return page.evaluate(_UNREADABLE, None)


def shown_at(page, places):
    """Return what the page shows at each place, as shown.js reads it."""
    return page.evaluate(_SHOWN, places)


def out_of_view(page, selector):
    """List the elements that are not wholly on the screen, or that lie under a sticky bar."""
    return page.evaluate(
        """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
          const box = element.getBoundingClientRect();
          const isUnder = (bar) => !bar.contains(element) &&
            bar.getBoundingClientRect().bottom > box.top + 1 &&
            bar.getBoundingClientRect().top < box.bottom;
          const bars = [...document.querySelectorAll("nav, .controls")];
          return !box.height || box.top < -1 || box.bottom > innerHeight + 1 || box.left < 0 ||
            box.right > innerWidth || bars.some(isUnder);
        }).map((element) => element.outerHTML.slice(0, 100))""",
        selector,
    )


def is_turned_down(state):
    """Return whether every seat has refused to order the turned card as trump."""
    orders = [e.move for e in state.events if isinstance(e, Answered) and e.question == "order"]
    return orders == ["pass"] * state.rules.players


def check_table(shown, state, seat):
    """Check that each card is drawn once, where the seat's view has it (for None, where it is)."""
    piles = state.view(seat or 0).piles
    if seat is None:
        # The order of the stock is not recorded, so its cards are shown only where they are known.
        stock = zip(state.pile("stock"), shown["piles"].get("stock", ()), strict=True)
        piles = {name: state.pile(name) for name in piles}
        piles["stock"] = [None if drawn == "?" else card for card, drawn in stock]
    expected = {name: [str(card or "?") for card in cards] for name, cards in piles.items()}
    if is_turned_down(state):
        expected["turned"] = ["?"] * len(state.pile("turned"))
    hands = [sorted(expected.pop(f"hand {s}", [])) for s in range(len(shown["hands"]))]
    assert [*map(sorted, shown["hands"])] == hands
    # The latest cards of these piles lie in front of the seats.
    drawn, public = dict(shown["piles"]), ("trick", "taken", "played")
    assert Counter(shown["laid"] + [c for name in public for c in drawn.pop(name, [])]) == Counter(
        card for name in public for card in expected.pop(name, [])
    )
    assert not Counter(map(str, state.trick)) - Counter(shown["laid"])
    assert {n: c for n, c in drawn.items() if c} == {n: c for n, c in expected.items() if c}


def check_secrets(shown, states, seat):
    """Check that the page names no card that the seat has not seen, and no secret partner."""
    view = states[-1].view(seat)
    # A card that is called, or that a wild card stands for, is named without being seen.
    named = {*spelt(view.called), *cards_in(" ".join(str(move) for _, move in view.plays))}
    unexplained = {*shown["cards"]} | {*cards_in(shown["text"])} - named
    for state in reversed(states):
        if unexplained:
            unseen = Counter(state.view(seat).unseen)
            unexplained -= {*spelt(Counter(state.rules.deck.cards) - unseen)}
    assert not unexplained
    labels = shown["sides"]
    together = {(*(s for s, l in enumerate(labels) if l == label),) for label in labels if label}  # noqa: E741
    assert {side for side in together if side[1:]} == {
        (*sorted(side),) for side in view.sides if side[1:]
    }


def check_places(page, deals, places):
    for place, shown in zip(places, shown_at(page, places), strict=True):
        moves = deals[place["deal"]]
        states = [moves[0][0], *(after for _, _, after in moves[: place["move"]])]
        try:
            check_table(shown, states[-1], place["seat"])
            assert not re.search("undefined|null|NaN|\\[object", shown["caption"])
            if place["seat"] is not None:
                check_secrets(shown, states, place["seat"])
        except AssertionError as error:
            error.add_note(f"At {place}: {shown['caption']}")
            raise


def check_what_seats_see(page, stored, rules):
    """Check, in a deal of each kind, that the whole page shows a seat its view and nothing more."""
    deals = moves_of(stored, rules)
    kinds = {
        (m[0][0].deal.segment.name, m[0][0].deal.hand_size > 1): n for n, m in enumerate(deals)
    }
    # Most secrets are made or lifted before the first trick.
    early, stride = 3 * rules.players + 2, rules.players // 2 + 1
    places = [
        {"deal": number, "move": move, "seat": (turn + number) % rules.players}
        for number in {1 % len(deals), *kinds.values()}
        for moves in [range(len(deals[number]) + 1)]
        for turn, move in enumerate([*moves[:early:stride], *moves[early::29]])
    ]
    check_places(page, deals, places)


def check_readable(page, stored):
    """Check that the page is readable when the largest deal is fullest, and at the game's end."""
    deals = stored.record.deals
    number = max(range(len(deals)), key=lambda n: (len(deals[n].dealt[0]), n))
    seats, moves = len(stored.seats), len(deals[number].moves)
    last = {"deal": len(deals) - 1, "move": len(deals[-1].moves)}
    for place in [{"deal": number, "move": move} for move in (2 * seats, moves // 2)] + [last]:
        page.evaluate("(place) => go({ ...place, seat: null })", place)
        assert unreadable(page) == [], place
    totals = "() => [...document.querySelectorAll('#sheet td b')].map((cell) => cell.textContent)"
    assert page.evaluate(totals, None) == [str(n) for deal in deals for n in deal.result.totals]
