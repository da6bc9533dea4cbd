"""Begins games and deals, and runs the phases of a deal up to each one's first question."""

from cardcore.rl.compiled import records
from cardcore.rl.compiled.records import NO_CARD, Batch, DealPlan, Match, Records, Setup
from cardcore.rl.compiled.shuffling import CUT, DEAL, shuffle
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import Ints, RulesRecord, StateRecord, compiled, inlined


@inlined
def added(once: int, twice: int, card: int) -> tuple[int, int]:
    """A set of cards and the set of those in it twice, with one card more."""
    return once | 1 << card, twice | once & 1 << card


@inlined
def ask(game: Match, seat: int, question: int, legal: int) -> None:
    game.actor, game.question, game.legal = seat, question, legal


@inlined
def ask_bid(rules: RulesRecord, state: StateRecord, game: Match) -> None:
    legal = (2 << kernel.highest_bid(rules, state)) - (1 << rules.min_bid)
    barred = kernel.barred_bid(rules, state)
    ask(game, state.actor, records.BID, legal if barred < 0 else legal & ~(1 << barred))


@inlined
def ask_play(rules: RulesRecord, state: StateRecord, game: Match) -> None:
    ask(game, state.actor, records.PLAY, kernel.legal_cards(rules, state, state.hand[state.actor]))


@inlined
def ask_pass(state: StateRecord, game: Match, seats: Records, seat: int) -> None:
    left = state.hand[seat] & ~seats[seat].passed | state.twice[seat] & ~seats[seat].passed_twice
    ask(game, seat, records.PASS, left)


@inlined
def set_trump(rules: RulesRecord, state: StateRecord, trump: int) -> None:
    state.trump, state.trumps = trump, rules.suit_cards[trump]


@inlined
def _chooser(rules: RulesRecord, state: StateRecord, game: Match, rule: int) -> int:
    if rule != records.BIDDER_CHOOSES:
        return game.dealer if rule == records.DEALER_CHOOSES else game.leader
    return kernel.highest_bidder(rules, state)


@inlined
def _settle_trump(
    setup: Setup, plan: DealPlan, rules: RulesRecord, state: StateRecord, game: Match
) -> bool:
    """Turn cards until trump is set or a seat is asked for it, and say whether one is."""
    rule, place = plan.trump, rules.hand_size * rules.players
    while rule == records.TURN_UP or rule == records.LAST_CARD:
        if rule == records.LAST_CARD:
            game.last_card = game.cards[(game.dealer + 1) * rules.hand_size - 1]
            rule = plan.if_turned[game.last_card]
        elif place == setup.deck_size:
            rule = plan.fallback
        else:
            card = game.cards[place]
            game.aside, game.aside_twice = added(game.aside, game.aside_twice, card)
            kernel.take_out(state, card)
            rule, place = plan.if_turned[card], place + 1
    if rule <= records.NO_TRUMP:
        set_trump(rules, state, rule)
        return False
    if plan.after_cards and game.visible < 0:
        game.visible = plan.after_cards
    ask(game, _chooser(rules, state, game, rule), records.TRUMP, plan.trump_choices)
    return True


@compiled
def next_phase(batch: Batch, row: int) -> None:
    """Go through the phases after this one, until one asks a question."""
    game, state = batch.games[row], batch.states[row]
    plan, rules = batch.plans[game.plan], batch.rules[game.kind]
    while True:
        game.phase += 1
        phase = plan.phases[game.phase]
        if phase == records.HIDING:
            game.visible = 0
        elif phase == records.SHOWING:
            game.forehead = True
        elif phase == records.CYCLING:
            turn = game.number if plan.cycle_start < 0 else game.plan - plan.cycle_start
            set_trump(rules, state, plan.cycle[turn % plan.cycle_length])
        elif phase == records.SETTLING:
            if _settle_trump(batch.setup, plan, rules, state, game):
                return
        elif phase == records.PASSING:
            game.pass_step = plan.pass_steps[game.number % plan.pass_length]
            if game.pass_step:
                return ask_pass(state, game, batch.seats[row], game.leader)
        elif phase == records.BIDDING:
            return ask_bid(rules, state, game)
        else:
            kernel.start_play(rules, state)
            game.leader = state.actor
            return ask_play(rules, state, game)


@compiled
def begin_deal(batch: Batch, row: int) -> None:
    """Deal the cards of the game's deal `number`, from its `dealer`."""
    setup, game, state, seats = batch.setup, batch.games[row], batch.states[row], batch.seats[row]
    deals = len(batch.plans)
    game.plan = min(game.number, deals - 1) if setup.has_extra_deal else game.number % deals
    plan = batch.plans[game.plan]
    rules, game.kind = batch.rules[plan.kind], plan.kind
    kernel.copy(batch.starts[plan.kind, game.dealer], state)
    shuffle(setup, batch.scratch, game.seed, DEAL, game.number, plan.cards_needed, game.cards)
    spread = 1
    for seat in seats:
        spread = max(spread, abs(seat.total))
    for number in range(rules.players):
        for place in range(number * rules.hand_size, (number + 1) * rules.hand_size):
            kernel.give(state, number, game.cards[place])
        seat = seats[number]
        seat.won = seat.call = seat.ruled_out = 0
        seat.played = seat.played_twice = seat.passed = seat.passed_twice = 0
        seat.card, seat.standing = NO_CARD, (seat.total / spread + 1) / 2
    game.leader, game.progress = kernel.next_seat(rules, game.dealer), game.number % deals / deals
    game.aside = game.aside_twice = game.pass_step = 0
    game.forehead = game.has_passed = False
    game.calling = game.last_card = NO_CARD
    game.phase = game.visible = -1
    next_phase(batch, row)


@inlined
def _first_dealer(batch: Batch, game: Match) -> int:
    setup = batch.setup
    if not setup.most_cuts:
        return setup.first_dealer
    cutting = (1 << setup.players) - 1
    for again in range(setup.most_cuts):
        cards = kernel.count(cutting)
        if cards == 1:
            break
        shuffle(setup, batch.scratch, game.seed, CUT, again, cards, game.cards)
        highest = setup.heights[game.cards[0]]
        for place in range(cards):
            highest = max(highest, setup.heights[game.cards[place]])
        before = cutting
        for place in range(cards):
            if setup.heights[game.cards[place]] < highest:
                cutting ^= 1 << kernel.nth(before, place)
    return kernel.lowest(cutting)


@compiled
def begin_games(batch: Batch, rows: Ints) -> None:
    """Begin a game in each of these rows, from its `seed`."""
    for row in rows:
        game = batch.games[row]
        game.number, game.dealer = 0, _first_dealer(batch, game)
        for seat in batch.seats[row]:
            seat.total = seat.streak = seat.bags = 0
        begin_deal(batch, row)


@compiled
def begin_deals(batch: Batch, rows: Ints) -> None:
    for row in rows:
        begin_deal(batch, row)
