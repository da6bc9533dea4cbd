"""Evaluates the bids of an auction by what the side is likely to take, and what that scores."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from cardcore import Suit, View
from cardcore.rulekit import Forecast, Undertaking, clean_chance, forecast, hand_power, usual_power
from cardcore_rules.contracts.auction.kitty import KITTY_LEFT, TakeKitty
from cardcore_rules.contracts.auction.offers import DOUBLE, REDOUBLE, AuctionBid, AuctionState
from cardcore_rules.contracts.auction.phases import FindPartner, RaiseOrPass
from cardcore_rules.contracts.bids import bids_of
from cardcore_rules.contracts.declarer import (
    AUCTION,
    CONTRACT,
    DECLARER,
    DENOMINATION,
    PASS,
    STAKE,
    VALUE,
)
from cardcore_rules.contracts.prospects import Prospect, impatience
from cardcore_rules.contracts.trump_phases import CALLED_CARD, FIRST_LEAD, SettleTrump

# Shifts of the forecast, in standard deviations: after a partner's bid or pass, after an opponent's
# bid or pass, and for the strength that another bidder is assumed to have in reserve.
_PARTNER_BID, _PARTNER_PASSED, _RIVAL_BID, _RIVAL_PASSED, _RESERVE = 0.5, -0.2, -0.25, 0.1, 0.7
# The minimum probability of success that is needed to make a scored bid, to make a bid that
# precedes ordinary bids, and to redouble. A double needs the last probability that the bid fails.
_LIKELY, _LIKELY_BEFORE_BIDS, _TO_DOUBLE = 0.5, 0.62, 0.8


class Bidder:
    """Values the contracts that an auction offers to one seat."""

    def __init__(self, view: View, auction: RaiseOrPass) -> None:
        self.view, self.auction, self.deck = view, auction, view.rules.deck
        phases = view.deal.phases
        self.for_points, is_open = auction.of == "points", view.question == AUCTION
        self.now = auction.standing(view) if is_open else AuctionState()
        self.kitty = sum(p.size for p in phases[view.phase :] if isinstance(p, TakeKitty))
        self.finding = next((p for p in phases if isinstance(p, FindPartner)), None)
        self._power = cache(lambda trump: hand_power(self.deck, trump, view.hand))

    def trumps(self, bid: AuctionBid) -> Sequence[Suit | None]:
        """Return the trumps in which the declarer could play this bid."""
        if bid.names_trump:
            return [bid.trump]
        for phase in self.view.deal.phases:
            if isinstance(phase, SettleTrump) and not self.view.trump:
                if phase.rule in (FIRST_LEAD, CALLED_CARD):
                    return self.deck.suits
                if phase.rule.endswith("chooses"):
                    return [c if isinstance(c, Suit) else None for c in phase.choices]
        return [self.view.trump]

    def _has_partner(self, bid: AuctionBid, seat: int) -> bool:
        """Return whether `seat` would get a secret partner by declaring this bid."""
        if bid.alone or not (self.finding and self.finding.is_secret):
            return False
        return seat != self.view.seat or self.finding.card not in self.view.hand

    def _forecast(self, bid: AuctionBid, seat: int, trump: Suit | None, kitty: int) -> Forecast:
        partners = "alone" if bid.alone else "called" if self._has_partner(bid, seat) else "side"
        held = min(len(self.view.hand), self.view.hand_size)
        undertaking = Undertaking(held, kitty, partners, self.for_points)
        return forecast(self.view.deal, undertaking, trump, self.view.hand)

    def best_trump(self, bid: AuctionBid, trumps: Sequence[Suit | None]) -> Suit | None:
        if not bid.level:
            return max(trumps, key=lambda trump: clean_chance(self.deck, trump, self.view.hand))
        suits = [trump for trump in trumps if trump in self.deck.suits]
        rivals = [*sorted(suits, key=self._power)[-1:], *(t for t in trumps if t not in suits)]
        if len(rivals) == 1:
            return rivals[0]
        return max(rivals, key=lambda t: self._forecast(bid, self.view.seat, t, self.kitty).mean)

    def _prospect(self, bid: AuctionBid, seat: int, trump: Suit | None, more: Any) -> Prospect:
        view, players = self.view, self.view.players
        details = {DECLARER: seat, CONTRACT: bid.level, DENOMINATION: bid.denomination}
        details |= {VALUE: bid.value or 0} | more
        sides, out = view.sides, view.sitting_out
        if self.finding:
            side = (seat, (seat - 1) % players)[
                : 1 + (self._has_partner(bid, seat) and players > 2)
            ]
            sides = side, tuple(other for other in range(players) if other not in side)
        elif bid.alone:
            out = (*out, *(s for side in sides if seat in side for s in side if s != seat))
        return Prospect(view, seat, trump, details, sides=sides, sitting_out=out)

    def _needed(self, bid: AuctionBid, prospect: Prospect) -> float:
        """Return the share of the tricks or points that is needed to make a bid."""
        if not self.for_points:
            return (bid.level + self.auction.book - 0.5) / prospect.aims.tricks
        # If the contract is for honours, as in Pitch, winning the card points counts as one more
        # honour.
        is_of_honours = bid.level <= prospect.honours + 1
        total = prospect.honours + 1 if is_of_honours else max(prospect.aims.points, 1)
        return (bid.level - (0.2 if is_of_honours else 0.5)) / total

    def _heard(self) -> float:
        """Return how far the others' bids and passes shift the forecast, in standard deviations."""
        view, shift = self.view, impatience(self.view)
        bidders = {seat for seat, move in view.plays if move in self.auction.by_move}
        for seat in sorted({*self.now.turns} - {view.seat}):
            if seat in view.partners:
                shift += _PARTNER_BID if seat in bidders else _PARTNER_PASSED
            else:
                shift += _RIVAL_BID if seat in bidders else _RIVAL_PASSED
        return shift

    def _promised(self, bid: AuctionBid, seat: int, prospect: Prospect) -> Forecast:
        """Forecast what another seat's side will take, from its bid and the viewer's hand."""
        trump, view = prospect.aims.trump, self.view
        like = self._forecast(bid, seat, trump, self.kitty)
        known = trump if bid.names_trump or view.trump else None
        extra = (self._power(known) - usual_power(self.deck, known, len(view.hand))) * 0.7
        help_ = like.per_trick * (extra if seat in view.partners else -extra)
        return like._replace(mean=self._needed(bid, prospect) + help_).shifted(_RESERVE)

    def value(
        self, bid: AuctionBid, seat: int, stake: int = 1, leaves_kitty: bool = False
    ) -> tuple[float, float]:
        """Return the value to the viewer of `seat` playing this bid, and its chance of success."""
        view, trump = self.view, self.best_trump(bid, self.trumps(bid))
        prospect = self._prospect(bid, seat, trump, {STAKE: stake, KITTY_LEFT: leaves_kitty})
        kitty, aims = self.kitty * (not leaves_kitty), prospect.aims
        if not bid.level:
            chance = clean_chance(self.deck, trump, view.hand) if seat == view.seat else 0.6
            # A kitty lets the hand shed its worst cards, and unseen cards may be bad ones.
            chance **= view.hand_size / max(len(view.hand), 1) / (1 + kitty / 4)
            chance **= 1 + 2 * bid.open
            failed = prospect.worth(1, aims.points // aims.tricks)
            return chance * prospect.worth(0, 0) + (1 - chance) * failed, chance
        if seat != view.seat:
            expected = self._promised(bid, seat, prospect)
        else:
            expected = self._forecast(bid, seat, trump, kitty).shifted(self._heard())
            for other, move in view.plays:
                theirs = self.auction.by_move.get(move) if other in view.partners else None
                if theirs and theirs.level and theirs.names_trump and theirs.trump == trump:
                    expected = max(expected, self._promised(theirs, other, prospect))
        chance = expected.reaches(self._needed(bid, prospect))
        if bids_of(view.deal.phases):
            # Only the ordinary bids that follow are scored, so naming trump is a gain for any
            # player who is likely to make the minimum.
            return (bid.level * (chance >= _LIKELY_BEFORE_BIDS) + chance) * (
                seat == view.seat
            ), chance
        return prospect.expected(expected, self.for_points), chance

    def _offers(self) -> Iterator[tuple[float, float, int | str]]:
        """Yield `(value, chance, move)` for each bid that could be the best."""
        by_kind: dict[str, list[AuctionBid]] = {}
        for bid in filter(None, map(self.auction.by_move.get, self.view.legal)):
            by_kind.setdefault(bid.denomination, []).append(bid)
        for bids in by_kind.values():
            last = None
            for bid in bids:
                value, chance = self.value(bid, self.view.seat)
                if last is not None and value <= last:
                    break
                last = value
                yield value, chance, bid.move

    def call(self) -> int | str:
        """Return the best bid that is likely to be made, or a pass or double if that is better."""
        view, now, offers = self.view, self.now, [*self._offers()]
        if PASS not in view.legal:
            return max(offers, key=lambda offer: offer[0])[2] if offers else view.legal[0]
        has_bids, passing, doubles = bids_of(view.deal.phases), 0.0, []
        if now.bid and now.holder is not None:
            passing, made = self.value(now.bid, now.holder, now.stake)
            if has_bids and now.holder in view.partners:
                return PASS
            for move, chance in (DOUBLE, 1 - made), (REDOUBLE, made):
                if move in view.legal and chance >= _TO_DOUBLE:
                    doubles.append((self.value(now.bid, now.holder, 2 * now.stake)[0], move))
            if now.holder in view.partners:
                # A partner's contract is taken over only for a clear gain.
                passing += abs(passing) / 4
        elif impatience(view) > 1 and offers:
            return max(offers, key=lambda offer: offer[1])[2]
        least = _LIKELY_BEFORE_BIDS if has_bids else _LIKELY
        moves = [(passing, PASS), *doubles, *((v, m) for v, p, m in offers if p >= least)]
        return max(moves, key=lambda move: move[0])[1]
