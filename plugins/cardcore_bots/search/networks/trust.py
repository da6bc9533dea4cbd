"""Chooses the networks for a deal, or says why there are none that can be trusted."""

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
    """Says where the networks for a deal are."""

    file: WeightsIndex
    game: int | None
    """Their place among the file's general networks, or None for its basic ones."""
    doubt: str = ""
    """Why `policy` does not play by them. Search does, as it corrects them."""


@lru_cache(maxsize=512)
def _source(rules: Rules, deal: DealRules, own: WeightsIndex | None) -> Source | str:
    if isinstance(tables := tables_of(rules, deal), str):
        return tables
    traits = traits_of(rules, deal, tables)

    def trained_in(index: WeightsIndex, names: Collection[str] = ()) -> Source | None:
        """The first networks that learned a deal with all these traits, or with those named."""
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
    # Whoever gives weights vouches for them, also after a small change of the rules.
    related = trained_in(own, _KINSHIP) if own else None
    return trained_in(index_of(SHIPPED_GENERAL)) or related or UNTRAINED


def source_for(rules: Rules, deal: DealRules, file: WeightsFile) -> Source | str:
    """The user's own networks if any fit, or else shipped ones, or else a clause on why not."""
    return _source(rules, deal, None if file is None else index_of(file))


def obstacle(rules: Rules, deal: DealRules, file: WeightsFile) -> str:
    """A clause on why `policy` has no network for this deal, or else ""."""
    return source if isinstance(source := source_for(rules, deal, file), str) else source.doubt


def deferral(rules: Rules, file: WeightsFile = None) -> str:
    """What to tell of a game in which `policy` has no network to play by, or else ""."""
    reasons = [obstacle(rules, deal, file) for deal in rules.deals]
    if not (reason := next(filter(None, reasons), "")):
        return ""
    which = "this game" if all(reasons) else "some deals of this game"
    return f"plays {which} as heuristic does, as {reason}"
