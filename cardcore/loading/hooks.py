"""The hook specifications. Hooks are called when a game is set up, and never during play.

For a hook that uses only the first result, third-party sections are called before the built-in
ones, and returning None defers to the next section. To adjust another section's result instead, use
`@hookimpl(wrapper=True)`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import pluggy

from cardcore.engine.bot import Bot
from cardcore.engine.rules import (
    Adjustment,
    CardPoints,
    Deal,
    FirstDealer,
    GameOver,
    LegalBids,
    NextDealer,
    Phase,
    RuleOfThumb,
    Scoring,
    Segment,
    Table,
)
from cardcore.engine.state import State
from cardcore.engine.trick_play import FirstLead, TrickPlay
from cardcore.loading.section import Section
from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Ranking
from cardcore.model.piles import Pile
from cardcore.model.tricks import Calls, LegalPlays, TrickWinner

hookimpl = pluggy.HookimplMarker("cardcore")
"""The decorator that marks a function or a method as the implementation of a hook."""
_every = pluggy.HookspecMarker("cardcore")
_first = _every(firstresult=True)


class PluginHooks(Protocol):
    """These hooks are functions in the plugin's module."""

    @_every
    def cardcore_sections(self) -> Iterable[type[Section]]:
        """Return the `Section` classes that this plugin provides."""

    @_every
    def cardcore_games(self) -> Iterable[Path]:
        """Return the YAML files of the plugin's presets, each named after its game."""

    @_every
    def cardcore_bots(self) -> Mapping[str, type[Bot]]:
        """Return a mapping from names to the plugin's bot classes."""


class RuleHooks(Protocol):
    """These hooks are methods of a `Section`, called only for games that use the section."""

    # Seating

    @_first
    def cardcore_table_sizes(self) -> Iterable[int]:
        """Return the numbers of players allowed."""

    @_first
    def cardcore_clockwise(self) -> bool:
        """Return whether play passes to the left. Seats follow the order of play either way."""

    @_first
    def cardcore_sides(self, players: int) -> Iterable[Iterable[int]]:
        """Return the seats of each side. A seat without a partner is a side by itself."""

    @_first
    def cardcore_first_dealer(self, table: Table) -> FirstDealer:
        """Return a function that picks the first dealer, given an iterator of shuffled decks."""

    @_first
    def cardcore_next_dealer(self, table: Table) -> NextDealer:
        """Return a function that picks the next dealer, given the last `DealResult`."""

    # Deck

    @_first
    def cardcore_cards(self, players: int) -> Sequence[Card]:
        """Return every card in the deck."""

    @_first
    def cardcore_ranking(self, cards: Sequence[Card]) -> Mapping[Card, Ranking]:
        """Return a mapping from each card to its `Ranking`: the suit it follows, and its rank."""

    @_first
    def cardcore_trump_rankings(
        self, ranking: Mapping[Card, Ranking]
    ) -> Mapping[Suit | None, Mapping[Card, Ranking]]:
        """Return, for each trump, the `Ranking` of the cards that rank differently under it."""

    # Deals

    @_first
    def cardcore_schedule(self, table: Table) -> Sequence[Segment]:
        """Return the deals of a game, as a list of `Segment` objects."""

    @_first
    def cardcore_hand_sizes(self, table: Table, deal: Deal) -> Sequence[int]:
        """Return each seat's number of cards, starting at the dealer, if the hands differ."""

    @_every
    def cardcore_piles(self, table: Table, deal: Deal) -> Iterable[Pile]:
        """Return the `Pile` objects that the game adds to the built-in piles."""

    @_first
    def cardcore_legal_bids(self, table: Table, deal: Deal) -> LegalBids:
        """Return a function `f(state)` that lists the bids that `state.actor` may make."""

    @_first
    def cardcore_trump(self, table: Table, deal: Deal) -> Phase:
        """Return the phase that settles trump."""

    @_every
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        """Return phases to run before play. The phases of all sections are sorted by `order`."""

    # Tricks

    @_first
    def cardcore_first_lead(self, table: Table, deal: Deal) -> FirstLead:
        """Return a function `f(state)` that picks the seat to lead the first trick."""

    @_first
    def cardcore_legal_plays(self, table: Table, deal: Deal) -> LegalPlays:
        """Return a function `f(hand, position)` that lists the cards that may be played."""

    @_first
    def cardcore_calls(self, table: Table, deal: Deal) -> Calls:
        """Return a function `f(card, position)` that lists the calls allowed with the card."""

    @_first
    def cardcore_trick_winner(self, table: Table, deal: Deal) -> TrickWinner:
        """Return a function `f(position)` that finds the winning card's index, or None."""

    @_every
    def cardcore_after_card(self, table: Table, deal: Deal) -> Callable[[State], None]:
        """Return a function `f(state)` to run after each card of a trick and its call."""

    @_every
    def cardcore_after_trick(self, table: Table, deal: Deal) -> Callable[[State], None]:
        """Return a function `f(state)` to run after each trick, for example to draw cards."""

    @_first
    def cardcore_play(self, table: Table, deal: Deal, tricks: TrickPlay) -> Sequence[Phase]:
        """Return the phases to run in place of trick play. They may include `tricks` itself."""

    # Scores

    @_first
    def cardcore_card_points(self, table: Table, deal: Deal, phases: Sequence[Phase]) -> CardPoints:
        """Return the cards' point values as `CardPoints`, for the scoring and for bots."""

    @_first
    def cardcore_scoring(
        self, table: Table, deal: Deal, phases: Sequence[Phase], card_points: CardPoints | None
    ) -> Scoring:
        """Return a function `f(state)` that computes each seat's score at the end of a deal."""

    @_every
    def cardcore_adjustment(self, table: Table, deals: Sequence[Deal]) -> Adjustment:
        """Return a function `f(results)` that computes extra points by seat for the last deal."""

    @_first
    def cardcore_game_over(self, table: Table, deals: Sequence[Deal]) -> GameOver:
        """Return a function `f(results)` that decides whether the game has ended."""

    @_first
    def cardcore_lowest_wins(self) -> bool:
        """Return whether the lowest total wins."""

    # Bots

    @_every
    def cardcore_rule_of_thumb(self, table: Table, deal: Deal) -> RuleOfThumb:
        """Return a fast function `f(view)` that suggests a sensible move, or None."""
