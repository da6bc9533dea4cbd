"""Chooses the networks for a deal, or explains why none can be trusted."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from cardcore import DealRules, Rules
from cardcore.simulation.tables import tables_of
from cardcore_bots.search.networks.basic.doubts import doubt
from cardcore_bots.search.networks.index import (
    SHIPPED_BASIC,
    SHIPPED_GENERAL,
    WeightsFile,
    WeightsIndex,
    index_of,
)
from cardcore_bots.search.networks.traits import traits_of

UNTRAINED = (
    "no network was trained on these rules; `python -m cardcore_bots.search.train` trains one"
)
_KINSHIP = ("deck", "steps", "lowest_wins")


class Source(NamedTuple):
    """Identifies the networks to use for a deal."""

    file: WeightsIndex
    game: int | None
    """The index of the game among the file's general networks, or None for its basic networks."""
    doubt: str = ""
    """Why `policy` does not use these networks. `search` still does, since it corrects them."""


@lru_cache(maxsize=512)
def _source(rules: Rules, deal: DealRules, own: WeightsIndex | None) -> Source | str:
    if isinstance(tables := tables_of(rules, deal), str):
        return tables
    traits = traits_of(rules, deal, tables)

    def trained_in(index: WeightsIndex, names: Collection[str] = ()) -> Source | None:
        """Return the first networks trained on a deal that matches in all traits, or in `names`."""
        for place, game in enumerate(index.games):
            for known in game.deals:
                if all(known.get(name) == traits.get(name) for name in names or known | traits):
                    return Source(index, place)
        return None

    if own and (found := trained_in(own)):
        return found
    if own and own.has_basic and tables.is_basic:
        return Source(own, None)
    if tables.is_basic:
        return Source(index_of(SHIPPED_BASIC), None, doubt(rules, deal, tables))
    # Trust a user's own weights even after a small change to the rules.
    related = trained_in(own, _KINSHIP) if own else None
    return trained_in(index_of(SHIPPED_GENERAL)) or related or UNTRAINED


def source_for(rules: Rules, deal: DealRules, file: WeightsFile) -> Source | str:
    """Return the user's networks if any fit, or else the shipped ones, or else the reason
    why not.
    """
    return _source(rules, deal, None if file is None else index_of(file))


def obstacle(rules: Rules, deal: DealRules, file: WeightsFile) -> str:
    """Return a clause that says why `policy` has no network for this deal, or ""."""
    return source if isinstance(source := source_for(rules, deal, file), str) else source.doubt


def deferral(rules: Rules, file: WeightsFile = None) -> str:
    """Return a warning if `policy` has no network for some deals of this game, or ""."""
    reasons = [obstacle(rules, deal, file) for deal in rules.deals]
    if not (reason := next(filter(None, reasons), "")):
        return ""
    which = "this game" if all(reasons) else "some deals of this game"
    return f"plays {which} as heuristic does, as {reason}"
