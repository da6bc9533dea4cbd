"""Tests every preset at its largest table, with long names, on a phone and on a wide screen."""

import pytest

from cardcore import Registry
from pages import PHONE, check_readable, check_what_seats_see, largest_table, unreadable

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", Registry().offered("game"))
def test_a_preset_is_true_readable_and_keeps_its_secrets(write, open_page, name):
    stored, rules = largest_table(name)
    page, seats = open_page("page.html", **PHONE), range(rules.players)
    ends = page.evaluate("currentGame().deals.map((deal) => sceneAt(deal, deal.steps.length))")
    for scene, deal in zip(ends, stored.record.deals, strict=True):
        tricks = deal.result.tricks
        assert not any(scene["hands"][seat] for trick in tricks for seat in trick.seats)
        assert tricks or sum(map(bool, scene["hands"])) == 1
        assert scene["won"] == [sum(trick.winner == seat for trick in tricks) for seat in seats]
        assert scene.get("trump") == deal.result.trump
    check_what_seats_see(page, stored, rules)
    check_readable(page, stored)
    page.set_viewport_size({"width": 1200, "height": 800})
    page.evaluate("go({deal: 1, move: Math.floor(currentGame().deals[1].steps.length / 2)})")
    assert unreadable(page) == []
