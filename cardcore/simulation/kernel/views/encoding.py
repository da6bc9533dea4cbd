"""Turns views into the kernel's records, and its moves back into answers."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from cardcore.engine import inference
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.events import Answered, CardPlayed, Changed, Moved, Noted
from cardcore.model.moves import Move
from cardcore.model.piles import DISCARDS, STOCK, TURNED, hand_of
from cardcore.simulation import placement
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.jit import Ints
from cardcore.simulation.kernel.layout import BITS, CALL, NO_CARD, NOBODY, StateRecord
from cardcore.simulation.kernel.setup.rules import KernelRules, kernel_rules
from cardcore.simulation.kernel.views import hidden
from cardcore.simulation.kernel.views.hidden import HiddenCards, History, replay
from cardcore.simulation.kernel.views.resuming import Script, resume, settle
from cardcore.simulation.tables import MOST_CARDS

KITTY = "kitty"
_BY_NAME = {name: layout.QUESTIONS.index(name) for name in layout.QUESTIONS}
_SAID = _BY_NAME.keys() - {"bid", "pass", "play"}


def _ints(values: Iterable[int]) -> Ints:
    return np.array([*values], np.int64)


def _seats(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def _never_in(view: View, pile: str) -> frozenset[Card]:
    """Return the cards that are known not to be in any of a pile's unknown slots."""
    slots = {slot for slot in view.knowledge.slots(pile) if isinstance(slot, frozenset)}
    return frozenset.intersection(*slots) if slots else frozenset()


def kernel_rules_at(view: View) -> KernelRules | None:
    """Return the kernel's rules for a view, or None if the kernel cannot play on from it."""
    rules = kernel_rules(view.rules, view.deal)
    if not (rules and view.legal and view.phase >= rules.tables.settled_at):
        return None
    if view.question not in (*_BY_NAME, "call"):
        return None
    return rules if not rules.tables.settled_at or inference.is_trick_play(view) else None


class EncodedView:
    """Holds a view in the kernel's form: the `history`, and an initial sample of `hidden` cards.

    Unless `picks` is true, the cards that the seat has picked for an unfinished pass stay in its
    hand.
    """

    def __init__(
        self, rules: KernelRules, view: View, rng: random.Random, picks: bool = True
    ) -> None:
        self.rules, self.view, self._rng = rules, view, rng
        self._seen: dict[Card, int] = {}
        self._start = start = StateRecord.copy_of(rules.record.start)
        start.dealer, start.number = view.dealer, len(view.history)
        if view.history:
            carried = view.history[-1].details.get("carried")
            start.carried = carried if isinstance(carried, int) else 0
        start.totals[: view.players] = view.totals
        # If the tables have no bids, ignore whatever a plugin has stored in `bids`.
        heard = [None] * view.players if rules.tables.first_bidder is None else view.bids
        bids = _ints(-1 if bid is None else bid for bid in heard)
        if view.question in ("bid", "pass"):
            start.opener = view.seat
        if view.question in ("play", "call"):
            start.first_leader = view.tricks[0].leader if view.tricks else view.leader
        said = self._settle(bids) if rules.tables.settled_at else self._before_play()
        known = inference.known_hands(view)
        if view.question == "pass" and picks:
            picked = Counter(view.notes.get("passed", ()))
            said += map(self._bit, picked.elements())
            known[view.seat] = (*(Counter(known[view.seat]) - picked).elements(),)
        said += self._plays()
        held = [seat * BITS + self._bit(card) for seat, own in enumerate(known) for card in own]
        # A card that waits for its call has not been played yet, as far as the kernel knows.
        self._calling = said.pop() if view.question == "call" else None
        if self._calling is not None:
            held.append(view.seat * BITS + self._calling)
        script = Script(view.seat, view.question == "pass", bids, _ints(said), _ints(held))
        moves = np.empty(len(said) + 2 * MOST_CARDS, np.int64)
        self.known = StateRecord.new()
        """The state with only the cards whose place is known."""
        self._moves = moves[: resume(rules.record, start, script, moves, self.known)]

    def _bit(self, card: Card) -> int:
        """Return the bit of a copy of the card that has not been seen yet, and that stays
        in place.
        """
        self._seen[card] = seen = self._seen.get(card, 0) + 1
        return self.rules.bits[card][-seen]

    def _plays(self) -> list[int]:
        view, moves = self.view, list[int]()
        for cards, calls in [*((t.cards, t.calls) for t in view.tricks), (view.trick, view.calls)]:
            bits = [*map(self._bit, cards)]
            for place, call in calls:
                bits[place] += CALL * self.rules.calls.index(call)
            moves += bits
        return moves

    def _before_play(self) -> list[int]:
        """Place the cards revealed before trick play in the deck, and return the moves seen."""
        rules, view, start, said = self.rules, self.view, self._start, list[int]()
        top, face_up = int(start.top), Counter(view.aside + view.under_stock)
        last_card, is_making = (view.dealer + 1) * rules.record.first_cards - 1, False
        is_from_hand = True
        for event in view.events:
            if isinstance(event, CardPlayed) and not rules.record.changes_trump:
                break
            if isinstance(event, Answered) and event.question in _SAID:
                said.append(self._move(event.question, event.move, is_making))
            elif isinstance(event, Noted):
                is_making |= event.key == "proposed"
            elif isinstance(event, Changed) and event.field == "turned" and event.value:
                # If it has not come from the stock, it is the dealer's last card.
                if is_from_hand:
                    start.cards[last_card] = rules.bits[event.value][0]
                is_from_hand = True
            elif isinstance(event, Moved) and event.source == STOCK:
                if event.target == TURNED:
                    is_from_hand = False
                    face_up[card := event.cards[0]] -= 1
                    stays = face_up[card] >= 0
                    start.cards[top] = self._bit(card) if stays else rules.bits[card][0]
                top += event.count
            elif isinstance(event, Moved) and event.source == KITTY:
                # A kitty is laid before anything else.
                bits = [rules.bits[card][0] for card in event.cards]
                start.cards[start.top :][: len(bits)] = bits
        return said

    def _move(self, question: str, answer: Move, is_making: bool) -> int:
        number = _BY_NAME[question]
        if number == layout.DISCARD and isinstance(answer, Card):
            return self._bit(answer)
        # Trump may also be chosen before it is made, to be proposed.
        number = layout.NAME if number == layout.TRUMP and is_making else number
        return self.rules.answers[number].index(answer)

    def _settle(self, bids: Ints) -> list[int]:
        """Record the effects of the phases that the kernel does not play."""
        rules, view, start, details = self.rules, self.view, self._start, self.view.details
        declarer = details.get("declarer", details.get("maker"))
        start.declarer = start.discarder = NOBODY if declarer is None else declarer
        start.level, start.value = details.get("contract") or 0, details.get("value", 0)
        start.stake, start.kitty_left = details.get("stake", 1), "kitty left" in details
        start.sitting_out = _seats(view.sitting_out)
        for side in view.sides:
            start.team[[*side]] = _seats(side)
        start.given[: len(rules.tables.given)] = [
            read(view) for read in rules.tables.given.values()
        ]
        if rules.tables.kitty_size:
            discards = () if declarer is None else view.pile(f"{DISCARDS} {declarer}")
            kitty = [self._bit(card) if card else NO_CARD for card in discards + view.pile(KITTY)]
            start.kitty_at = start.discards_at = start.top
            start.cards[start.top :][: len(kitty)], start.discards_made = kitty, len(discards)
        else:
            for card in view.discarded:
                self._bit(card)
        aside = _ints(map(self._bit, view.aside))
        settle(rules.record, start, rules.trump_number(view.trump), aside, self._earlier(bids))
        return []

    def _earlier(self, bids: Ints) -> Ints:
        """Return the bids, except those that the kernel's own bidding step can replay."""
        view, tables, earlier = self.view, self.rules.tables, bids.copy()
        if "bids" in tables.steps:
            first, declarer = view.dealer + (tables.first_bidder or 0), int(self._start.declarer)
            if tables.declarer_bids_first:
                first = view.dealer + 1 if declarer == NOBODY else declarer
            turns = (view.seat - first) % view.players * (not tables.sealed)
            for turn in range(turns if view.question == "bid" else view.players):
                earlier[(first + turn) % view.players] = -1
        return earlier

    @property
    def only_bids_and_play_follow(self) -> bool:
        """Whether only bids and trick play follow the step that asks the view's question."""
        later = self.rules.tables.steps[self.known.step + 1 :]
        return {*later} <= {"bids", "forehead"}

    @cached_property
    def history(self) -> History:
        history = History(StateRecord.zeros(len(self._moves) + 1), self._moves)
        history.states[0] = self._start
        replay(self.rules.record, history)
        return history

    @cached_property
    def hidden(self) -> HiddenCards:
        known, rng, seen, view = self.known, self._rng, self._seen, self.view
        copies = self.rules.bits.items()
        unseen = [bit for card, bits in copies for bit in bits[: len(bits) - seen.get(card, 0)]]
        by_play = enumerate(inference.ruled_out(view))
        barred = [own | _never_in(view, hand_of(seat)) for seat, own in by_play]
        limits = [~self.rules.mask(own) for own in (*barred, _never_in(view, STOCK))]
        undealt = 0 if limits[-1] == -1 else len(view.knowledge.slots(STOCK))
        counts = [*inference.hidden_counts(view), undealt]
        (*hands, stock), rest = placement.place(
            unseen, counts, lambda s, bit: limits[s] >> bit & 1, rng
        )
        allowed = limits[:-1] + [-1] * (hidden.STOCK + 1 - view.players) + limits[-1:] * undealt
        cards = [bit for pile in (*hands, rest, stock) for bit in pile]
        owners = [seat for seat, hand in enumerate(hands) for _ in hand]
        owners += [hidden.STOCK] * (len(cards) - len(owners))
        return HiddenCards(known, _ints(cards), _ints(owners), _ints(allowed))

    def options(self) -> tuple[list[Move], Ints]:
        """Return the legal answers and the kernel's move for each. A card appears once per call."""
        view, rules, question = self.view, self.rules, int(self.known.question)
        if (bit := self._calling) is not None:
            return [*view.legal], _ints(bit + CALL * rules.calls.index(c) for c in view.legal)
        if question not in (layout.PLAY, layout.PASS, layout.DISCARD):
            return [*view.legal], _ints(map(rules.answers[question].index, view.legal))
        hand, answers, moves, play = int(self.known.hand[view.seat]), [], [], view.deal.play
        has_calls = question == layout.PLAY and play and play.calls
        for card in view.legal:
            bit = rules.bit_in(hand, card)
            calls = has_calls(card, view.position) if has_calls else ()
            moves += [bit + CALL * rules.calls.index(call) for call in calls] or [bit]
            answers += [card] * (len(calls) or 1)
        return answers, _ints(moves)

    def answer(self, move: int) -> Move:
        """Return the answer to the view's question that begins this kernel move."""
        if self._calling is not None:
            return self.rules.calls[move // CALL]
        question = int(self.known.question)
        return self.rules.answers[question][move % CALL if question == layout.PLAY else move]


def encode_view(view: View, rng: random.Random) -> EncodedView | None:
    """Encode a view, or return None if its legal moves are not moves of the kernel."""
    rules = kernel_rules_at(view)
    # A seat that chooses among cards that it cannot see knows them only by its legal moves.
    is_blind = view.question in ("pass", "discard", "play") and not {*view.legal} <= {*view.hand}
    return EncodedView(rules, view, rng) if rules and not is_blind else None
