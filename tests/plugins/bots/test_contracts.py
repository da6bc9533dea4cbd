"""The shipped bots where the score reads the outcome: auctions, card points and special cards."""

import random
from pathlib import Path

import pytest

from cardcore import Card, InputError, State, Suit, load_game, play_game
from cardcore.rulekit import aims_at
from cardcore.simulation.quick_tricks import QuickTable, quick_tricks
from cardcore.testing import position
from cardcore_bots.greedy import Greedy
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search import Search
from cardcore_bots.search.lookahead import without_kernel
from declared_rules import declared_config

EXAMPLES = Path(__file__).parents[3] / "docs/examples/rules"
STRONG = "AS KS QS JS 9S 4S 3S AH KH 5H AD 6D 2C"
FAIR = "AS KS 9S 4S 3S AH 6H 5H KD 6D 3D 4C 2C"
WEAK = "9S 4S 3S 8H 6H 5H 7D 6D 3D 9C 5C 4C 2C"


def example(name):
    return load_game(EXAMPLES / f"{name}.yaml")


def choice(hand, game, *choices, **more):
    return Heuristic().choose(position(hand, game=game, choices=choices, **more))


def test_it_bids_a_strong_hand_as_low_as_pays_and_names_its_long_suit():
    assert choice(STRONG, "tarneeb") == 7
    assert choice("AS KS QS JS TS 9S 8S 4S 3S 5H 6D 3D 2C", "tarneeb", "7") == 8
    assert choice(STRONG, "tarneeb", "7", "pass", "pass", "pass") == Suit("S")
    assert choice(WEAK, "tarneeb") == "pass"


def test_it_bids_higher_where_the_rules_pay_for_that():
    game = {"extends": "tarneeb", "scoring": {"declarer": "contract^3 if made else -300"}}
    assert choice(STRONG, game) > 7


def test_it_leaves_a_partner_the_contract():
    assert choice(FAIR, "tarneeb") == 7
    assert choice(FAIR, "tarneeb", "8", "pass") == "pass"


def test_a_forced_bid_is_the_lowest():
    game = {"extends": "tarneeb", "auction": {"all_pass": "forced"}}
    assert choice(WEAK, game, "pass", "pass", "pass") == 7


def test_it_doubles_only_with_the_tricks_to_defeat_the_bid():
    scoring = {"declarer": "stake * (contract if made else -contract)", "defenders": 0}
    auction = {"doubling": "final", "denominations": "H S"}
    game = {"extends": "tarneeb", "auction": auction, "scoring": scoring}
    assert choice(STRONG, game, "12 spades") == "double"
    assert choice(WEAK, game, "12 spades") == "pass"


def test_it_bids_a_misere_on_low_cards_and_then_ducks():
    nap = example("nap")
    assert choice("2S 3S 2H 4H 2D", nap, players=4) == "misere"
    calls = ["misere", "pass", "pass", "pass"]
    view = position(
        "9S 3S KH 2D", game=nap, players=4, choices=calls, played="2C 5C 4C 3C TS 4S 5S"
    )
    assert Heuristic().play(view) == Greedy().play(view) == Card("9S")


def test_it_opts_out_only_with_a_hand_that_can_lose_every_trick():
    estimation = example("estimation")
    assert choice("2S 3S 5S 2H 4H 6H 2D 3D 6D 2C 3C 4C 8C", estimation) == "opt out"
    assert choice(FAIR, estimation) == "stay"


def test_the_declarer_keeps_trumps_and_aces_from_the_kitty():
    state = State(example("five-hundred").rules(), 3)
    state.next_deal()
    for move in ("6 hearts", "pass", "pass", "pass"):
        state.apply(move)
    declarer = state.actor
    while state.question == "discard":
        state.apply(Heuristic().choose(state.view(declarer)))
    deck = state.view(declarer).deck
    assert len(state.discards[declarer]) == 3
    for card in state.discards[declarer]:
        assert card not in deck.suited(Suit("H")) and deck.heights[card] < 14


def test_a_maker_judges_trumps_by_their_own_ranking():
    belote = example("belote")
    assert choice("JH 9H AS 7C 8D", belote, turned="TH") == "order"
    assert choice("QH 8S 9S 7C 8D", belote, turned="7H") == "pass"


def test_games_end_even_where_no_contract_pays():
    game = {"extends": "tarneeb", "scoring": {"declarer": -1, "defenders": 41}}
    assert len(play_game(load_game(game).rules(), [Heuristic] * 4, 1).deals) < 10


@pytest.mark.kernel
@pytest.mark.parametrize("bot", [Greedy, Heuristic, Search])
@pytest.mark.parametrize(
    ("hand", "played", "card"),
    [
        ("KH 2H 3S 4S 5S 2D 3D 4D 2C 3C", "4H AH 3H", "KH"),  # The partner's trick gets the points.
        ("7H 2H 3S 4S 5S 2D 3D 4D 2C 3C", "AH 4H 3H", "2H"),
        ("AH 2H 3S 4S 5S 2D 3D 4D 2C 3C", "7H 4H 3H", "AH"),
    ],
)
def test_card_points_go_to_the_right_side(bot, hand, played, card):
    view = position(hand, game="sueca", dealer=3, turned="2C", played=played)
    assert bot().play(view) == Card(card)


def test_it_cashes_an_ace_and_keeps_a_seven_guarded():
    view = position("AH 3H 7S 4S 5S 7D 3D 4D 2C 3C", game="sueca", turned="4C")
    assert Heuristic().play(view) == Card("AH")


def test_it_bids_the_cards_that_beat_the_suits():
    def bid(hand):
        return Heuristic().bid(position(hand, game="pirates", players=4))

    assert bid("captain pirate escape") == 2
    assert bid("escape green-2 yellow-3") == 0


@pytest.mark.kernel
@pytest.mark.parametrize("bot", [Heuristic, Search])
@pytest.mark.parametrize(("bid", "call"), [(0, "escape"), (1, "pirate")])
def test_a_card_with_two_roles_is_called_to_suit_the_bid(bot, bid, call):
    played = "green-5 green-6 green-7 turncoat"
    view = position("escape", game="pirates", players=4, bids=[1, 1, 1, bid], played=played)
    assert bot().choose(view) == call


@pytest.mark.kernel
def test_search_keeps_its_captain_from_a_mermaid():
    played = "green-5 mermaid green-7"
    view = position("captain pirate", game="pirates", players=4, bids=[0, 1, 0, 2], played=played)
    assert str(Search().play(view)).lower() == "pirate"


def test_a_view_gives_the_score_where_bid_and_tricks_decide_it():
    pirates = position("captain pirate escape", game="pirates", players=4)
    assert [pirates.score(*case) for case in [(2, 2), (0, 0), (0, 1), (3, 1)]] == [40, 30, -30, -20]
    assert position(STRONG, game="tarneeb").score(None, 8) is None
    view = position(STRONG, game="tarneeb", choices=["8", "pass", "pass", "pass", "S"])
    assert [view.score(None, tricks) for tricks in (7, 9, 13)] == [-8, 9, 16]
    assert position("AH 3H 7S 4S 5S 7D 3D 4D 2C 3C", game="sueca").score(None, 5) is None


@pytest.mark.parametrize("name", ["pirates", "sueca", "tarneeb", "belote", "five-hundred"])
def test_quick_tricks_are_legal_and_go_as_in_the_state(name):
    rules = (example(name) if (EXAMPLES / f"{name}.yaml").exists() else load_game(name)).rules(4)
    state, compared = State(rules, 5), 0
    while not state.over and len(state.history) < 10:
        state.next_deal()
        while state.legal and state.question != "play":
            state.apply(state.view(state.actor).rule_of_thumb() or state.legal[0])
        if not state.legal:
            continue
        quick, tricks = quick_tricks(state.deal, state.trump), []
        hands, table = (
            [quick.mask(state.pile(s)) for s in range(4)],
            QuickTable.of(aims_at(state)),
        )
        won, _, _ = quick.play(table, hands, state.leader, state.position, state.won, tricks)
        for trick in tricks:
            for place, card in enumerate(trick.cards):
                state.apply(card)
                if state.question == "call":
                    state.apply(dict(trick.calls)[place])
        assert state.history[-1].won == tuple(won)
        compared += 1
    assert compared >= 2


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["pirates", "sueca", "tarneeb"])
def test_search_repeats_under_a_seed(name):
    rules = load_game({"extends": name, "deals": 7, "end": {"max_deals": 1}}).rules(4)
    first, again = (play_game(rules, [Search(samples=24) for _ in range(4)], 2) for _ in range(2))
    assert (first.to_json(), first.faults) == (again.to_json(), ())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_no_bot_faults_under_random_rules(monkeypatch):
    # A failure in a sample would otherwise only make `search` play as `heuristic` does.
    monkeypatch.setattr(without_kernel, "_FAILURES", ())
    played = 0
    for seed in range(150):
        config = declared_config(random.Random(seed))
        try:
            rules = load_game(config | {"end": config["end"] | {"max_deals": 2}}).rules()
        except InputError:
            continue
        bots = [Heuristic(), Search(samples=2), Greedy(), Heuristic(), Heuristic()]
        assert play_game(rules, bots[: rules.players], seed).faults == (), seed
        played += 1
    assert played > 50
