"""Plays by either family of networks. Only the family that a game uses is ever compiled."""

from typing import Any

from numba.extending import overload

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import StateRecord, inlined, linked
from cardcore_bots.search.networks.basic.scorer import Scorer, score_moves
from cardcore_bots.search.networks.general.records import Valuer
from cardcore_bots.search.networks.general.valuing import value_moves
from cardcore_bots.search.networks.workspace import Workspace, best_place

Player = Scorer | Valuer


def rate_moves(player: Player, state: StateRecord, hand: int, twice: int, work: Workspace) -> int:
    """Fill in the legal moves and their ratings, and return their count. For compiled code only."""
    raise NotImplementedError("rate_moves can be called only from compiled code.")


_OPTIONS: Any = {"_nrt": False, "forceinline": True}


@overload(rate_moves, jit_options=_OPTIONS, strict=False)  # type: ignore[untyped-decorator,unused-ignore]
def _by_family(player: Any, state: Any, hand: Any, twice: Any, work: Any) -> Any:
    rate: Any = value_moves if player.instance_class is Valuer else score_moves

    def implementation(player: Any, state: Any, hand: Any, twice: Any, work: Any) -> Any:
        return rate(player, state, hand, twice, work)

    return implementation


@inlined
def best_move(player: Player, state: StateRecord, work: Workspace) -> int:
    found = rate_moves(player, state, state.hand[state.actor], state.twice[state.actor], work)
    return int(work.moves[best_place(work, found)])


@linked
def play_out(player: Player, state: StateRecord, work: Workspace) -> None:
    while state.tricks_left:
        kernel.apply(player.rules, state, best_move(player, state, work))
