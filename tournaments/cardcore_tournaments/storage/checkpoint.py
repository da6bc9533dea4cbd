"""Saves and restores a checkpoint of a run's state, so that readers need not rate every block."""

import sys
import zlib
from array import array
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from cardcore import InputError
from cardcore_tournaments.planning.schedule import Period
from cardcore_tournaments.rating.ratings import Ratings
from cardcore_tournaments.rating.run_state import EventState, RunState
from cardcore_tournaments.rating.stats import Moments
from cardcore_tournaments.rating.tally import CurvePoint, Totals
from cardcore_tournaments.storage.store import Store

# Increase the version whenever a field, or the way in which it is computed, changes.
_LAYOUT = {"version": 5, "byte_order": sys.byteorder}
_MOMENTS = ("margins", "first_games", "pairs")


def is_current(checkpoint: Any) -> bool:
    return isinstance(checkpoint, dict) and _LAYOUT.items() <= checkpoint.items()


def checkpoint_of(state: RunState) -> dict[str, Any]:
    tally = state.tally
    saved = {
        "blocks": tally.blocks,
        "totals": [*map(asdict, tally.totals)],
        "ratings": tally.ratings.save(),
        "log": b64encode(zlib.compress(tally.meetings.log, 1)).decode(),
        "sums": b64encode(zlib.compress(tally.meetings.sums, 1)).decode(),
        "curve": [point._asdict() for point in tally.curve],
    }
    return {**_LAYOUT, "tally": saved, "benched": state.benched, "period": asdict(state.period)}


def restore(state: RunState, checkpoint: dict[str, Any]) -> None:
    """Restore a checkpoint into a state that has no blocks yet."""
    tally, saved = state.tally, checkpoint["tally"]
    state.benched, state.period = checkpoint["benched"], Period(**checkpoint["period"])
    tally.blocks, tally.curve = saved["blocks"], [CurvePoint(**point) for point in saved["curve"]]
    tally.ratings = Ratings(0, saved["ratings"])
    tally.totals = [
        Totals(**totals | {key: Moments(**totals[key]) for key in _MOMENTS})
        for totals in saved["totals"]
    ]
    tally.meetings.log, tally.meetings.sums = (
        array("d", zlib.decompress(b64decode(saved[key]))) for key in ("log", "sums")
    )
    tally.make_room(len(state.spec.bots))


def read_checkpoint(store: Store) -> Any:
    """Return the checkpoint in any layout.

    Raise InputError if blocks that it counts are missing.
    """
    match checkpoint := store.get("checkpoint"):
        case {"tally": {"blocks": int(counted)}} if counted > store.count():
            raise store.damaged("blocks are missing")
    return checkpoint


def load_state(store: Store, repair: bool = False) -> RunState:
    """Load the checkpoint and the later blocks, or all the blocks if the checkpoint is outdated.

    `repair` rewrites an outdated checkpoint, so that readers need not recompute the ratings.
    """
    kind = EventState if store.spec.schedule == "league" else RunState
    state, checkpoint = kind(store.spec, store.summaries), read_checkpoint(store)
    if is_current(checkpoint):
        restore(state, checkpoint)
    for summary in store.summaries(state.blocks):
        state.add_summary(summary)
    if repair and state.blocks and not is_current(checkpoint):
        with suppress(InputError):
            store.commit(checkpoint=checkpoint_of(state))
    return state
