"""The built-in rule plugins, one module for each YAML section."""

from cardcore import Section, hookimpl
from cardcore_rules.bidding import Bidding
from cardcore_rules.clean_sets import CleanSets
from cardcore_rules.deals import Deals
from cardcore_rules.deck import DeckOptions
from cardcore_rules.end import End
from cardcore_rules.jokers import Jokers
from cardcore_rules.passing import Passing
from cardcore_rules.penalties import Penalties
from cardcore_rules.play import Play
from cardcore_rules.players import Players
from cardcore_rules.scoring import Scores
from cardcore_rules.seating import Seating
from cardcore_rules.streaks import Streaks
from cardcore_rules.trump import Trump


@hookimpl
def cardcore_sections() -> list[type[Section]]:
    # In the order in which one explains a game.
    return [
        *(Players, DeckOptions, Seating, Deals, Trump, Passing, Bidding, Play, Jokers),
        *(Scores, Penalties, Streaks, CleanSets, End),
    ]
