"""Describes the special cards of a deck in English."""

from collections.abc import Iterator
from itertools import groupby

from cardcore.rulekit import card_named, counted, listing
from cardcore_rules.cards.roles import Role, Specials
from cardcore_rules.common.values import card_name

_AFTER_LEAD = {
    "any-card-follows": "any card may follow",
    "next-card-leads": "the next card acts as the lead",
}
_NEW_TRUMP = {
    "turn-up": "cards are turned until another suit shows, which becomes trump",
    "chosen": "its player names the trump",
    "no-trump": "there is no trump",
}


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _counted(number: int, name: str) -> str:
    return counted(number, name + " card" * name.endswith(("s", "x", "z", "h", "y")))


def describe_specials(specials: Specials) -> Iterator[str]:
    deck, cards = specials.deck, specials.roles
    roles = sorted({r for own in cards.values() for r in own}, key=lambda r: (-r.rank, r.name))

    def name(role: str) -> str:
        card = card_named(role)
        return card_name(card, deck) if card in cards else f"a card played as {role}"

    if added := [_counted(deck.cards.count(c), str(c).lower()) for c in cards if not c.suit]:
        yield f"The deck includes {listing(added)}."
    for card in (card for card in cards if card.suit):
        yield f"{_capitalised(card_name(card, deck))} belongs to no suit."
    trumps = [card for card in cards if all(deck.under(s).ranking[card].suit for s in deck.suits)]
    for card in (card for card, when in specials.playable.items() if when == "always"):
        yield f"{_capitalised(card_name(card, deck))} may be played at any time, even as a trump."
    if trumps and deck.suits:
        which = listing(card_name(card, deck) for card in trumps)
        yield f"What follows holds for {which} only while no suit is trump."
    for card, own in cards.items():
        if [role.name for role in own] != [str(card).lower()]:
            choice = listing((role.name for role in own), "or")
            yield f"{_capitalised(card_name(card, deck))} is played as {choice}."
    limited = [card_name(c, deck) for c, when in specials.playable.items() if when == "when-void"]
    if limited:
        yield f"Only a player who cannot follow suit may play {listing(limited, 'or')}."
    if len(limited) < len(cards):
        yield f"A{'ny other' * bool(limited)} card with no suit may always be played."
    order = [(float(role.rank), name(role.name)) for role in roles if not role.wild]
    order = sorted([*order, (0.5, "the suited cards")], key=lambda pair: -pair[0])
    if len(order) > 1:
        levels = (listing((n for _, n in same), "or") for _, same in groupby(order, lambda p: p[0]))
        yield f"In a trick, the order from the top is: {'; '.join(levels)}."
    for role in roles:
        if role.catches:
            caught = listing(map(name, sorted(role.catches)), "or")
            yield f"But {name(role.name)} wins any trick that {caught} would win."
    for led, then in _AFTER_LEAD.items():
        if names := [name(role.name) for role in roles if role.led == led and not role.wild]:
            yield f"When {listing(names, 'or')} is led, {then}."
    for role in roles:
        yield from _describe_role(role, name(role.name))


def _describe_role(role: Role, name: str) -> Iterator[str]:
    counts = f"counts as the {'highest' if role.rank > 0 else 'lowest'} card of that suit"
    demand = "everybody must play their highest card of the suit"
    if role.wild:
        yield f"{_capitalised(name)} names a suit, and {counts}."
    elif role.led == "names-suit":
        yield f"When {name} is led, it names a suit, and {counts}."
    if role.demands_highest:
        yield f"After that lead, {demand}."
    if role.equal_cards:
        yield f"If {name} meets another, the {role.equal_cards} played wins."
    if role.destroys_trick:
        yield f"Nobody wins a trick that holds {name}; whoever would have won leads next."
    if role.sets_trump:
        yield f"As soon as {name} is played, {_NEW_TRUMP[role.sets_trump]}."
    if role.then_trump:
        yield f"After a trick that holds {name}, {_NEW_TRUMP[role.then_trump]}."
