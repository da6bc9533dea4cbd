"""The built-in rules work with a plugin's own bid phase."""

import pytest

from cardcore import InputError, Phase, Section, hookimpl, play_game
from cardcore.testing import check_rules
from rule_helpers import REGISTRY, dealt, game_of, make, registry_with


class Backwards(Phase):
    """Takes the bids from the last seat to the first."""

    def start(self, state):
        state.actor = state.bids.count(None) - 1
        legal = state.deal.legal_bids
        state.ask(state.actor, "bid", legal(state) if legal else range(state.deal.hand_size + 1))

    def apply(self, state, move):
        state.bids = tuple(move if s == state.actor else bid for s, bid in enumerate(state.bids))
        self.start(state) if None in state.bids else state.end_phase()


class Declared(Backwards):
    questions = {"bid": range(4)}  # noqa: RUF012


def game_with(phase, text="", in_play=False):
    class Own(Section):
        key = "own"

        @hookimpl
        def cardcore_phases(self):
            return [] if in_play else [phase()]

        @hookimpl
        def cardcore_play(self, tricks):
            return [phase(), tricks] if in_play else None

    keys = f"{{own: true, players: 3, deals: 3 x 4, {text}}}"
    return game_of(keys, registry=registry_with(Own))


def results_of(game):
    rules = game.rules()
    check_rules(rules, games=1, moves=10)
    field = [REGISTRY.offered("bot")[name] for name in ("greedy", "heuristic", "search")]
    record = play_game(rules, field, 1)
    assert not record.faults
    assert all(len(deal.moves) == 3 + 9 for deal in record.deals)
    results = [deal.result for deal in record.deals]
    assert any(any(result.bids) for result in results)
    return results


@pytest.mark.parametrize(
    ("phase", "text", "in_play"),
    [
        (Declared, "", False),
        (Declared, "", True),
        (Declared, "bidding: none", False),
        (Backwards, "bidding: none", False),
        (Backwards, "bidding: none, scoring: {miss: 0 * round}", False),
    ],
)
def test_its_bids_are_the_only_ones_and_are_scored(phase, text, in_play):
    for result in results_of(game_with(phase, text, in_play)):
        pairs = zip(result.bids, result.won, strict=True)
        assert result.scores == tuple((10 + bid) * (bid == won) for bid, won in pairs)


@pytest.mark.kernel
def test_a_scoring_for_no_bids_ignores_undeclared_ones():
    for result in results_of(game_with(Backwards, "bidding: none, scoring: {no_bid: tricks}")):
        assert result.scores == result.won


def test_streaks_clean_sets_and_the_first_lead_follow_its_bids():
    text = "streaks: {length: 1}, clean_sets: true, play: {first_lead: highest-bidder}"
    for result in results_of(game_with(Declared, text))[:-1]:
        pairs = zip(result.bids, result.won, strict=True)
        assert result.adjustments == tuple(10 if bid == won else -10 for bid, won in pairs)
        assert result.bids[result.tricks[0].leader] == max(result.bids)


def test_it_can_keep_to_the_stated_limits():
    game = game_with(Declared, "bidding: {min: 1, hook: true}")
    assert make(dealt(game.rules()), 1, 1).legal == (2, 3)
    english = " ".join(game.describe())
    assert "(the hook)" in english
    assert "Each player in turn" not in english


def test_keys_of_the_built_in_bids_do_not_pass_unnoticed():
    (warning,) = game_with(Declared, "bidding: sealed").warnings()
    assert "'bidding.mode' has no effect" in warning
    with pytest.raises(InputError, match=r"bidding\.blind: A plugin takes the bids"):
        game_with(Declared, "bidding: {blind: true}")
