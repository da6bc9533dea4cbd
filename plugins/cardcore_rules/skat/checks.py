"""Rejects rules that cannot be combined with Skat's bidding and valuation."""

from collections.abc import Sequence

from cardcore import DealRules, DoesNotFit, Phase, RuleError, Suit, Table
from cardcore_rules.contracts.auction.kitty import LayKitty, TakeKitty
from cardcore_rules.contracts.auction.phases import FindPartner, OfferToOptOut, RaiseOrPass
from cardcore_rules.contracts.declarer import BEFORE_NAMING, FillHands
from cardcore_rules.skat.declaring import NameGame
from cardcore_rules.skat.play import SkatTricks
from cardcore_rules.skat.valuation import BASE_VALUES, NULL


def _lacking(what: str, yaml: str) -> RuleError:
    return RuleError(f"This needs {what}. Write '{yaml}', or 'extends: skat'.", "skat")


def bids_among(phases: Sequence[Phase]) -> tuple[int, ...]:
    """Return the levels of the `auction`. Raise `RuleError` if it changes how players bid."""
    auction = next((phase for phase in phases if isinstance(phase, RaiseOrPass)), None)
    if auction is None:
        raise _lacking("an auction in every deal", "auction: {bids: 18..264, partner: none}")
    kinds, named = {*map(type, phases)}, [bid for bid in auction.bids if bid.denomination]
    changed = {
        "special_bids": any(bid.height[2] for bid in named),
        "denominations": bool(named),
        "of": auction.of != "points",
        "first": not auction.first,
        "rounds": auction.rounds is not None,
        "pass_is_final": not auction.pass_is_final,
        "dealer_may_match": auction.dealer_may_match,
        "doubling": auction.doubling != "none",
        "all_pass": auction.all_pass != "void",
        "opt_out": OfferToOptOut in kinds,
        "after_cards": FillHands in kinds,
    }
    for key in filter(changed.__getitem__, changed):
        raise RuleError("'skat' has its own way of bidding. Remove this key.", "auction", key)
    return tuple(bid.level for bid in auction.bids)


def check_table(table: Table) -> None:
    if table.players != 3:
        raise DoesNotFit(f"'skat' is for 3 players, not {table.players}.", "players")
    cards = table.deck.cards
    if not len(cards) == len({*cards}) == 32 or {card.suit for card in cards} != {*Suit}:
        raise RuleError("'skat' needs 32 different cards, in the four usual suits.", "deck")


def check_deal(table: Table, deal: DealRules) -> None:
    phases: dict[type, Phase] = {type(phase): phase for phase in deal.phases}
    if deal.hand_size != 10:
        raise RuleError(f"'skat' needs hands of 10 cards, not {deal.hand_size}.", "deals")
    if phases.get(FindPartner) != FindPartner(None, False):
        raise RuleError("In 'skat' the declarer plays alone. Write 'none'.", "auction", "partner")
    if not deal.card_points:
        raise _lacking("card points", "card_points: {A: 11, 10: 10, K: 4, Q: 3, J: 2}")
    laid, taken, naming = map(phases.get, (LayKitty, TakeKitty, NameGame))
    if not (isinstance(laid, LayKitty) and taken):
        raise _lacking("a kitty, which is the skat", "kitty: {cards: 2, optional: true}")
    for key, is_right, value in (
        ("cards", laid.size == 2, 2),
        ("counts_for", laid.counts_for == "declarer", "declarer"),
        ("when", taken.order == BEFORE_NAMING, "before-trump"),
    ):
        if not is_right:
            raise RuleError(f"With 'skat' this must be '{value}'.", "kitty", key)
    if not isinstance(naming, NameGame):
        raise RuleError("In 'skat' the declarer names the game. Write 'declarer-chooses'.", "trump")
    if SkatTricks not in phases:
        raise RuleError(
            "Another section replaces the tricks, which 'skat' needs. Remove one of the two.",
            "skat",
        )
    _check_games(table, naming.choices)


def _check_games(table: Table, games: Sequence[str]) -> None:
    for game in games:
        if not isinstance(game, Suit) or game not in (*BASE_VALUES, NULL):
            message = f"'skat' has no value for '{game}'. Offer only suits, grand and \"null\"."
            raise RuleError(message, "trump", "choices")
        if bool(table.deck.under(game).suited(game)) == (game is NULL):
            message = "In 'skat', grand has trumps and null has none."
            raise RuleError(message, "other_trumps", str(game))
    if {*games} == {NULL}:
        raise RuleError(
            "A null game cannot be played after a high bid. Offer another game too.",
            "trump",
            "choices",
        )
