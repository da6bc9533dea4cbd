"""Fills the records of a batch from the forms of a game."""

from cardcore.engine.rules import DealRules
from cardcore.model.cards import Suit
from cardcore.model.moves import CALLS
from cardcore.rl.compiled import records
from cardcore.rl.compiled.records import TRUMP_RULES, Batch, Buffers, DealPlan, Match, Seat, Setup
from cardcore.rl.encoding import Encoding
from cardcore.rl.forms import DealForm, Forms, GameForm
from cardcore.rl.standard import TOTAL_SCALE
from cardcore.simulation.kernel import KernelRules, kernel_rules
from cardcore.simulation.kernel.primitives import RulesRecord, StateRecord


def new_batch(
    encoding: Encoding, forms: Forms, size: int, followed: bool
) -> tuple[Batch, list[KernelRules]]:
    """A batch in which no game has begun, and the kernel's rules for each kind of deal."""
    rules, game = encoding.rules, forms.game or GameForm()
    players, numbers = rules.players, {deal: number for number, deal in enumerate(forms.deals)}
    kinds = [kind for deal in forms.deals if (kind := kernel_rules(rules, deal))]
    batch = Batch(
        Setup.new(),
        Buffers.new(),
        DealPlan.zeros(len(rules.deals)),
        RulesRecord.zeros(len(kinds)),
        StateRecord.zeros(len(kinds) * players).reshape(-1, players),
        Match.zeros(size),
        StateRecord.zeros(size),
        Seat.zeros(size * players).reshape(size, players),
    )
    for number, kind in enumerate(kinds):
        batch.rules[number] = kind.record
        for dealer in range(players):
            batch.starts[number, dealer] = kind.start(dealer, None)
    batch.setup.followed = followed
    batch.setup.has_extra_deal = rules.deals[-1].segment.extra
    _set_layout(batch.setup, encoding, kinds[0])
    _set_game(batch.setup, game, kinds[0])
    for place, (plan, deal) in enumerate(zip(batch.plans, rules.deals, strict=True)):
        plan.kind = numbers[deal]
        _set_phases(plan, deal, forms.deals[deal], kinds[plan.kind])
        plan.counts_for_streak = plan.has_bids and deal.hand_size in game.streak_hands
        plan.starts_set = place == deal.numbers[0]
        plan.ends_set = place == deal.numbers[-1] and not deal.segment.extra
    return batch, kinds


def _set_layout(setup: Setup, encoding: Encoding, kind: KernelRules) -> None:
    setup.players, setup.layout_version = encoding.rules.players, encoding.layout
    setup.seats, setup.most, setup.cards = encoding.seats, encoding.most, len(encoding.cards)
    first, second = (encoding.pieces[f"dealt {step}"].slice.start for step in (0, 1))
    setup.seat_width, setup.total_scale = second - first, TOTAL_SCALE
    firsts = {records.BID: 0, records.TRUMP: Suit.CLUBS, records.CALL: next(iter(CALLS))}
    for question, move in firsts.items():
        setup.first_action[question] = encoding.actions[move]
    setup.column[: len(kind.cards)] = [encoding.actions[card] for card in kind.cards]
    setup.bits[: setup.cards] = [kind.mask([card]) for card in encoding.cards]
    spare = {card: iter(bits) for card, bits in kind.bits.items()}
    deck = [next(spare[card]) for card in encoding.rules.deck.cards]
    setup.deck_size, setup.all_cards = len(deck), kind.mask(kind.cards)
    setup.deck[: len(deck)] = deck


def _set_game(setup: Setup, game: GameForm, kind: KernelRules) -> None:
    for name in "first_dealer", "most_cuts", "scheduled", "target", "floor", "play_on", "max_deals":
        setattr(setup, name, getattr(game, name))
    setup.heights[: len(kind.cards)] = [game.heights.get(card, 0) for card in kind.cards]
    setup.next_dealer = records.DEALERS.index(game.next_dealer)
    setup.streak_length, setup.streak_made, setup.streak_missed = game.streak
    setup.set_bonus, setup.set_best_deal = game.clean_set
    setup.bag_limit, setup.bag_penalty = game.bags


def _set_phases(plan: DealPlan, deal: DealRules, form: DealForm, kind: KernelRules) -> None:
    phases = [*map(records.PHASES.index, form.phases), records.TRICKS]
    plan.phases[: len(phases)] = phases
    plan.has_bids = records.BIDDING in phases
    needed = deal.hand_size * kind.record.players + 1
    turns_again = "turn-up" in form.if_turned.values()
    plan.cards_needed = len(kind.deck) if turns_again else min(needed, len(kind.deck))
    plan.trump, plan.fallback = TRUMP_RULES.index(form.trump), TRUMP_RULES.index(form.fallback)
    for bit, card in enumerate(kind.cards):
        rule, suit = form.if_turned.get(card), min(kind.record.kind[bit], records.NO_TRUMP)
        plan.if_turned[bit] = TRUMP_RULES.index(rule) if rule else suit
    plan.trump_choices = sum(1 << TRUMP_RULES.index(choice) for choice in form.trump_choices)
    plan.after_cards, plan.pass_count = min(form.after_cards, deal.hand_size), form.pass_count
    plan.cycle_start = -1 if form.cycle_start is None else form.cycle_start
    plan.cycle_length, plan.pass_length = len(form.cycle), len(form.pass_steps)
    plan.cycle[: len(form.cycle)] = [*map(TRUMP_RULES.index, form.cycle)]
    plan.pass_steps[: len(form.pass_steps)] = [s % kind.record.players for s in form.pass_steps]
