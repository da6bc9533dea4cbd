import random
from dataclasses import replace
from statistics import fmean

import pytest

import manual
from cardcore import Card, InputError, State, play_game
from cardcore.rl import CardEnv
from cardcore.rl.encoding import Encoding
from cardcore.testing import check_rules, position
from cardcore_bots.greedy import Greedy
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.random_bot import Random
from rule_helpers import cards, dealt, game_of, make, stack

GAMES = ["zheng-shangyou", "san-jia-xi", "zheng-shangyou-bombs"]
PITS, SIDES, BOMBS = GAMES


def start(*hands, game=PITS, climb=""):
    """Seat 0 deals these hands, and leads."""
    size = len(hands[0].split())
    text = f"{{players: {len(hands)}, deals: {size}, climb: {{opening_card: none, {climb}}}}}"
    state = State(game_of(text, game).rules())
    state.dealer = 0
    return stack(state, *hands)


def beats(answer, lead, game=PITS, climb=""):
    """Whether one play may follow another."""
    hands = [text.partition(" as ")[0].split() for text in (lead, answer)]
    spare = [r + s for r in "KQJT98" for s in "CD" if r + s not in hands[0] + hands[1]]
    size = max(map(len, hands)) + 1
    filled = [" ".join(hand + [spare.pop() for _ in range(size - len(hand))]) for hand in hands]
    state = start(*filled, game=game, climb=f"exchange: none, {climb}")
    return answer in map(str, make(state, lead).legal)


@pytest.mark.parametrize(
    ("game", "climb", "higher", "lower"),
    [
        (PITS, "", "2C", "AS"),
        (PITS, "", "BLACKJOKER", "2S"),
        (PITS, "", "REDJOKER", "BLACKJOKER"),
        (PITS, "", "7C 7D", "7H 2S as 7 7"),
        (PITS, "", "7H 2S as 7 7", "6C 6D"),
        (PITS, "", "2C 2D", "2H REDJOKER as 2 2"),
        (PITS, "", "BLACKJOKER REDJOKER as BLACKJOKER BLACKJOKER", "2C 2D"),
        (PITS, "", "4C 5D 6D", "3H 4H 5S"),
        (PITS, "", "3H 4H 5H", "QS KH AS"),
        (PITS, "", "4S 5S 6S", "3H 4H 5H"),
        (PITS, "", "3H REDJOKER 5H as 3H 4H 5H", "QS KH AS"),
        (PITS, "", "3C 4D 5D", "3H REDJOKER 5S as 3 4 5"),
        (PITS, "", "4H 2C 5H 5S 6H 6S as 4 4 5 5 6 6", "3C 3D 4C 4D 5C 5D"),
        (BOMBS, "", "3C 3D 3H 3S", "REDJOKER"),
        (BOMBS, "", "3C 3D 3H 3S", "TH JH QH KH AH"),
        (BOMBS, "", "4C 4D 4H 4S", "3C 3D 3H 3S"),
        (BOMBS, "", "4H 4S 5H 5S", "3C 3D 4C 4D"),
        (BOMBS, "", "3H 4H 5H 6H 7H", "TS JH QH KH AH"),
        (PITS, "full_house: true", "4C 4D 4H 3C 3D", "3H 3S 2C AH AS as 3 3 3 A A"),
        (PITS, "suit_order: S H C D", "7C", "7D"),
        (PITS, "suit_order: S H C D", "7D 7S", "7C 7H"),
        (PITS, "suit_order: S H C D", "3D 4D 5H", "3S 4S 5C"),
        (PITS, "suited_runs: false", "QS KH AS", "3H 4H 5H"),
    ],
)
def test_what_beats_what(game, climb, higher, lower):
    assert beats(higher, lower, game, climb)
    assert not beats(lower, higher, game, climb)


@pytest.mark.parametrize(
    ("one", "other"), [("7C", "7D"), ("7C 7D", "4C"), ("4C 5D 6D 7D", "3H 4H 5S")]
)
def test_equal_plays_and_other_kinds_or_sizes_do_not_follow(one, other):
    assert not beats(one, other)
    assert not beats(other, one)


@pytest.mark.parametrize(
    ("game", "hand", "allowed"),
    [
        (PITS, "3C 2D 5H", False),
        (PITS, "3C REDJOKER 5H", True),
        (PITS, "KC AD 2H", False),
        (PITS, "3C 3D 4C 4D", False),
        (PITS, "3C 3D 4C 4D 2C 2D", False),
        (PITS, "7C 7D 7H 7S 2C 2D REDJOKER", True),
        (PITS, "3C 3D 3H 4C 4D", False),
        (BOMBS, "3C 4D 5H 6H", False),
        (BOMBS, "3C 3D 3H 4C 4D 4H", True),
        (BOMBS, "7C 2D", False),
        (BOMBS, "BLACKJOKER REDJOKER", False),
    ],
)
def test_what_is_a_combination(game, hand, allowed):
    size = len(hand.split())
    other = " ".join(f"{rank}S" for rank in "89TJQKA"[:size])
    state = start(hand, other, game=game, climb="exchange: none")
    assert any(len(move.cards) == size for move in state.legal) == allowed


@pytest.mark.parametrize(
    ("players", "sizes"), [(4, [14, 14, 13, 13]), (5, [11, 11, 11, 11, 10]), (6, [9] * 6)]
)
def test_the_whole_deck_is_dealt_from_the_dealer_who_leads(preset, players, sizes):
    state = dealt(preset(PITS).rules(players), seed=2)
    assert [len(state.hands[(state.dealer + n) % players]) for n in range(players)] == sizes
    assert (state.actor, "pass" in state.legal) == (state.dealer, False)


HANDS = "3C 9C", "4C TC", "5C JC", "6C QC"


def test_a_pass_bars_later_play_only_where_the_rules_say_so():
    moves = "3C", "pass", "5C", "pass", "9C"
    assert make(start(*HANDS), *moves).actor == 1
    state = make(start(*HANDS, climb="pass_bars: true"), *moves)
    assert state.actor == 2
    assert make(state, "JC").actor == 3
    assert (state.to_beat, make(state, "6C").actor) == (None, 1)


def test_the_lead_of_a_player_who_is_out_goes_to_the_next():
    state = make(start(*HANDS), "3C", "pass", "pass", "pass")
    assert (state.actor, state.to_beat) == (0, None)
    make(state, "9C", "pass", "pass", "pass")
    assert (state.actor, state.to_beat, state.view(2).details) == (1, None, {"places": (0,)})


def finished(places, **options):
    """After a deal of one card each, with these places. Seat 0 leads, and so is first."""
    state = start(*(f"{3 + places.index(seat)}C" for seat in range(len(places))), **options)
    while state.legal:
        is_due = state.actor == places[len(state.details.get("places", ()))]
        state.apply(state.legal[0] if is_due else "pass")
    return state


@pytest.mark.parametrize(
    ("game", "climb", "places", "scores", "dealer"),
    [
        (PITS, "", (0, 2, 3, 1), (2, 0, 1, 0), 1),
        (PITS, "points: [3, 1, 0, -2]", (0, 2, 3, 1), (3, -2, 1, 0), 1),
        (BOMBS, "", (0, 2, 1), (2, 0, 1), 1),
        (SIDES, "", (0, 2, 4, 1, 3, 5), (6, 0) * 3, 4),
        (SIDES, "", (0, 2, 1, 3, 5, 4), (5, 1) * 3, 1),
        (SIDES, "", (0, 1, 2, 3, 4, 5), (4, 2) * 3, 2),
        (SIDES, "", (0, 1, 3, 2, 5, 4), (3, 3) * 3, 3),
    ],
)
def test_the_places_give_the_scores_and_the_dealer(game, climb, places, scores, dealer):
    state = finished(places, game=game, climb=climb)
    (result,) = state.history
    assert (result.details, result.scores) == ({"places": places}, scores)
    assert state.rules.next_dealer(result) == dealer


def second_deal(*hands, game=PITS, climb=""):
    """After a deal in which the seats went out in their order."""
    state = start(*hands, game=game, climb=climb)
    state.keep("places", tuple(range(len(hands))))
    state.end_phase()
    return stack(state, *hands)


def asked(state):
    return state.actor, state.question, " ".join(map(str, state.legal))


def test_the_last_two_trade_with_the_first_two():
    state = second_deal("3C 9C", "4C TC", "AC AD", "6C REDJOKER")
    assert asked(state) == (3, "tribute", "REDJOKER")
    assert asked(make(state, "REDJOKER")) == (2, "tribute", "AC AD")
    assert asked(make(state, "AD")) == (0, "pick", "REDJOKER AD")
    assert asked(make(state, "AD")) == (0, "return", "3C 9C AD")
    assert asked(make(state, "3C", "4C")) == (2, "pick", "3C 4C")
    make(state, "4C")
    assert state.hands == [[*cards(h)] for h in ("9C AD", "TC REDJOKER", "4C AC", "3C 6C")]
    assert state.view(2).shown == tuple(map(cards, ("AD", "REDJOKER", "4C", "3C")))
    assert (state.actor, state.dealer, state.question) == (3, 3, "climb")


def test_the_last_trades_one_card_unseen_with_the_first_and_leads():
    state = second_deal("3C 9C", "4C TC", "2C AD", game=BOMBS)
    assert asked(state) == (2, "tribute", "2C")
    assert asked(make(state, "2C")) == (0, "return", "2C 3C 9C")
    make(state, "9C")
    assert (state.actor, state.hands[2]) == (2, [*cards("9C AD")])
    assert (state.view(2).shown[0], state.view(0).shown[2]) == (cards("2C"), cards("9C"))
    assert not any(state.view(1).shown)


@pytest.mark.parametrize(
    ("leader", "seat"), [("dealer", 3), ("eldest", 0), ("first-place", 0), ("last-place", 3)]
)
def test_who_leads_a_later_deal(leader, seat):
    assert second_deal(*HANDS, climb=f"exchange: none, leader: {leader}").actor == seat


def test_the_holder_of_the_opening_card_leads_the_first_deal(preset):
    for seed in range(5):
        state = dealt(preset(BOMBS).rules(3), seed)
        assert Card("3H") in state.hands[state.actor]


@pytest.mark.parametrize(("game", "target"), [(PITS, 11), (SIDES, 25), (BOMBS, 11)])
def test_the_game_ends_at_its_target(preset, game, target):
    rules = preset(game).rules()
    *_, before, last = play_game(rules, [Greedy] * rules.players, 1).deals
    assert max(before.result.totals) < target <= max(last.result.totals)


def test_san_jia_xi_goes_on_while_the_sides_are_level(preset):
    result = finished((0, 1, 2, 3, 4, 5), game=SIDES).history[0]
    ends = preset(SIDES).rules().game_over
    assert [ends([replace(result, totals=pair * 3)]) for pair in ((27, 27), (26, 28))] == [0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (f"{key}: {value}", f"'{key}' does not apply in a game with 'climb'")
            for key, value in [
                *[("trump", "turn-up"), ("bidding", "{hook: true}"), ("card_points", "{A: 1}")],
                *[("scoring", "{exact: 5, miss: 0}"), ("play", "{must_trump: true}")],
                *((key, "true") for key in ("makers", "bowers", "drawing", "jokers", "streaks")),
            ]
        ),
        ("deals: [5, {cards: 5, trump: S}]", "'trump' does not apply"),
        ("deck: {copies: 2}", "Use one deck"),
        ("deck: {wizards: 2}", "A wizard has no rank"),
        ("deck: {ranks: A..2}", "Wild twos must be the highest rank"),
        ("players: 3", "exchange needs at least 4 players, not 3"),
        ("{players: 4, climb: {points: 5 4 3 2 1}}", "4 players do not fill 5 places"),
        ("climb: {points: [0]}", "No place scores"),
        ("climb: {points: [two]}", "'two' is not a whole number"),
        ("climb: {suit_order: S H}", "Name each suit of the deck once"),
        ("{deck: {suits: S C}, climb: {opening_card: 3H}}", "The deck has no 3H"),
        ("{deals: 5, climb: {opening_card: 3H}}", "3H may not be dealt"),
        ("seating: {next_dealer: last-trick-winner}", "A climbing game has no tricks"),
        (
            "{players: 2, seating: {next_dealer: third-place}, climb: {exchange: none}}",
            "2 players have no third place",
        ),
    ],
)
def test_keys_that_do_not_combine_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        game_of(text, PITS)


def test_a_game_of_tricks_has_no_places():
    with pytest.raises(InputError, match="Only a game with 'climb' has places"):
        game_of("seating: {next_dealer: last-place}")


def test_a_key_with_no_effect_is_named():
    game = game_of("{deals: 4, climb: {full_house: true, wild: jokers, jokers: 0}}", PITS)
    assert [warning.split("'")[1] for warning in game.warnings()] == [
        "climb.full_house",
        "climb.wild",
    ]


def test_only_the_rules_in_force_are_described(preset):
    texts = {name: " ".join(preset(name).describe()) for name in GAMES}
    assert not [w for w in ("trick", "trump", "bid") if w in " ".join(texts.values()).lower()]
    assert "14, 14, 13 and 13 cards" in texts[PITS]
    assert ["bomb" in text for text in texts.values()] == [False, False, True]
    assert ["wild" in text for text in texts.values()] == [True, True, False]


OPTIONS = {
    "jokers": [0, 1, 2],
    "wild": ["none", "jokers", "jokers-and-twos"],
    "largest_set": ["none", 1, 2, 4],
    "shortest_run": ["none", 3, 5],
    "shortest_multiple_run": ["none", 2, 3],
    "suit_order": ["none", "S H C D"],
    "leader": ["dealer", "eldest", "first-place", "last-place"],
    "opening_card": ["none", "AD"],
    "exchange": ["none", "one-card", "two-cards"],
    **{key: ["true", "false"] for key in ("suited_runs", "full_house", "bombs", "pass_bars")},
}


def random_game(seed):
    rng = random.Random(seed)
    climb = ", ".join(f"{key}: {rng.choice(values)}" for key, values in OPTIONS.items())
    others = rng.choice(["", "seating: {sides: 2}", "passing: true", "deck: {ranks: 2 A..8}"])
    return game_of(f"{{players: 4, end: {{max_deals: 2}}, climb: {{{climb}}}, {others}}}", PITS)


@pytest.mark.parametrize("seed", range(12))
def test_the_options_combine(seed):
    rules = random_game(seed).rules()
    check_rules(rules, games=1, seed=seed, moves=10)
    assert play_game(rules, [Heuristic] * 4, seed).faults == ()


@pytest.mark.parametrize("seed", range(6))
def test_the_quick_play_out_mostly_ends_as_the_rule_of_thumb_does(seed):
    rules, same = random_game(seed).rules(), 0
    for deal in range(20):
        state = dealt(rules, deal)
        while state.question != "climb" or len(state.plays) < deal:
            state.apply(state.view(state.actor).rule_of_thumb())
        quick = state.copy()
        assert state.deal.phases[-1].play_out(quick)
        while state.legal:
            state.apply(state.view(state.actor).rule_of_thumb())
        assert sorted(quick.details["places"]) == [0, 1, 2, 3]
        same += quick.history[0].scores == state.history[0].scores
    # By chance they would agree in one deal of twelve, or in one of four with partners.
    assert same >= 14


def test_a_position_takes_combinations_as_their_cards():
    hand = "4C 4D 5S 6S 7S 9H 9S JD QD KC AH 2C 2D REDJOKER"
    view = position(hand, game=PITS, dealer=0, choices=["8H 2S"])
    assert (view.seat, str(view.to_beat.move), view.held) == (1, "8H 2S as 8 8", (12, 14, 13, 13))
    assert str(view.rule_of_thumb()) == "9H 9S"
    with pytest.raises(InputError, match="cannot arise"):
        position(hand, game=PITS, dealer=0, choices=["8H 7D"])


def test_an_action_keeps_one_meaning(preset):
    env, meanings, rng = CardEnv(preset(PITS)), {}, random.Random(1)
    encoding = Encoding(preset(PITS).rules())
    env.reset(seed=1)
    for agent in env.agent_iter(600):
        options = encoding.options(view := env.view(agent))
        assert [*options.values()] == [*view.legal]
        for action, move in options.items():
            meaning = (move.kind, len(move.cards), move.rank) if hasattr(move, "kind") else move
            assert meanings.setdefault(action, meaning) == meaning
        env.step(rng.choice([*options]))
    assert encoding.size == encoding.named
    assert len(meanings) > 200


def test_the_observation_holds_what_is_to_be_beaten():
    """The same cards may stand for a higher run or a lower one."""
    hands = "5C 6D REDJOKER KC", "4H 5H 6S KD", "3D 8D 9D KH", "3S 8S 9S KS"
    views = [
        make(start(*hands), lead, "pass").view(2)
        for lead in ("5C 6D REDJOKER as 5 6 7", "REDJOKER 5C 6D as 4 5 6")
    ]
    one, other = (Encoding(views[0].rules).observe(view)["observation"] for view in views)
    assert (one != other).sum() == 2


@pytest.mark.parametrize("game", GAMES)
def test_heuristic_beats_random(preset, game):
    rules = preset(game).rules()
    for seed in range(4):
        bots = [(Heuristic, Random)[(seat + seed) % 2] for seat in range(rules.players)]
        totals = play_game(rules, bots, seed).totals
        assert fmean(totals[seed % 2 :: 2]) > fmean(totals[1 - seed % 2 :: 2])


def test_the_manuals_examples_run(cli):
    (example,) = (text for kind, _, text in manual.blocks("docs/climbing.md") if kind == "python")
    exec(example, {})
    for command in manual.commands("docs/climbing.md"):
        assert "First faults" not in cli(*command).stderr
