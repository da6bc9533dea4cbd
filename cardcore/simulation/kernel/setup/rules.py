"""Numbers a deal's cards and moves, and writes its tables into the record that the kernel reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from cardcore.engine.rules import DealRules, Rules
from cardcore.model.cards import Card
from cardcore.model.moves import NO_TRUMP, Move
from cardcore.model.tables import STEPS, VARIABLES
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.layout import NO_CARD, NO_SUIT, NOBODY, RulesRecord
from cardcore.simulation.kernel.parts import load_parts
from cardcore.simulation.kernel.setup.programs import assemble
from cardcore.simulation.kernel.setup.ranks import faces_of, fill_ranks
from cardcore.simulation.tables import DealTables, card_bits, suits_of, tables_of

# The fields of the tables that the record holds as they are, and those that are sets of cards.
_NUMBERS = (
    *("must_follow", "must_trump", "must_undertrump", "must_beat", "must_overtrump"),
    *("must_break_trump", "declarer_bids_first", "min_bid", "cap_sides", "hook", "sealed", "blind"),
    *("nil_tricks_count", "per_bag", "last_trick", "after_cards", "pass_count"),
    *("stick_the_dealer", "discard_turned", "may_go_alone", "turned_to_maker", "kitty_size"),
    *("kitty_shown", "kitty_optional", "partner_is_called", "first_caller", "pass_is_final"),
    *("dealer_may_match", "may_trump", "may_undertrump", "partner_excuses", "later_wins"),
    *("equals_cancel", "lead_sets_trump", "changes_trump", "has_twists", "carry_over"),
    *("has_duties", "must_weigh_cards", "has_extras"),
)
_OR_NEGATIVE = ("first_to_draw", "first_bidder", "cycle_start", "rounds")
_CARDS = ("always_playable", "only_when_void", "first_trick_bars", "held_back", "breakers")


def multiset(bits: Iterable[int]) -> tuple[int, int, int]:
    """Return these cards as the kernel's multiset, which `with_card` describes."""
    copies = Counter(bits)
    once, twice = (sum(1 << bit for bit in copies if copies[bit] > n) for n in (0, 1))
    more = sum(max(n - 2, 0) << 4 * (bit % 16) for bit, n in copies.items())
    return once, twice, (more + 2**63) % 2**64 - 2**63


class KernelRules:
    """Numbers the cards and moves of a deal, and holds its rules as the kernel's `record`."""

    def __init__(self, rules: Rules, deal: DealRules, tables: DealTables) -> None:
        self.tables, self.record, deck = tables, RulesRecord.new(), rules.deck
        self.game, self.deal = rules, deal
        self.bits = card_bits(deck) or {}
        """The bit of each copy of each card."""
        self.cards: list[Card] = [card for card, own in self.bits.items() for _ in {*own}]
        """The card at each bit."""
        self.suits, self.calls = suits_of(deck), ["", *tables.calls]
        self._masks = {card: multiset(own)[0] for card, own in self.bits.items()}
        suits: list[Move] = [*self.suits]
        self.answers: dict[int, Sequence[Move]] = {
            layout.BID: range(layout.BITS),
            layout.TRUMP: [*suits, *[""] * (NO_SUIT - len(suits)), NO_TRUMP],
            layout.ORDER: ("pass", "order"),
            layout.NAME: ["pass", *suits],
            layout.ALONE: ("together", "alone"),
            layout.AUCTION: ["pass", "double", "redouble", *(c.move for c in tables.contracts)],
            layout.KITTY: ("leave", "take"),
            **dict.fromkeys([layout.PLAY, layout.PASS, layout.DISCARD, layout.PARTNER], self.cards),
        }
        """For each question, the answer that each kernel move stands for, not counting a call."""
        self._copy_tables()
        self._fill_table(rules, deal)
        fill_ranks(self.record, self.cards, deck, tables)
        self._fill_play()
        self._fill_scoring(rules)
        self._fill_honours()
        self._fill_formulas()
        self._fill_steps()
        self._fill_auction()
        self._fill_start(rules)

    def mask(self, cards: Iterable[Card]) -> int:
        return sum(self._masks.get(card, 0) for card in set(cards))

    def bit_in(self, hand: int, card: Card) -> int:
        """Return the bit of a copy of the card that this hand holds."""
        return next(bit for bit in self.bits[card] if hand >> bit & 1)

    def trump_number(self, trump: str | None) -> int:
        """Return the number of a trump, or of a trump rule."""
        if trump in layout.TRUMP_RULES:
            return layout.TURN_UP + layout.TRUMP_RULES.index(trump)
        return self.answers[layout.TRUMP].index(trump or NO_TRUMP)

    def _copy_tables(self) -> None:
        record, tables = self.record, self.tables
        for name in _NUMBERS:
            setattr(record, name, getattr(tables, name))
        for name in _OR_NEGATIVE:
            setattr(record, name, -1 if (value := getattr(tables, name)) is None else value)
        for name in _CARDS:
            setattr(record, name, self.mask(getattr(tables, name)))

    def _fill_table(self, rules: Rules, deal: DealRules) -> None:
        record, spare = self.record, {card: iter(own) for card, own in self.bits.items()}
        record.players, record.sides, record.deals = (
            rules.players,
            len(rules.sides),
            len(rules.deals),
        )
        record.hand_size, record.first_cards = deal.hand_size, (*deal.hand_sizes, deal.hand_size)[0]
        for number, side in enumerate(rules.sides):
            record.side[[*side]], record.first_seat[number] = number, side[0]
        record.deck_size, record.all_cards = len(rules.deck.cards), self.mask(self.cards)
        record.deck[: record.deck_size] = [next(spare[card]) for card in rules.deck.cards]
        record.suits = sum(1 << self.suits.index(suit) for suit in rules.deck.suits)

    def _fill_play(self) -> None:
        record, tables = self.record, self.tables
        record.first_lead = layout.LEADERS.index(tables.first_lead)
        record.opening = self.mask(filter(None, [tables.opening]))
        record.has_faces = bool(tables.faces)
        record.same[: len(self.cards)] = [self._masks[card] for card in self.cards]
        for trump in tables.decks.keys() & tables.exempt:
            record.exempt[self.trump_number(trump)] = self.mask(tables.exempt[trump])
        record.sets_trump[:] = record.then_trump[:] = -1
        for place, face in faces_of(self.cards, tables).items():
            for name in "sets_trump", "then_trump":
                if rule := getattr(face, name):
                    getattr(record, name)[place] = self.trump_number(rule)
        record.max_bid = record.hand_size if tables.max_bid is None else tables.max_bid

    def _fill_scoring(self, rules: Rules) -> None:
        record, tables = self.record, self.tables
        record.sign = -1 if rules.lowest_wins else 1
        record.scores_cards = not (tables.scores or tables.formula)
        record.has_points = bool(record.points_under.any() or tables.captures)
        costs = {card: points for card, points in tables.card_points.items() if points > 0}
        record.point_cards = self.mask(filter(tables.card_points.get, tables.card_points))
        record.penalty_cards = self.mask(costs)
        if len({*costs.values()}) > 1:
            record.costliest = self.mask(c for c in costs if costs[c] == max(costs.values()))
        record.nil_made, record.nil_failed = tables.nil
        record.sweep_own, record.sweep_others = tables.sweep
        record.has_nil = any(tables.nil)
        record.kitty_for = layout.KITTY_OWNERS.index(tables.kitty_for)
        most_bid = record.hand_size * max(map(len, rules.sides))
        record.score_rows = 1 if tables.first_bidder is None else most_bid + 1
        for contract, row in enumerate(tables.scores[: record.score_rows]):
            record.scores[contract, : record.hand_size + 1] = row[: record.hand_size + 1]

    def _fill_honours(self) -> None:
        for trump in self.tables.decks.keys() & self.tables.honours:
            number, honours = self.trump_number(trump), self.tables.honours[trump]
            self.record.honours[number] = len(honours)
            for row, (points, cards, *flags) in enumerate(honours):
                bits = sum(1 << self.bits[card][0] for card in cards)
                self.record.honour[number, row] = [points, bits, *flags]

    def _fill_formulas(self) -> None:
        record, tables = self.record, self.tables
        formulas = {name: getattr(tables, name) for name in ("formula", "made", "until", "carry")}
        limits = "min_bid_formula", "max_bid_formula", "hook_formula"
        formulas.update(zip(limits, tables.bid_limits or (), strict=False))
        for name, formula in formulas.items():
            assemble(formula, [*VARIABLES, *tables.given], getattr(record, name))

    def _fill_steps(self) -> None:
        record, tables, number = self.record, self.tables, self.trump_number
        record.steps[:] = layout.PLAYING
        record.steps[: len(tables.steps)] = [*map(STEPS.index, tables.steps)]
        record.pass_length, record.cycle_length = len(tables.pass_steps), len(tables.cycle)
        record.pass_steps[: record.pass_length] = [n % record.players for n in tables.pass_steps]
        record.partner_card = self.bits[tables.partner_card][0] if tables.partner_card else NO_CARD
        record.cycle[: record.cycle_length] = [*map(number, tables.cycle)]
        record.trump, record.fallback = number(tables.trump), number(tables.fallback)
        record.trump_choices = sum(1 << number(choice) for choice in {*tables.trump_choices})
        for bit, card in enumerate(self.cards):
            rule = tables.if_turned.get(card)
            record.if_turned[bit] = number(rule) if rule else layout.OWN_SUIT

    def _fill_auction(self) -> None:
        record, tables = self.record, self.tables
        record.contracts = len(tables.contracts)
        record.may_double = tables.doubling != "none"
        record.double_is_final = tables.doubling == "final"
        record.last_must_bid = tables.all_pass == "forced"
        record.plays_if_all_pass = tables.all_pass == "play"
        for place, contract in enumerate(tables.contracts):
            for name in "height", "level", "value", "alone", "is_open":
                getattr(record, name)[place] = getattr(contract, name)
            record.after[place] = -1 if contract.after is None else contract.after
            record.names[place] = self.trump_number(contract.trump) if contract.names_trump else -1

    def _fill_start(self, rules: Rules) -> None:
        record, state = self.record, self.record.start
        for name in "first_leader", "opener", "declarer", "last_to_act", "discarder":
            setattr(state, name, NOBODY)
        for name in "turned", "last_card", "called_card", "cards", "move_of":
            setattr(state, name, NO_CARD)
        for name in "step", "visible", "offer", "beaters", "call_beaters", "bid", "offered":
            setattr(state, name, -1)
        state.trump = state.proposed = NO_SUIT
        state.wild, state.led, state.stake = record.wild, layout.OPEN, 1
        state.playing, state.tricks_left = record.players, record.hand_size
        state.min_bid, state.max_bid, state.hook = record.min_bid, record.max_bid, record.hook
        state.top = record.players * record.first_cards
        deck = record.deck[: record.deck_size].tolist()
        state.out, state.out_twice, state.out_more = multiset(deck)
        for side in rules.sides:
            state.team[[*side]] = sum(1 << seat for seat in side)


@lru_cache(maxsize=32)
def _prepare(rules: Rules) -> None:
    """Compile everything that the game's deals need, because a bot's later moves may be timed."""
    for deal in dict.fromkeys(rules.deals):
        if not isinstance(tables := tables_of(rules, deal), str):
            load_parts(tables)


@lru_cache(maxsize=256)
def kernel_rules(rules: Rules, deal: DealRules) -> KernelRules | None:
    """Return the kernel's rules for a deal, or None if tables cannot express it."""
    tables = tables_of(rules, deal)
    if isinstance(tables, str):
        return None
    _prepare(rules)
    return KernelRules(rules, deal, tables)
