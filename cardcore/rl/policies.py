"""Converts views to observations and moves to actions, and wraps a policy as a bot."""

from typing import Any, ClassVar

from cardcore.engine.bot import Bot
from cardcore.engine.faults import Failure, legal_move
from cardcore.engine.rules import Rules
from cardcore.engine.view import View
from cardcore.loading.plugin_files import GivenPlugins
from cardcore.model.errors import InputError
from cardcore.model.moves import find_move
from cardcore.model.wording import listing
from cardcore.rl.arguments import GameSource, rules_of
from cardcore.rl.encoding import Encoding, Observation, encoding_of
from cardcore.rl.pieces import Piece


def _encoding_at(view: View, layout: int) -> Encoding:
    if not isinstance(view, View):
        raise InputError(f"Expected a View, such as state.view(seat), not {type(view).__name__}.")
    return encoding_of(view.rules, layout)


def observe(view: View, *, layout: int = 1) -> Observation:
    """Encode a view as the environments do, as a dict with `observation` and `action_mask`."""
    return _encoding_at(view, layout).observe(view)


def pieces_of(
    game: GameSource | Rules | View,
    players: int | None = None,
    *,
    layout: int = 1,
    plugins: GivenPlugins = (),
) -> dict[str, Piece]:
    """Return an ordered dict from names to the `Piece` objects of a game's observations.

    `game` may be anything that `load_game` accepts, compiled rules, or a view.
    """
    game = game.rules if isinstance(game, View) else game
    rules = game if isinstance(game, Rules) else rules_of(game, players, plugins)
    if players not in (None, rules.players):
        raise InputError(f"These rules are for {rules.players} players, not {players}.")
    return dict(encoding_of(rules, layout).pieces)


def action_of(view: View, move: object, *, layout: int = 1) -> int:
    """Return the action for a legal move or its text. Raise `InputError` if it is illegal."""
    options = _encoding_at(view, layout).options(view)
    try:
        found = legal_move(move, view)
    except Failure:
        found = find_move(move, view.legal) if isinstance(move, str) else None
    if found is None:
        legal = listing(view.legal, "or") or f"none, as seat {view.seat} is not to move"
        raise InputError(f"{move!r} is not a legal move. Legal: {legal}.")
    for action, option in options.items():
        if option is found:
            return action
    raise InputError(f"The move {found} has no action. List it in its phase's 'questions'.")


class PolicyBot(Bot):
    """Base class that turns a trained policy into a bot. Override `act`."""

    layout: ClassVar[int] = 1
    """The observation layout that the policy was trained on."""

    @classmethod
    def prepare(cls, rules: Rules) -> None:
        """Build the game's encoding before play, so that it does not count as move time."""
        encoding_of(rules, cls.layout)

    def act(self, observation: Observation) -> int:
        """Return an action, given a dict with `observation` and `action_mask` as from `CardEnv`."""
        raise NotImplementedError(f"{type(self).__name__} has no method act(self, observation)")

    def choose(self, view: View) -> Any:
        """Encode the view, call `act`, and return the move for its action."""
        encoding = encoding_of(view.rules, self.layout)
        return encoding.move(view, self.act(encoding.observe(view)))

    bid = play = choose
