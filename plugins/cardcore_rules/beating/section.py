"""The YAML section of games that are played in bouts."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from cardcore import Deal, Phase, Pile, RuleError, Rules, Section, Table, View, hookimpl
from cardcore.rulekit import Maybe, counted
from cardcore_rules.beating.advice import advise
from cardcore_rules.beating.bout import ATTACK, BEATEN, DEFENCE
from cardcore_rules.beating.bouts import BoutPlay, LoserPays
from cardcore_rules.beating.turns import Turns
from cardcore_rules.common.places import side_numbers
from cardcore_rules.contracts.trump import may_have_trump

_Limit = Maybe[Annotated[int, Field(ge=1, le=100)]]
_LOWEST = "hoever holds the lowest trump shows it and attacks first, or eldest if nobody has one."
_FIRST = {
    "lowest-trump": f"W{_LOWEST}",
    "eldest": "Eldest attacks first.",
    "lowest-trump-then-eldest": f"In the first deal, w{_LOWEST} In later deals eldest does.",
}
_THROWERS = {
    "all": "the attacker, and then each other opponent in turn from the defender,",
    "neighbours": "the attacker, and then the next opponent after the defender,",
    "attacker": "the attacker",
}


class Bouts(Section):
    """`bouts` replaces tricks with bouts of attack and defence, as in Durak.

    The last player left with cards loses.
    """

    key = "bouts"
    needs = ("deck", "seating", "trump", "play", "end")
    excludes = (
        *("makers", "auction", "kitty", "bidding", "blind_bid"),
        *("play", "jokers", "special_cards", "drawing", "climb"),
        *("scoring", "nil", "bags", "card_points", "penalties", "streaks", "clean_sets"),
    )
    synonyms: ClassVar = {"neighbors": "neighbours", "everybody": "all"}

    first_attacker: Literal["lowest-trump", "eldest", "lowest-trump-then-eldest"] = Field(
        "lowest-trump", description="Who makes the first attack of a deal."
    )
    throw_in: Literal["all", "neighbours", "attacker"] = Field(
        "all", description="Which of the defender's opponents may add cards to an attack."
    )
    limit: _Limit = Field(
        6,
        description="The largest number of cards in an attack. With `none`, the only limit is the "
        "size of the defender's hand.",
    )
    first_limit: _Limit = Field(
        None,
        description="A lower limit, such as `5`, that applies until a defender has beaten off an "
        "attack.",
    )
    transfer: bool = Field(
        False,
        description="If true, the defender may pass the attack to the next player by adding a "
        "card of the same rank.",
    )

    @hookimpl
    def cardcore_piles(self) -> Iterable[Pile]:
        return [Pile(ATTACK, "all"), Pile(DEFENCE, "all", covers=ATTACK), Pile(BEATEN)]

    @hookimpl
    def cardcore_play(self, table: Table, deal: Deal) -> Sequence[Phase]:
        deck = table.deck
        if odd := [card for card, (suit, _) in deck.ranking.items() if not (suit and card.suit)]:
            name = str(odd[0]).lower()
            raise RuleError(
                f"A {name} has no suit, so it cannot be used in a bout. Remove it from the deck.",
                *(("deck", f"{name}s") if name in ("wizard", "jester") else ("bouts",)),
            )
        if self.first_limit and self.limit and self.first_limit > self.limit:
            message = (
                f"This is above the 'limit' of {self.limit}. Lower 'first_limit', or raise 'limit'."
            )
            raise RuleError(message, "bouts", "first_limit")
        limit = self.limit or len(deck.cards)
        turns = Turns(
            tuple(side_numbers(table.sides)),
            deal.hand_size,
            self.throw_in,
            limit,
            self.first_limit or limit,
            self.transfer,
            len(deck.cards),
        )
        return [BoutPlay(turns, self.first_attacker)]

    @hookimpl
    def cardcore_scoring(self) -> LoserPays:
        return LoserPays()

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], Any]:
        return advise

    def check(self, rules: Rules) -> None:
        if any(deal.after_card or deal.after_trick or deal.play for deal in rules.deals):
            message = (
                "Another section needs tricks, but 'bouts' replaces them. Remove one of the two."
            )
            raise RuleError(message, "bouts")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        opponents = rules.players - min(map(len, rules.sides))
        if opponents <= {"all": 0, "attacker": 1, "neighbours": 2}[self.throw_in]:
            yield "throw_in", "The defender has no other opponents."
        if self.first_limit and self.first_limit == self.limit:
            yield "first_limit", "It is the same as 'limit'."
        if self.transfer and self.limit == 1:
            yield "transfer", "An attack has only one card."
        if self.first_attacker != "eldest" and not may_have_trump(rules):
            yield "first_attacker", "There is no trump, so eldest attacks first."

    def describe(self, rules: Rules) -> Iterable[str]:
        alone, trumps = len(rules.sides) == rules.players, may_have_trump(rules)
        yield _FIRST[self.first_attacker if trumps else "eldest"]
        yield (
            f"The attacker leads any card to the next {'player' if alone else 'opponent'}, who "
            f"beats it with a higher card of its suit{' or a trump' * trumps}, or takes it."
        )
        if self.transfer:
            yield (
                "Until a card is beaten, the defender may instead add one of the same rank, and so "
                "attack the next opponent with them all, if that player holds as many cards."
            )
        throwers = _THROWERS[self.throw_in if rules.players > 2 else "attacker"]
        yield (
            f"Each time that all is beaten, {throwers} may throw in a card of any rank on the "
            "table, which must be beaten too."
        )
        most = f"{counted(self.limit, 'card')}, and no more" if self.limit else "as many cards"
        yield f"An attack has at most {most} {'than' if self.limit else 'as'} the defender held."
        if self.first_limit:
            yield f"Until an attack has been beaten off, the limit is {self.first_limit}."
        yield "If the defender beats them all, the cards leave play, and the defender attacks next."
        yield (
            "A defender who gives up takes all the cards on the table, and any more that are "
            "thrown in within the limit; the next player then attacks."
        )
        if any(deal.hand_size * rules.players < len(rules.deck.cards) for deal in rules.deals):
            yield (
                "After each bout all draw back to the number of cards dealt while the stock lasts, "
                "the attacker first and the defender last."
            )
            if trumps:
                yield "A card turned for trump lies under the stock, and is drawn last."
        if not alone:
            yield "A player who is out of cards leaves their turn to attack to a partner."
        yield f"The last {'player' if alone else 'side'} to hold cards loses a point."
        yield (
            "The deal is drawn if the last cards are all played in one bout, or if "
            f"{len(rules.deck.cards)} attacks running are taken and nobody draws."
        )
