"""Applies actions, and records what each one reveals to the seats."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.batch import knowing
from cardcore.simulation.kernel.batch.asking import answer_of, put_question
from cardcore.simulation.kernel.batch.records import ALOUD, DECLARE, Batch, Seat, Setup
from cardcore.simulation.kernel.batch.scoring import end_deal
from cardcore.simulation.kernel.batch.streaming import fetch
from cardcore.simulation.kernel.deal.cards import with_card
from cardcore.simulation.kernel.deal.tricks import calls_for, legal_cards, play
from cardcore.simulation.kernel.deal.turns import apply
from cardcore.simulation.kernel.jit import Doubles, Ints, compiled, inlined, linked
from cardcore.simulation.kernel.layout import CALL, NO_CARD, TOP, RulesRecord, StateRecord

_QUIET = 1 << layout.BID | 1 << layout.PASS | 1 << layout.AUCTION
"""The questions whose answers move no card from the stock, unless they end their step."""
_READ = StateRecord.layout.fields["card_points"][1]  # type: ignore[index]
"""The number of leading bytes of a state that playing a card usually reads."""


@linked
def _rule_out(setup: Setup, rules: RulesRecord, state: StateRecord, seat: Seat, card: int) -> None:
    """Note the cards that would have made a play illegal, as `inference.ruled_out` finds them."""
    twins = setup.twins[setup.column[card]]
    if legal_cards(rules, state, rules.all_cards) & twins:
        return
    # Only whole suits are observed, so the cards of no suit need not be tried.
    for suit in range(TOP):
        cards = rules.suit_under[state.trump, suit]
        others = cards & ~seat.ruled_out
        if others and not legal_cards(rules, state, 1 << card | cards) & twins:
            while others:
                other = others & -others
                if not legal_cards(rules, state, 1 << card | other) & twins:
                    seat.ruled_out |= other
                others ^= other
            seat.voids |= (cards & ~seat.ruled_out == 0) << suit


@inlined
def _show_card(batch: Batch, row: int, rules: RulesRecord, state: StateRecord, card: int) -> None:
    """Note that the actor plays a card, before the kernel does."""
    seat = batch.seats[row, state.actor]
    played = with_card(seat.played, seat.played_twice, seat.played_more, card)
    seat.played, seat.played_twice, seat.played_more = played
    if rules.has_duties:
        _rule_out(batch.setup, rules, state, seat, card)
    else:
        kind, led = rules.kind_under[state.trump, card], state.led
        has_cards = rules.suit_under[state.trump, led] != 0
        seat.voids |= ((kind != led) & (kind < TOP) & has_cards & rules.must_follow) << led
    if seat.known and seat.known >> knowing.first_twin(batch.setup, card) & 1:
        knowing.note(batch, row, state.actor, card, knowing.ALL, -1)


@inlined
def _play(batch: Batch, row: int, rules: RulesRecord, state: StateRecord, answer: int) -> None:
    game, move = batch.games[row], answer
    if game.question == DECLARE:
        move, game.calling = game.calling + CALL * answer, NO_CARD
    else:
        _show_card(batch, row, rules, state, answer)
        calls = calls_for(rules, state, answer)
        if calls:
            game.question, game.legal, game.calling = DECLARE, calls, answer
            return
    play(rules, state, move)
    if rules.first_to_draw >= 0 and not state.place:
        knowing.note_draws(batch, row)
    game.question, game.legal = state.question, legal_cards(rules, state, state.hand[state.actor])


@inlined
def _move_before_play(batch: Batch, row: int, move: int) -> None:
    game, state = batch.games[row], batch.states[row]
    rules, question, actor = batch.rules[game.kind], game.question, state.actor
    held, is_exposed = knowing.cards_held(state, actor), state.forehead
    if ALOUD >> question & 1:
        batch.seats[row, actor].word = batch.numberings[game.kind].word[question, move]
    apply(rules, state, move)
    if question == layout.DISCARD:
        knowing.note_discard(batch, row, held, is_exposed)
    elif question == layout.PASS and state.question != layout.PASS:
        knowing.note_pass(batch, row, held + rules.pass_count - 1)
    is_news = state.step != batch.courses[row].step or not _QUIET >> question & 1
    if is_news and state.question != layout.OVER:
        knowing.note_steps(batch, row)
    put_question(rules, state, game)


@compiled
def make_moves(batch: Batch, rows: Ints, actions: Ints, rewards: Doubles) -> None:
    """Make the legal `actions[row]` in each of these rows, and add to `rewards[row]`."""
    for place, row in enumerate(rows):
        fetch(batch.states[rows[min(place + 2, len(rows) - 1)]], _READ)
        game, answer = batch.games[row], answer_of(batch, row, actions[row])
        if game.question == layout.PLAY or game.question == DECLARE:
            _play(batch, row, batch.rules[game.kind], batch.states[row], answer)
        else:
            _move_before_play(batch, row, answer)
        if game.question == layout.OVER and not batch.setup.followed:
            end_deal(batch, row, rewards[row])
