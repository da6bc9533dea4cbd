"""Makes reports, and checks a page in any browser that offers `evaluate(function, argument)`."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from cardcore import load_game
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
    """Play one block, write `page.html`, and give the first game."""
    more.setdefault("partners", "mixed")
    results = run(game=game, bots=[*bots], games=1, seed=1, foreground=True, out="run.db", **more)
    Path("page.html").write_text(render(StoredRun(results.path)), "utf-8")
    return results[0]


def largest_table(game):
    """A quick report with long names that differ only at the end. Gives the game and its rules.

    The game stops once it has had its largest hand and every kind of deal.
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
    """The cards that a page or a screen names, as they are stored."""
    text = text.translate(str.maketrans("♣♦♥♠", "CDHS", "\ufe0e"))
    text = re.sub(r"(?i)\b(red|black) ?joker", lambda found: f"{found[1].upper()}JOKER", text)
    return CARD.findall(re.sub(r"10(?=[SHDC])", "T", text))


def spelt(cards):
    return sorted(map(str, cards))


def moves_of(stored, rules):
    """For each deal, the state before each move, the move, and the state after it."""
    deals = [[] for _ in stored.record.deals]
    for state, move in stored.record.replay(rules, stored.seed):
        after = state.copy()
        after.apply(move)
        deals[len(state.history)].append((state, move, after))
    return deals


def table_on(page, selector):
    """A table of figures, as a row of text by heading."""
    return page.evaluate(
        """(selector) => [...document.querySelectorAll(`${selector} tbody tr`)].map((row) =>
          Object.fromEntries([...row.querySelectorAll("th, [data-label]")].map(
            (cell) => [cell.dataset.label ?? "name", cell.textContent])))""",
        selector,
    )


def unreadable(page):
    """What is cut off, covered, or too like something else."""
    return page.evaluate(_UNREADABLE, None)


def check_what_seats_see(page, stored, rules):
    """In a deal of each kind, the whole page shows a seat its view, and no card it has not seen."""
    deals = moves_of(stored, rules)
    kinds = {
        (m[0][0].deal.segment.name, m[0][0].deal.hand_size > 1): n for n, m in enumerate(deals)
    }
    places, expected = [], []
    for number in {1 % len(deals), *kinds.values()}:
        states = [deals[number][0][0], *(after for _, _, after in deals[number])]
        # Most secrets are made or lifted before the first trick.
        early, stride = 3 * rules.players + 2, rules.players // 2 + 1
        for turn, moves in enumerate(
            [*range(len(states))[:early:stride], *range(early, len(states), 29)]
        ):
            seat = (turn + number) % rules.players
            view = states[moves].view(seat)
            hands = [view.hand if s == seat else cards for s, cards in enumerate(view.shown)]
            sizes = map(len, states[moves].hands)
            masked = [spelt([*h, *"?" * (n - len(h))]) for h, n in zip(hands, sizes, strict=True)]
            places.append({"deal": number, "move": moves, "seat": seat})
            expected.append((masked, states[: moves + 1]))
    for place, (hands, states), shown in zip(
        places, expected, page.evaluate(_SHOWN, places), strict=True
    ):
        assert [*map(sorted, shown["hands"])] == hands, place
        unexplained = {*shown["cards"], *cards_in(shown["text"])}
        for state in reversed(states):
            if unexplained:
                unseen = Counter(state.view(place["seat"]).unseen)
                unexplained -= {*spelt(Counter(rules.deck.cards) - unseen)}
        assert not unexplained, place


def check_readable(page, stored):
    """At the fullest moments of the largest deal, and at the end."""
    deals = stored.record.deals
    number = max(range(len(deals)), key=lambda n: (len(deals[n].dealt[0]), n))
    seats, moves = len(stored.seats), len(deals[number].moves)
    last = {"deal": len(deals) - 1, "move": len(deals[-1].moves)}
    for place in [{"deal": number, "move": move} for move in (2 * seats, moves // 2)] + [last]:
        page.evaluate("(place) => go({ ...place, seat: null })", place)
        assert unreadable(page) == [], place
    totals = "() => [...document.querySelectorAll('#sheet td b')].map((cell) => cell.textContent)"
    assert page.evaluate(totals, None) == [str(n) for deal in deals for n in deal.result.totals]
