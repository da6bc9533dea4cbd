"""A framework for trick-taking card games. The names in `__all__` are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING

from cardcore.bot import Bot
from cardcore.cards import Card, Suit
from cardcore.deck import Deck, Ranking
from cardcore.errors import DoesNotFit, InputError, RuleError
from cardcore.play import TrickPlay
from cardcore.record import Choice, DealRecord, Fault, GameRecord
from cardcore.referee import play_game
from cardcore.rules import Deal, DealResult, DealRules, Phase, Rules, ScoreTable, Segment, Table
from cardcore.state import State
from cardcore.tricks import Position, Trick
from cardcore.view import View

if TYPE_CHECKING:
    from cardcore.game import Game, load_game
    from cardcore.hooks import hookimpl
    from cardcore.registry import Registry
    from cardcore.section import Section

__all__ = [
    "Bot",
    "Card",
    "Choice",
    "Deal",
    "DealRecord",
    "DealResult",
    "DealRules",
    "Deck",
    "DoesNotFit",
    "Fault",
    "Game",
    "GameRecord",
    "InputError",
    "Phase",
    "Position",
    "Ranking",
    "Registry",
    "RuleError",
    "Rules",
    "ScoreTable",
    "Section",
    "Segment",
    "State",
    "Suit",
    "Table",
    "Trick",
    "TrickPlay",
    "View",
    "hookimpl",
    "load_game",
    "play_game",
]

# These bring in pluggy, pydantic and PyYAML, which a bot does not need.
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
        return getattr(import_module(f"cardcore.{_LAZY[name]}"), name)
