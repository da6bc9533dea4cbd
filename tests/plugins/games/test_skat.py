import random
from statistics import mean

import pytest

from cardcore import InputError, Suit, load_game, play_game
from cardcore.rl import CardEnv
from cardcore.testing import check_game, position
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.random_bot import Random
from cardcore_bots.search import Search
from cardcore_rules.skat.valuation import GRAND, NULL, Declaration, count_matadors, value_of
from rule_helpers import REGISTRY, allowed, cards, dealt, finish, game_of, make, rules_of, stacked

# Forehand takes every trick in clubs or grand with the first, and none in null with the second.
STRONG = "JC JS JH JD AC TC KC AS TS AH", "7C 8C 7S 8S 9S 7H 8H 7D 8D 9D"
SAFE = "7C 8C 9C 7S 8S 9S 7H 8H 7D 8D", "JC JS AC TC AS TS AH TH AD TD"
GAMES = {"grand": GRAND, "null": NULL} | {str(suit): suit for suit in Suit}


@pytest.fixture
def skat(preset):
    return preset("skat").rules()


def after(rules, moves, hands=STRONG):
    return make(stacked(rules, *hands), *moves.split())


def advised(state):
    while state.legal:
        state.apply(state.view(state.actor).rule_of_thumb())
    return state


@pytest.mark.parametrize(
    ("moves", "speakers", "declarer", "contract"),
    [
        ("18 hold 20 hold pass pass", "101012", 0, 20),
        ("18 pass pass", "102", 1, 18),
        ("18 pass 20 hold 22 pass", "102121", 2, 22),
        ("18 hold pass 48 hold pass", "101202", 0, 48),
        ("pass 18 pass", "120", 2, 18),
        ("pass pass 18", "120", 0, 18),
        ("264 hold pass pass", "1012", 0, 264),
    ],
)
def test_middlehand_bids_to_forehand_and_then_rearhand(skat, moves, speakers, declarer, contract):
    state = after(skat, moves)
    assert "".join(str(play.seat) for play in state.plays) == speakers
    assert state.details == {"declarer": declarer, "contract": contract}
    assert (state.actor, state.question) == (declarer, "kitty")


def test_the_bids_are_the_values_that_a_game_can_have(skat):
    suits = {base * times for base in (9, 10, 11, 12) for times in range(2, 19)}
    values = sorted(suits | {24 * times for times in range(2, 12)} | {23, 35, 46, 59})
    assert after(skat, "").legal == ("pass", *values)
    assert after(skat, "22").legal == ("pass", "hold")
    assert after(skat, "22 hold").legal == ("pass", *values[3:])
    assert after(skat, "pass pass").legal == ("pass", 18)


def test_a_passed_deal_is_void_and_is_one_of_the_nine(skat):
    state = after(skat, "pass pass pass")
    (result,) = state.history
    assert (result.scores, result.tricks, result.trump) == ((0, 0, 0), (), None)
    assert result.details == {"declarer": None, "contract": None}
    while not state.over:
        state.next_deal()
        make(state, "pass", "pass", "pass")
    assert [result.dealer for result in state.history] == [2, 0, 1] * 3


def test_jacks_are_trumps_except_in_null(skat):
    assert allowed(skat, "JH 7H 7C", "AH", "C") == "7H"
    assert allowed(skat, "JH 7H 7C", "JD", "C") == "JH 7C"
    deck = skat.deck
    assert deck.under(GRAND).suited(GRAND) == {*cards("JC JS JH JD")}
    ranking = deck.under(NULL).ranking
    order = sorted(deck.under(NULL).suited(Suit("H")), key=ranking.get)
    assert tuple(order) == cards("7H 8H 9H TH JH QH KH AH")


@pytest.mark.parametrize(
    ("held", "matadors"),
    [("JC", 1), ("JC JH JD", 1), ("JS", -1), ("JH JD", -2), ("JC JS JH JD AH KH", 5), ("7C", -7)],
)
def test_matadors(held, matadors):
    assert count_matadors(cards("JC JS JH JD AH TH KH"), cards(held)) == matadors


@pytest.mark.parametrize(
    ("bid", "game", "kind", "matadors", "points", "tricks", "value", "made"),
    [
        (18, "D", "skat", 1, 61, 5, 18, True),
        (18, "D", "skat", -1, 60, 5, 18, False),
        (18, "H", "skat", -2, 89, 7, 30, True),
        (18, "H", "skat", -2, 90, 7, 40, True),
        (18, "S", "skat", 3, 120, 9, 55, True),
        (18, "S", "skat", 3, 120, 10, 66, True),
        (18, "C", "skat", 1, 31, 2, 24, False),
        (18, "C", "skat", 1, 30, 2, 36, False),
        (18, "C", "skat", 1, 21, 0, 48, False),
        (18, "C", "skat", 1, 0, 1, 36, False),
        (18, "grand", "skat", 4, 75, 6, 120, True),
        (18, "C", "hand", 2, 61, 5, 48, True),
        (18, "C", "hand", 2, 95, 8, 60, True),
        (18, "C", "hand", 2, 120, 10, 72, True),
        (18, "C", "schneider", 2, 90, 8, 72, True),
        (18, "C", "schneider", 2, 89, 8, 72, False),
        (18, "C", "schneider", 2, 25, 2, 72, False),
        (18, "C", "schneider", 2, 120, 10, 84, True),
        (18, "C", "schwarz", 2, 120, 10, 96, True),
        (18, "C", "schwarz", 2, 120, 9, 96, False),
        (18, "C", "ouvert", 11, 120, 10, 216, True),
        (18, "grand", "ouvert", 4, 120, 10, 264, True),
        (18, "grand", "ouvert", 4, 120, 9, 264, False),
        # Overbid, or saved from that by schneider.
        (30, "H", "skat", 1, 80, 7, 30, False),
        (30, "H", "skat", 1, 90, 7, 30, True),
        (36, "H", "hand", -1, 80, 7, 40, False),
        (50, "C", "hand", 1, 95, 8, 60, False),
        (59, "grand", "skat", 1, 61, 5, 72, False),
        (20, "D", "skat", 1, 20, 0, 36, False),
    ],
)
def test_worked_values(bid, game, kind, matadors, points, tricks, value, made):
    announced = "plain" if kind in ("skat", "hand") else kind
    declared = Declaration(bid, GAMES[game], kind != "skat", announced)
    found = value_of(declared, matadors, (points, 120 - points), (tricks, 10 - tricks))
    assert (found.value, found.made) == (value, made)


@pytest.mark.parametrize(
    ("hands", "moves", "score"),
    [
        (STRONG, "leave C plain", 132),
        (STRONG, "leave grand schneider", 216),
        (STRONG, "leave grand ouvert", 264),
        (STRONG, "leave null plain", -70),
        (STRONG, "leave null ouvert", -118),
        (SAFE, "take KD QD null plain", 23),
        (SAFE, "leave null plain", 35),
        (SAFE, "take KD QD null ouvert", 46),
        (SAFE, "leave null ouvert", 59),
    ],
)
def test_whole_games(skat, hands, moves, score):
    state = make(stacked(skat, *hands, third(hands), stock="KD QD"), "pass", "pass", 18)
    assert advised(make(state, *moves.split())).totals == (score, 0, 0)


def third(hands):
    named = cards(" ".join([*hands, "KD QD"]))
    return " ".join(str(card) for card in load_game("skat").rules().deck.cards if card not in named)


def test_a_jack_in_the_skat_can_leave_a_hand_game_overbid(skat):
    hands = "JH JD AH TH KH QH 9H AS TS 7C", "JS 7H AC TC 7S 8S 9S AD 7D 8D"
    state = stacked(skat, *hands, "8H 8C 9C QC KC QS KS TD KD QD", stock="JC 9D")
    (result,) = advised(make(state, 50, "hold", "pass", "pass", "leave", "H", "plain")).history
    details = result.details
    assert details.pop("points") >= 90
    assert details == {
        "declarer": 0,
        "contract": 50,
        "kitty left": True,
        "base": 10,
        "matadors": 1,
        "levels": ("game", "hand", "schneider"),
        "overbid": True,
        "value": 50,
        "made": False,
    }
    assert (result.scores, result.sides) == ((-100, 0, 0), ((0,), (1, 2)))


def test_discards_count_for_points_and_for_matadors(skat):
    state = advised(after(skat, "pass pass 18 take JC AH grand"))
    taken = skat.deals[0].card_points.taken(state.tricks)[0]
    assert (state.details["matadors"], state.details["points"]) == (4, taken + 13)


@pytest.mark.parametrize(
    ("bid", "hand", "words"),
    [
        (23, False, ("plain", "ouvert")),
        (24, False, ("ouvert",)),
        (48, False, ()),
        (35, True, ("plain", "ouvert")),
        (59, True, ("ouvert",)),
        (60, True, ()),
    ],
)
def test_null_is_offered_only_where_it_is_worth_the_bid(skat, bid, hand, words):
    state = after(skat, f"{bid} hold pass pass {'leave' if hand else 'take JC JS'}")
    assert (make(state, "null").legal if NULL in state.legal else ()) == words


def test_only_a_hand_game_has_announcements_and_ouvert_is_shown(skat):
    assert after(skat, "pass pass 18 take JC JS C").question == "play"
    state = after(skat, "pass pass 18 leave C")
    assert state.legal == ("plain", "schneider", "schwarz", "ouvert")
    assert make(state.copy(), "schwarz").view(1).shown[0] == ()
    assert {*make(state, "ouvert").view(1).shown[0]} == {*cards(STRONG[0])}


def test_forehand_leads_and_null_ends_at_the_declarers_trick(skat):
    state = after(skat, "18 pass pass leave null plain", STRONG[::-1])
    assert state.actor == 0
    finish(state)
    assert (state.won[1], state.tricks[-1].winner, state.totals) == (1, 1, (0, -70, 0))
    assert len(state.tricks) < 10


def test_tournament_scoring():
    rules = rules_of("skat: {tournament: true}", 3, extends="skat")
    assert advised(after(rules, "pass pass 18 leave grand ouvert")).totals == (314, 0, 0)
    assert advised(after(rules, "pass pass 18 leave null plain")).totals == (-120, 40, 40)
    assert after(rules, "pass pass pass").totals == (0, 0, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("players: 2", "for 3 players"),
        ("deals: 8", "hands of 10|this must be"),
        ("deck: {ranks: A..6}", "32 different cards"),
        ("auction: {doubling: open}", "own way of bidding"),
        ("auction: {all_pass: redeal}", "own way of bidding"),
        ("auction: {denominations: [S, H]}", "own way of bidding"),
        ("auction: {after_cards: 3}", "own way of bidding"),
        ("auction: {partner: called}", "plays alone"),
        ("kitty: {counts_for: nobody}", "must be 'declarer'"),
        ("kitty: {when: after-trump}", "must be 'before-trump'"),
        ("trump: spades", "declarer names the game"),
        ("trump: {rule: declarer-chooses, allow_none: true}", "no value for 'none'"),
        ("trump: {rule: declarer-chooses, choices: ['null']}", "another game too"),
        ("other_trumps: {'null': {suit: hearts}}", "null has none"),
        ("scoring: {no_bid: tricks}", "does not apply"),
        ("passing: {cards: 2}", "does not apply"),
    ],
)
def test_what_it_cannot_combine_with_is_refused_at_its_line(write, text, cause):
    with pytest.raises(InputError, match=f"line 2: .*({cause})"):
        load_game(write("own.yaml", f"extends: skat\n{text}"), REGISTRY)


@pytest.mark.parametrize(
    ("key", "cause"), [("auction", "an auction"), ("kitty", "a kitty"), ("card_points", "card")]
)
def test_what_it_needs_is_named(key, cause):
    with pytest.raises(InputError, match=f"skat: This needs {cause}"):
        game_of(f"{key}: none", "skat")


@pytest.mark.kernel
@pytest.mark.parametrize(
    "text",
    [
        "auction: {bids: 18..60}, kitty: {optional: false, shown: true}",
        "trump: {rule: declarer-chooses, choices: [H, grand]}, top_trumps: [QC, JC]",
        "play: {first_lead: declarer, must_trump: true, must_beat: true}",
        "play: {must_follow: false, must_break_trump: true}, deck: {ranks: A..7}",
        "card_points: {last_trick: 10, trump: {9: 14}}, skat: {tournament: true}",
    ],
)
def test_house_rules_conform_and_no_bot_faults(text):
    game = game_of(f"{{deals: 10 x 2, {text}}}", "skat")
    check_game(game, games=1)
    for seed in range(8):
        last = Random() if seed else Search(samples=2)
        assert not play_game(game.rules(), [Heuristic(), Heuristic(), last], seed).faults


def test_the_quick_play_out_scores_as_the_rule_of_thumb_does(skat):
    games = set()
    for seed in range(150):
        rng, state = random.Random(seed), make(dealt(skat, seed), 18, "pass", "pass")
        for _ in range(rng.randrange(20)):
            state.apply(rng.choice(state.legal)) if state.legal else None
        while state.legal and state.question != "play":
            state.apply(rng.choice(state.legal))
        if state.legal:
            games.add((state.trump, state.details.get("announced")))
            quick = state.copy()
            assert state.deal.phases[state.phase].play_out(quick)
            assert quick.totals == advised(state).totals
    assert {(NULL, None), (NULL, "ouvert"), (GRAND, None), (Suit("H"), "ouvert")} <= games


@pytest.mark.parametrize(
    ("hand", "choices", "advice"),
    [
        ("JC JS AH TH KH 9H 7H AS 7C 8D", "", 18),
        ("JS AH TH KH 9H 8H 7H AS 7C 8D", "20 hold", 22),
        ("JS AH TH KH 9H 8H 7H AS 7C 8D", "40", "pass"),
        ("QC 9C KS 8S TH QH 9H KD QD 8D", "", "pass"),
        (SAFE[0], "55", "hold"),
        (SAFE[0], "pass pass 18 leave", NULL),
        (SAFE[0], "pass pass 18 leave null", "ouvert"),
        ("JS AH TH KH 9H 8H 7H AS 7C 8D", "pass pass 18 leave", Suit("H")),
    ],
)
def test_advice_in_a_position(hand, choices, advice):
    assert position(hand, game="skat", choices=choices.split()).rule_of_thumb() == advice


@pytest.mark.slow
def test_heuristic_plays_most_deals_wins_most_games_and_is_seldom_overbid(skat):
    records = [play_game(skat, [Heuristic] * 3, seed) for seed in range(25)]
    assert not any(record.faults for record in records)
    deals = [deal.result.details for record in records for deal in record.deals]
    played = [details for details in deals if details["declarer"] is not None]
    assert len(played) > 0.75 * len(deals)
    assert mean(details["made"] for details in played) > 0.75
    assert mean(details["overbid"] for details in played) < 0.03


def test_it_is_an_environment():
    env, rng = CardEnv("skat"), random.Random(1)
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, _, ended, _, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        assert seen["action_mask"].sum() == len(env.view(agent).legal)
        env.step(None if ended else rng.choice(seen["action_mask"].nonzero()[0]))
