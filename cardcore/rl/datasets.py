"""Turns stored games into arrays to learn from."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from cardcore.engine.record import GameRecord
from cardcore.loading.plugin_files import GivenPlugins
from cardcore.model.errors import InputError
from cardcore.model.wording import suggest
from cardcore.rl.arguments import GameSource, rules_of
from cardcore.rl.encoding import encoding_of
from cardcore.rl.episode import margins
from cardcore.rl.policies import action_of


class ReadableGame(Protocol):
    """Describes the attributes of a stored game that `dataset` reads."""

    @property
    def game(self) -> str: ...
    @property
    def index(self) -> int: ...
    @property
    def seats(self) -> Sequence[str]: ...
    @property
    def record(self) -> GameRecord: ...
    @property
    def seed(self) -> int: ...
    @property
    def config(self) -> dict[str, Any]: ...


_COLUMNS: dict[str, Any] = {
    "action": np.int64,
    "reward": np.float32,
    "seat": np.int64,
    "bot": np.str_,
    "game": np.int64,
    "deal": np.int64,
    "after_fault": np.bool_,
}


def dataset(
    games: Iterable[ReadableGame],
    game: GameSource | None = None,
    *,
    bots: str | Collection[str] | None = None,
    layout: int = 1,
    after_faults: bool = False,
    plugins: GivenPlugins = (),
) -> dict[str, NDArray[Any]]:
    """Return a dict of arrays with a row for each move in these games, or each move by `bots`.

    `games` is a `Results`, or some of its games. They are replayed under their stored rules, unless
    `game` gives other rules. `plugins` lists the plugin files that the rules need.

    From a seat's first fault to the end of that game, its moves may have been made by the referee.
    Those moves are omitted, unless `after_faults` is true.
    """
    stored = _listed(games)
    rules = rules_of(stored[0].config if game is None else game, len(stored[0].seats), plugins)
    encoding, names = encoding_of(rules, layout), {name for one in stored for name in one.seats}
    wanted = names if bots is None else {bots} if isinstance(bots, str) else {*bots}
    for name in sorted(wanted - names, key=str):
        raise InputError(f"No bot '{name}' plays in these games. {suggest(str(name), names)}")
    # Allocate a row for every move. The operating system commits only the memory that is written.
    most = sum(len(deal.moves) for one in stored for deal in one.record.deals)
    values = np.empty((most, encoding.features), np.float32)
    masks = np.empty((most, encoding.size), np.int8)
    rows: list[tuple[Any, ...]] = []
    for one in stored:
        rewards = [margins(rules, deal.result) for deal in one.record.deals]
        first_faults = {fault.seat: fault.move for fault in reversed(one.record.faults)}
        for number, (state, move) in enumerate(one.record.replay(rules, one.seed)):
            seat, deal = state.actor, len(state.history)
            if deal and state.totals != one.record.deals[deal - 1].result.totals:
                raise InputError(f"Game {one.index} was scored by other rules than these.")
            bot, faulty = one.seats[seat], number >= first_faults.get(seat, most)
            if bot in wanted and (after_faults or not faulty):
                encoding.write(view := state.view(seat), values[len(rows)], masks[len(rows)])
                action = action_of(view, move, layout=layout)
                rows += [(action, rewards[deal][seat], seat, bot, one.index, deal, faulty)]
    arrays: dict[str, NDArray[Any]] = {
        name: np.array([row[place] for row in rows], kind)
        for place, (name, kind) in enumerate(_COLUMNS.items())
    }
    return {"observation": values[: len(rows)], "action_mask": masks[: len(rows)], **arrays}


def _listed(games: Any) -> list[ReadableGame]:
    stored = [*games] if isinstance(games, Iterable) else [games]
    if not all(hasattr(one, "record") and hasattr(one, "seed") for one in stored):
        raise InputError(
            "Expected stored games, such as cardcore_tournaments.Results('run.db') or a slice of "
            f"it, not {type(games).__name__}."
        )
    if not stored:
        raise InputError("There are no games to read.")
    if any(
        (one.config, len(one.seats)) != (stored[0].config, len(stored[0].seats)) for one in stored
    ):
        raise InputError(
            "These games differ in their rules or table size. Read each kind separately."
        )
    return stored
