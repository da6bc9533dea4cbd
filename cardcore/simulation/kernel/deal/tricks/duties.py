"""Computes which cards of a hand may be played."""

from cardcore.simulation.kernel.bits import lowest
from cardcore.simulation.kernel.deal.cards import (
    strongest_of,
    weakest_of,
)
from cardcore.simulation.kernel.deal.seats import (
    next_playing,
)
from cardcore.simulation.kernel.deal.tricks.plays import (
    card_of,
    face_of,
    is_among,
    is_special,
    strength_of,
)
from cardcore.simulation.kernel.deal.tricks.winners import repeated_cards
from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import (
    NO_CARD,
    OPEN,
    TOP,
    RulesRecord,
    StateRecord,
)
from cardcore.simulation.kernel.parts import part

_NOTHING = -(1 << 62)


@inlined
def _stronger(rules: RulesRecord, state: StateRecord, cards: int, than: int) -> int:
    found = 0
    while cards:
        found |= (strength_of(rules, state, lowest(cards), state.led) > than) << lowest(cards)
        cards &= cards - 1
    return found


@part(lambda tables: tables.must_weigh_cards)
def _higher_cards(rules: RulesRecord, state: StateRecord, hand: int) -> int:
    """Return the cards that count as beating the trick, in a game with faces or cancelling cards.

    A face that sets the suit counts as the lowest card of that suit.
    """
    once, twice = repeated_cards(rules, state, NO_CARD)
    most, seat, has_led = _NOTHING, state.leader, not rules.has_faces
    for _ in range(state.place):
        move = state.move_of[seat]
        card = card_of(move)
        if not has_led and rules.leads[state.trump, face_of(move)] != OPEN:
            has_led = True
            if is_special(state, move):
                card = weakest_of(rules, state, rules.suit_under[state.trump, state.led])
        if has_led and not (rules.equals_cancel and twice >> card & 1):
            most = max(most, strength_of(rules, state, card, state.led))
        seat = next_playing(rules, state, seat)
    cards = hand & ~state.wild & ~(once * rules.equals_cancel)
    return _stronger(rules, state, cards, (most != _NOTHING) * most - rules.later_wins)


@inlined
def _has_high_face(rules: RulesRecord, state: StateRecord) -> bool:
    """Whether the trick has a special card of a rank above 0, which nobody need beat."""
    cards, calls, found = rules.high_faces[state.trump, 0], rules.high_faces[state.trump, 1], False
    for seat in range(rules.players * rules.has_faces):
        found |= state.move_of[seat] != NO_CARD and is_among(state.move_of[seat], cards, calls)
    return found


@part(lambda tables: not tables.may_undertrump)
def _undertrumps(rules: RulesRecord, state: StateRecord, hand: int) -> int:
    """Return the trumps of a hand that are lower than a trump in the trick."""
    trumps = repeated_cards(rules, state, NO_CARD)[0] & state.trumps
    if not trumps or state.led == state.trump:
        return 0
    best = strength_of(rules, state, strongest_of(rules, state, trumps), state.led)
    return hand & state.trumps & ~_stronger(rules, state, hand, best - 1)


@inlined
def _following(rules: RulesRecord, state: StateRecord, hand: int) -> int:
    """Return the cards that the duties to follow, to trump and to beat allow."""
    if not rules.may_undertrump:
        hand = hand & ~_undertrumps(rules, state, hand) or hand
    if state.led >= TOP:
        return hand
    followers, trumps = hand & rules.suit_under[state.trump, state.led], hand & state.trumps
    is_partners = rules.partner_excuses and rules.side[state.winner] == rules.side[state.actor]
    if is_partners and not (followers or state.unwon):
        return hand
    higher, is_due = state.beaters & ~state.wild, True
    if rules.must_weigh_cards:
        higher, is_due = _higher_cards(rules, state, hand), not _has_high_face(rules, state)
    duty = followers if rules.must_follow else hand
    if not duty and rules.must_trump and (rules.must_undertrump or trumps & higher):
        duty = trumps
    duty = duty or hand
    if is_due and rules.must_beat:
        duty = duty & higher or duty
    elif is_due and rules.must_overtrump and duty & higher & trumps:
        duty &= higher | ~trumps
    return int(duty | hand & state.wild | trumps * (rules.may_trump and state.led != state.trump))


@inlined
def _after_a_lead(rules: RulesRecord, state: StateRecord, hand: int, followers: int) -> int:
    if rules.has_faces and state.led >= TOP:
        return hand
    if followers and state.must_play_top:
        cards = 1 << strongest_of(rules, state, followers) | hand & state.wild
    else:
        cards, rest, exempt = 0, hand, rules.exempt[state.trump]
        # A card is also legal if it would be legal once the exempt cards were removed from the
        # hand.
        while rest:
            cards |= _following(rules, state, rest)
            rest = rest & ~exempt if rest & exempt else 0
    cards |= hand & rules.always_playable
    return cards & ~(rules.only_when_void & state.wild) if followers else cards


@part(lambda tables: tables.has_duties)
def _with_duties(rules: RulesRecord, state: StateRecord, hand: int, followers: int) -> int:
    cards = _after_a_lead(rules, state, hand, followers) if state.place else hand
    barred = 0 if state.tricks_done else rules.first_trick_bars
    if not state.place:
        if not state.tricks_done and hand & rules.opening:
            cards = hand & rules.opening
        if rules.must_break_trump and not state.played & state.trumps:
            cards = cards & ~state.trumps or cards
        if not state.played & rules.breakers:
            barred |= rules.held_back
    return cards & ~barred or cards


@inlined
def legal_cards(rules: RulesRecord, state: StateRecord, hand: int) -> int:
    followers = hand & rules.suit_under[state.trump, state.led]
    if not rules.has_duties:
        return followers | hand & state.wild if followers and rules.must_follow else hand
    return _with_duties(rules, state, hand, followers)
