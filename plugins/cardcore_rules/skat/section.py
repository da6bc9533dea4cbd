"""`skat`: the bidding and the valuation of the International Skat Order."""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any

from pydantic import Field

from cardcore import DealRules, Phase, Rules, Section, State, Table, TrickPlay, View, hookimpl
from cardcore.rulekit import CardPoints, listing
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import Sum, parts_of
from cardcore_rules.common.values import suit_name
from cardcore_rules.contracts.trump_phases import is_declarers_choice
from cardcore_rules.skat import checks
from cardcore_rules.skat.advice import advise
from cardcore_rules.skat.bidding import BidOrHold
from cardcore_rules.skat.declaring import Announce, NameGame
from cardcore_rules.skat.play import SkatTricks, null_is_lost, reckon
from cardcore_rules.skat.valuation import (
    BASE_VALUES,
    FOR_DECLARER,
    FOR_DEFENDER,
    GameValueScores,
)

Phases = list[Iterable[Phase]]


class Skat(Section):
    """`skat` adds Skat's bidding, announcements and game values.

    It takes the possible bids from `auction`.
    """

    key = "skat"
    excludes = (
        *("makers", "passing", "bidding", "blind_bid", "jokers", "special_cards", "drawing"),
        *("climb", "bouts", "scoring", "nil", "bags", "penalties", "streaks", "clean_sets"),
    )

    tournament: bool = Field(
        False,
        description="If true, Seeger-Fabian scoring applies: the declarer wins or loses "
        f"{FOR_DECLARER} more, and each defender scores {FOR_DEFENDER} for a lost game.",
    )

    @hookimpl(wrapper=True)
    def cardcore_phases(self, table: Table) -> Generator[None, Phases, Phases]:
        checks.check_table(table)
        others = [[*phases] for phases in (yield)]
        bids = checks.bids_among([phase for phases in others for phase in phases])
        return [[BidOrHold(bids), Announce()], *others]

    @hookimpl(wrapper=True)
    def cardcore_trump(self) -> Generator[None, Phase | None, Phase | None]:
        usual = yield
        return NameGame(**vars(usual)) if is_declarers_choice(usual) else usual

    @hookimpl
    def cardcore_play(self, table: Table, tricks: TrickPlay) -> Sequence[Phase]:
        rules = tricks.legal_plays, tricks.winner, tricks.first_lead, tricks.calls
        return [SkatTricks(table, *rules, null_is_lost)]

    @hookimpl
    def cardcore_after_trick(self) -> Callable[[State], None]:
        return reckon

    @hookimpl(wrapper=True)
    def cardcore_scoring(
        self, card_points: CardPoints | None
    ) -> Generator[None, Scoring | None, Scoring]:
        usual, own = (yield), GameValueScores(self.tournament)
        # The card points decide the game, and are not scored themselves.
        others = [part for part in parts_of(usual) if part is not card_points] if usual else []
        return Sum((own, *others)) if others else own

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], Any]:
        return advise

    def check_deal(self, table: Table, deal: DealRules) -> None:
        checks.check_deal(table, deal)

    def describe(self, rules: Rules) -> Iterable[str]:
        auctions = (p for deal in rules.deals for p in deal.phases if isinstance(p, BidOrHold))
        bids = sorted({bid for auction in auctions for bid in auction.bids})
        bases = [f"{value} for {suit_name(game)}" for game, value in BASE_VALUES.items()]
        yield (
            "Eldest is forehand, the next player middlehand, and the dealer rearhand. In the "
            "auction middlehand bids to forehand, who holds each bid or passes, until one of them "
            "passes. Rearhand then bids to the other in the same way. Each bid is higher than the "
            f"last, by any step, and is one of {listing(bids, 'or')}. The player who is left is "
            f"the declarer. If nobody has bid, forehand may bid {bids[0]}; otherwise the deal is "
            "void, and counts as one of the deals."
        )
        yield (
            "The kitty is the skat, and to leave it is a hand game. In a hand game of a suit or "
            "grand the declarer may announce schneider, schwarz or ouvert, each of which includes "
            "those before it. Any null game may be announced ouvert. In an ouvert game the "
            "declarer's hand lies face up from the start."
        )
        yield (
            "The declarer wins a suit game or grand with more than half of the card points; with "
            "three quarters if schneider was announced, and with every trick if schwarz was. A "
            "side with at most a quarter is schneider, and one with no trick is schwarz. The "
            f"game's value is a base, {listing(bases, 'or')}, times a multiplier. That counts the "
            "matadors, which are the top trumps in a row that the declarer's hand and the skat "
            "have, or lack. It adds one each for the game, hand, schneider, schneider announced, "
            "schwarz, schwarz announced and ouvert. Schneider and schwarz count against the "
            "declarer too, and also when they were announced and missed. A game that is worth "
            "less than the bid is lost, at the lowest multiple of its base that reaches the bid."
        )
        yield (
            "A null game is lost, and ends, when the declarer takes a trick. It is worth 23, or 35 "
            "as a hand game, 46 ouvert and 59 as both, and may not be played if the bid is higher."
        )
        yield "The declarer scores the game's value, or loses twice that."
        if self.tournament:
            yield (
                f"The declarer also wins or loses {FOR_DECLARER}, and each defender scores "
                f"{FOR_DEFENDER} if the game is lost."
            )
        else:
            yield "The defenders score nothing."
