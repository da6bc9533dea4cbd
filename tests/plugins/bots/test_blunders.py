"""Kinds of mistake that the shipped bots do not make."""

import pytest

from cardcore import Card, State, load_game, play_game
from cardcore.engine.bot import answer
from cardcore.rulekit import sparing_partners
from cardcore.testing import position
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.policy import Policy
from cardcore_bots.random_bot import Random
from cardcore_bots.search import Search


def decisions(game, bot, deals):
    """Each view and move of the first deal of so many games, in which one bot has every seat."""
    rules = load_game(game).rules()
    for seed in range(deals):
        state = State(rules, seed)
        state.next_deal()
        while state.legal and not state.history:
            move = answer(bot, view := state.view(state.actor))
            yield view, move
            state.apply(move)


def penalties(cards):
    return {"extends": "hearts", "passing": "none", "penalties": {"cards": cards}}


@pytest.mark.parametrize(("cards", "suit"), [({"hearts": 1, "QS": 13}, "S"), ({"JD": 9}, "D")])
def test_heuristic_takes_the_lead_above_a_costly_card_only_if_none_can_follow(cards, suit):
    def play(hand, played):
        hand, played = hand.replace("x", suit), played.replace("x", suit)
        view = position(hand, game=penalties(cards), played=played, opener=0)
        return str(Heuristic().play(view)).replace(suit, "x")

    rest = " 3H 4H 5H 6H 7H 8H 9H TH JH"
    assert play("Ax Kx 7C" + rest, "2C 3C 4C AC") == "7C"
    assert play("Ax 9x 3x" + rest, "2C 3C 4C AC / 5x") != "Ax"
    assert play("Ax 9x 3x" + rest, "2C 3C 4C AC / 5x 6x 7x") == "Ax"


def test_heuristic_does_not_lead_a_winner_to_a_seat_that_will_discard_on_it():
    played = "2C 3C 4D AC"
    hand = "KC 9D 3H 4H 5H 6H 7H 8H 9H TH JH QH"
    view = position(hand, game=penalties({"hearts": 1, "QS": 13}), played=played, opener=0)
    assert Heuristic().play(view) == Card("9D")


def test_heuristic_throws_a_costly_card_on_an_opponents_trick_and_not_on_its_partners():
    hand = "QS 2S 3S 4S 5S 6S 7S 8S 2H 3H 4H 5H"
    game = penalties({"QS": 13}) | {"seating": {"sides": 2}}
    for trick, throws in (("5D AD 6D", False), ("5D 6D AD", True)):
        view = position(hand, game=game, played=f"2C 3C 4C 9S / {trick}", opener=0)
        assert (Heuristic().play(view) == Card("QS")) == throws


def test_at_hearts_the_queen_seldom_falls_on_a_top_spade_that_heuristic_has_led():
    rules = load_game({"extends": "hearts", "end": {"max_deals": 1}}).rules()
    games = (play_game(rules, [Heuristic] * 4, seed) for seed in range(60))
    tricks = [trick.cards for game in games for trick in game.deals[0].result.tricks[:9]]
    leads = [str(cards[0]) for cards in tricks if Card("QS") in cards]
    assert len(leads) > 30 and sum(lead in ("AS", "KS") for lead in leads) < len(leads) / 20


@pytest.mark.parametrize(
    ("deck", "winners"),
    [({}, "AS 2S"), ({}, "KS QS"), ({"wizards": 1, "jesters": 3}, "wizard jester jester jester")],
)
def test_heuristic_bids_no_nil_with_a_sure_winner(deck, winners):
    low = "2H 3H 4H 5H 2D 3D 4D 5D 2C 3C 4C 5C 6C"
    for bids in ([], [3, 4], [1, 9, 1]):
        game = {"extends": "spades", "deck": deck}
        assert Heuristic().bid(position(low, game=game, bids=bids)) == 0
        assert (
            Heuristic().bid(
                position(
                    " ".join([winners, *low.split()[len(winners.split()) :]]), game=game, bids=bids
                )
            )
            > 0
        )


def test_heuristic_bids_no_nil_before_a_partner_who_has_bid_it_blind():
    game, low = {"extends": "spades", "nil": {"blind": 0}}, "2H 3H 4H 5H 2D 3D 4D 5D 2C 3C 4C 5C 6C"
    for partners_answer, is_nil in (("look", True), ("blind nil", False)):
        view = position(low, game=game, choices=["look", "look", partners_answer, "look"])
        assert (Heuristic().bid(view) == 0) == is_nil


def test_the_makers_draw_trumps_only_while_a_defender_may_have_one():
    calls = ["pass", "pass", "pass", "pass", "H", "together"]
    for played, lead in (("TH TC JH QC", "9D"), ("TH 9H JH QC", "JD")):
        view = position("JD 9D TS 9S", game="euchre", turned="9C", choices=calls, played=played)
        assert Heuristic().play(view) == Card(lead)


@pytest.mark.parametrize(
    "keys",
    [
        {"extends": "whist"},
        {"extends": "spades", "play": {"must_break_trump": False}},
        {"extends": "whist", "card_points": {"A": 11}, "scoring": {"no_bid": "points"}},
    ],
)
def test_heuristic_leads_a_side_suit_when_only_its_partner_can_have_trumps(keys):
    game = keys | {"trump": "spades"}
    bids = [3, 3, 3, 3] * (keys["extends"] == "spades")
    hand = "KS QS JS 2H 3H 4H 5H 6D 7D 8D 6C 7C"
    view = position(hand, game=game, bids=bids, played="AS 2C 2S 3C")
    assert {*sparing_partners(view)} == {card for card in view.hand if card.suit != view.trump}
    assert Heuristic().play(view).suit != view.trump
    view = position(hand, game=game, bids=bids, played="AS 3S 2S 3C")
    assert sparing_partners(view) == view.legal


@pytest.mark.parametrize(
    ("game", "deals"), [("euchre", 200), ("skat", 300), ("sueca", 100), ("tarneeb", 100)]
)
def test_the_rules_of_thumb_never_draw_only_a_partners_trumps(game, deals):
    chances = 0
    for view, _ in decisions(game, Random(), deals):
        if view.question == "play" and len(leads := sparing_partners(view)) < len(view.legal):
            chances += 1
            assert view.rule_of_thumb() in leads, view
    assert chances


@pytest.mark.slow
def test_at_spades_policy_seldom_ruffs_its_partners_ace_and_search_does_so_to_gain():
    chances = []
    for view, _ in decisions("spades", Policy(), 600):
        if len(view.trick) > 1 and 0 not in view.bids:
            ace, suits = view.trick[-2], {card.suit for card in view.legal}
            needs = sum(view.bids[seat] - view.won[seat] for seat in (view.seat, *view.partners))
            wins = ace.rank == 14 and view.deal.play.winner(view.position) == len(view.trick) - 2
            if wins and needs > 0 and ace.suit not in suits and {view.trump} < suits:
                chances.append(view)
    assert len(chances) > 25
    assert sum(Policy().play(view).suit == view.trump for view in chances) < len(chances) / 10
    bot, judge, gains = Search(), Search(samples=600), []
    for view in chances:
        if (card := bot.play(view)).suit == view.trump:
            values = judge.evaluate(view)
            gains.append(values[card] - max(values[c] for c in values if c.suit != view.trump))
    assert len(gains) < len(chances) / 3 and sum(gains) >= 0


@pytest.mark.kernel
@pytest.mark.parametrize("bot", [Policy, Search])
def test_the_networks_ruff_a_partners_ace_to_save_its_nil_and_not_for_nothing(bot):
    hand = "3S 9S QS 2D 5D 8D JD KD 2C 4C 7C 9C AC"
    for partners_bid, ruffs in ((0, True), (4, False)):
        view = position(hand, game="spades", bids=[3, partners_bid, 3, 3], played="5H AH 7H")
        assert (bot().play(view).suit == view.trump) == ruffs
