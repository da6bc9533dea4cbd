"""The rule of thumb for bouts, which turns the strategy's choice into a legal move."""

from typing import Any

from cardcore import Card, View
from cardcore_rules.beating.bout import (
    ATTACK,
    DEFEND,
    PASS,
    TAKE,
    THROW_IN,
    TRANSFER,
    Bout,
)
from cardcore_rules.beating.strategy import strategy_for


def advise(view: View) -> Any:
    """Return a move in a bout, or a card to pass before play. Return None for other questions."""
    question, legal = view.question, view.legal
    cards = [move for move in legal if isinstance(move, Card)]
    if question not in (ATTACK, DEFEND, THROW_IN, TRANSFER, "pass"):
        return None
    if len(legal) == 1:
        return legal[0]
    strategy = strategy_for(view.rules.deck, view.trump)
    offered = strategy.bits(cards)
    cheapest = strategy.card.get(offered & -offered)
    if question in (TRANSFER, "pass"):
        return cheapest
    # Search asks for the next best move by removing the moves it already has from `view.legal`.
    if question == ATTACK:
        return strategy.card[strategy.lead(strategy.bits(c for c in view.hand if c in cards))]
    bout, hand, ranks = Bout.read(view.notes, view.pile), strategy.bits(view.hand), 0
    for card in bout.attack + bout.defence:
        ranks |= strategy.alike[strategy.bits([card])]
    if question == THROW_IN:
        choice = strategy.throw_in(hand, ranks, view.stock_size, bool(bout.unbeaten))
        move = strategy.card.get(choice, PASS)
    elif TRANSFER in legal and strategy.transfer(hand, ranks):
        return TRANSFER
    else:
        unbeaten = [strategy.bits([card]) for card in bout.unbeaten]
        move = strategy.card.get(strategy.defend(hand, unbeaten, ranks), TAKE)
    return move if move in legal else cheapest or legal[0]
