"""Describes an auction in English, from its phases."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cardcore import DealRules, Rules
from cardcore.rulekit import counted, listing
from cardcore_rules.common.values import card_name, hands_of
from cardcore_rules.contracts.auction.keys import denomination_word
from cardcore_rules.contracts.auction.offers import AuctionBid
from cardcore_rules.contracts.auction.phases import (
    DealAgain,
    FindPartner,
    OfferToOptOut,
    PassAgain,
    RaiseOrPass,
)
from cardcore_rules.contracts.declarer import auction_of


def _levels(auction: RaiseOrPass) -> str:
    levels = sorted({bid.level for bid in auction.bids if not bid.height[2]})
    steps = {high - low for low, high in pairwise(levels)}
    if len(levels) < 3 or len(steps) > 1:
        return listing(levels, "or")
    return f"{levels[0]} to {levels[-1]}" + (f" (in steps of {min(steps)})" * (steps != {1}))


def describe_auction(rules: Rules) -> Iterator[str]:
    deals = [deal for deal in rules.deals if auction_of(deal.phases)]
    if not deals:
        return
    deal = max(deals, key=lambda deal: deal.hand_size)
    if deal.hand_sizes:
        yield f"The rest of each hand is dealt after the auction, to make {deal.hand_size} cards."
    for phase in dict.fromkeys(p for p in deal.phases if isinstance(p, OfferToOptOut)):
        players = counted(phase.most, "player")
        yield f"Up to {players} may first bid zero tricks, and take no part in the auction."
    if auctions := [phase for phase in deal.phases if isinstance(phase, RaiseOrPass)]:
        yield from _bidding(auctions[0], deals)
        yield from _all_pass(auctions, deal)
    for found in (phase for phase in deal.phases if isinstance(phase, FindPartner)):
        if found.card:
            who = "Everybody who" if rules.deck.cards.count(found.card) > 1 else "Whoever"
            yield f"{who} holds {card_name(found.card, rules.deck)} is the declarer's partner."
        elif found.is_called:
            yield "The declarer calls a card, and whoever holds it is the declarer's partner."
        side = "'s side" * found.is_secret
        yield f"The declarer{side} plays against the rest."


def _bidding(auction: RaiseOrPass, deals: Sequence[DealRules]) -> Iterator[str]:
    first = "eldest" if auction.first else "the dealer"
    passes = "passes for good" if auction.pass_is_final else "passes, and may bid again later"
    yield f"In the auction each player in turn, from {first}, makes a higher bid or {passes}."
    what = auction.of + f" beyond the first {auction.book}" * bool(auction.book)
    by_levels: dict[str, set[int]] = {}
    for deal in deals:
        own = next(phase for phase in deal.phases if isinstance(phase, RaiseOrPass))
        by_levels.setdefault(_levels(own), set()).add(deal.hand_size)
    for levels, sizes in sorted(by_levels.items(), key=lambda item: min(item[1])):
        subject = f"With {hands_of(sizes)}, a" if len(by_levels) > 1 else "A"
        yield f"{subject} bid is of {levels} {what}."
    usual = [bid for bid in auction.bids if not bid.height[2]]
    if named := [bid for bid in usual if bid.level == usual[0].level and bid.denomination]:
        words = [b.denomination + f" (worth {b.value})" * (b.value is not None) for b in named]
        if len({bid.height for bid in named}) > 1:
            yield f"It names the trump, and these rank from the lowest: {listing(words)}."
        else:
            yield f"It names the trump, {listing(words, 'or')}, and must raise the level."
    for below, bid in pairwise([None, *auction.bids]):
        if bid and bid.height[2]:
            yield _special(bid, below)
    if auction.rounds:
        often = "once" if auction.rounds == 1 else f"at most {auction.rounds} times"
        yield f"Each player speaks {often}."
    if auction.dealer_may_match:
        yield "The dealer may take the auction by equalling the last bid."
    if auction.doubling != "none":
        then = "No bid may follow" if auction.doubling == "final" else "A new bid cancels"
        yield f"An opponent may double a bid, and its side may redouble. {then} a double."
    yield "The last bidder is the declarer, and that bid is the contract."


def _special(bid: AuctionBid, below: AuctionBid | None) -> str:
    parts = [f"is a contract of {bid.level}" if bid.level else "is a bid to take no trick"]
    parts += [f"ranks just above {below.move}" if below else "is the lowest bid"]
    parts += [f"may be bid only over {bid.after.move} or more"] if bid.after else []
    parts += [f"is played in {denomination_word(bid.trump)}"] * bid.names_trump
    parts += ["is played without a partner"] * bid.alone
    parts += ["has the declarer's hand face up after the first trick"] * bid.open
    parts += [f"is worth {bid.value}"] * (bid.value is not None)
    return f"{str(bid.move).capitalize()} {listing(parts)}."


def _all_pass(auctions: Sequence[RaiseOrPass], deal: DealRules) -> Iterator[str]:
    for phase in dict.fromkeys(p for p in deal.phases if isinstance(p, DealAgain | PassAgain)):
        what = "the cards are dealt again"
        if isinstance(phase, PassAgain):
            what = f"each passes {counted(phase.count, 'card')} to the left"
        higher = ", from one level higher" * (auctions[1].bids != auctions[0].bids)
        yield f"If all pass, {what}, and they bid again{higher}."
        yield f"If all pass {len(auctions)} times, the deal is void."
        return
    yield {
        "void": "If all pass, the deal is void.",
        "forced": "If all the others pass, the last to speak must bid.",
        "play": "If all pass, the deal is played with no declarer.",
    }[auctions[0].all_pass]
