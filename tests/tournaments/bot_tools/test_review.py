"""A bot's review of a stored game."""

import re

import pytest

from runs import bot, flags

pytestmark = pytest.mark.slow


def test_a_bot_asked_about_its_own_seat_agrees_with_itself(cli):
    cli(*flags("greedy", "random", "heuristic", "other=random", game="oh-hell", games=4))
    own = cli("replay", "run.db", 2, "--ask", "random", "--seat", "random").stdout
    assert re.search(r"random agrees with random in (\d+) of \1 decisions", own)
    assert "greedy prefers" in cli("replay", "run.db", 2, "--ask", "greedy").stdout
    assert (
        "No seat is 'x'"
        in cli("replay", "run.db", 2, "--ask", "greedy", "--seat", "x", status=2).stderr
    )


def test_search_lists_the_costliest_moves(cli, write):
    write("reckless.py", bot(bid="return view.hand_size"))
    write("six.yaml", "extends: oh-hell\ndeals: 6 x 2")
    # The others play well, so that the only blunders are the reckless bids.
    cli(*flags("reckless.py", "a=search", "b=search", "c=search", game="six.yaml", games=4))
    listed = cli("replay", "run.db", 0, "--ask", "search").stdout.partition("The costliest moves")[
        2
    ]
    costs = [float(cost) for cost in re.findall(r"by ([\d.]+)$", listed, re.M)]
    assert costs == sorted(costs, reverse=True)
    assert costs[0] > 3
    assert "bid: reckless" in listed.splitlines()[1]


@pytest.mark.parametrize("base", ["Bot", "search.Search"])
def test_a_users_own_search_is_asked_like_any_bot(cli, write, base):
    backwards = "def evaluate(self, view): return {m: n for n, m in enumerate(view.legal)}"
    source = bot(top="from cardcore_bots import search", extra=backwards)
    write("mine.py", source.replace("Mine(Bot)", f"Search({base})"))
    cli(*flags("mine.py", "greedy", games=4))
    review = cli("replay", "run.db", 0, "--ask", "mine.py", "--seat", "mine").stdout
    assert "agrees" in review
    assert "prefers" not in review
