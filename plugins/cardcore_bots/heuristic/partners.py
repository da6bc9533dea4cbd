"""Partnership games in which a side must take at least its bid, and a seat may bid nil."""

from collections.abc import Sequence
from math import prod

from cardcore import Card, ScoreTable, View
from cardcore.simulation.card_sense import sparing_partners
from cardcore_bots.heuristic.odds import CardCounter, expected, jokers_in, spread, with_bags

# Everybody wants tricks, so cards take more of them than in a game of exact bids.
_LIFT = 1.1
_SPARE = 0.7
# The factor by which each outstanding higher trump reduces the chance that a trump sets a nil.
_NIL_ODDS = 0.4


def applies(view: View, scoring: ScoreTable) -> bool:
    """Return whether the deal has partners and bids, and an overtrick does not miss the bid."""
    if not (view.partners and view.hand and view.hand_size > 1 and len(scoring.points) > 1):
        return False
    under, exact, over = scoring.points[1][:3]
    return over >= exact > under and not view.rules.lowest_wins


def bid(view: View, scoring: ScoreTable) -> int:
    counter = CardCounter(view)
    # Partners bid with a little to spare.
    odds = spread([*counter.chances(view.hand, _LIFT), _SPARE])
    # A partner who has not bid yet is taken to bid and make an even share.
    share, blind = view.hand_size // view.players, view.details.get("blind nil", ())
    promised = [0 if p in blind else view.bids[p] for p in view.partners]
    theirs = sum(share if tricks is None else tricks for tricks in promised)
    nil_holds = prod(1 - _forced_to_win(view, counter, card) for card in view.hand)

    def value(own: int) -> float:
        contract = own + theirs
        row = scoring.points[contract]
        worth = with_bags(scoring, contract)[theirs:]
        if own or scoring.nil == (0, 0):
            return expected(worth, odds)
        made, failed = scoring.nil
        return nil_holds * made + (1 - nil_holds) * failed + (worth[0] if worth else row[-1])

    legal: Sequence[int] = view.legal
    if scoring.nil != (0, 0) and {*promised} == {0}:
        # Somebody must take the tricks that a partner's nil ducks, and a second nil could not.
        legal = [own for own in legal if own] or legal
    return max(legal, key=value)


def _forced_to_win(view: View, counter: CardCounter, card: Card) -> float:
    """Estimate the chance that a nil bidder is forced to take a trick with this card."""
    suit, rank = counter.ranking[card]
    if suit is None:
        # No low card guards a card that beats every suit, but a joker can be called to lose.
        return float(rank > 0 and card not in jokers_in(view))
    guards = sum(s == suit and r < rank for s, r in map(counter.ranking.__getitem__, view.hand))
    higher, out = counter.higher(suit, rank), len(counter.ranks[suit])
    if suit == view.trump:
        return min(float(_NIL_ODDS ** (higher - guards)), 1.0) if higher > guards else 1.0
    return float((1 - higher / max(out, 1)) ** 3 * 0.5 ** (guards**1.3))


def play(view: View, scoring: ScoreTable) -> Card:
    """Duck for a nil, cover a partner's, and otherwise take the tricks needed, cheaply."""
    counter, ranking = CardCounter(view), view.deck.ranking
    cards: list[Card] = sorted(
        view.legal, key=lambda c: (ranking[c].suit == view.trump, ranking[c].rank)
    )
    winners = [card for card in cards if view.would_win(card)]
    losers = [card for card in cards if card not in winners]
    order = view.trick_order
    place = view.deal.play.winner(view.position) if view.trick and view.deal.play else None
    best = None if place is None else order[place]
    later = order[len(view.trick) + 1 :]
    nils = {s for s in order if scoring.nil != (0, 0) and view.bids[s] == 0 and not view.won[s]}

    def holds(card: Card) -> float:
        return counter.survives(card, [True] * view.players)

    def duck() -> Card:
        return losers[-1] if losers else min(cards, key=holds) if later else cards[-1]

    if view.seat in nils or (best in nils and best not in view.partners and losers):
        return duck()
    if winners and any(seat in nils for seat in view.partners if seat == best or seat in later):
        return max(winners, key=lambda card: ranking[card].rank) if later else winners[0]
    side = (view.seat, *view.partners)
    helpers = [seat for seat in side if scoring.nil_tricks_count or view.bids[seat] != 0]
    needs = sum((view.bids[seat] or 0) - view.won[seat] for seat in helpers)
    # A failed nil leaves a needed trick to a partner who may take it.
    if needs > 0 and view.seat not in helpers and {best, *later} & {*helpers}:
        return duck()
    spare = view.hand_size - sum(filter(None, view.bids))
    # With few tricks to spare, another one may defeat the other side, which is worth a bag.
    if needs <= 0 and scoring.per_bag < 0 and spare > 2:
        return duck()
    is_ours = best in (helpers if needs > 0 else side)
    if is_ours and (not later or holds(view.trick[order.index(best)]) > 0.8):
        return cards[0]
    sure = [card for card in winners if not counter.higher(*ranking[card]) or holds(card) > 0.85]
    if not view.trick:
        # A failed nil's trumps are better drawn, where its tricks do not help.
        leads = sorted(sparing_partners(view) if {*side} == {*helpers} else cards, key=cards.index)
        return next((card for card in leads if card in sure and holds(card) > 0.7), leads[0])
    return sure[0] if sure else winners[0] if winners and len(view.trick) > 1 else cards[0]
