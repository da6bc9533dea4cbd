"""Builds a view from text, for a bot's own unit tests."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardcore import inference
from cardcore.cards import Card, card_named
from cardcore.errors import InputError, listing
from cardcore.game import Game, load_game
from cardcore.rules import Rules
from cardcore.state import State
from cardcore.view import View


def position(
    hand: str,
    *,
    game: str | Mapping[str, Any] | Game = "oh-hell",
    players: int | None = None,
    dealer: int | None = None,
    turned: str | None = None,
    bids: Sequence[int] = (),
    played: str = "",
    choices: Sequence[str] = (),
) -> View:
    """The view of whoever is to move after `bids` and `played`, and now holds `hand`.

    Bids and cards are in the order in which they were made, and `/` may part the tricks. `choices`
    answers any other questions, in order. The last seat deals, unless `dealer` says otherwise. The
    real referee plays it all, so a position that cannot arise is an error.
    """
    rules = (game if isinstance(game, Game) else load_game(game)).rules(players)
    own, plays, shown = _cards(hand), _cards(played), _cards(turned or "")
    if extra := (Counter(own + plays) | Counter(shown)) - Counter(rules.deck.cards):
        raise InputError(f"The deck does not have {listing(extra)} that many times.")
    size = len(own) + len(plays) // rules.players
    deal = next((deal for deal in rules.deals if deal.hand_size == size), None)
    if deal is None or deal.play is None:
        raise InputError(f"No deal of {rules.name} for {rules.players} plays {size} tricks.")
    first = rules.players - 1 if dealer is None else dealer
    if first not in range(rules.players):
        raise InputError(f"The dealer is a seat from 0 to {rules.players - 1}, not {dealer}.")
    rules = replace(rules, deals=(deal,), first_dealer=lambda _: first)
    script: dict[str, Sequence[Any]] = {"bid": bids, "play": plays, "other": choices}

    # A first playing, with any card allowed, shows who played what and who is to move.
    rng = random.Random(0)
    spare = [*(Counter(rules.deck.cards) - (Counter(own + plays) | Counter(shown))).elements()]
    shown = shown or [rng.choice(spare or rules.deck.cards)]
    draft = State(rules)
    draft.next_deal(shown * len(rules.deck.cards))
    in_hand, aside = any(draft.view(0).shown), list(draft.aside)
    if turned and draft.turned is None:
        raise InputError(f"No card is turned in a deal of {size} cards. Leave out 'turned'.")
    view = _follow(draft, script, lenient=True)

    hands = [list(cards) for cards in view.played]
    hands[view.seat] += own
    if in_hand and shown[0] not in hands[first]:
        hands[first] += shown
    named = Counter(aside + [card for cards in hands for card in cards])
    rest = [*(Counter(rules.deck.cards) - named).elements()]
    barred = inference.ruled_out(view, rest)
    try:
        if named - Counter(rules.deck.cards) or any(len(cards) > size for cards in hands):
            raise ValueError(f"{shown[0]} cannot be the turned card")
        counts = [size - len(cards) for cards in hands]
        hidden, stock = inference.place(rest, counts, lambda s, card: card not in barred[s], rng)
    except ValueError as error:
        raise InputError(f"That position cannot arise: {error}.") from None
    hands = [known + more for known, more in zip(hands, hidden, strict=True)]
    if in_hand:
        hands[first].sort(key=lambda card: card is shown[0])
    state = State(rules)
    state.next_deal([*(card for cards in hands for card in cards), *aside, *stock])
    return _follow(state, script, lenient=False)


def _cards(text: str) -> list[Card]:
    return [card_named(word) for word in text.replace("/", " ").replace(",", " ").split()]


def _follow(state: State, script: Mapping[str, Sequence[Any]], lenient: bool) -> View:
    rules: Rules = state.rules
    waiting = {question: list(moves) for question, moves in script.items()}
    while state.legal and (moves := waiting.get(state.question, waiting["other"])):
        move = moves.pop(0)
        if lenient and state.question == "play":
            state.hands[state.actor][0], state.legal = move, (move,)
        legal = {str(option).lower(): option for option in state.legal}
        if str(move).lower() not in legal:
            raise InputError(
                f"That position cannot arise: seat {state.actor} may not answer {move} to "
                f"'{state.question}' in {rules.name}."
            )
        state.apply(legal[str(move).lower()])
    if unused := [move for moves in waiting.values() for move in moves]:
        raise InputError(f"'{state.question}' is asked before {listing(unused)} can be played.")
    return state.view(state.actor)
