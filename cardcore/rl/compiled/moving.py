"""Checks actions, and carries them out."""

from cardcore.rl.compiled import records
from cardcore.rl.compiled.dealing import (
    added,
    ask,
    ask_bid,
    ask_pass,
    ask_play,
    next_phase,
    set_trump,
)
from cardcore.rl.compiled.records import NO_CARD, Batch, Match, Records, Setup
from cardcore.rl.compiled.scoring import end_deal
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Ints,
    RulesRecord,
    StateRecord,
    compiled,
    inlined,
)


@inlined
def _answer(setup: Setup, game: Match, action: int) -> int:
    """The bit of `game.legal` that an action stands for, or -1 if it is masked."""
    if game.question == records.PLAY or game.question == records.PASS:
        cards = setup.bits[action] & game.legal if 0 <= action < setup.cards else 0
        return kernel.lowest(cards) if cards else -1
    first = setup.first_action[game.question]
    allowed = first <= action < first + kernel.BITS and game.legal >> action - first & 1 != 0
    return int(action - first) if allowed else -1


@compiled
def first_masked(batch: Batch, actions: Ints) -> int:
    for row in range(len(actions)):
        if _answer(batch.setup, batch.games[row], actions[row]) < 0:
            return row
    return -1


@compiled
def to_actions(batch: Batch, rows: Ints, moves: Ints, actions: Ints) -> int:
    """Turn these rows' kernel moves into actions. Give a row whose move is illegal, or -1."""
    setup = batch.setup
    for row in rows:
        game, (card, call) = batch.games[row], kernel.split(moves[row])
        if game.question == records.PLAY:
            actions[row] = setup.column[card]
        else:
            answer = moves[row] if game.question == records.BID else call - kernel.HIGH
            actions[row] = setup.first_action[game.question] + answer
        if _answer(setup, game, actions[row]) < 0:
            return int(row)
    return -1


@compiled
def _ruled_out_by(setup: Setup, rules: RulesRecord, state: StateRecord, card: int) -> int:
    """The cards that would make this play illegal, as `inference.ruled_out` finds them."""
    twins, found = setup.bits[setup.column[card]], 0
    if not kernel.legal_cards(rules, state, setup.all_cards) & twins:
        for other in range(kernel.count(setup.all_cards)):
            if not kernel.legal_cards(rules, state, 1 << card | 1 << other) & twins:
                found |= 1 << other
    return found


@inlined
def _legal_calls(rules: RulesRecord, state: StateRecord, card: int, moves: Ints) -> int:
    legal = 0
    for place in range(kernel.legal_moves(rules, state, 1 << card, moves)):
        legal |= 1 << kernel.split(moves[place])[1] - kernel.HIGH
    return legal


@inlined
def _play(rules: RulesRecord, state: StateRecord, game: Match, seats: Records, move: int) -> None:
    kernel.apply(rules, state, move)
    if not state.place:
        game.leader = state.actor
        seats[state.actor].won += 1
        for seat in seats:
            seat.card, seat.call = NO_CARD, 0
    if state.tricks_left:
        ask_play(rules, state, game)
    else:
        game.question = records.NO_QUESTION


@inlined
def _bid(rules: RulesRecord, state: StateRecord, seats: Records, bid: int) -> None:
    if not rules.sealed:
        return kernel.apply(rules, state, bid)
    # The state is what bots are shown, so it hears no bid until the last is made.
    seats[state.actor].sealed_bid = bid
    state.actor = kernel.next_seat(rules, state.actor)
    for _ in range(rules.players if state.actor == state.first_bidder else 0):
        kernel.apply(rules, state, seats[state.actor].sealed_bid)


@compiled
def _pass(batch: Batch, row: int, card: int) -> None:
    game, state, seats = batch.games[row], batch.states[row], batch.seats[row]
    rules, seat = batch.rules[game.kind], seats[game.actor]
    seat.passed, seat.passed_twice = added(seat.passed, seat.passed_twice, card)
    picked = kernel.count(seat.passed) + kernel.count(seat.passed_twice)
    if picked < batch.plans[game.plan].pass_count:
        return ask_pass(state, game, seats, game.actor)
    if game.actor != game.dealer:
        return ask_pass(state, game, seats, kernel.next_seat(rules, game.actor))
    for taker in range(rules.players):
        own, given = seats[taker], seats[(taker - game.pass_step) % rules.players]
        once = state.hand[taker] & ~own.passed | state.twice[taker] & ~own.passed_twice
        twice = state.twice[taker] & ~own.passed
        state.hand[taker] = once | given.passed
        state.twice[taker] = twice | given.passed_twice | once & given.passed
    game.has_passed = True
    # Everybody can follow a shown card only if it was the whole hand.
    if rules.hand_size > 1:
        game.last_card = NO_CARD
    next_phase(batch, row)


@compiled
def make_moves(batch: Batch, rows: Ints, actions: Ints, rewards: Floats) -> None:
    """Make the legal `actions[row]` in each of these rows, and add to `rewards[row]`."""
    setup = batch.setup
    for row in rows:
        game, state, seats = batch.games[row], batch.states[row], batch.seats[row]
        rules, seat = batch.rules[game.kind], seats[game.actor]
        answer = _answer(setup, game, actions[row])
        if game.question == records.PLAY:
            seat.card = answer
            seat.played, seat.played_twice = added(seat.played, seat.played_twice, answer)
            if rules.has_duties:
                seat.ruled_out |= _ruled_out_by(setup, rules, state, answer)
            elif rules.kind[answer] != state.led and rules.kind[answer] < kernel.TOP:
                seat.ruled_out |= rules.suit_cards[state.led]
            if rules.called >> answer & 1:
                game.calling = answer
                calls = _legal_calls(rules, state, answer, batch.scratch.calls)
                ask(game, game.actor, records.CALL, calls)
            else:
                _play(rules, state, game, seats, answer)
        elif game.question == records.CALL:
            seat.call, card, game.calling = answer + kernel.HIGH, game.calling, NO_CARD
            _play(rules, state, game, seats, card + kernel.CALL * seat.call)
        elif game.question == records.BID:
            _bid(rules, state, seats, answer)
            if state.bids_left:
                ask_bid(rules, state, game)
            else:
                game.visible = -1
                next_phase(batch, row)
        elif game.question == records.TRUMP:
            set_trump(rules, state, answer)
            # Hands hidden for a blind bid stay hidden.
            game.visible = -1 if game.visible else 0
            next_phase(batch, row)
        else:
            _pass(batch, row, answer)
        if game.question == records.NO_QUESTION and not setup.followed:
            end_deal(batch, row, rewards[row])
