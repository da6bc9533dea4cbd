"""What outside rules write in the tables is played rightly, or else refused with a reason."""

import random
from dataclasses import dataclass

import pytest

from cardcore import Card, Phase, Section, State, Suit, hookimpl, load_game
from cardcore.rulekit import CardFace, Contract, HonourSet
from cardcore.simulation.kernel import encode_view
from cardcore.simulation.tables import search_path, tables_of
from rule_helpers import registry_with
from twins import play_game_in_both


def rules_with(config=(), phases=(), scoring=None):
    class House(Section):
        """A house rule."""

        key = "house"

        @hookimpl
        def cardcore_phases(self):
            return phases

        @hookimpl(wrapper=True)
        def cardcore_scoring(self):
            usual = yield
            return scoring(usual) if scoring else usual

    config = {"extends": "oh-hell", "deals": "3 x 12", "house": True, **dict(config)}
    return load_game(config, registry_with(House)).rules(4)


@dataclass(frozen=True, eq=False)
class Writes(Phase):
    values: dict
    order = 80

    def start(self, state):
        state.end_phase()

    def tabulate(self, tables):
        for name, value in self.values.items():
            setattr(tables, name, tables.steps + value if name == "steps" else value)
        return True


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"steps": ["dance"]}, "'dance' in the tables' 'steps'"),
        ({"steps": ["trump"]}, "'trump' in the tables' 'steps'"),
        ({"steps": ["take kitty"]}, "'steps'"),
        ({"steps": ["cycle"]}, "too little in the tables' 'cycle'"),
        ({"steps": ["pass"], "pass_count": 1}, "'pass_steps'"),
        ({"steps": ["pass"], "pass_count": 40, "pass_steps": [1]}, "'pass_count'"),
        ({"steps": ["lay kitty"], "kitty_size": 200}, "'steps'"),
        ({"kitty_size": 200}, "'kitty_size'"),
        ({"first_lead": "youngest"}, "'youngest' in the tables' 'first_lead'"),
        ({"trump": "purple"}, "'purple' in the tables' 'trump'"),
        ({"trump": "dealer-chooses", "trump_choices": ()}, "'trump_choices'"),
        ({"fallback": "turn-up"}, "'fallback'"),
        ({"cycle": ["turn-up"]}, "'cycle'"),
        ({"max_bid": 99}, "'max_bid'"),
        ({"min_bid": -1}, "'min_bid'"),
        ({"min_bid": "one"}, "'min_bid'"),
        ({"must_follow": "yes"}, "'must_follow'"),
        ({"first_to_draw": 3}, "'first_to_draw'"),
        ({"partner_card": Card.special("wizard")}, "'partner_card'"),
        ({"kitty_for": "me"}, "'kitty_for'"),
        ({"scores": ((1,),) * 4}, "too little in the tables' 'scores'"),
        ({"scores": ((1,) * 4,) * 2}, "what every bid scores"),
        ({"card_points": {Card("AS"): 0.5}}, "0.5 in the tables' 'card_points'"),
        ({"card_points": 3}, "wrong kind"),
        ({"nil": (1, 2, 3)}, "wrong kind"),
        ({"contracts": [Contract(1, -4, 1)]}, "'contracts'"),
        ({"contracts": [Contract(n, n, n) for n in range(600)]}, "moves to choose from"),
        ({"faces": {(Card("AS"), True): {"": CardFace("x", 1, Suit.special("teal"))}}}, "'faces'"),
        ({"faces": {(Card("AS"), True): {"": CardFace("x", 1, sets_trump="any")}}}, "'faces'"),
        ({"honours": {None: [HonourSet(1, frozenset([Card.special("ogre")]))]}}, "'honours'"),
        ({"bid_limits": ("0", "cards", "")}, "'bid_limits'"),
        ({"bid_limits": ("0", "cards -", "0")}, "cannot run the formula"),
        ({"formula": "tricks +"}, "cannot run the formula 'tricks +'"),
        ({"formula": "tricks << 2"}, "cannot run the formula"),
        ({"until": "abs(1, 2)"}, "cannot run the formula"),
        ({"formula": "luck"}, "reads 'luck'"),
        ({"formula": "max"}, "reads 'max'"),
    ],
)
def test_a_bad_value_in_the_tables_gives_a_reason(values, reason):
    rules = rules_with(phases=[Writes(values)])
    assert reason in tables_of(rules, rules.deals[0])
    assert play_game_in_both(rules, 1, most_deals=1) == 0


class Greeting(Phase):
    order = 25

    def start(self, state):
        state.ask(state.dealer, "greeting", ("hello", "good luck"), openly=True)

    def apply(self, state, move):
        state.end_phase()

    def tabulate(self, tables):
        return True


class DeclaredGreeting(Greeting):
    questions = {"greeting": ("hello", "good luck")}  # noqa: RUF012

    def tabulate(self, tables):
        return True


@pytest.mark.kernel
@pytest.mark.parametrize("phase", [Greeting(), DeclaredGreeting()])
def test_a_phase_that_makes_no_difference_needs_no_step(phase):
    state = State(rules_with(phases=[phase]), 1)
    state.next_deal()
    assert encode_view(state.view(state.actor), random.Random(1)) is None
    state.apply("hello")
    encoded = encode_view(state.view(state.actor), random.Random(1))
    assert (encoded.known.actor, encoded.known.bids_left) == (state.actor, 4)
    assert encoded.rules.tables.is_basic


class BidsInAdvance(Phase):
    order = 25

    def start(self, state):
        seat = len(state.history) * 2 % 3
        state.bids = [1 if other == seat else None for other in range(4)]
        state.end_phase()


@pytest.mark.kernel
@pytest.mark.parametrize("bidding", [{"hook": True}, {"mode": "simultaneous", "hook": False}])
def test_a_seat_that_has_bid_in_advance_is_not_asked(bidding):
    rules = rules_with({"bidding": bidding}, [BidsInAdvance()])
    assert [play_game_in_both(rules, seed) for seed in range(4)] == [12] * 4


@dataclass(frozen=True)
class Doubled:
    """Written as for tables that had no formulas."""

    usual: object

    def __call__(self, state):
        return [2 * score for score in self.usual(state)]

    def tabulate(self, tables):
        added = tables.add(self.usual)
        tables.scores = tuple(tuple(2 * points for points in row) for row in tables.scores)
        return added


@pytest.mark.kernel
def test_a_scoring_that_changes_the_table_of_another_is_not_trusted_with_a_formula():
    assert play_game_in_both(rules_with(scoring=Doubled), 1) == 12
    varying = rules_with({"scoring": {"miss": "-round"}}, scoring=Doubled)
    assert "how a deal is scored" in search_path(varying)


class OwnBids(Phase):
    order = 40
    questions = {"bid": (0, 1, 2, 3)}  # noqa: RUF012

    def start(self, state):
        state.bids = [1, 0, 2, 0]
        state.end_phase()


@pytest.mark.parametrize("miss", ["-round", "-highest_bid"])
def test_a_formula_is_not_run_on_bids_that_no_table_describes(miss):
    rules = rules_with({"scoring": {"miss": miss}}, [OwnBids()])
    assert "how bids are made" in search_path(rules)
