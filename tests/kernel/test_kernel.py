"""The kernel and the referee agree on every legal move, winner and score."""

import random

import numpy as np
import pytest

from cardcore import Registry, State, load_game
from cardcore.kernel import layout as at
from cardcore.kernel import referee
from cardcore.kernel.bridge import CALLS, machine_for, puzzle_for
from cardcore.tables import search_path

VARIANTS = {
    "last of equals": {
        "deck": {"copies": 2, "ranks": "A..9"},
        "play": {"equal_cards": "last", "must_beat": True},
    },
    "wizards with duties": {
        "deck": {"ranks": "A..9", "wizards": 3, "jesters": 5},
        "play": {"must_trump": True, "must_undertrump": False, "must_beat": True},
    },
    "late trump": {
        "trump": "highest-bidder-chooses",
        "bidding": {"first": "dealer"},
        "play": {"first_lead": "highest-bidder"},
    },
    "partners": {"players": [4, 6], "seating": {"sides": 2}, "scoring": {"miss": "-off"}},
    "two suits": {"deck": {"suits": "S H"}, "jokers": True, "play": {"equal_cards": "last"}},
    "moon": {"extends": "hearts", "deck": {"ranks": "A Q 2"}, "deals": 3, "passing": "none"},
}


def kernel_moves(machine, s):
    moves = np.zeros(at.MOST_MOVES, np.int64)
    return moves[: referee.legal_moves(machine.r, s, s[at.HAND + s[at.ACTOR]], moves)].tolist()


def play_both(state, rng):
    """Play the rest of a deal in both, from the first question that the kernel takes."""
    machine = machine_for(state.rules, state.deal)
    while state.phase < machine.tables.settled_at or state.question not in ("bid", "play"):
        state.apply(rng.choice(state.legal))
    s = puzzle_for(state.view(state.actor), rng).known
    spare = {card: [*bits] for card, bits in machine.bits.items()}
    for seat, hand in enumerate(state.hands):
        s[at.HAND + seat], s[at.TWICE + seat] = machine.words(spare[card].pop() for card in hand)
    sides = state.rules.sides
    while state.legal:
        moves = kernel_moves(machine, s)
        assert s[at.ACTOR] == state.actor
        move = rng.choice(moves)
        if state.question == "bid":
            assert moves == list(state.legal)
            state.apply(move)
        else:
            assert {machine.cards[m % at.CALL] for m in moves} == set(state.legal)
            state.apply(machine.cards[move % at.CALL])
            calls = {m // at.CALL for m in moves if m % at.CALL == move % at.CALL} - {0}
            asked = {CALLS[call]: call for call in state.legal if state.question == "call"}
            assert calls == set(asked)
            if asked:
                state.apply(asked[move // at.CALL])
        referee.apply(machine.r, s, move)
        assert [sum(state.won[seat] for seat in side) for side in sides] == s[at.WON :][
            : len(sides)
        ].tolist()
    result = state.history[-1]
    scores = [score - extra for score, extra in zip(result.scores, result.adjustments, strict=True)]
    assert s[at.LEFT] == 0
    for seat in range(state.rules.players):
        assert referee.margin(machine.r, s, seat, 1.0) == pytest.approx(
            state.view(seat).margin(scores)
        )
        assert referee.score(machine.r, s, machine.r[at.SIDE + seat]) == scores[seat]


@pytest.mark.parametrize("name", [*Registry().offered("game"), *VARIANTS])
def test_kernel_and_referee_agree(preset, name):
    game = load_game({"extends": "oh-hell"} | VARIANTS[name]) if name in VARIANTS else preset(name)
    rng, sizes = random.Random(1), game.table_sizes
    for players in sizes:
        rules = game.rules(players)
        assert "fast path" in search_path(rules)
        for seed in range(max(1, 4 // len(sizes))):
            state = State(rules, seed)
            while not state.over:
                state.next_deal()
                play_both(state, rng)


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"deck": {"copies": 3}}, "the deck is too large"),
        ({"jokers": True, "play": {"must_beat": True}}, "which cards may be played"),
        ({"penalties": {"cards": {"QS": -5}}}, "how a deal is scored"),
    ],
)
def test_rules_show_says_which_path_a_game_takes(cli, write, config, reason):
    import yaml

    file = write("house.yaml", yaml.safe_dump({"extends": "oh-hell", "deals": "1..3"} | config))
    shown = " ".join(cli("rules", "show", file).stdout.split())
    assert "slower path" in shown
    assert reason in shown
    assert "fast path" in cli("rules", "show", "oh-hell").stdout
