"""Describes a deal's events in sentences, for `play`, `replay` and the HTML pages."""

from collections.abc import Iterable, Sequence
from typing import Any

from cardcore import Card
from cardcore.model import events as ev
from cardcore.model.piles import (
    DISCARDS,
    HAND,
    PASSING,
    PLAYED,
    STOCK,
    TURNED,
    WHOLE_STOCK,
    holder_of,
    owner_of,
)
from cardcore.model.wording import counted
from cardcore_tournaments.output.details import (
    AUCTION,
    CONTRACT_KEYS,
    all_sit_out,
    contract_text,
    seats_in,
    with_names,
)
from cardcore_tournaments.output.phrases import cards_named, sides_text
from cardcore_tournaments.output.words import Words, capitalised, kind_of

Step = Sequence[ev.Event]
"""An answer and what followed from it, or the events before the first answer."""

PASSING_NOTES = ("pass_step", "pass_count", "passed")
QUIET_NOTES = (*PASSING_NOTES, "proposed", "barred", "auction_start", "idle_bouts")
"""The shipped rules' internal notes. They are not described, since other events say the same."""

_BY_QUESTION = {question: question for question in ("bid", "call", "play", "discard", "pass")}
_BY_QUESTION |= {"trump": "name", "tribute": "give up", "return": "give back"}
_BY_QUESTION |= {AUCTION: "bid", "partner": "call"}
_BY_ANSWER = {
    "pass": "pass",
    "order": "order it as trump",
    "alone": "go alone",
    "together": "do not go alone",
}
_BY_BOTH = {
    (AUCTION, "double"): "double",
    (AUCTION, "redouble"): "redouble",
    ("opt out", "stay"): "stay in the auction",
    ("opt out", "opt out"): "opt out of the auction",
    ("kitty", "take"): "choose the kitty",
    ("kitty", "leave"): "leave the kitty",
    ("blind", "look"): "look before bidding",
    ("blind", "blind"): "go blind",
}
_KEPT_AFTER = {"opted out": "opt out", "kitty left": "kitty", "blind": "blind"}
"""Details that only repeat the answer to a question."""


def steps_of(events: Iterable[ev.Event]) -> list[list[ev.Event]]:
    steps: list[list[ev.Event]] = [[]]
    for event in events:
        if isinstance(event, ev.Answered):
            steps.append([])
        steps[-1].append(event)
    return steps


def laid_by(made: ev.Answered | ev.Played, step: Step) -> ev.Moved | None:
    """Return the event that took exactly a move's cards from the hand, unless to another hand."""
    for event in step:
        if isinstance(event, ev.Moved) and holder_of(event.source) == made.seat:
            is_named = sorted(cards_named(made.move, event.cards)) == sorted(event.cards)
            if event.cards and is_named and kind_of(event.target) not in (HAND, PASSING):
                return event
    return None


def is_remembered(event: ev.Event) -> bool:
    """Return whether a `Teller` tracks this event, and so must be given it even if not shown."""
    if isinstance(event, ev.Answered):
        return event.question in ("bid", AUCTION)
    is_bids = isinstance(event, ev.Changed) and event.field == "bids"
    return is_bids or isinstance(event, ev.Noted | ev.Kept)


def is_of_auction(answer: ev.Answered) -> bool:
    """Return whether an answer is an auction's move, or a choice about an auction or blind bid."""
    return answer.question == AUCTION or (answer.question, str(answer.move)) in _BY_BOTH


def _is_redeal(step: Step, players: int) -> bool:
    """Return whether a step returns every hand to the stock and shuffles it."""
    givers = {holder_of(e.source) for e in step if isinstance(e, ev.Moved) and e.target == STOCK}
    return givers >= {*range(players)} and ev.Shuffled(None, STOCK) in step


def _is_answer(step: Step, seat: int | None, move: object) -> bool:
    first = step[0]
    return isinstance(first, ev.Answered) and (first.seat, first.move) == (seat, move)


class Teller:
    """Puts the events of one deal into words. It knows only the events that it is given."""

    def __init__(self, words: Words, most_named: float = 13, nil: bool = False) -> None:
        """Set up a teller. With `nil`, a bid of 0 is called nil.

        A group of more than `most_named` cards is counted rather than listed.
        """
        self._words, self._most_named, self._nil = words, most_named, nil
        # What has been said already, so that a second event for one fact does not repeat it.
        self._bids: list[Any] = [None] * len(words.names)
        self._facts: dict[tuple[str, ev.Audience], Any] = {}
        self._auction: list[Any] = []

    def tell(self, step: Step) -> list[tuple[ev.Event, str]]:
        """Pair each event with its sentence, which is empty if another sentence covers the event.

        Tricks, announcements and adjustments get no sentence, since each caller lays them out.
        """
        laid = [laid_by(e, step) for e in step if isinstance(e, ev.Answered | ev.Played)]
        told = ["" if event in laid else self._sentence(event, step) for event in step]
        return [(event, text and f"{text}.") for event, text in zip(step, told, strict=True)]

    def _sentence(self, event: ev.Event, step: Step) -> str:
        words = self._words
        match event:
            case ev.Answered() if not isinstance(event, ev.CardPlayed):
                return self._answered(event, step)
            case ev.Played(seat=seat, move=move) if not _is_answer(step, seat, move):
                laid = laid_by(event, step)
                said = f"{words.does(seat, 'play' if laid else 'say')} {words.move(move)}"
                return said + self.destination(laid)
            case ev.Moved(target=target) if target == STOCK and _is_redeal(step, len(words.names)):
                return ""
            case ev.Shuffled() if _is_redeal(step, len(words.names)):
                return "The cards are shuffled and dealt again"
            case ev.Moved() if kind_of(event.target) != PASSING:
                return self._moved(event)
            case ev.Shown():
                return self._shown(event, step)
            case ev.Exposed(pile=pile, audience=seats):
                if not any(isinstance(e, ev.Shown) and e.pile == pile for e in step):
                    return f"{words.who(seats)} can now see {words.pile(pile)}"
            case ev.Shuffled(pile=pile):
                said = f"{words.pile(pile)} is shuffled"
                # A bot's name keeps its case.
                return capitalised(said) if owner_of(pile) in (None, words.you) else said
            case ev.Noted():
                return self._fact(event)
            case ev.Kept():
                return self._detail(event, step)
            case ev.Changed(field="bids", value=bids):
                return self._new_bids(bids)
            case ev.Changed(field=field, value=value):
                return self._changed(field, value, step)
        return ""

    def destination(self, laid: ev.Moved | None) -> str:
        """Return a phrase such as ` to the kitty`, or "" if the cards went to their usual pile."""
        if laid is None or kind_of(laid.target) in (PLAYED, DISCARDS):
            return ""
        return f" to {self._words.pile(laid.target)}"

    def _answered(self, answer: ev.Answered, step: Step) -> str:
        words, seat, question, move = self._words, answer.seat, answer.question, answer.move
        if question == "bid":
            self._bids[seat] = move
        if question == AUCTION:
            self._auction.append(move)
        if phrase := _BY_BOTH.get((question, str(move))):
            return words.does(seat, phrase)
        if isinstance(move, str) and move in _BY_ANSWER:
            return words.does(seat, _BY_ANSWER[move])
        if question == "bid":
            is_shown = any(isinstance(e, ev.Changed) and e.field == "bids" for e in step)
            sealed = "" if is_shown or answer.seen_by is None else ", sealed"
            return f"{words.does(seat, 'bid')} {self._bid(move)}{sealed}"
        laid, verb = laid_by(answer, step), _BY_QUESTION.get(question)
        if laid or any(isinstance(e, ev.Played) and _is_answer(step, e.seat, e.move) for e in step):
            verb = verb or ("play" if laid else "say")
        said = f"{words.does(seat, verb or 'choose')} {words.move(move)}{self.destination(laid)}"
        if question == "pass" and type(places := self._facts.get(("pass_step", None))) is int:
            return f"{said} to {words.whom((seat + places) % len(words.names))}"
        return said if verb else f"{said} ({question})"

    def _bid(self, bid: Any) -> str:
        return "nil" if self._nil and bid == 0 else self._words.move(bid)

    def _new_bids(self, bids: Sequence[Any]) -> str:
        untold = [seat for seat, bid in enumerate(bids) if bid not in (None, self._bids[seat])]
        self._bids, told = [*bids], []
        if len(untold) == 1:
            told.append(f"{self._words.does(untold, 'bid')} {self._bid(bids[untold[0]])}")
        if len(untold) > 1 or None not in bids:
            each = (None if bid is None else self._bid(bid) for bid in bids)
            told.append(f"Bids: {self._words.by_name(each)}")
        return ". ".join(told)

    def _cards(self, cards: Sequence[Card]) -> str:
        is_few = len(cards) <= self._most_named
        return self._words.cards(cards) if is_few else counted(len(cards), "card")

    def _moved(self, event: ev.Moved) -> str:
        words, source, target = self._words, event.source, event.target
        giver = owner_of(source) if kind_of(source) in (HAND, PASSING) else None
        cards = self._cards(event.cards) if event.cards else counted(event.count, "card")
        if (taker := holder_of(target)) is not None:
            if event.cards and taker == words.you:
                cards = words.cards(event.cards)
            if giver is not None:
                return f"{words.does(taker, 'receive')} {cards} from {words.whom(giver)}"
            if source in ("", *WHOLE_STOCK):
                verb = {"": "receive", TURNED: "take up"}.get(source, "draw")
                return f"{words.does(taker, verb)} {cards}"
            return f"{words.does(taker, 'take')} {cards} from {words.pile(source)}"
        if giver is not None and target == f"{DISCARDS} {giver}":
            return f"{words.does(giver, 'discard')} {cards}"
        if giver is not None:
            return f"{words.does(giver, 'move')} {cards} to {words.pile(target)}"
        if target == TURNED:
            return f"{cards} {'is' if event.count == 1 else 'are'} turned up"
        origin = "" if source in ("", TURNED) else f" from {words.pile(source)}"
        return f"{cards} {'goes' if event.count == 1 else 'go'}{origin} to {words.pile(target)}"

    def _shown(self, event: ev.Shown, step: Step) -> str:
        words, seats, pile, cards = self._words, event.seen_by, event.pile, event.cards
        known = self._cards([card for card in cards if card])
        if (holder := holder_of(pile)) is None:
            return f"{words.does(seats, 'see')} {known} in {words.pile(pile)}"
        is_shown_to_all = seats is not None and ev.Shown(None, pile, cards) in step
        if is_shown_to_all or (len(cards) == 1 and _is_answer(step, holder, *cards)):
            return ""
        to = "" if seats is None else f" to {words.whom(*seats)}"
        return f"{words.does(holder, 'show')} {known}{to}"

    def _detail(self, detail: ev.Kept, step: Step) -> str:
        """Describe a detail. The details that an auction leaves share one sentence."""
        words, key, first = self._words, detail.key, step[0]
        kept = {event.key: event.value for event in step if isinstance(event, ev.Kept)}
        declarer = seats_in(kept.get("declarer"), len(words.names))
        if declarer and (contract := contract_text(kept, self._auction)):
            if key == "declarer":
                return f"{words.does(declarer, 'declare')} {contract}"
            if key in CONTRACT_KEYS:
                return ""
        if key == "declarer" and detail.value is None:
            return "All have passed"
        if isinstance(first, ev.Answered) and first.question == _KEPT_AFTER.get(key):
            return ""
        named = with_names({key: detail.value}, words.names)[key]
        return self._fact(ev.Kept(detail.seen_by, key, named))

    def _fact(self, fact: ev.Noted | ev.Kept) -> str:
        earlier = self._facts.get(topic := (fact.key, fact.seen_by))
        self._facts[topic] = fact.value
        if fact.key in QUIET_NOTES or fact.value in (earlier, (), None):
            return ""
        to = "" if fact.seen_by is None else f" (told to {self._words.whom(*fact.seen_by)})"
        return capitalised(self._words.fact(fact.key, fact.value)) + to

    def _changed(self, field: str, value: Any, step: Step) -> str:
        words = self._words
        if field == "trump":
            return f"Trump is {words.suit(value)}" if value else "There is no trump"
        if not value:
            return ""
        if field == "turned":
            moves = (e for e in step if isinstance(e, ev.Moved) and e.target == TURNED)
            is_told = any(value in moved.cards for moved in moves)
            return "" if is_told else f"The turned card is {words.move(value)}"
        if field == "sides":
            return f"Sides: {sides_text(value, words.names)}"
        if field == "called":
            return f"{words.does(value[0], 'play')} with whoever holds {words.cards(value[1])}"
        if field == "sitting_out":
            is_void = all_sit_out(value, len(words.names))
            return "The deal is void" if is_void else words.does(value, "sit out")
        if field == "choosers":
            return ". ".join(
                f"{words.does(chooser, 'choose')} "
                + ("your cards" if owner == words.you else f"the cards of {words.names[owner]}")
                for owner, chooser in enumerate(value)
                if owner != chooser
            )
        return ""
