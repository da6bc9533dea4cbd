"""Plays a deal in `State` and in the kernel, and holds them to each other."""

import random
from collections import Counter

import numpy as np
import pytest

from cardcore import State
from cardcore.engine import inference
from cardcore.engine.state import next_cards
from cardcore.model.events import CardPlayed
from cardcore.simulation.kernel import encode_state, encode_view, kernel_rules, layout, mean_scores
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.deal import turns
from cardcore.simulation.kernel.layout import CALL, MOST_MOVES, StateRecord


def kernel_moves(record, twin):
    moves = np.zeros(MOST_MOVES, np.int64)
    return moves[: kernel.legal_moves(record, twin, twin.hand[twin.actor], moves)].tolist()


def dealt_alike(rules, state, cards):
    """The kernel's state at the start of the deal that `state` has just dealt from these cards."""
    spare = {card: iter(bits) for card, bits in rules.bits.items()}
    twin = StateRecord.copy_of(rules.record.start)
    twin.dealer, twin.number = state.dealer, len(state.history)
    twin.carried = state.history[-1].details.get("carried", 0) if state.history else 0
    twin.totals[: len(state.totals)] = state.totals
    twin.cards[: len(cards)] = [next(spare[card]) for card in cards]
    turns.begin(rules.record, twin)
    return twin


PRIVATE = {"hand", "twice", "more", "cards", "picks", "sealed_bid", "opener", "first_leader"}
BY_COPY = {"played", "played_by", "out", "out_twice", "out_more", "shown", "move_of", "turned"}
BY_COPY |= {"last_card", "called_card", "beaters", "taken"}


def differences(rules, one, other, ignored):
    if len(rules.cards) > len(rules.bits):
        # Either bit of such a card may stand for the copy that was seen.
        ignored = ignored | BY_COPY
    names = [name for name in StateRecord.layout.names if name not in ignored]
    return {n: (one[n], other[n]) for n in names if one[n].tobytes() != other[n].tobytes()}


def held(rules, twin, seat):
    cards = Counter()
    for bit, card in enumerate(rules.cards):
        once, twice = (int(own[seat]) >> bit & 1 for own in (twin.hand, twin.twice))
        cards[card] += once + twice + twice * (int(twin.more[seat]) >> 4 * (bit % 16) & 15)
    return +cards


def assert_the_sample_is_possible(rules, state, encoded):
    view, hidden, sample = encoded.view, encoded.hidden, StateRecord.new()
    assert Counter(rules.cards[bit] for bit in hidden.cards) == Counter(view.unseen)
    kernel.shuffle(hidden, kernel.new_rng(len(view.events)))
    kernel.deal(rules.record, hidden, sample)
    if not rules.tables.settled_at:
        slots = view.knowledge.slots("stock")
        for slot, bit in zip(slots, sample.cards[sample.top :], strict=False):
            assert rules.cards[bit] not in slot
    for seat, hand in enumerate(inference.known_hands(view)):
        picked = view.notes.get("passed", ()) if view.question == "pass" else ()
        true = Counter(state.pile(seat))
        known = Counter(hand) - Counter(picked * (seat == view.seat))
        true -= Counter(picked * (seat == view.seat))
        for cards in known, true:
            cards.update(view.trick[-1:] * (view.question == "call" and seat == view.seat))
        assert held(rules, encoded.known, seat) == known <= true
        assert held(rules, sample, seat).total() == true.total()
        for cards in true, held(rules, sample, seat):
            assert not rules.mask(cards - known) & ~int(hidden.allowed[seat])


def assert_the_encoding_is_right(rules, state, twin, rng):
    """The actor's encoded view says what the twin does, as far as that seat knows, and no more."""
    view = state.view(state.actor)
    if (encoded := encode_view(view, random.Random(0))) is None:
        return
    # Of a pass and of sealed bids, the kernel takes the others to be still to come.
    unsaid = {"picked", "bids_left"} if view.question == "pass" or state.sealed else set()
    assert not differences(rules, encoded.known, twin, PRIVATE | unsaid)
    states, moves = encoded.history
    assert not differences(rules, encoded.known, states[-1], {"hand", "twice", "more"})
    plays = [(s.actor, m) for s, m in zip(states, moves, strict=False) if s.question == layout.PLAY]
    events = [(e.owner, e.move) for e in view.events if isinstance(e, CardPlayed)]
    seen = events[: len(events) - (view.question == "call")]
    assert [(seat, rules.cards[move % CALL]) for seat, move in plays] == seen
    other = encode_view(view.sample(rng).view(view.seat), random.Random(0))
    assert not differences(rules, encoded.known, other.known, set())
    assert all(map(np.array_equal, encoded.hidden[1:], other.hidden[1:]))
    assert all(None not in view.pile(s) for s in range(view.players) if twin.exposed >> s & 1)
    assert_the_sample_is_possible(rules, state, encoded)
    assert mean_scores(view, 1, rng, at_random=True).keys() == {*view.legal}


def make_a_move(rules, state, twin, rng):
    question, moves = int(twin.question), kernel_moves(rules.record, twin)
    assert (twin.actor, layout.QUESTIONS[question]) == (state.actor, state.question)
    answers, is_play = rules.answers[question], question == layout.PLAY
    assert {answers[m % CALL if is_play else m] for m in moves} == {*state.legal}
    # Bidding at random would hardly ever let an auction pass out, or last.
    move = moves[0] if question == layout.AUCTION and rng.random() < 0.5 else rng.choice(moves)
    state.apply(answers[move % CALL if is_play else move])
    if is_play:
        calls = {rules.calls[m // CALL] for m in moves if m % CALL == move % CALL} - {""}
        assert calls == {*(state.legal if state.question == "call" else ())}
        if calls:
            if rng.random() < 0.2:
                assert_the_encoding_is_right(rules, state, twin, rng)
            state.apply(rules.calls[move // CALL])
    kernel.apply(rules.record, twin, move)
    assert twin.tricks[: len(state.won)].tolist() == [*state.won]
    if is_play and not state.trick:
        assert twin.unwon == (state.tricks[-1].winner is None)
        assert rules.trump_number(state.trump) == twin.trump


def assert_same_scores(rules, state, twin):
    record, result = rules.record, state.history[-1]
    scores = [score - extra for score, extra in zip(result.scores, result.adjustments, strict=True)]
    seats, sides = range(len(scores)), result.sides or state.rules.sides
    assert (twin.tricks_left, twin.question) == (0, layout.OVER)
    assert [kernel.score(record, twin, seat) for seat in seats] == scores
    assert kernel.carried_after(record, twin) == result.details.get("carried", 0)
    helps, worth = [rules.tables.nil_tricks_count or bid != 0 for bid in result.bids], []
    for seat in seats:
        side = next(side for side in state.rules.sides if seat in side)
        bags = max(sum(result.won[own] - (result.bids[own] or 0) for own in side), 0)
        bags *= sum(result.won[own] - (result.bids[own] or 0) for own in side if helps[own]) >= 0
        worth.append(scores[seat] + rules.tables.per_bag * bags)
    for side in sides:
        others = np.mean([worth[seat] for seat in seats if seat not in side])
        for seat in side:
            margin = record.sign * (worth[seat] - others)
            assert kernel.margin(record, twin, seat) == pytest.approx(margin, rel=1e-5, abs=1e-4)


def play_deal_in_both(state, rng):
    """Deal, and play in both from the first question that the kernel takes, if it takes any."""
    cards, totals, number = next_cards(state), state.totals, len(state.history)
    state.next_deal()
    rules, twin = kernel_rules(state.rules, state.deal), None
    if rules and not rules.tables.settled_at:
        before = State(state.rules)
        before.dealer, before.totals, before.history = state.dealer, totals, state.history[:number]
        twin = dealt_alike(rules, before, cards)
    while state.legal:
        if twin is not None and rng.random() < (0.03 if state.question == "play" else 0.15):
            assert_the_encoding_is_right(rules, state, twin, rng)
        # A view that is encoded in the middle of a deal must lead on to the same end.
        is_secret = state.sealed or state.question == "pass"
        if rules and (twin is None or rng.random() < 0.05) and not is_secret:
            twin = twin if (encoded := encode_state(state)) is None else encoded
        if twin is None:
            state.apply(rng.choice(state.legal))
        else:
            make_a_move(rules, state, twin, rng)
    if twin is not None:
        assert_same_scores(rules, state, twin)
    return twin is not None


def play_game_in_both(rules, seed, most_deals=60):
    """Gives the number of deals that took the kernel."""
    state, rng, taken = State(rules, seed), random.Random(seed), 0
    while not state.over and len(state.history) < most_deals:
        taken += play_deal_in_both(state, rng)
    return taken
