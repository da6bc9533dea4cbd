"""The values that scoring formulas may meet, so that they can be tested at load time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from cardcore import Deal, Phase, Rules, Table
from cardcore.rulekit import CardPoints
from cardcore_rules.common.formula import Values
from cardcore_rules.common.values import MAX_CARRIED
from cardcore_rules.contracts.auction.kitty import TakeKitty
from cardcore_rules.contracts.auction.phases import (
    FindPartner,
    OfferToOptOut,
    RaiseOrPass,
    contracts_of,
)
from cardcore_rules.contracts.bids import has_bids
from cardcore_rules.contracts.blind_bid import OfferBlindBid
from cardcore_rules.contracts.declarer import auction_of
from cardcore_rules.contracts.makers.auction import has_declarer
from cardcore_rules.points.cards.counting import Counting
from cardcore_rules.tricks.drawing import TurnedUnderStock

OF_CARDS = ("points", "their_points", "honours", "their_honours")
DEFENDING = "defending"
"""An internal variable that rule files cannot use. It is 1 if another side declared."""
_LARGE = (*range(100), 999, 1000, MAX_CARRIED - 1, MAX_CARRIED)


@dataclass(frozen=True)
class Situations:
    """Lists the values that the variables may have in one kind of deal. Some may be impossible."""

    domains: Mapping[str, Sequence[int]]
    roles: Sequence[tuple[int, int]]
    """The values of `declarer` and of `DEFENDING` that go together."""
    has_bids: bool

    @staticmethod
    def of(
        table: Table, deal: Deal, phases: Sequence[Phase], counter: CardPoints | None, most_bid: int
    ) -> "Situations":
        deck, players, auction = table.deck, table.players, auction_of(phases)
        tricks = len(deck.cards) // players if TurnedUnderStock() in phases else deal.hand_size
        points = counter.limits(deck) if counter else (0, 0)
        honours = counter.honour_limits(deck) if isinstance(counter, Counting) else (0, 0)
        auctions = [phase for phase in phases if isinstance(phase, RaiseOrPass)]
        declares = has_declarer(phases)
        roles = [(1, 0), (0, 1)] * declares
        is_open = not declares or _may_play_on(phases)
        contracts = sorted({*contracts_of(phases), *[0] * is_open})
        own_sides = (declares and not auction) or FindPartner in map(type, phases)
        side = players if own_sides else max(map(len, table.sides))
        bids = range(deal.hand_size * side + 1) if most_bid else contracts
        domains: dict[str, Sequence[int]] = {
            **dict.fromkeys(
                ["dealer", "made", "kitty_left", "last_bidder", "bidder", "most_points"], (0, 1)
            ),
            **dict.fromkeys(["tricks", "their_tricks", "declarer_tricks"], range(tricks + 1)),
            **dict.fromkeys(["points", "their_points"], _between(*points)),
            **dict.fromkeys(["honours", "their_honours"], _between(*honours)),
            **dict.fromkeys(["opted_out", "blind"], range(side + 1)),
            **dict.fromkeys(["behind", "carried"], _LARGE),
            "cards": [deal.hand_size],
            "players": [players],
            "bid": bids if most_bid else [0],
            "highest_bid": bids,
            "total_bid": range(deal.hand_size * players + 1) if most_bid else contracts,
            "exact_count": range(len(table.sides) + 1),
            "partners": range(side) if own_sides else [side - 1],
            "contract": contracts,
            "value": sorted({b.value or 0 for p in auctions for b in p.bids} or {0}),
            "stake": (1, 2, 4) if any(p.doubling != "none" for p in auctions) else [1],
            "round": [*range(1, 100), 999, 1000],
            "total": sorted({*_LARGE, *(-number for number in _LARGE)}),
        }
        return Situations(domains, roles + [(0, 0)] * is_open, bool(most_bid))

    @property
    def limits(self) -> dict[str, int]:
        """The largest absolute value of each variable."""
        sizes = {name: max(map(abs, values)) for name, values in self.domains.items()}
        most = max(sizes["bid"], sizes["contract"], sizes["tricks"])
        return sizes | {"declarer": 1, "bid": most, "off": most}

    def are_all(self, used: Iterable[str]) -> bool:
        """Return whether `each` yields every value of these variables, rather than a sample."""
        sampled = {"round", "behind", "total", "carried"}
        sampled |= {name for name in OF_CARDS if not isinstance(self.domains[name], range)}
        return sampled.isdisjoint(used)

    def few(self) -> Iterator[dict[str, int]]:
        """Return a few cases, which are enough to use every scoring key that can apply."""
        most, contracts = self.domains["tricks"][-1], self.domains["contract"]
        ends = sorted({contracts[0], contracts[-1]})
        tricks = sorted({0, 1, most, *(contract for contract in ends if contract < most)})
        small = {"bid": self.domains["bid"][:2], "contract": ends, "tricks": tricks}
        return replace(self, domains={**self.domains, **small}).each(["bid"])

    def each(self, used: Iterable[str]) -> Iterator[dict[str, int]]:
        """Yield each combination of the `used` variables, largest first.

        The variables that select a scoring key are always varied too.
        """
        names = sorted({*used, "bid", "tricks"} & self.domains.keys())
        if not self.has_bids and not {"bid", "off"}.isdisjoint(used):
            names = sorted({*names, "contract"})
        rest = {name: values[-1] for name, values in self.domains.items()}
        for numbers in product(*(self.domains[name][::-1] for name in names)):
            for declarer, defending in self.roles:
                values = rest | dict(zip(names, numbers, strict=True))
                values |= {"declarer": declarer, DEFENDING: defending}
                if not self.has_bids:
                    values["bid"] = values["contract"] * declarer
                values["off"] = abs(values["bid"] - values["tricks"])
                if self._is_possible(values, names):
                    yield values

    def _is_possible(self, values: Values, names: Sequence[str]) -> bool:
        if "exact_count" in names and self.has_bids:
            barred = 0 if values["off"] == 0 else self.domains["exact_count"][-1]
            if values["exact_count"] == barred:
                return False
        if self.has_bids and not values["bid"] <= values["highest_bid"]:
            return False
        return not (self.has_bids and values["bid"] > values["total_bid"])


def _between(low: int, high: int) -> Sequence[int]:
    """Return all of a short range, or the numbers near zero and near the ends of a long one."""
    if high - low <= 400:
        return range(low, high + 1)
    near = (*range(low, low + 100), *range(-50, 150), *range(high - 100, high + 1))
    return sorted({number for number in near if low <= number <= high})


def always_has_declarer(rules: Rules) -> bool:
    """Return whether every deal that is played has a declarer."""
    return all(has_declarer(deal.phases) and not _may_play_on(deal.phases) for deal in rules.deals)


def _may_play_on(phases: Sequence[Phase]) -> bool:
    return any(isinstance(phase, RaiseOrPass) and phase.all_pass == "play" for phase in phases)


def lacking_sources(rules: Rules, carries: bool) -> Iterator[tuple[str, str]]:
    """Yield each variable that no deal defines, with the rule that it needs."""
    phases = [phase for deal in {*rules.deals} for phase in deal.phases]
    counters = [deal.card_points for deal in rules.deals if deal.card_points]
    auctions = [phase for phase in phases if isinstance(phase, RaiseOrPass)]
    # A plugin's auction may keep any of these details.
    is_own = bool(auction_of(phases)) and not auctions
    for names, has_source, source in (
        ("points their_points most_points", counters, "'card_points'"),
        (
            "honours their_honours",
            any(isinstance(counter, Counting) and counter.honours for counter in counters),
            "'card_points.honours'",
        ),
        ("declarer bidder made declarer_tricks", has_declarer(phases), "an 'auction' or 'makers'"),
        ("contract", auction_of(phases), "an 'auction'"),
        (
            "value",
            is_own or any(bid.value is not None for p in auctions for bid in p.bids),
            "'auction.values'",
        ),
        ("stake", is_own or any(p.doubling != "none" for p in auctions), "'auction.doubling'"),
        ("opted_out", OfferToOptOut in map(type, phases), "'auction.opt_out'"),
        (
            "kitty_left",
            any(isinstance(phase, TakeKitty) and phase.optional for phase in phases),
            "an optional 'kitty'",
        ),
        ("blind", OfferBlindBid in map(type, phases), "a 'blind_bid'"),
        ("highest_bid exact_count", has_bids(rules) or auction_of(phases), "bids"),
        ("last_bidder", has_bids(rules), "bids"),
        ("carried", carries or any(d.segment.overrides for d in rules.deals), "a 'carry'"),
    ):
        if not has_source:
            yield from ((name, source) for name in names.split())
