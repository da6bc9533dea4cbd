"""The built-in rule plugins, one module for each YAML section."""

from cardcore import Section, hookimpl
from cardcore_rules.climbing.section import Climb
from cardcore_rules.contracts.bidding import Bidding
from cardcore_rules.contracts.makers import Makers
from cardcore_rules.contracts.trump import Trump
from cardcore_rules.dealing.deals import Deals
from cardcore_rules.dealing.deck import DeckOptions
from cardcore_rules.dealing.passing import Passing
from cardcore_rules.dealing.players import Players
from cardcore_rules.dealing.seating import Seating
from cardcore_rules.points.card_points import RankPoints
from cardcore_rules.points.clean_sets import CleanSets
from cardcore_rules.points.end import End
from cardcore_rules.points.nil_and_bags import Bags, Nil
from cardcore_rules.points.penalties import Penalties
from cardcore_rules.points.scoring import Scores
from cardcore_rules.points.streaks import Streaks
from cardcore_rules.tricks.bowers import Bowers
from cardcore_rules.tricks.drawing import Drawing
from cardcore_rules.tricks.jokers import Jokers
from cardcore_rules.tricks.play import PlaySection


@hookimpl
def cardcore_sections() -> list[type[Section]]:
    # In the order in which one explains a game.
    return [
        *(Players, DeckOptions, Seating, Deals),
        *(Trump, Makers, Bowers, Passing, Bidding),
        *(PlaySection, Jokers, Drawing, Climb),
        *(Scores, Nil, Bags, RankPoints, Penalties, Streaks, CleanSets, End),
    ]
