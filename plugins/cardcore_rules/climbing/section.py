"""The YAML section of climbing games."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from cardcore import (
    Card,
    Deal,
    DoesNotFit,
    Phase,
    Ranking,
    RuleError,
    Rules,
    Section,
    Suit,
    Table,
    hookimpl,
)
from cardcore.rulekit import MAX_PLAYERS, Maybe, is_standard, listing, read_by, scalar, ungrouped
from cardcore_rules.climbing.advice import Advice
from cardcore_rules.climbing.combinations import Allowed, Combinations, combinations_for
from cardcore_rules.climbing.exchange import OneCardExchange, TwoCardExchange
from cardcore_rules.climbing.hands import JOKER_BITS, JOKERS, TOP_BITS, TOP_LEVEL
from cardcore_rules.climbing.points import PlacePoints
from cardcore_rules.climbing.rounds import Rounds
from cardcore_rules.climbing.strategy import Strategy
from cardcore_rules.common.formula import MAX_NUMBER
from cardcore_rules.common.values import Whole, card_name, suit_name, words_of

_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_LEADERS = {
    "dealer": "the dealer",
    "eldest": "eldest",
    "first-place": "whoever was first in the deal before",
    "last-place": "whoever was last in the deal before",
}
_EXCHANGES = {
    "one-card": "Before each later deal is played, whoever was last gives their highest card to "
    "whoever was first, who gives back any card.",
    "two-cards": "Before each later deal is played, the last two each put down their highest card, "
    "face up. The first picks one, and the second gets the other. Those two each put down any "
    "card; the last but one picks, and the last gets the other.",
}


def _place(number: int) -> str:
    return f"{_PLACES[number]} place" if number < len(_PLACES) else f"place {number + 1}"


def _read_points(text: str) -> int:
    try:
        points = int(ungrouped(text))
    except ValueError:
        raise ValueError(f"'{text}' is not a whole number. Write a list such as [2, 1].") from None
    if abs(points) > MAX_NUMBER:
        raise ValueError(f"That is past the limit. Write {MAX_NUMBER:,} or less.")
    return points


class Climb(Section):
    """`climb` replaces tricks with a climbing game, in which each play must beat the last.

    The first player to run out of cards wins.
    """

    key = "climb"
    needs = ("deck", "seating", "play", "end")
    excludes = (
        *("trump", "makers", "bowers", "bidding", "play", "jokers", "drawing"),
        *("scoring", "card_points", "penalties", "streaks", "clean_sets"),
        *("special_cards", "top_trumps", "other_trumps", "auction", "kitty", "blind_bid"),
    )
    synonyms: ClassVar = {
        "twos-and-jokers": "jokers-and-twos",
        "1": "one-card",
        "2": "two-cards",
        "winner": "first-place",
        "loser": "last-place",
    }

    jokers: int = Field(
        2,
        ge=0,
        le=2,
        description="The number of jokers: 0, 1 (the black joker) or 2 (the black and the higher "
        "red one).",
    )
    wild: Literal["none", "jokers", "jokers-and-twos"] = Field(
        "none",
        description="Which cards are wild. A wild joker stands for any card. A wild two "
        "duplicates another card in the same combination.",
    )
    largest_set: Maybe[Annotated[int, Field(ge=1, le=10)]] = Field(
        None,
        description="The largest number of cards of one rank that may be played as a set. By "
        "default there is no limit.",
    )
    shortest_run: Maybe[Annotated[int, Field(ge=3, le=13)]] = Field(
        3,
        description="The length of the shortest run of single cards. With `none`, there are no "
        "such runs.",
    )
    shortest_multiple_run: Maybe[Annotated[int, Field(ge=2, le=13)]] = Field(
        3,
        description="The number of ranks in the shortest run of pairs or triples. With `none`, "
        "there are no such runs.",
    )
    suited_runs: bool = Field(
        True, description="If true, a run in one suit beats any mixed run of the same length."
    )
    full_house: bool = Field(
        False, description="If true, a triple and a pair may be played together."
    )
    bombs: bool = Field(
        False,
        description="If true, four cards of a rank, without wild cards, beat every other kind of "
        "combination.",
    )
    suit_order: Maybe[Annotated[tuple[Suit, ...], words_of(Suit)]] = Field(
        None,
        description="The suits from highest to lowest, such as `S H C D`. If this is set, suits "
        "break ties between equal ranks.",
    )
    pass_bars: bool = Field(
        False, description="If true, a player who passes may not play again until the next lead."
    )
    leader: Literal["dealer", "eldest", "first-place", "last-place"] = Field(
        "dealer",
        description="Who leads first in each deal. A place refers to the previous deal, so in the "
        "first deal the dealer leads instead.",
    )
    opening_card: Maybe[Annotated[Card, read_by(lambda text: Card(scalar(text)), "string")]] = (
        Field(
            None,
            description="A card whose holder leads in the first deal, instead of `leader`. The "
            "lead "
            "need not include the card.",
        )
    )
    exchange: Literal["none", "one-card", "two-cards"] = Field(
        "none",
        description="How many cards the losers of a deal exchange with its winners at the start "
        "of the next deal.",
    )
    points: Annotated[tuple[int, ...], words_of(_read_points)] = Field(
        (2, 1),
        description="The points for each place, starting with the first player to go out. "
        "Partners add their points together.",
    )
    not_last: Whole = Field(
        0, description="The points for each side that does not include the last player."
    )

    @hookimpl(wrapper=True)
    def cardcore_cards(self) -> Generator[None, Sequence[Card], Sequence[Card]]:
        cards = yield
        if special := [card for card in cards if not card.suit]:
            message = (
                f"A {str(special[0]).lower()} has no rank, so it cannot be used in a climbing "
                "game. Remove it from the deck."
            )
            raise RuleError(message, "deck", f"{str(special[0]).lower()}s")
        if own := next((card for card in cards if not is_standard(card)), None):
            raise RuleError(
                f"A climbing game has only the four standard suits, from 2 to ace, and no {own}. "
                "Use the standard cards, or remove 'climb'.",
                *("deck", "ranks" if own.suit in [*Suit] else "suits"),
            )
        if len({*cards}) < len(cards):
            raise RuleError(
                "A climbing game cannot have two copies of a card. Use one deck.", "deck", "copies"
            )
        return [*cards, *JOKERS[: self.jokers]]

    @hookimpl(wrapper=True)
    def cardcore_ranking(self) -> Generator[None, Mapping[Card, Ranking], Mapping[Card, Ranking]]:
        ranking = yield
        return {**ranking, **{card: Ranking(None, 15 + n) for n, card in enumerate(JOKERS)}}

    @hookimpl
    def cardcore_hand_sizes(self, table: Table, deal: Deal) -> Sequence[int]:
        """Deal out the whole deck, unevenly if need be, when the hand size is `max`."""
        each, over = divmod(len(table.deck.cards), table.players)
        extra = over if deal.hand_size == each else 0
        return [deal.hand_size + (seat < extra) for seat in range(table.players)]

    @hookimpl(wrapper=True)
    def cardcore_trump(self) -> Generator[None, Phase | None, None]:
        """Remove the trump phase that a game has by default."""
        yield

    @hookimpl
    def cardcore_phases(self, table: Table) -> Iterable[Phase]:
        if self.exchange == "two-cards" and table.players < 4:
            raise DoesNotFit(
                f"A two-card exchange needs at least 4 players, not {table.players}. Write "
                "'one-card', or change 'players'.",
                *("climb", "exchange"),
            )
        kind = {"one-card": OneCardExchange, "two-cards": TwoCardExchange}.get(self.exchange)
        return [kind(self._combinations(table))] if kind else []

    @hookimpl
    def cardcore_play(self, table: Table, deal: Deal) -> Sequence[Phase]:
        sizes, opening = self.cardcore_hand_sizes(table, deal), self.opening_card
        if opening and opening not in table.deck.cards:
            message = f"The deck has no {opening}. Name another card."
            raise RuleError(message, "climb", "opening_card")
        if opening and 0 in deal.numbers and sum(sizes) < len(table.deck.cards):
            raise DoesNotFit(
                f"With {table.players} players and hands of {deal.hand_size}, {opening} may not "
                "be dealt. Write 'deals: max', or 'opening_card: none'.",
                *("climb", "opening_card"),
            )
        found = self._combinations(table)
        return [Rounds(found, Strategy(found), max(sizes), self.leader, opening, self.pass_bars)]

    @hookimpl
    def cardcore_scoring(self, table: Table) -> PlacePoints:
        if len(self.points) > table.players:
            refusal = DoesNotFit if len(self.points) <= MAX_PLAYERS else RuleError
            raise refusal(
                f"{table.players} players do not fill {len(self.points)} places. List points for "
                "fewer places, or change 'players'.",
                *("climb", "points"),
            )
        if max((*self.points, self.not_last)) <= 0:
            raise RuleError(
                "No place scores any points. Give at least one place a positive score.",
                "climb",
                "points",
            )
        return PlacePoints(self.points, self.not_last)

    @hookimpl
    def cardcore_rule_of_thumb(self, table: Table) -> Advice:
        found = self._combinations(table)
        return Advice(found.bits, Strategy(found))

    def _combinations(self, table: Table) -> Combinations:
        suits = [*Suit] if self.suit_order is None else self.suit_order[::-1]
        if len({*suits}) < len(suits) or not {*table.deck.suits} <= {*suits}:
            raise RuleError("Name each suit of the deck once.", "climb", "suit_order")
        places = tuple(
            (card, 4 * (rank - 2) + (suits.index(card.suit) if card.suit else 0))
            for card, (_, rank) in table.deck.ranking.items()
        )
        twos_high = _twos_are_high(table)
        if self.wild == "jokers-and-twos" and not twos_high:
            message = "Wild twos must be the highest rank. Write 'ranks: 2 A..3' under 'deck'."
            raise RuleError(message, "climb", "wild")
        wild = {"none": 0, "jokers": JOKER_BITS, "jokers-and-twos": JOKER_BITS | TOP_BITS}
        runs = (3, self.shortest_multiple_run), (2, self.shortest_multiple_run)
        allowed = Allowed(
            places,
            wild[self.wild] & sum(1 << place for _, place in places),
            self.largest_set or 10,
            tuple((width, least) for width, least in (*runs, (1, self.shortest_run)) if least),
            TOP_LEVEL - twos_high,
            self.suited_runs,
            self.full_house,
            self.bombs,
            self.suit_order is not None,
        )
        return combinations_for(allowed)

    def check(self, rules: Rules) -> None:
        if any(deal.after_trick or deal.play for deal in rules.deals):
            message = (
                "Another section needs tricks, but 'climb' replaces them. Remove one of the two."
            )
            raise RuleError(message, "climb")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        most = max(max(deal.hand_sizes) for deal in rules.deals)
        if self.wild == "jokers" and not self.jokers:
            yield "wild", "The deck has no jokers."
        if self.suited_runs and not self.shortest_run:
            yield "suited_runs", "There are no plain runs."
        if self.bombs and len(rules.deck.suits) < 4:
            yield "bombs", "The deck has no four cards of a rank."
        for key, cards in (
            ("shortest_run", self.shortest_run or 0),
            ("shortest_multiple_run", 2 * (self.shortest_multiple_run or 0)),
            ("full_house", 5 * self.full_house),
        ):
            if cards > most:
                yield key, f"No hand has {cards} cards."

    def describe(self, rules: Rules) -> Iterable[str]:
        if self.jokers:
            yield "Above the other cards ranks the black joker" + (
                ", and above that the red joker." if self.jokers > 1 else "."
            )
        if self.exchange in _EXCHANGES:
            yield _EXCHANGES[self.exchange]
        card = self.opening_card
        first = f"the holder of {card_name(card, rules.deck)}" if card else "the dealer"
        if self.opening_card or self.leader.endswith("place"):
            yield f"In the first deal {first} leads, and in later ones {_LEADERS[self.leader]}."
        else:
            yield f"{_LEADERS[self.leader].capitalize()} leads."
        yield (
            "The leader plays any combination. Each player in turn passes, or plays a higher one "
            "of the same kind and size."
        )
        yield "Whoever passes " + (
            "may not play again until the next lead." if self.pass_bars else "may still play later."
        )
        yield (
            "When all the others have passed, the last to play leads, or if they are out of cards, "
            "the next who is not."
        )
        yield from self._describe_combinations(rules)
        places = [f"{points} for {_place(n)}" for n, points in enumerate(self.points)]
        alone = len(rules.sides) == rules.players
        if self.not_last:
            last = "being last" if alone else "having the last player"
            places.append(f"{self.not_last} for not {last}")
        yield "Players take their places as they run out of cards, until one is left."
        yield f"A {'player' if alone else 'side'} scores {listing(places)}."

    def _describe_combinations(self, rules: Rules) -> Iterable[str]:
        kinds, largest = ["a single card"], self.largest_set
        if largest != 1:
            sizes = {None: "2 or more", 2: "2", 3: "2 or 3"}.get(largest, f"2 to {largest}")
            kinds.append(f"a set of {sizes} cards of a rank")
        if self.shortest_run:
            kinds.append(f"a run of {self.shortest_run} or more ranks")
        if self.shortest_multiple_run:
            kinds.append(f"a run of {self.shortest_multiple_run} or more pairs or triples")
        if self.full_house:
            kinds.append("a full house, which is a triple and a pair and ranks by the triple")
        if self.bombs:
            kinds.append("a bomb")
        yield f"The combinations are: {'; '.join(kinds)}."
        if (self.shortest_run or self.shortest_multiple_run) and _twos_are_high(rules):
            yield "No run reaches the twos."
        if self.shortest_run and self.suited_runs:
            yield "A run in one suit beats any mixed run of its length."
        if self.bombs:
            yield "A bomb is four natural cards of a rank, and beats all but a higher bomb."
        wild = ["jokers"] * (self.wild != "none" and self.jokers > 0)
        if wild:
            yield "A joker may stand for any natural card."
        if self.wild == "jokers-and-twos":
            wild.insert(0, "twos")
            yield "A two may stand for a copy of a natural card in the same play."
        if wild:
            yield f"A group of only {listing(wild)} is a set, ranked by its lowest card."
            yield "A play with no wild cards beats an equal one that has some."
        if self.suit_order:
            order = listing(map(suit_name, self.suit_order))
            yield (
                "Of equal plays of natural cards, the one whose top card has the higher suit wins: "
                f"from the highest, {order}."
            )


def _twos_are_high(table: Table) -> bool:
    return any(c.rank == 2 and rank == TOP_LEVEL + 2 for c, (_, rank) in table.deck.ranking.items())
