"""Rejects rules that cannot be combined with an auction."""

from cardcore import DealRules, RuleError
from cardcore_rules.contracts.auction.ladder import ANY_SUIT
from cardcore_rules.contracts.auction.phases import DealAgain, OfferToOptOut, RaiseOrPass
from cardcore_rules.contracts.bids import HideHands, bids_of
from cardcore_rules.contracts.makers.auction import MakeTrump
from cardcore_rules.contracts.trump_phases import SettleTrump, is_declarers_choice


def check_deal(deal: DealRules) -> None:
    phases, card_points = deal.phases, deal.card_points
    kinds = {*map(type, phases)}
    if MakeTrump in kinds:
        raise RuleError("Both 'auction' and 'makers' choose a declarer. Keep one.", "auction")
    if HideHands in kinds:
        message = (
            "The players see their cards in the auction, so the bids cannot be blind or on the "
            "forehead."
        )
        raise RuleError(f"{message} Write 'auction: none' for those deals.", "auction")
    if OfferToOptOut in kinds and not bids_of(phases):
        message = (
            "Opting out is a bid of zero, but no ordinary bids follow the auction. Remove "
            "'opt_out', or set 'bidding'."
        )
        raise RuleError(message, "auction", "opt_out")
    if not card_points and any(isinstance(p, RaiseOrPass) and p.of == "points" for p in phases):
        message = "No hand can take so many tricks, and there are no 'card_points' to bid on."
        raise RuleError(f"{message} Lower the bids, or add 'card_points'.", "auction", "bids")
    bids = (bid for phase in phases if isinstance(phase, RaiseOrPass) for bid in phase.bids)
    is_open = any(bid.denomination == ANY_SUIT and not bid.names_trump for bid in bids)
    if is_open and not any(map(is_declarers_choice, phases)):
        message = "A bid of 'suit' needs 'trump: declarer-chooses' as well."
        raise RuleError(message, "auction", "denominations")
    for phase in (phase for phase in phases if isinstance(phase, SettleTrump)):
        if DealAgain in kinds and "dealer-last-card" in (phase.rule, phase.fallback):
            message = "The dealer's last card, which shows trump, would be dealt again."
            raise RuleError(f"{message} Change 'all_pass' or 'trump'.", "auction", "all_pass")
