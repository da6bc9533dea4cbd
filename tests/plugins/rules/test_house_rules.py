"""Worked values, wording and refusals for the keys of less common house rules."""

import re
from dataclasses import dataclass, replace

import pytest
import yaml

from cardcore import Card, InputError, Section, Trick, hookimpl, load_game, play_game
from cardcore.simulation.tables import search_path
from rule_helpers import (
    REGISTRY,
    allowed,
    cards,
    dealt,
    finish,
    game_of,
    make,
    registry_with,
    rules_of,
    scripted,
    stacked,
)


def english(text):
    return " ".join(game_of(text).describe())


@pytest.mark.parametrize(
    ("hand", "trump", "fallen", "leads"),
    [
        ("2H 2S", "S", "5H", "2H"),
        ("2H 2S", "S", "5S", "2H 2S"),
        ("2H 2S", "H", "5S", "2S"),
        ("2S 3S", "S", "5H", "2S 3S"),
        ("2H 2S", None, "5H", "2H 2S"),
    ],
)
def test_trump_is_not_led_until_it_is_broken(hand, trump, fallen, leads):
    rules = rules_of("play: {must_break_trump: true}")
    trick = Trick(0, cards(f"3D 4D 6D {fallen}"), 2)
    assert allowed(rules, hand, "", trump, (trick,)) == leads
    assert allowed(rules, hand, "9D", trump, (trick,)) == hand


def test_the_left_bower_is_a_trump_that_must_be_broken():
    rules = rules_of("{play: {must_break_trump: true}, bowers: true}")
    assert allowed(rules, "JC 2H", "", "S") == "2H"
    assert allowed(rules, "2H 2S", "", "S", (Trick(0, cards("3D 4D 6D JC"), 3),)) == "2H 2S"


@pytest.mark.parametrize("mode", ["in-turn", "sealed"])
def test_every_bidder_keeps_to_the_limits(mode):
    state = dealt(rules_of(f"{{deals: 5, bidding: {{mode: {mode}, min: 1, max: cards - 1}}}}"))
    for _ in range(4):
        assert (state.question, state.legal) == ("bid", (1, 2, 3, 4))
        make(state, 1)


@pytest.mark.parametrize(
    ("bids", "left"), [("1 1 1", (1, 2)), ("1 1 3", (2, 3)), ("2 2 2", (1, 2, 3))]
)
def test_the_hook_bars_a_bid_within_the_limits(bids, left):
    rules = rules_of("{deals: 6, bidding: {min: 1, max: 3, hook: true}}")
    assert make(dealt(rules), *bids.split()).legal == left


def test_a_key_is_not_held_against_a_segment_that_overrides_it():
    game = game_of("{deals: [4, {cards: 3, bidding: {max: 1}}], bidding: {max: cards / 2}}")
    assert game.warnings() == []
    assert english("{deals: [{cards: 1, trump: none}], trump: {if_turned: {wizard: turn-up}}}")


@dataclass(frozen=True)
class NoRepeats:
    usual: object

    def __call__(self, state):
        return [bid for bid in self.usual(state) if bid not in state.bids and bid != state.actor]


class Unique(Section):
    key = "unique"

    @hookimpl(wrapper=True)
    def cardcore_legal_bids(self):
        return NoRepeats((yield))


@pytest.mark.parametrize(
    ("bidding", "legal"),
    [
        ("{hook: true, max: 4}", [(1, 2, 3, 4), (0, 2, 3, 4), (3, 4), (2, 4)]),
        ("{mode: sealed, max: 3}", [(1, 2, 3), (0, 2, 3), (0, 1, 3), (0, 1, 2)]),
    ],
)
def test_a_plugin_narrows_the_legal_bids(bidding, legal):
    text = f"{{deals: 7, unique: true, seating: {{first_dealer: last-seat}}, bidding: {bidding}}}"
    rules = rules_of(text, registry=registry_with(Unique))
    state = dealt(rules)
    for expected in legal:
        assert state.legal == expected
        state.apply(state.legal[0])
    assert "which bids may be made" in search_path(rules)


@pytest.mark.parametrize(("missed", "over"), [(1, False), (2, True), (3, True)])
def test_the_game_ends_at_the_floor(missed, over):
    rules = rules_of("{deals: 3 x 5, scoring: {miss: -10 * off}, end: {floor: -20}}", 3)
    assert scripted(rules, [((missed, 0, 3), (0, 0, 3))]).over == over


def test_a_floor_ends_a_game_whose_target_is_out_of_reach():
    assert game_of("{scoring: {exact: 0, miss: -1}, end: {target: 50, floor: -5}}")


@pytest.mark.parametrize("rule", ["turn-up", "dealer-last-card", "dealer-chooses"])
def test_trump_may_wait_for_the_bids(rule):
    rules = rules_of(f"{{deals: 1, trump: {{rule: {rule}, when: after-bids}}}}", 3)
    state = stacked(rules, "2C", "3C", "4D", stock="AD")
    for _ in range(3):
        view = state.view(state.actor)
        assert (view.question, view.trump, view.turned, view.aside) == ("bid", None, None, ())
        assert not any(view.shown)
        make(state, 0)
    make(state, *["D"] * (rule == "dealer-chooses"))
    assert (state.question, state.trump) == ("play", "D")


@pytest.mark.parametrize(
    ("keys", "dealers", "stock", "turned", "trump"),
    [
        ("rule: turn-up", "AH", "WIZARD WIZARD AD", "WIZARD WIZARD AD", "D"),
        ("rule: turn-up", "AH", "WIZARD JESTER", "WIZARD JESTER", None),
        ("rule: dealer-last-card", "WIZARD", "AD", "AD", "D"),
        ("rule: dealer-last-card", "AH", "AD", "", "H"),
    ],
)
def test_the_next_card_is_turned(keys, dealers, stock, turned, trump):
    rules = rules_of(
        "{deals: 1, deck: {wizards: 2, jesters: 1}, "
        f"trump: {{{keys}, if_turned: {{wizard: turn-up}}}}}}",
        3,
    )
    view = stacked(rules, "2C", "3C", dealers, stock=stock).view(0)
    assert (view.aside, view.trump) == (cards(turned), trump)
    assert view.turned == cards(turned or dealers)[-1]


def test_the_fallback_holds_when_the_cards_to_turn_run_out():
    game = game_of(
        "{players: 4, deals: 1, deck: {ranks: A, wizards: 1}, "
        "trump: {if_turned: {wizard: turn-up}, fallback: hearts}}"
    )
    state = stacked(game.rules(), "AC", "AD", "AH", "AS")
    assert (state.turned, state.trump) == (Card.special("wizard"), "H")
    assert game.warnings() == []
    assert "With no card left, hearts are trump." in " ".join(game.describe())


VARYING = "exact: 100 * round + 10 * dealer + total_bid, miss: -off if total_bid > cards else 0"


def test_scores_follow_the_round_the_total_bid_and_the_dealer():
    rules = rules_of(
        f"{{deals: 3 x 2, seating: {{first_dealer: last-seat}}, scoring: {{{VARYING}}}}}", 3
    )
    state = scripted(rules, [((0, 1, 1), (1, 1, 1)), ((1, 3, 2), (1, 0, 2))])
    assert [result.scores for result in state.history] == [(0, 102, 112), (216, -3, 206)]


def test_both_partners_count_as_the_dealer():
    rules = rules_of(
        f"{{deals: 2, players: 4, seating: {{first_dealer: last-seat, sides: 2}}, "
        f"scoring: {{{VARYING}}}}}"
    )
    assert scripted(rules, [((1, 0, 0, 1), (0, 1, 1, 0))]).totals == (102, 112, 102, 112)


def test_a_view_gives_a_score_once_the_bids_settle_it():
    rules = rules_of(
        f"{{deals: 3, seating: {{first_dealer: last-seat}}, scoring: {{{VARYING}}}}}", 3
    )
    state = make(dealt(rules), 2)
    assert [state.view(1).score(bid, 1) for bid in (0, 1, 3)] == [None, None, -2]
    view = make(state, 1).view(2)
    assert [view.score(bid, 1) for bid in (0, 1, 3)] == [0, 114, -2]
    with pytest.raises(ValueError, match="no score"):
        view.score(4, 1)


@pytest.mark.parametrize(
    "scoring", ["exact: round * (10 + bid)", "miss: -off if total_bid > cards else 0"]
)
def test_heuristic_still_makes_its_bids(scoring):
    rules, bots = rules_of(f"{{deals: 1..7, scoring: {{{scoring}}}}}"), REGISTRY.offered("bot")
    field = [bots["heuristic"], *[bots["greedy"]] * 3]
    results = [deal.result for seed in range(20) for deal in play_game(rules, field, seed).deals]
    made = [sum(r.bids[seat] == r.won[seat] for r in results) for seat in range(4)]
    assert made[0] > max(made[1:])


def test_heuristic_reads_what_pays_the_dealer():
    rules = rules_of("{deals: 3, scoring: {exact: 0, miss: bid if dealer else -bid}}")
    (deal,) = play_game(rules, [REGISTRY.offered("bot")["heuristic"]] * 4).deals
    assert [bid > 0 for bid in deal.result.bids] == [s == deal.result.dealer for s in range(4)]


@pytest.mark.parametrize(
    ("dealer", "totals", "following"),
    [(0, (5, 9, 1), 2), (2, (5, 9, 1), 2), (1, (0, 0, 0), 2), (1, (-1, -1, 4), 0)],
)
def test_the_lowest_total_deals(dealer, totals, following):
    rules = rules_of("seating: {next_dealer: lowest-total}", 3)
    result = replace(finish(dealt(rules)).history[-1], dealer=dealer, totals=totals)
    assert rules.next_dealer(result) == following


def test_ties_are_broken_with_hands_of_their_own_size():
    game = game_of("{deals: 1..2, clean_sets: true, end: {ties: play-on, tiebreak_cards: max}}")
    level, decisive = ((0, 0, 1), (0, 0, 0)), ((0, 1, 1), (0, 0, 0))
    state = scripted(game.rules(3), [level] * 4 + [decisive])
    assert [result.hand_size for result in state.history] == [1, 2, 17, 17, 17]
    assert [result.adjustments[0] for result in state.history] == [0, 10, 0, 0, 0]
    assert state.over
    assert scripted(game.rules(3), [level, decisive]).over
    assert "There are 2 deals" in " ".join(game.describe())


@pytest.mark.kernel
@pytest.mark.parametrize(
    "text",
    [
        "trump: {when: after-bids, if_turned: {wizard: turn-up}}",
        f"scoring: {{{VARYING}}}",
        f"{{scoring: {{{VARYING}}}, seating: {{sides: 2}}, bidding: sealed}}",
        "{scoring: {no_bid: round * tricks - total_bid}, bidding: none}",
        "{bidding: {min: 1, max: 2, hook: true}, play: {must_break_trump: true}}",
        "{scoring: {exact: cards // 5}, end: {ties: play-on, tiebreak_cards: 5}}",
        "{scoring: none, bidding: none, card_points: {A: 1}, drawing: true, jokers: 6}",
    ],
)
def test_no_shipped_bot_faults(text):
    keys = {"players": 4, "deals": "2..3", "deck": {"ranks": "A..J", "wizards": 6}}
    rules = load_game({"extends": "oh-hell"} | keys | yaml.safe_load(text), REGISTRY).rules()
    field = [REGISTRY.offered("bot")[name] for name in ("greedy", "heuristic", "search", "random")]
    assert not any(play_game(rules, field, seed).faults for seed in range(2))


def test_a_person_is_told_the_limits_and_the_card_turned_after_the_bids(cli, write):
    keys = "{extends: oh-hell, deals: 4, trump: {when: after-bids}, bidding: {min: 1, max: 3}}"
    file = write("house.yaml", keys)
    shown = cli("play", "--game", file, "--bot", "greedy", "--seed", 1, input="1\n" * 5).stdout
    bidding, _, play = shown.partition("Bids:")
    assert "No trump yet" in bidding
    assert "Your bid (1 to 3)" in bidding
    assert re.search(r" \w+[♠♥♦♣CDHS] is turned up\.\n", play)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("trump: {when: after-bids}", "The bids are made before trump is settled."),
        (
            "{deck: {wizards: 4}, trump: {if_turned: {wizard: turn-up}}}",
            "If it is a wizard, the next card is turned for trump.",
        ),
        (
            "trump: {if_turned: {K: none, 10: none}}",
            "If its rank is king or ten, there is no trump.",
        ),
        ("scoring: {exact: round}", "tricks bid: the number of the deal."),
        ("scoring: {exact: total_bid}", "1 for each trick bid by anybody"),
        ("scoring: {multiplier: 1 + dealer}", "by 1 plus (1 for the dealer's side, otherwise 0)"),
        ("seating: {next_dealer: lowest-total}", "The player with the lowest total deals next"),
        ("end: {ties: play-on, tiebreak_cards: 3}", "after the schedule has hands of 3 cards."),
        ("play: {must_break_trump: true}", "You may not lead a trump until one has been played"),
        ("bidding: {min: 1}", "The lowest bid allowed is 1."),
        ("bidding: {max: cards - 1}", "The highest bid allowed is the number of cards minus 1."),
        ("{scoring: {miss: -1}, end: {floor: -200}}", "leaves somebody at -200 or less."),
    ],
)
def test_a_key_reads_back_in_english(text, sentence):
    assert sentence in english(text)
    assert sentence not in english("")
    assert game_of(text).warnings() == []


@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        ("bidding:\n  min: 1\n  max: cards - 1", "min", "hands of 1 card no bid is allowed"),
        ("bidding:\n  max: cards - 2", "max", "hands of 1 card no bid is allowed"),
        ("players: 4\ndeals: 4\nbidding:\n  min: 1\n  max: 1\n  hook: true", "min", "hook forbids"),
        ("bidding:\n  mode: none\n  min: 1", "min", "There are no bids"),
        ("bidding:\n  max: cards / 2", "max", "gives the fraction"),
        ("end:\n  floor: 200", "floor", "-1"),
        ("trump:\n  rule: spades\n  when: after-bids", "when", "known before the bids"),
        ("trump:\n  cycle: S H\n  when: after-bids", "cycle", "no other key"),
        ("trump:\n  when: after-bids\nbidding: none", "when", "no deal has any"),
        ("trump:\n  rule: highest-bidder-chooses\n  when: before-bids", "when", "only after"),
        (
            "passing: {cards: 1}\ntrump: {rule: dealer-last-card, when: after-bids}",
            "passing",
            "may have passed or discarded the last card",
        ),
        ("scoring:\n  exact: 60 // total_bid", "exact", "divides by zero when .*total_bid = 0"),
        ("scoring:\n  miss: 1 // (9 - round)", "miss", "divides by zero when .*round = 9"),
        ("scoring:\n  exact: dealer / 2", "exact", "fraction 1/2 when .*dealer = 1"),
        ("deals:\n- 3\n- cards: 2\n  scoring:\n    miss: 5 / round", "miss", "round = 2"),
        ("scoring: {exact: 2^round}\nend:\n  target: 99", "target", "max_deals.*round = 30"),
        ("deck: {ranks: A..7}\ntrump:\n  if_turned:\n    2: none", "2", "The deck has no 2"),
        ("trump:\n  if_turned:\n    10: none\n    T: S", "T", "rank is repeated"),
        ("end:\n  tiebreak_cards: 3", "tiebreak_cards", "needs 'ties: play-on'"),
        ("end:\n  ties: play-on\n  tiebreak_cards: 18", "tiebreak_cards", "do not fit"),
        ("end:\n  ties: play-on\n  target: 9\n  tiebreak_cards: 1", "tiebreak_cards", "repeats"),
    ],
)
def test_a_key_that_cannot_hold_is_refused_with_its_line(write, text, key, cause):
    lines = f"extends: oh-hell\n{text}".splitlines()
    line = next(n for n, words in enumerate(lines, 1) if words.strip().startswith(f"{key}:"))
    with pytest.raises(InputError, match=f"line {line}: .*{cause}"):
        load_game(write("house.yaml", "\n".join(lines)), REGISTRY)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("{trump: none, play: {must_break_trump: true}}", "play.must_break_trump"),
        ("bidding: {max: 30}", "bidding.max"),
        ("end: {ties: play-on, tiebreak_cards: 1, max_deals: 3}", "end.tiebreak_cards"),
        ("{scoring: {miss: 0}, end: {floor: -5}}", "end.floor"),
    ],
)
def test_a_key_that_never_applies_gets_a_warning(text, key):
    (warning,) = game_of(text).warnings()
    assert f"'{key}' has no effect" in warning
