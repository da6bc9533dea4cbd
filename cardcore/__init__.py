"""A framework for card games. The names in `__all__` are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING

from cardcore import extension  # noqa: F401 (It must come first.)
from cardcore.engine.bot import Bot
from cardcore.engine.record import Choice, DealRecord, Fault, GameRecord
from cardcore.engine.referee import play_game
from cardcore.engine.rules import (
    Deal,
    DealResult,
    DealRules,
    Phase,
    Rules,
    ScoreTable,
    Segment,
    Table,
)
from cardcore.engine.state import State
from cardcore.engine.trick_play import TrickPlay
from cardcore.engine.view import View, use_simulator
from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck, Ranking
from cardcore.model.errors import DoesNotFit, InputError, RuleError
from cardcore.model.events import (
    Adjusted,
    Answered,
    CardPlayed,
    Changed,
    Event,
    Exposed,
    Kept,
    Moved,
    Noted,
    Played,
    Shown,
    Shuffled,
    TrickEnded,
)
from cardcore.model.moves import Combination, Play
from cardcore.model.piles import Pile
from cardcore.model.tricks import Position, Trick
from cardcore.simulation import sampling

if TYPE_CHECKING:
    from cardcore.loading.game import Game, load_game
    from cardcore.loading.hooks import hookimpl
    from cardcore.loading.registry import Registry
    from cardcore.loading.section import Section

__all__ = [
    "Adjusted",
    "Answered",
    "Bot",
    "Card",
    "CardPlayed",
    "Changed",
    "Choice",
    "Combination",
    "Deal",
    "DealRecord",
    "DealResult",
    "DealRules",
    "Deck",
    "DoesNotFit",
    "Event",
    "Exposed",
    "Fault",
    "Game",
    "GameRecord",
    "InputError",
    "Kept",
    "Moved",
    "Noted",
    "Phase",
    "Pile",
    "Play",
    "Played",
    "Position",
    "Ranking",
    "Registry",
    "RuleError",
    "Rules",
    "ScoreTable",
    "Section",
    "Segment",
    "Shown",
    "Shuffled",
    "State",
    "Suit",
    "Table",
    "Trick",
    "TrickEnded",
    "TrickPlay",
    "View",
    "hookimpl",
    "load_game",
    "play_game",
]

use_simulator(sampling)

# These names are imported lazily, because they load pluggy, pydantic and PyYAML, which a bot does
# not need.
_LAZY = {
    "Game": "game",
    "load_game": "game",
    "hookimpl": "hooks",
    "Registry": "registry",
    "Section": "section",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cardcore' has no attribute '{name}'")
        return getattr(import_module(f"cardcore.loading.{_LAZY[name]}"), name)
