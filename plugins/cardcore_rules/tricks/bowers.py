"""`bowers`: cards that become the highest trumps, whichever suit that is."""

from collections.abc import Iterable, Mapping

from pydantic import Field

from cardcore import Card, Ranking, RuleError, Rules, Section, Suit, hookimpl
from cardcore_rules.common.values import rank_name
from cardcore_rules.contracts.trump import may_have_trump

_SAME_COLOUR = dict(zip(Suit, reversed(Suit), strict=True))


class Bowers(Section):
    """Makes the jack of trumps the highest trump, and the other jack of its colour the second."""

    key = "bowers"

    left: bool = Field(True, description="If false, only the jack of trumps is raised.")

    @hookimpl
    def cardcore_trump_rankings(
        self, ranking: Mapping[Card, Ranking]
    ) -> Mapping[Suit | None, Mapping[Card, Ranking]]:
        jacks = {ranks.suit: card for card, ranks in ranking.items() if card.rank == 11}
        top = max(ranks.rank for ranks in ranking.values())
        return {
            trump: {
                jacks[suit]: Ranking(trump, top + 2 - place)
                for place, suit in enumerate([trump, _SAME_COLOUR.get(trump)][: 1 + self.left])
                if suit and suit in jacks
            }
            for trump in dict.fromkeys([*Suit, *filter(None, jacks)])
        }

    def check(self, rules: Rules) -> None:
        if not any(card.rank == 11 for card in rules.deck.cards):
            raise RuleError("The deck has no jacks. Remove this, or change the deck.", "bowers")
        own = [card.suit for card in rules.deck.ranking if card.suit not in [*Suit, None]]
        if own and self.left:
            message = f"No other suit has the colour of {own[0]}, so it has no left bower."
            raise RuleError(f"{message} Write 'bowers: {{left: false}}'.", "bowers", "left")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if not may_have_trump(rules):
            yield "left", "No deal has a trump."

    def describe(self, rules: Rules) -> Iterable[str]:
        jack = rank_name(11, rules.deck)
        yield f"The {jack} of trumps (the right bower) is the highest trump."
        if self.left:
            yield (
                f"The other {jack} of its colour (the left bower) is the second highest, and "
                "counts as a trump in following suit."
            )
