"""Trick play with special cards that do more than rank above or below the suits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardcore import Card, Deck, Position, State, Suit
from cardcore.rulekit import CardFace, Strongest, Tables
from cardcore_rules.common.answers import LegalPlays, TrickWinner


@dataclass(frozen=True)
class Role:
    """Says what a special card does in a trick. The fields are the keys of `special_cards`."""

    name: str
    rank: int
    led: str
    catches: frozenset[str] = frozenset()
    equal_cards: str | None = None
    wild: bool = False
    demands_highest: bool = False
    destroys_trick: bool = False
    sets_trump: str | None = None
    then_trump: str | None = None

    def counts_as_suit(self, is_led: bool) -> bool:
        return self.wild or (is_led and self.led == "names-suit")


def plain_role(name: str, rank: int) -> Role:
    """Return the role of a card that has no behaviour beyond its rank."""
    return Role(name, rank, "any-card-follows" if rank > 0 else "next-card-leads")


class Face(NamedTuple):
    """Holds what a special card in a trick was played as, and the suit named with it."""

    role: Role
    suit: Suit | None = None
    """The suit that the card counts as, if any."""
    named: Suit | None = None

    def as_data(self) -> CardFace:
        role = self.role
        later_wins = role.equal_cards == "last" if role.equal_cards else None
        opens, demands = role.led == "any-card-follows", role.demands_highest and bool(self.suit)
        face = CardFace(role.name, role.rank, self.suit, opens, later_wins, demands, role.catches)
        return face._replace(
            destroys_trick=role.destroys_trick,
            sets_trump=_new_trump(role.sets_trump, self.named),
            then_trump=_new_trump(role.then_trump, None),
        )


def _new_trump(how: str | None, named: Suit | None) -> str | None:
    """Translate a change of trump into the notation of `Tables`."""
    return {"chosen": named or "none", "no-trump": "none", "turn-up": "turn-up"}.get(how or "")


@dataclass(frozen=True)
class Specials:
    """Holds the special cards of a deck, each with the roles that it may take."""

    deck: Deck
    roles: Mapping[Card, tuple[Role, ...]]
    playable: Mapping[Card, str]
    """Maps each card that sets `playable` to its value, `always` or `when-void`."""

    @cached_property
    def is_plain(self) -> bool:
        """Whether the special cards have no behaviour beyond their ranks in the deck."""
        ranks = self.deck.ranking
        plain = {card: (plain_role(str(card).lower(), ranks[card].rank),) for card in self.roles}
        return self.roles == plain and not self.playable

    @cached_property
    def calls(self) -> Mapping[tuple[Card, bool], Mapping[str, Face]]:
        """The faces that each card can take, keyed by `(card, is_led)` and then by call."""
        found = {}
        for card, roles in self.roles.items():
            for is_led in (False, True):
                found[card, is_led] = faces = dict[str, Face]()
                for role in roles:
                    counts = role.counts_as_suit(is_led)
                    suits = self.deck.suits if counts or role.sets_trump == "chosen" else ()
                    for suit in suits or (None,):
                        call = f"{role.name} {suit or ''}".strip()
                        faces[call] = Face(role, suit if counts else None, suit)
        return found

    def faces(self, position: Position) -> list[Face | None]:
        """Return the face of each card in the trick, or None for a card that has a suit."""
        ranking, calls = self.deck.under(position.trump).ranking, dict(position.calls)
        faces: list[Face | None] = []
        for place, card in enumerate(position.trick):
            if ranking[card].suit:
                faces.append(None)
            elif card not in self.roles:
                faces.append(Face(plain_role(str(card).lower(), ranking[card].rank)))
            else:
                # Until its call is made, a card counts as its lowest role.
                face = self.calls[card, not place].get(calls.get(place, ""))
                faces.append(face or Face(min(self.roles[card], key=lambda role: role.rank)))
        return faces

    def tabulate(self, tables: Tables) -> bool:
        tables.faces = {
            key: {call * bool(_choice(faces)): face.as_data() for call, face in faces.items()}
            for key, faces in self.calls.items()
        }
        tables.always_playable, tables.only_when_void = (
            frozenset(card for card in self.playable if self.playable[card] == when)
            for when in ("always", "when-void")
        )
        # `Tables` can express these rules only if the winner of any two faces does not depend on
        # the rest of the trick.
        roles = [(card, role) for card, own in self.roles.items() for role in own]
        naming = [(card, role) for card, role in roles if role.counts_as_suit(True)]
        if any(role.catches for _, role in naming):
            return False
        return all(
            top.rank + (top.equal_cards == "last" if top.equal_cards else tables.later_wins)
            > lead.rank
            for first, lead in naming
            for second, top in roles
            if top.rank > 0 and not (lead.wild or top.wild)
            if first != second or self.deck.cards.count(first) > 1
        )


def _choice(faces: Mapping[str, Face]) -> tuple[str, ...]:
    """Return the calls for a card with these faces, or an empty tuple if there is no choice."""
    return tuple(faces) if len(faces) > 1 or any(f.named for f in faces.values()) else ()


def _lead(faces: Sequence[Face | None]) -> int | None:
    """Return the index of the card that sets the suit or lets any card follow, if there is one."""
    passing = (f and not f.suit and f.role.led != "any-card-follows" for f in faces)
    return next((place for place, passes in enumerate(passing) if not passes), None)


@dataclass(frozen=True)
class SpecialCalls:
    """Lists the calls that a player may make with a card."""

    specials: Specials

    @cached_property
    def answers(self) -> tuple[str, ...]:
        every = (call for faces in self.specials.calls.values() for call in _choice(faces))
        return tuple(sorted({*every}))

    def __call__(self, card: Card, position: Position) -> Sequence[str]:
        specials = self.specials
        if card not in specials.roles or specials.deck.under(position.trump).ranking[card].suit:
            return ()
        return _choice(specials.calls[card, not position.trick])

    def tabulate(self, tables: Tables) -> bool:
        return tables.add(self.specials)


@dataclass(frozen=True)
class SpecialPlays:
    """Lists the legal cards by applying the usual rule to the trick as its cards were called."""

    specials: Specials
    usual: LegalPlays

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        if not position.trick:
            return self.usual(hand, position)
        deck, faces = self.specials.deck.under(position.trump), self.specials.faces(position)
        if (place := _lead(faces)) is None:
            return hand
        lead = faces[place]
        suit = lead.suit if lead else deck.ranking[position.trick[place]].suit
        if suit is None:
            return hand
        followers = [card for card in hand if card in deck.suited(suit)]
        if lead and lead.role.demands_highest and not place and followers:
            legal = {max(followers, key=lambda c: deck.ranking[c].rank), *deck.suited(None)}
        else:
            legal = {*self.usual(hand, self._as_called(position, faces, place, deck))}
        for card, when in self.specials.playable.items():
            if when == "always":
                legal.add(card)
            elif followers and card in deck.suited(None):
                legal.discard(card)
        return [card for card in hand if card in legal]

    @staticmethod
    def _as_called(
        position: Position, faces: Sequence[Face | None], lead: int, deck: Deck
    ) -> Position:
        """Return the trick from its effective lead, with a real card in place of a named suit."""
        trick, face = position.trick[lead:], faces[lead]
        if face and (suited := deck.suited(face.suit)):
            trick = (min(suited, key=lambda card: deck.ranking[card].rank), *trick[1:])
        # The usual rule knows that nobody need beat a card that was called high.
        is_high = any(face and face.role.rank > 0 for face in faces)
        return position._replace(trick=trick, calls=((0, "high"),) * is_high)

    def tabulate(self, tables: Tables) -> bool:
        return tables.add(self.usual)


@dataclass(frozen=True)
class SpecialWinner:
    """Finds the index of the winning card. The usual rule decides among suited cards."""

    specials: Specials
    usual: TrickWinner

    def __call__(self, position: Position) -> int | None:
        faces = self.specials.faces(position)
        if any(face and face.role.destroys_trick for face in faces):
            return None
        return self.strongest(position, faces)

    def strongest(self, position: Position, faces: Sequence[Face | None]) -> int | None:
        """Return the index of the card that wins, ignoring `destroys_trick`."""
        if not any(faces):
            return self.usual(position)
        special = {place: face for place, face in enumerate(faces) if face}
        if isinstance(self.usual, Strongest) and self.usual.cancels:
            trick = position.trick
            special = {p: face for p, face in special.items() if trick.count(trick[p]) == 1}
        suitless = {place: face for place, face in special.items() if not face.suit}
        top = {place: face for place, face in suitless.items() if face.role.rank > 0}
        if (lead := special.get(0)) and lead.suit and not lead.role.wild:
            # A led card that names a suit can be trumped, but still beats lower special cards.
            top = {p: face for p, face in top.items() if self._highest({0: lead, p: face}) == p}
        best = self._highest(top)
        if best is None:
            best = self._best_in_a_suit(position, faces, special)
        if best is None:
            best = self._highest(suitless)
        if best in special:
            name = special[best].role.name
            catching = {p: face for p, face in special.items() if name in face.role.catches}
            return self._highest(catching) if catching else best
        return best

    def _highest(self, faces: Mapping[int, Face]) -> int | None:
        later_wins, best = isinstance(self.usual, Strongest) and self.usual.later_wins, None
        for place, (role, _, _) in faces.items():
            later = role.equal_cards == "last" if role.equal_cards else later_wins
            if best is None or role.rank + later > faces[best].role.rank:
                best = place
        return best

    def _best_in_a_suit(
        self, position: Position, faces: Sequence[Face | None], special: Mapping[int, Face]
    ) -> int | None:
        ranking, trick = self.specials.deck.under(position.trump).ranking, position.trick
        suits = [f.suit if f else ranking[card].suit for card, f in zip(trick, faces, strict=True)]

        def best_of(places: Sequence[int]) -> int | None:
            cards = tuple(trick[place] for place in places)
            best = self.usual(position._replace(trick=cards, calls=())) if cards else None
            return None if best is None else places[best]

        ordinary = [place for place, face in enumerate(faces) if not face]
        if not any(face and face.suit for face in faces):
            return best_of(ordinary)
        for suit in filter(None, [position.trump, next(filter(None, suits))]):
            named = self._highest({p: face for p, face in special.items() if face.suit == suit})
            best = best_of([place for place in ordinary if suits[place] == suit])
            if named is not None and (best is None or special[named].role.rank > 0):
                return named
            if best is not None:
                return best
        return None

    def tabulate(self, tables: Tables) -> bool:
        return tables.add(self.usual) and tables.add(self.specials)


def _change_trump(state: State, how: str | None, named: Suit | None) -> None:
    if how in ("chosen", "no-trump"):
        state.trump = named if how == "chosen" else None
    while how == "turn-up" and state.pile("stock"):
        (state.turned,) = state.move("stock", "turned", 1, bottom=True)
        suit = state.rules.deck.ranking[state.turned].suit
        if suit and suit != state.trump:
            state.trump = suit
            return


@dataclass(frozen=True)
class AfterSpecialCard:
    """Changes trump if the card that was just played has `sets_trump`."""

    specials: Specials

    def __call__(self, state: State) -> None:
        if face := self.specials.faces(state.position)[-1]:
            _change_trump(state, face.role.sets_trump, face.named)

    def tabulate(self, tables: Tables) -> bool:
        return tables.add(self.specials)


@dataclass(frozen=True)
class AfterSpecialTrick:
    """Sets the leader after a destroyed trick, and applies any `then_trump`."""

    specials: Specials

    def __call__(self, state: State) -> None:
        trick, play = state.tricks[-1], state.deal.play
        position = Position(state.trump, trick.cards, trick.calls, state.tricks[:-1])
        faces = self.specials.faces(position)
        if trick.winner is None and play and isinstance(play.winner, SpecialWinner):
            best = play.winner.strongest(position, faces)
            state.leader = state.leader if best is None else trick.seats[best]
        for face in filter(None, faces):
            _change_trump(state, face.role.then_trump, None)

    def tabulate(self, tables: Tables) -> bool:
        # The kernel sets the leader before any cards are drawn, so it cannot combine drawing with
        # destroyed tricks.
        destroys = any(role.destroys_trick for own in self.specials.roles.values() for role in own)
        return (tables.first_to_draw is None or not destroys) and tables.add(self.specials)
