"""The base class of all bots."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import Any, Self, TypeVar

from cardcore.engine.rules import DealResult, Rules
from cardcore.engine.view import View
from cardcore.model.cards import Card


class Bot:
    """Base class for bots. A bot chooses the moves of one seat.

    Override `bid`, `play` and, for other questions, `choose`. Each must return one of `view.legal`.
    A new instance is created for each game, with the bot's options as keyword arguments.
    """

    rng: random.Random
    """The bot's own random number generator. In a game, it is seeded before `__init__` runs."""

    def __new__(cls, *args: Any, **options: Any) -> Self:
        return _blank(cls, 0)

    def __init__(self) -> None:
        """Accept no options. A bot that has options defines its own constructor."""
        super().__init__()

    @classmethod
    def prepare(cls, rules: Rules) -> None:
        """Do slow setup, such as loading a model.

        This is called once in each process before play, and does not count as move time.
        """

    def bid(self, view: View) -> int:
        """Return a bid from `view.legal`."""
        raise NotImplementedError(f"{type(self).__name__} has no method bid(self, view)")

    def play(self, view: View) -> Card:
        """Return a card from `view.legal`."""
        raise NotImplementedError(f"{type(self).__name__} has no method play(self, view)")

    def choose(self, view: View) -> Any:
        """Return a move for any other `view.question`, such as `trump`, `call` or `pass`.

        The default is a random legal move. In an `auction`, the default is to pass, or to make the
        first legal bid if passing is not allowed.
        """
        if view.question == "auction":
            return "pass" if "pass" in view.legal else view.legal[0]
        return self.rng.choice(view.legal)

    def deal_ended(self, result: DealResult) -> None:
        """Receive the result of a deal that has just ended. The default does nothing."""


B = TypeVar("B", bound=Bot)


def _blank(cls: type[B], seed: int) -> B:
    bot: B = super(Bot, cls).__new__(cls)
    # A frozen dataclass would refuse an ordinary setattr.
    object.__setattr__(bot, "rng", random.Random(seed))
    return bot


def new_bot(cls: type[Bot], seed: int, options: Mapping[str, Any] | None = None) -> Bot:
    """Create a bot whose `rng` is seeded before its constructor runs."""
    bot = _blank(cls, seed)
    cls.__init__(bot, **(options or {}))
    return bot


def listens(bot: Bot) -> bool:
    """Return whether the bot overrides `deal_ended`."""
    return getattr(bot.deal_ended, "__func__", None) is not Bot.deal_ended


def answer(bot: Bot, view: View) -> Any:
    """Call the bot's `play`, `bid` or `choose`, depending on the view's question."""
    if view.question == "play":
        return bot.play(view)
    return bot.bid(view) if view.question == "bid" else bot.choose(view)
