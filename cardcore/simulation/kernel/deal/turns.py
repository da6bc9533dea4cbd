"""Takes a deal through its steps: begins it, lists the legal moves, and makes one."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.bits import Rng, below, lowest
from cardcore.simulation.kernel.deal import auction, bids, exchanges, tricks, trump
from cardcore.simulation.kernel.deal.cards import give
from cardcore.simulation.kernel.deal.formulas import limit_bids
from cardcore.simulation.kernel.deal.seats import next_seat
from cardcore.simulation.kernel.jit import Ints, compiled, copy, inlined
from cardcore.simulation.kernel.layout import CALL, DECLINE, RulesRecord, StateRecord
from cardcore.simulation.kernel.parts import part


@inlined
def _start(rules: RulesRecord, state: StateRecord, step: int) -> bool:
    """Begin a step, and return whether it asks a question."""
    if step == layout.BIDDING:
        return bids.start_bids(rules, state) and limit_bids(rules, state)
    if step == layout.SETTLING:
        return trump.settle_trump(rules, state, rules.trump)
    if step == layout.PASSING:
        return exchanges.start_pass(rules, state)
    if step == layout.MAKING:
        return trump.start_making(rules, state)
    if step == layout.CALLING:
        first = (state.dealer + rules.first_caller) % rules.players
        return auction.ask_for_call(rules, state, first)
    if step == layout.TAKING:
        return exchanges.offer_kitty(rules, state)
    if step == layout.PARTNERING:
        return auction.find_partner(rules, state)
    if step == layout.CYCLING:
        trump.cycle_trump(rules, state)
    elif step == layout.LAYING:
        exchanges.lay_kitty(rules, state)
    elif step == layout.FILLING:
        exchanges.fill_hands(rules, state)
    elif step == layout.HIDING:
        state.visible = 0
    elif step == layout.SHOWING:
        state.forehead = True
    return False


@part(lambda tables: True)
def next_step(rules: RulesRecord, state: StateRecord) -> None:
    """Go through the steps after this one, until one asks a question or the deal is over."""
    while True:
        state.step += 1
        if rules.steps[state.step] == layout.PLAYING:
            tricks.start_play(rules, state)
            return
        if _start(rules, state, rules.steps[state.step]):
            return


@inlined
def reset(rules: RulesRecord, state: StateRecord, dealer: int, number: int) -> None:
    """Clear the state for a deal. The caller then fills in `cards`, `totals` and `carried`."""
    copy(rules.start, state)
    state.dealer, state.number, state.leader = dealer, number, next_seat(rules, dealer)


@compiled
def begin(rules: RulesRecord, state: StateRecord) -> None:
    """Deal the hands from `cards`, and go on to the first question."""
    for seat in range(rules.players):
        for place in range(seat * rules.first_cards, (seat + 1) * rules.first_cards):
            give(state, seat, state.cards[place])
    next_step(rules, state)


@compiled
def new_deal(rules: RulesRecord, state: StateRecord, dealer: int, number: int, rng: Rng) -> None:
    """Shuffle, and begin a deal in `state`."""
    reset(rules, state, dealer, number)
    for place in range(rules.deck_size):
        other = below(rng, place + 1)
        state.cards[place] = state.cards[other]
        state.cards[other] = rules.deck[place]
    begin(rules, state)


@inlined
def legal_set(rules: RulesRecord, state: StateRecord, hand: int, twice: int) -> int:
    """Return a bit for each legal move, or each legal card in trick play. Not for auctions."""
    question = state.question
    if question == layout.PLAY:
        return tricks.legal_cards(rules, state, hand)
    if question == layout.BID:
        return bids.legal_bids(rules, state)
    if question == layout.PASS:
        return hand
    if question == layout.DISCARD:
        return exchanges.legal_discards(rules, state, hand, twice)
    if question == layout.TRUMP:
        return rules.trump_choices
    if question == layout.NAME:
        return trump.legal_names(rules, state)
    if question == layout.PARTNER:
        return auction.legal_partners(rules, state, hand)
    return 0 if question == layout.OVER else 1 << DECLINE | 1 << layout.ACCEPT


@compiled
def legal_moves(rules: RulesRecord, state: StateRecord, hand: int, moves: Ints) -> int:
    """Write the actor's legal moves with this hand to `moves`, and return their count."""
    if state.question == layout.AUCTION:
        return auction.legal_calls(rules, state, moves)
    legal, found = legal_set(rules, state, hand, state.twice[state.actor]), 0
    while legal:
        move = lowest(legal)
        legal &= legal - 1
        calls = tricks.calls_for(rules, state, move) if state.question == layout.PLAY else 0
        moves[found] = move
        found += not calls
        while calls:
            moves[found] = move + CALL * lowest(calls)
            calls &= calls - 1
            found += 1
    return found


@inlined
def _asks_again(rules: RulesRecord, state: StateRecord, move: int) -> bool:
    """Make a move before the tricks, and return whether its step asks another question."""
    question = state.question
    if question == layout.BID:
        return bids.bid(rules, state, move) and limit_bids(rules, state)
    if question == layout.PASS:
        return exchanges.pick(rules, state, move)
    if question == layout.AUCTION:
        return auction.call(rules, state, move)
    if question == layout.TRUMP:
        return trump.choose_trump(rules, state, move)
    if question == layout.ORDER or question == layout.NAME:
        return trump.speak_on_trump(rules, state, move)
    if question == layout.ALONE:
        return trump.go_alone(state, move)
    if question == layout.DISCARD:
        if exchanges.discard(state, move):
            return True
        return rules.steps[state.step] == layout.MAKING and trump.offer_alone(rules, state)
    if question == layout.KITTY:
        state.kitty_left = move == DECLINE
        return move != DECLINE and exchanges.take_kitty(rules, state)
    state.called_card = move
    return False


@part(lambda tables: True)
def answer(rules: RulesRecord, state: StateRecord, move: int) -> None:
    """Make a move before the tricks."""
    if not _asks_again(rules, state, move):
        next_step(rules, state)


@compiled
def apply(rules: RulesRecord, state: StateRecord, move: int) -> None:
    """Make a move for the actor. A card that is passed or discarded may be `NO_CARD`."""
    if state.question == layout.PLAY:
        tricks.play(rules, state, move)
    else:
        answer(rules, state, move)
