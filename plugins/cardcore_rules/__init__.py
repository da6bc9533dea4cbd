"""The built-in rule plugins, each of which implements one section of a rule file."""

from cardcore import Section, hookimpl
from cardcore_rules.beating.section import Bouts
from cardcore_rules.cards.bowers import Bowers
from cardcore_rules.cards.deck import DeckOptions
from cardcore_rules.cards.jokers import Jokers
from cardcore_rules.cards.other_trumps import OtherTrumps
from cardcore_rules.cards.special_cards import SpecialCards
from cardcore_rules.cards.top_trumps import TopTrumps
from cardcore_rules.climbing.section import Climb
from cardcore_rules.contracts.auction.kitty import Kitty
from cardcore_rules.contracts.auction.section import Auction
from cardcore_rules.contracts.bidding import Bidding
from cardcore_rules.contracts.blind_bid import BlindBid
from cardcore_rules.contracts.makers import Makers
from cardcore_rules.contracts.trump import Trump
from cardcore_rules.dealing.deals import Deals
from cardcore_rules.dealing.passing import Passing
from cardcore_rules.dealing.players import Players
from cardcore_rules.dealing.seating import Seating
from cardcore_rules.points.cards.card_points import RankPoints
from cardcore_rules.points.cards.penalties import Penalties
from cardcore_rules.points.clean_sets import CleanSets
from cardcore_rules.points.end import End
from cardcore_rules.points.formulas.scoring import Scores
from cardcore_rules.points.nil_and_bags import Bags, Nil
from cardcore_rules.points.streaks import Streaks
from cardcore_rules.skat.section import Skat
from cardcore_rules.tricks.drawing import Drawing
from cardcore_rules.tricks.play import PlaySection

# A plugin's section with one of these keys replaces ours, instead of clashing with it.
GIVES_WAY = ("auction", "kitty", "other_trumps", "blind_bid", "skat", "bouts")


@hookimpl
def cardcore_sections() -> list[type[Section]]:
    # `cardcore rules show` and the reference explain the sections in this order.
    return [
        *(Players, DeckOptions, Seating, Deals),
        *(Auction, Kitty, Trump, Makers, Bowers, TopTrumps, OtherTrumps),
        *(Passing, Bidding, BlindBid),
        *(PlaySection, Jokers, SpecialCards, Drawing, Climb, Bouts),
        *(Scores, Nil, Bags, RankPoints, Skat, Penalties, Streaks, CleanSets, End),
    ]
