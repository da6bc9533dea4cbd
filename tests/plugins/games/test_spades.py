import random
import re

import pytest

from cardcore import Card, InputError, play_game
from cardcore.testing import check_game, position
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search import Search
from cardcore_tournaments.output.rulebook import in_english
from rule_helpers import allowed, dealt, game_of, make, rules_of, scripted


def spades(text=""):
    return rules_of(text, extends="spades")


@pytest.mark.parametrize(
    ("bids", "won", "scores"),
    [
        ((3, 3, 2, 4), (4, 3, 3, 3), (52, -70)),
        ((0, 4, 4, 5), (0, 4, 4, 5), (140, 90)),
        ((0, 4, 4, 5), (1, 4, 3, 5), (-140, 90)),
        ((0, 4, 4, 5), (0, 5, 3, 5), (60, 91)),
        ((0, 6, 0, 5), (0, 6, 2, 5), (2, 110)),
    ],
)
def test_worked_scores(bids, won, scores):
    assert scripted(spades(), [(bids, won)]).totals == scores * 2


@pytest.mark.parametrize(
    ("text", "won", "score", "bags"),
    [
        ("", (1, 4, 3, 5), -140, 0),
        ("", (3, 4, 3, 3), -140, 0),
        ("", (2, 4, 4, 3), -58, 2),
        ("nil: {tricks_count: true}", (1, 4, 3, 5), -60, 0),
        ("nil: {tricks_count: true}", (3, 4, 3, 3), -58, 2),
    ],
)
def test_a_failed_nil_helps_the_bid_only_where_its_tricks_count(text, won, score, bags):
    (result,) = scripted(spades(text), [((0, 4, 4, 3), won)]).history
    assert (result.scores[0], result.details["bags"][0]) == (score, bags)


def test_each_tenth_bag_costs_a_hundred_in_the_deal_where_it_falls():
    results = scripted(spades(), [((1, 3, 1, 4), (3, 3, 3, 4))] * 5).history
    assert [result.details["bags"] for result in results][1:3] == [(8, 0, 8, 0), (12, 0, 12, 0)]
    assert [result.scores[2] for result in results] == [24, 24, -76, 24, -76]
    assert results[2].adjustments == (-100, 0, -100, 0)


def test_the_game_ends_at_500_or_at_minus_200():
    made, failed = ((5, 1, 5, 2), (5, 1, 5, 2)), ((5, 1, 5, 2), (4, 2, 5, 2))
    assert [scripted(spades(), [made] * deals).over for deals in (4, 5)] == [False, True]
    assert [scripted(spades(), [failed] * deals).over for deals in (1, 2)] == [False, True]


def test_partners_may_not_bid_more_than_the_tricks():
    state = make(dealt(spades()), 9, 0)
    assert state.legal == (0, 1, 2, 3, 4)
    assert make(state, 4).legal == tuple(range(14))


def test_the_total_of_the_bids_is_not_announced():
    assert make(dealt(spades()), 3, 3, 3, 3).announcement is None
    assert make(dealt(spades("bidding: {announce: true}")), 3, 3, 3, 3).announcement == "under"
    assert "announces" not in in_english(game_of("", extends="spades"), None, None)


@pytest.mark.parametrize(
    ("bidding", "highest"), [("{min: 0}", 13), ("{min: 1}", 14), ("{cap_sides: false, max: 9}", 18)]
)
def test_the_score_table_ends_at_the_highest_bid_of_a_side(bidding, highest):
    game = game_of(f"{{nil: false, bags: false, bidding: {bidding}}}", extends="spades")
    assert re.findall(r"(?m)^bid (\d+)", in_english(game, None, None))[-1] == str(highest)


def test_spades_must_be_broken():
    assert allowed(spades(), "2S AS 3H", "", "S") == "3H"
    assert allowed(spades(), "2S AS", "", "S") == "2S AS"


@pytest.mark.slow
def test_a_side_far_behind_may_bid_nil_unseen_for_double():
    game = game_of("nil: {blind: 100}", extends="spades")
    check_game(game, games=1)
    state = scripted(game.rules(4), [((5, 1, 5, 2), (4, 2, 5, 2))])
    state.next_deal()
    first = state.actor
    assert (first % 2, state.view(first).hand, state.legal) == (0, (), ("look", "blind nil"))
    make(state, "blind nil", "look")
    assert len(state.view(first).hand) == 13
    while state.question == "bid":
        assert (state.legal == (0,)) == (state.actor == first)
        state.apply(min(state.legal[-1], 3))
    state.won = tuple({first: 0, (first + 2) % 4: 7}.get(seat, 3) for seat in range(4))
    state.end_phase()
    assert state.history[-1].scores[first] == 234
    assert not play_game(game.rules(4), [Heuristic] * 4, 1).faults


@pytest.mark.parametrize("key", ["nil", "bags"])
def test_they_need_bids_and_a_plain_table(key):
    with pytest.raises(InputError, match="own bid and tricks"):
        game_of(f"{{{key}: true, scoring: {{miss: total_bid}}}}")
    with pytest.raises(InputError, match="no deal has any"):
        game_of(f"{key}: true", extends="whist")


@pytest.mark.kernel
@pytest.mark.parametrize("bot", [Heuristic, Search])
def test_the_bots_bid_nil_on_low_cards_and_then_duck(bot):
    low, high = "2S 2H 3H 4H 6H 2D 3D 5D 7D 2C 3C 4C 6C", "AS KS QS 9S AH KH 4H AD 5D 7D 2C 3C 4C"
    assert bot().bid(position(low, game="spades", bids=[3, 4])) == 0
    assert bot().bid(position(high, game="spades", bids=[2, 3])) in (5, 6, 7)
    view = position(low.replace("6H", "KH"), game="spades", bids=[3, 4, 3, 0], played="5H 7H 9H")
    assert bot().play(view) != Card("KH")


@pytest.mark.slow
def test_the_heuristic_never_bids_nil_after_its_partner():
    hand = "3C 4C 4H 5C 5H 7D 7S 8D 8H 9D QD KH AH"
    assert Heuristic().bid(position(hand, game="spades", bids=[3, 0, 4])) > 0
    for seed in range(200):
        state = make(dealt(spades(), seed), 0, 4)
        assert Heuristic().bid(state.view(state.actor)) > 0


@pytest.mark.parametrize(
    ("bids", "hand", "played", "usual", "counting"),
    [
        # Its partner's nil has failed, and is winning a trick that it needs.
        ([0, 4, 1, 4], "AH 2H", "AC 2C 3C 4C / QH 3H", True, False),
        # Its own nil has failed, and its partner is still to play to a trick that it needs.
        ([0, 4, 4, 4], "AH 2H", "AC 2C 3C 4C", False, True),
    ],
)
def test_the_heuristic_leaves_the_needed_tricks_to_the_seat_that_bid(
    bids, hand, played, usual, counting
):
    hand += " 5C 6C 7C 8C 9C TC 2D 3D 4D 5D"
    for tricks_count, plays_ace in ((False, usual), (True, counting)):
        game = {"extends": "spades", "nil": {"tricks_count": tricks_count}}
        move = Heuristic().play(position(hand, game=game, bids=bids, played=played))
        assert (move == Card("AH")) == plays_ace


def test_openspiel_has_the_same_turns_bids_winners_and_scores():
    pyspiel = pytest.importorskip("pyspiel")
    rules = spades("nil: {tricks_count: true}")
    game, rng = pyspiel.load_game("spades"), random.Random(1)

    def number(move):
        return "CDHS".index(move.suit) * 13 + move.rank - 2 if isinstance(move, Card) else 52 + move

    seen = set()
    for seed in range(300):
        # There, seat 0 starts.
        ours, theirs = dealt(rules, seed), game.new_initial_state()
        first = ours.actor
        for place in range(52):
            theirs.apply_action(number(ours.dealt[(first + place) % 4][place // 4]))
        while ours.legal:
            assert (ours.actor - first) % 4 == theirs.current_player()
            legal = {number(move): move for move in ours.legal}
            # It never lets spades be led while the hand holds anything else.
            leads = ours.question == "play" and not ours.trick
            assert {*theirs.legal_actions()} <= {*legal} and (
                leads or {*theirs.legal_actions()} == {*legal}
            )
            action = rng.choice(theirs.legal_actions()[: 4 if ours.question == "bid" else None])
            theirs.apply_action(action)
            ours.apply(legal[action])
        (result,) = ours.history
        assert [result.scores[(first + seat) % 4] for seat in range(4)] == theirs.returns()
        seen |= {"bags"} if any(result.adjustments) else set()
        seen |= {bool(won) for bid, won in zip(result.bids, result.won, strict=True) if not bid}
    assert seen == {"bags", True, False}
