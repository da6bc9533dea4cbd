"""Helpers for rule plugins. The built-in rules use only this module and `cardcore` itself."""

from cardcore.engine.outcome import Outcome, OutcomeScores
from cardcore.engine.rules import CardPoints, VaryingScores
from cardcore.loading.options import Maybe, Options, read_by, scalar, truth, ungrouped
from cardcore.model.cards import card_named, is_standard, read_rank
from cardcore.model.limits import MAX_DEALS, MAX_PLAYERS
from cardcore.model.moves import CALLS
from cardcore.model.tables import CardFace, Contract, HonourSet, Tables, Tabulated
from cardcore.model.tricks import Follow, Strongest
from cardcore.model.wording import counted, fold, listing, span, suggest
from cardcore.simulation.aims import Aims, aims_at
from cardcore.simulation.card_sense import (
    clean_chance,
    hand_power,
    sensible_play,
    sparing_partners,
    usual_power,
)
from cardcore.simulation.forecast import Forecast, Undertaking, forecast

__all__ = [
    "CALLS",
    "MAX_DEALS",
    "MAX_PLAYERS",
    "Aims",
    "CardFace",
    "CardPoints",
    "Contract",
    "Follow",
    "Forecast",
    "HonourSet",
    "Maybe",
    "Options",
    "Outcome",
    "OutcomeScores",
    "Strongest",
    "Tables",
    "Tabulated",
    "Undertaking",
    "VaryingScores",
    "aims_at",
    "card_named",
    "clean_chance",
    "counted",
    "fold",
    "forecast",
    "hand_power",
    "is_standard",
    "listing",
    "read_by",
    "read_rank",
    "scalar",
    "sensible_play",
    "span",
    "sparing_partners",
    "suggest",
    "truth",
    "ungrouped",
    "usual_power",
]
