"""Piles and events: what each seat knows, and what its samples keep."""

import random
from collections import Counter

import pytest

from cardcore import (
    Answered,
    Card,
    Changed,
    InputError,
    Moved,
    Phase,
    Pile,
    Registry,
    Section,
    Shuffled,
    State,
    Suit,
    TrickEnded,
    hookimpl,
    play_game,
)
from cardcore.testing import check_game
from cardcore.testing.truth import false_belief, false_sample
from outside_games import toy
from pile_games import PILE_GAMES, pile_game
from rule_helpers import cards, dealt, finish, game_of, make, registry_with, stacked

PILES = [
    Pile("open", seen_by="all"),
    Pile("closed"),
    Pile("own", seen_by="owner", per_seat=True),
]


def table(*hands, stock="", text="trump: none", piles=PILES, start=None, when=50):
    """A state that waits on seat 0, so that a test can act as the phase."""

    class Wait(Phase):
        order = when

        def start(self, state):
            (start or (lambda state: state.ask(0, "wait", ["on"])))(state)
            if not state.legal:
                state.end_phase()

        def apply(self, state, move):
            state.end_phase()

    class Toy(Section):
        key = "toy"

        @hookimpl
        def cardcore_piles(self):
            return piles

        @hookimpl
        def cardcore_phases(self):
            return [Wait()]

    size = len(hands[0].split())
    text = f"{{players: {len(hands)}, deals: {size}, toy: true, {text}}}"
    return stacked(game_of(text, registry=registry_with(Toy)).rules(), *hands, stock=stock)


def samples(state, seat=0, count=30):
    state.ask(seat, "wait", ["on"])
    rng = random.Random(0)
    return [state.view(seat).sample(rng) for _ in range(count)]


HANDS = "2H 3H 4H", "5H 6H 7H", "8H 9H TH"


def test_cards_are_seen_by_those_who_can_see_either_pile():
    state = table(*HANDS, stock="AS KS QS JS")
    state.move("stock", "open", 1)
    state.move("stock", "own 1", 1)
    state.move("stock", "closed", 1, seen_by=[2])
    state.move(0, "closed", cards("2H"), bottom=True)
    ace, king, queen, two = cards("AS KS QS 2H")
    assert [[state.view(s).pile(p) for p in ("open", "own 1", "closed")] for s in range(3)] == [
        [(ace,), (None,), (None, two)],
        [(ace,), (king,), (None, None)],
        [(ace,), (None,), (queen, None)],
    ]
    assert state.events[-1] == Moved((0,), "hand 0", "closed", 1, (two,), True, True)
    assert state.view(1).events[-1] == Moved((), "hand 0", "closed", 1, (), True, True)


def test_a_card_taken_from_a_face_up_pile_stays_known_until_its_hand_parts_with_one_unseen():
    state = table(*HANDS)
    state.play(0, Card("2H"), "open")
    state.move("open", 1, 1)
    assert state.view(2).pile(1) == (Card("2H"), None, None, None)
    assert all(Card("2H") in sample.hands[1] for sample in samples(state, 2))
    state.move(1, "closed", cards("7H"))
    assert state.view(2).shown[1] == ()
    places = {(Card("2H") in s.pile(1), Card("2H") in s.pile("closed")) for s in samples(state, 2)}
    assert places == {(True, False), (False, True)}


def test_a_pile_that_is_shuffled_back_is_known_to_be_the_stock_but_not_in_what_order():
    state = table(*HANDS, text="trump: none, deck: {suits: H}")
    state.move("stock", "open")
    state.move("open", "stock")
    assert state.view(0).pile("stock") == cards("JH QH KH AH")
    state.shuffle("stock")
    assert state.view(0).pile("stock") == (None,) * 4
    stocks = {sample.pile("stock") for sample in samples(state)}
    assert len(stocks) > 10
    assert {frozenset(stock) for stock in stocks} == {frozenset(cards("JH QH KH AH"))}
    state.draw(1)
    assert {sum(card.rank > 10 for card in s.hands[1]) for s in samples(state)} == {1}


def test_a_shuffle_follows_from_the_seed_and_differs_each_time():
    def shuffles(seed):
        state = table(*HANDS)
        state.seed, before = seed, state.pile("stock")
        for _ in range(2):
            state.shuffle("stock")
            yield state.pile("stock")
            state.stock = before

    assert [*shuffles(1)] == [*shuffles(1)]
    assert len({*shuffles(1), *shuffles(2)}) == 4


def test_a_count_of_cards_leaves_a_hand_at_random():
    def stolen(seed):
        state = table(*HANDS)
        state.seed = seed
        return state.move(0, 1, 1)

    assert {stolen(seed) for seed in range(20)} == {(card,) for card in cards(HANDS[0])}


def test_dead_cards_stay_out_of_the_stock_of_a_sample():
    state = table(*HANDS, text="trump: turn-up", stock="AS")
    state.hands[1].remove(Card("5H"))
    state.aside += cards("5H")
    for sample in samples(state):
        assert (sample.aside, sample.stock[0]) == (cards("AS 5H"), Card("AS"))
        assert Card("5H") not in sample.stock


def test_a_dead_card_does_not_give_away_its_twin_on_top_of_the_stock():
    state = table(*HANDS, text="trump: none, deck: {copies: 2}", stock="5H")
    state.hands[1].remove(Card("5H"))
    state.aside += cards("5H")
    assert state.view(0).piles["aside"] == cards("5H")
    assert {*state.view(0).pile("stock")} == {None}


def test_a_card_that_is_set_aside_from_the_top_of_the_stock_lies_there_face_up():
    state = table(*HANDS, stock="AS KS")
    state.aside += state.stock[:1]
    assert (state.view(1).aside, state.stock[:2]) == (cards("AS"), cards("AS KS"))
    state.draw(0, 2)
    assert (state.view(1).aside, state.view(1).shown[0]) == ((), cards("AS"))


def test_a_played_card_may_be_put_back_in_a_hand_by_editing_it():
    state = table(*HANDS)
    state.play(0, Card("2H"))
    state.hands[1].append(Card("2H"))
    assert (state.view(2).shown[1], state.view(2).pile("played")) == (cards("2H"), ())


def test_in_a_sample_every_seat_still_sees_the_dummy():
    state = finish(dealt(toy("bridge").rules()), "play")
    dummy, sample = (state.dealer + 2) % 4, state.view(state.actor).sample(random.Random(0))
    assert {sample.view(seat).pile(dummy) for seat in range(4)} == {state.pile(dummy)}


def test_in_a_sample_the_others_see_the_card_on_the_viewers_forehead():
    state = dealt(game_of("{deals: 1, bidding: {forehead: true}}").rules(3))
    seat = state.actor
    sample = state.view(seat).sample(random.Random(0))
    assert sample.view(seat).pile(seat) == (None,)
    assert sample.view((seat + 1) % 3).pile(seat) == sample.pile(seat)


def test_an_answer_is_private_unless_it_is_asked_openly_or_played():
    state = finish(dealt(pile_game("called").rules()), "partner")
    caller = state.actor
    answers = [e for e in make(state, "H").view((caller + 1) % 4).events if type(e) is Answered]
    assert answers == [Answered(None, caller, "partner", Suit.HEARTS)]
    assert [e.question for e in state.view(caller).events if type(e) is Answered] == [
        "swap",
        "partner",
    ]


def test_a_note_does_not_say_who_else_has_it():
    state = table(*HANDS)
    before = state.view(1)
    state.note("role", "traitor", to=[0, 2])
    assert state.view(0).events[-1].seen_by == (0,)
    assert state.view(1) == before


def test_a_view_that_is_kept_reaches_no_later_secret():
    state = table(*HANDS, stock="AS")
    kept = state.view(1)
    state.draw(0)
    assert "AS" not in repr(kept._memory.events)


def test_a_secret_partner_is_known_only_to_itself_until_its_card_is_played():
    state = table("2H 2S", "3H 3S", "AS 4H", "5H 5S", text="trump: none, bidding: none")
    state.call_partners([0], cards("AS"))
    assert state.sides == state.view(2).sides == ((0, 2), (1, 3))
    assert [state.view(seat).partners for seat in range(4)] == [(), (), (0,), ()]
    partners = {sample.sides[0] for sample in samples(state, count=200)}
    assert partners == {(0,), (0, 1), (0, 2), (0, 3)}
    make(state, "on", "2S", "3S", "AS")
    assert [state.view(seat).partners for seat in range(4)] == [(2,), (3,), (0,), (1,)]
    assert finish(state).history[-1].sides == ((0, 2), (1, 3))


def test_nobody_may_win_a_trick_and_then_its_leader_leads_again():
    hands = [f"2{s} 3{s} 4{s} 5{s} 6{s} 7{s} 8{s} 9{s} T{s}" for s in "CDHS"]
    state = make(stacked(pile_game("storm").rules(), *hands, stock="AC"), 0, 0, 0, 0)
    make(state, "7C", "3D", "3H", "3S")
    assert (state.tricks[0].winner, state.won, state.actor) == (None, (0,) * 4, 0)
    assert make(state, "3C", "4D", "4H", "2S").tricks[1].winner == 3
    assert state.events[-2:] == (Changed(None, "trump", Suit.SPADES), TrickEnded(None, 3))


def test_voids_follow_from_the_trump_at_the_time_of_each_card():
    state = table("AH 3H", "4C 5D", "6H 7H", text="trump: spades, play: {must_trump: true}")
    make(state, 0, 0, 0, "on", "AH", "4C")
    state.trump = Suit.DIAMONDS
    assert state.view(0).voids[1] == {Suit.HEARTS, Suit.SPADES}


@pytest.mark.parametrize("mode", ["in-turn", "sealed"])
def test_a_seat_that_sits_out_neither_bids_nor_scores(mode):
    text = f"trump: none, bidding: {{mode: {mode}, hook: {mode == 'in-turn'}}}"
    state = table(*HANDS, text=text, when=30, start=lambda s: setattr(s, "sitting_out", (2,)))
    assert make(state, 1).legal == ((0, 1, 3) if mode == "in-turn" else (0, 1, 2, 3))
    assert (make(state, 0).question, state.bids) == ("play", (1, 0, None))
    assert finish(state).totals[2] == 0


@pytest.mark.parametrize("when", [15, 20, 25])
def test_having_no_trump_rule_leaves_the_trump_that_a_plugin_sets(when):
    state = table(*HANDS, when=when, start=lambda state: setattr(state, "trump", Suit.CLUBS))
    assert (state.question, state.view(0).trump) == ("bid", Suit.CLUBS)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda state: state.move("stock", "opne", 1), "no pile 'opne'.*Did you mean 'open'"),
        (lambda state: state.view(0).pile("hand 3"), "no pile 'hand 3'"),
        (lambda state: state.move(0, "open", cards("AS")), "'hand 0' does not hold AS"),
        (lambda state: state.move(0, "trick", cards("2H")), "Only trick play"),
        (lambda state: state.show("closed", cards("2H")), "'closed' does not hold 2H"),
    ],
)
def test_a_wrong_use_of_a_pile_is_named_and_changes_nothing(act, message):
    state = table(*HANDS)
    before = state.view(0)
    with pytest.raises(ValueError, match=message):
        act(state)
    assert (state.view(0), state.pile(0)) == (before, before.hand)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda s: s.ask(-1, "q", "ab"), "no seat -1. Seats run from 0 to"),
        (lambda s: s.move("stock", "aside", 1, seen_by="all"), "list of seats.* not 'all'"),
        (lambda s: s.note("key", 1, to=0), "list of seats.* not 0"),
        (lambda s: s.move("stock", "aside", ["AS"]), r"is text. Write Card\('AS'\)"),
        (lambda s: (setattr(s, "trump", 3), s.events), "Trump must be a Suit or None, not 3"),
    ],
)
def test_a_value_of_the_wrong_kind_is_named(act, message):
    with pytest.raises(ValueError, match=message):
        act(table(*HANDS))


@pytest.mark.parametrize(
    ("text", "trump"),
    [("S", Suit.SPADES), ("spades", Suit.SPADES), ("grand", Suit.special("grand")), ("none", None)],
)
def test_a_trump_that_is_set_as_text_is_that_suit(text, trump):
    state = table(*HANDS)
    state.trump = text
    assert state.view(0).trump is state.trump is trump


def test_a_phase_that_neither_asks_nor_ends_is_named():
    class Silent(Phase):
        def start(self, state):
            pass

    class Mute(Section):
        key = "mute"

        @hookimpl
        def cardcore_phases(self):
            return [Silent()]

    state = dealt(game_of("mute: true", registry=registry_with(Mute)).rules(3))
    with pytest.raises(ValueError, match=r"Silent\.start must end by calling"):
        for _ in range(3):
            state.apply(state.legal[0])


def test_a_pile_that_cannot_be_declared_is_refused():
    with pytest.raises(InputError, match="a pile named 'stock' already"):
        table(*HANDS, piles=[Pile("stock")])
    with pytest.raises(InputError, match="per_seat=True"):
        Pile("melds 1")
    with pytest.raises(InputError, match="cannot be seen by 'owner'"):
        Pile("kitty", seen_by="owner")


def meddle(state, rng):
    """Do one thing, at random, that a phase may do with cards."""
    others = ["stock", "open", "closed", "own 0", "own 1"]
    source, target = (rng.choice([0, 1, 2, *others]) for _ in range(2))
    some = rng.sample(state.pile(source), min(len(state.pile(source)), rng.randint(1, 3)))
    seats, kind = rng.sample(range(3), rng.choice([0, 0, 1, 2, 3])), rng.randrange(12)
    if kind < 7:
        moved = rng.choice([some, some, len(some), len(some), None])
        state.move(source, target, moved, seats, bottom=rng.random() < 0.3)
    elif kind == 7:
        state.shuffle(rng.choice(others))
    elif kind == 8:
        state.show(source, some, seats)
    elif kind == 9:
        state.expose(source, seats)
    elif kind == 10:
        state.give((s, (s + 1) % 3, state.pile(s)[:1]) for s in range(3))
    elif state.hands[1] and state.stock:
        state.hands[1][0], state.stock = state.stock[0], (*state.stock[1:], state.hands[1][0])


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("seed", [*range(6), pytest.param(None, marks=pytest.mark.slow)])
def test_views_and_samples_stay_true_whatever_is_done_with_the_cards(copies, seed):
    first = table(*HANDS, text=f"trump: none, deck: {{suits: H, copies: {copies}}}")
    for rng in map(random.Random, range(6, 200) if seed is None else [seed]):
        state = first.copy()
        for _ in range(40):
            meddle(state, rng)
            for seat in range(3):
                assert false_belief(state.view(seat), state) == ""
            state.ask(seat := rng.randrange(3), "wait", ["on"])
            assert false_sample(state.view(seat), state.view(seat).sample(rng)) == ""


@pytest.mark.slow
@pytest.mark.parametrize("name", PILE_GAMES)
def test_a_game_of_piles_conforms_and_no_shipped_bot_faults(name):
    game, bots = pile_game(name), Registry().offered("bot")
    check_game(game, games=1)
    rules = game.rules()
    for bot in (bots["greedy"], bots["heuristic"], bots["policy"], lambda: bots["search"](2)):
        assert play_game(rules, [bot() for _ in range(rules.players)], 1).faults == ()


def test_no_card_is_lost_in_a_game_that_shuffles_its_discards_back():
    rules, rng, shuffles = pile_game("crazy_eights").rules(5), random.Random(1), 0
    for seed in range(40):
        state = State(rules, seed)
        state.next_deal()
        while state.legal:
            state.apply(rng.choice(state.legal))
        held = Counter([*state.pile("stock"), *state.pile("discard"), *sum(state.hands, [])])  # noqa: RUF017
        assert held == Counter(rules.deck.cards)
        shuffles += sum(type(event) is Shuffled for event in state.events)
    assert shuffles > 0
