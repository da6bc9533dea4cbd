"""Collects a deal's rules into tables for the kernel, or explains why that is impossible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from cardcore.engine.rules import DealRules, Rules, VaryingScores, scoring_parts
from cardcore.engine.trick_play import TrickPlay
from cardcore.model.cards import Card, Suit, is_standard
from cardcore.model.deck import Deck
from cardcore.model.moves import CALLS, Call
from cardcore.model.tables import VARIABLES, CardFace, Tables
from cardcore.simulation.formula_code import code_of
from cardcore.simulation.table_faults import faults_in

# A set of cards is one machine word, and so is a set of calls.
MOST_BITS, MOST_CARDS, MOST_SUITS, MOST_CALLS = 63, 128, 12, 62
LONGEST_CYCLE, MOST_CAPTURES, MOST_GIVEN, LONGEST_FORMULA = 64, 50, 4, 2000
LONGEST_CHOICE, MOST_HONOURS = 512, 64
# The copies of a card beyond two are counted in one of sixteen counters of four bits.
_COUNTERS, _MOST_COPIES = 16, 17


@dataclass
class DealTables(Tables):
    """Holds the tables of one deal, and the first phase from which they apply."""

    settled_at: int = 0
    """The index of the first phase that the kernel plays. `State` plays the earlier phases."""
    has_late_steps: bool = False
    """Whether something other than play follows the bids."""

    is_basic: bool = False
    """Whether the deal belongs to the family that the basic networks play.

    That means fixed sides, following suit with the hands as dealt or passed, the four standard
    suits, no special cards except jokers, wizards and jesters, and scoring by a table or by cards.
    """

    _inner_formula: str | None = field(default=None, repr=False, compare=False)

    def add(self, rule: object) -> bool:
        before, earlier, self._inner_formula = self.formula, self._inner_formula, None
        added = super().add(rule)
        # Reject a scoring that wraps a formula but changes only `scores` or `card_points`, because
        # the formula would ignore the change.
        is_left_alone = self.formula == self._inner_formula
        self._inner_formula = earlier if self.formula == before else self.formula
        return added and not is_left_alone

    @property
    def all_faces(self) -> list[CardFace]:
        return [face for own in self.faces.values() for face in own.values()]

    @property
    def changes_trump(self) -> bool:
        """Whether a special card may change trump."""
        return any(face.sets_trump or face.then_trump for face in self.all_faces)

    @property
    def has_twists(self) -> bool:
        """Whether a trick can have any effect beyond giving its cards' points to the strongest
        card.
        """
        faces = any(face.catches or face.destroys_trick for face in self.all_faces)
        trump = self.changes_trump or self.lead_sets_trump
        is_open = any(contract.is_open for contract in self.contracts)
        return faces or trump or is_open or self.equals_cancel or any(self.honours.values())

    @property
    def has_exceptions(self) -> bool:
        """Whether any rule lifts the duties in a trick, or bars undertrumping."""
        lifted = self.may_trump or self.partner_excuses or any(self.exempt.values())
        return lifted or not self.may_undertrump

    @property
    def has_duties(self) -> bool:
        """Whether anything but following suit limits the legal cards."""
        duties = self.must_trump, self.must_beat, self.must_overtrump, self.must_break_trump
        limits = self.opening, self.first_trick_bars, self.held_back, self.only_when_void
        demands = (face.demands_highest for face in self.all_faces)
        return any((*duties, *limits, *demands, self.always_playable, self.has_exceptions))

    @property
    def must_weigh_cards(self) -> bool:
        """Whether a duty to beat the trick applies where card strength alone does not decide the
        winner.
        """
        beats = self.must_beat or self.must_overtrump or not self.must_undertrump
        return beats and bool(self.faces or self.equals_cancel)

    @property
    def has_extras(self) -> bool:
        return self.first_to_draw is not None or bool(self.until)

    @property
    def calls(self) -> list[str]:
        """All the calls that can be made with a card. The jokers' calls always come first."""
        return [*dict.fromkeys([*CALLS, *(c for own in self.faces.values() for c in own if c)])]


def suits_of(deck: Deck) -> list[Suit]:
    """Return every suit that may be led or be trump. The standard four always come first."""
    return [*dict.fromkeys([*Suit, *deck.suits, *deck.other_trumps])]


def card_bits(deck: Deck) -> dict[Card, list[int]] | None:
    """Return the bit of each copy of each card, or None if the deck does not fit in a word.

    Each suit's bits are contiguous, weakest first, and cards with no suit come last. Two copies
    share a bit, or all copies do if there is no room otherwise.
    """
    copies, suits = Counter(deck.cards), suits_of(deck)

    def order(card: Card) -> tuple[int, int]:
        suit, rank = deck.ranking[card]
        return suits.index(suit) if suit else len(suits) + (rank <= 0), rank

    for sharing in 2, _MOST_COPIES:
        bits, used = {}, 0
        for card in sorted(copies, key=order):
            bits[card] = [used + copy // sharing for copy in range(copies[card])]
            used = bits[card][-1] + 1
        shared = [bit for card, own in bits.items() if copies[card] > 1 for bit in {*own}]
        has_counters = sharing == 2 or len({bit % _COUNTERS for bit in shared}) == len(shared)
        if used <= MOST_BITS and has_counters and len(deck.cards) <= MOST_CARDS:
            return bits
    return None


def tables_of(rules: Rules, deal: DealRules) -> DealTables | str:
    """Return the deal's tables, or a clause that says what the tables cannot express."""
    decks = {trump: rules.deck.under(trump) for trump in (*suits_of(rules.deck), None)}
    play, tables = deal.play, DealTables(decks=decks)
    if play is None:
        return "the game is not played in tricks"
    if play is not deal.phases[-1] or not (type(play) is TrickPlay or tables.add(play)):
        return "the kernel does not know how its tricks are played"
    if card_bits(rules.deck) is None or len(suits_of(rules.deck)) > MOST_SUITS:
        return f"the deck is too large, with over {MOST_BITS} different cards or many copies"
    for rule, what in _rules_of(deal, play):
        if rule is not None and not tables.add(rule):
            return f"no table says {what}"
    if tables.formula and deal.card_points and not _add_counting(tables, deal):
        return "no table says how card points are counted"
    _add_phases(tables, deal)
    try:
        _add_jokers(tables, rules.deck)
        faults = faults_in(tables, rules, deal, suits_of(rules.deck))
        reason = next(chain(faults, _limits_passed(tables, rules, deal)), None)
    except (TypeError, ValueError, AttributeError) as error:
        return f"a rule has written a value of the wrong kind in the tables ({error})"
    if reason:
        return reason
    tables.is_basic = _is_basic(tables, rules.deck)
    return tables


def _is_basic(tables: DealTables, deck: Deck) -> bool:
    is_usual_deck = deck.ranks_alike and all(is_standard(c) for c in deck.ranking if c.suit)
    faces = {face.name for face in tables.all_faces}
    extras = (
        *(tables.formula, tables.until, tables.always_playable, tables.only_when_void),
        *(tables.has_twists, tables.has_exceptions, tables.bid_limits, tables.must_weigh_cards),
    )
    return (
        is_usual_deck
        and tables.must_follow
        and tables.first_to_draw is None
        and not (any(extras) or tables.must_overtrump or faces - {"high", "low"})
        and {*tables.steps} <= {"hide", "trump", "cycle", "pass", "forehead", "bids"}
        and all(len(own) <= 2 * len({*own}) for own in (card_bits(deck) or {}).values())
    )


def _rules_of(deal: DealRules, play: TrickPlay) -> Iterator[tuple[object, str]]:
    yield play.winner, "who wins a trick"
    yield play.legal_plays, "which cards may be played"
    yield play.first_lead, "who leads"
    yield play.calls, "what is declared with a card"
    yield play.until, "when the play ends"
    yield from ((act, "what happens after a card") for act in deal.after_card)
    yield from ((act, "what happens after a trick") for act in deal.after_trick)
    yield deal.legal_bids, "which bids may be made"
    yield deal.scoring, "how a deal is scored"


def _add_counting(tables: Tables, deal: DealRules) -> bool:
    """Add card points that a formula reads, without making them the score."""
    formula, scored, tables.formula = tables.formula, (tables.card_points, tables.carry_over), ""
    added, tables.formula = tables.add(deal.card_points), formula
    # The tables hold one value for each card.
    is_alike = scored == (tables.card_points, tables.carry_over)
    is_alike &= not (tables.captures or tables.points_by_trump)
    return added and (is_alike or "card_score" not in formula)


def _add_phases(tables: DealTables, deal: DealRules) -> None:
    """Add the phases' steps. If `State` must play any phase, it plays all except final bids."""
    is_whole, steps_end = True, 0
    for place, phase in enumerate(deal.phases[:-1], 1):
        had_bids, before = tables.first_bidder is not None, len(tables.steps)
        added = tables.add(phase)
        if tables.first_bidder is not None and not had_bids:
            tables.add_step("bids")
        # A phase that adds no step is harmless, unless it has questions, which the kernel would
        # skip.
        is_whole &= added and bool(tables.steps[before:] or not phase.questions)
        if not added or any(step != "bids" for step in tables.steps[before:]):
            steps_end = place
            # A phase after the bids may change trump or the hands, so the bids say little about
            # them.
            tables.has_late_steps |= had_bids
    tables.blind |= tables.has_late_steps
    if not is_whole:
        tables.settled_at = steps_end
        tables.steps = ["bids"] * ("bids" in tables.steps and not tables.has_late_steps)


def _add_jokers(tables: Tables, deck: Deck) -> None:
    """Expand the cards in `called` into explicit faces."""
    faces = {**tables.faces}
    for card in tables.called:
        for is_led in False, True:
            suits = deck.suits if is_led and tables.names_suit else [None]
            high = CardFace("high", 1, later_wins=True, demands_highest=tables.names_suit)
            faces[card, is_led] = {
                str(Call(face is high, suit)): face._replace(suit=suit)
                for face in (high, CardFace("low", 0))
                for suit in suits
            }
    tables.faces = faces


def _longest_choice(tables: DealTables, deal: DealRules, deck: Deck) -> int:
    """Return the most legal moves that a seat can have, plus two."""
    bits = card_bits(deck) or {}
    calls = Counter[Card]()
    for (card, _), faces in tables.faces.items():
        calls[card] = max(calls[card], len(faces))
    plays = sorted((calls[card] or 1 for card in bits for _ in {*bits[card]}), reverse=True)
    return max(sum(plays[: deal.hand_size]), len(tables.contracts) + 1) + 2


def _clashes(tables: DealTables, deck: Deck) -> Iterator[str]:
    """Yield the combinations of rules that the kernel supports separately but not together."""
    if tables.equals_cancel and (tables.faces or tables.later_wins):
        yield "equal cards cancel, among special cards that do more than rank"
    if tables.partner_excuses and tables.faces:
        yield "a partner excuses, among special cards that do more than rank"
    named = {face.suit for face in tables.all_faces if face.suit}
    if not all(own.suited(suit) for own in tables.decks.values() for suit in named):
        yield "a special card may name a suit that has no cards under some trump"
    if tables.settled_at and (tables.changes_trump or tables.lead_sets_trump):
        yield "trump changes in play, after a phase that no table describes"
    is_wild_alike = all(own.suited(None) == deck.suited(None) for own in tables.decks.values())
    if tables.changes_trump and (tables.points_by_trump or not is_wild_alike):
        yield "a card changes trump, and with it what cards count or which are special"
    if tables.lead_sets_trump and any(face.sets_trump for face in tables.all_faces):
        yield "both the first lead and a special card set trump"
    turns = any("turn-up" in (face.sets_trump, face.then_trump) for face in tables.all_faces)
    if turns and tables.first_to_draw is not None:
        yield "a card turns up a new trump while cards are drawn"


def _formula_faults(tables: DealTables) -> Iterator[str]:
    formulas = tables.formula, tables.made, tables.until, tables.carry, *(tables.bid_limits or ())
    for formula in filter(None, formulas):
        try:
            instructions, numbers = code_of(formula, (*VARIABLES, *tables.given))
        except ValueError as error:
            yield str(error)
            return
        if max(len(instructions), 2 * len(numbers)) > LONGEST_FORMULA:
            yield "its formulas are too long"


def _limits_passed(tables: DealTables, rules: Rules, deal: DealRules) -> Iterator[str]:
    if (len(tables.scores) > 1 or tables.needs_bids) and tables.first_bidder is None:
        yield "no table says how bids are made"
    most_bid = deal.hand_size if tables.max_bid is None else tables.max_bid
    most_bid *= max(map(len, rules.sides))
    if tables.first_bidder is not None and 0 < len(tables.scores) <= most_bid:
        yield "no table says what every bid scores"
    forms_sides = "makers" in tables.steps and len(rules.sides) == rules.players > 2
    is_by_fixed_sides = any(isinstance(part, VaryingScores) for part in scoring_parts(deal.scoring))
    if is_by_fixed_sides and (forms_sides or "partner" in tables.steps):
        yield "it scores the table's fixed sides, while a formula reads the deal's own"
    if tables.scores and tables.first_to_draw is not None:
        yield "no table says what every number of tricks scores"
    if _longest_choice(tables, deal, rules.deck) > LONGEST_CHOICE:
        yield f"a seat may have more than {LONGEST_CHOICE - 2} moves to choose from"
    if deal.hand_sizes and (len({*deal.hand_sizes}) > 1 or "fill" not in tables.steps):
        yield "no table says how its cards are dealt"
    if tables.first_to_draw is not None and tables.settled_at:
        yield "cards are drawn, after a phase that no table describes"
    if max(len(tables.cycle), len(tables.pass_steps)) > LONGEST_CYCLE:
        yield f"a cycle of trumps or passes is longer than {LONGEST_CYCLE} deals"
    if len(tables.calls) > MOST_CALLS or len(tables.captures) > MOST_CAPTURES:
        yield "it has too many special cards"
    if len(tables.given) > MOST_GIVEN or (tables.given and not tables.settled_at):
        yield "no table says how a deal is scored"
    if any(len(own) > MOST_HONOURS for own in tables.honours.values()):
        yield "it has too many honours"
    yield from _clashes(tables, rules.deck)
    yield from _formula_faults(tables)


def search_path(rules: Rules) -> str:
    """Return a sentence that says whether search runs on the kernel in this game."""
    reasons = [found for deal in rules.deals if isinstance(found := tables_of(rules, deal), str)]
    if not reasons and not all(getattr(tables_of(rules, d), "is_basic", True) for d in rules.deals):
        return (
            "The kernel can play these rules. Search plays rollouts on this fast path only with "
            "networks that were trained on the same rules. Such networks ship for the presets."
        )
    if not reasons:
        return "Search takes the fast path, because these rules run on the compiled kernel."
    which = "" if len(reasons) == len(rules.deals) else " in some deals"
    return f"Search takes the slower path through the ordinary state{which}, as {reasons[0]}."
