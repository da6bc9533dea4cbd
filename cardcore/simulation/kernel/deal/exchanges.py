"""Changes hands before play: the pass, the kitty, discards, and the rest of a short deal."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.deal.cards import cards_at, draw, give, take
from cardcore.simulation.kernel.deal.seats import ask, everybody, next_seat
from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord
from cardcore.simulation.kernel.parts import part, with_step


@inlined
def start_pass(rules: RulesRecord, state: StateRecord) -> bool:
    state.pass_step = rules.pass_steps[state.number % rules.pass_length]
    first = state.opener if state.opener >= 0 else next_seat(rules, state.dealer)
    return state.pass_step != 0 and ask(state, first, layout.PASS)


@part(with_step("pass"))
def pick(rules: RulesRecord, state: StateRecord, card: int) -> bool:
    """Pick a card to pass. After the last pick, all the picked cards change hands."""
    seat, size = state.actor, rules.pass_count
    take(state, seat, card)
    state.picks[seat * size + state.picked % size] = card
    state.picked += 1
    if state.picked < size * rules.players:
        return ask(state, seat if state.picked % size else next_seat(rules, seat), layout.PASS)
    for place in range(size * rules.players):
        give(state, (place // size + state.pass_step) % rules.players, state.picks[place])
        state.shown[place // size] = 0
    return False


@inlined
def ask_for_discards(state: StateRecord, seat: int, place: int, size: int) -> bool:
    """Ask a seat to discard `size` cards, which are stored in `cards` from index `place`."""
    state.discarder, state.discards_at, state.discards_due = seat, place, size
    return ask(state, seat, layout.DISCARD)


@inlined
def legal_discards(rules: RulesRecord, state: StateRecord, hand: int, twice: int) -> int:
    if rules.steps[state.step] == layout.MAKING and not rules.discard_turned:
        return hand & ~(1 << state.turned) | twice
    return hand


@inlined
def discard(state: StateRecord, card: int) -> bool:
    take(state, state.actor, card)
    state.cards[state.discards_at + state.discards_made] = card
    state.discards_made += 1
    return state.discards_made < state.discards_due


@inlined
def lay_kitty(rules: RulesRecord, state: StateRecord) -> None:
    state.kitty_at = state.top
    state.top += rules.kitty_size


@part(with_step("take kitty"))
def take_kitty(rules: RulesRecord, state: StateRecord) -> bool:
    first, size = state.kitty_at, rules.kitty_size
    state.shown[state.declarer] |= cards_at(state, first, size * rules.kitty_shown)
    for place in range(first, first + size):
        give(state, state.declarer, state.cards[place])
        state.cards[place] = layout.GONE
    return ask_for_discards(state, state.declarer, first, size)


@inlined
def offer_kitty(rules: RulesRecord, state: StateRecord) -> bool:
    if state.declarer < 0:
        return False
    if rules.kitty_optional:
        return ask(state, state.declarer, layout.KITTY)
    return take_kitty(rules, state)


@part(with_step("fill"))
def fill_hands(rules: RulesRecord, state: StateRecord) -> None:
    seat = state.dealer
    for _ in range(rules.players * (state.sitting_out != everybody(rules))):
        seat = next_seat(rules, seat)
        has_turned = seat == state.discarder and not state.discards_due
        for _ in range(rules.hand_size - rules.first_cards - has_turned):
            draw(rules, state, seat)
