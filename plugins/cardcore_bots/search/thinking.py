"""Samples deals that explain what the others have done, and plays each move out in them."""

from cardcore.kernel import layout as at
from cardcore.kernel.bits import Floats, Ints, Rng, below, compiled
from cardcore.kernel.referee import apply, copy, margin
from cardcore.kernel.worlds import STOCK, deal, shuffle, swap
from cardcore_bots.search.policy import MERITS, play_out, to_odds, weigh

# The settings, by place in `dials`.
BID_TEMPERATURE, PLAY_TEMPERATURE, BID_WHIM, PLAY_WHIM, SWAPS, RIVALRY, DIALS = range(7)


@compiled
def likelihood(
    r: Ints, aims: Floats, weights: Floats, states: Ints, history: Ints, world: Ints, seat: int,
    least: float, dials: Floats, moves: Ints, x: Floats,
) -> float:  # fmt: skip
    """That a seat with its hand in `world` did as it did. It gives up below `least`.

    Nobody plays quite like the policy, so its odds are softened, and mixed with some whim.
    """
    total = 1.0
    for number in range(len(history)):
        s = states[number]
        whim = dials[BID_WHIM if s[at.WAITING] else PLAY_WHIM]
        if s[at.ACTOR] != seat or whim >= 1:
            continue
        then, now = s[at.HAND + seat], world[at.HAND + seat]
        twice = s[at.TWICE + seat] | world[at.TWICE + seat] | then & now
        found = weigh(r, s, aims, weights, then | now, twice, moves, x)
        to_odds(x, found, dials[BID_TEMPERATURE if s[at.WAITING] else PLAY_TEMPERATURE])
        odds = 0.0
        for place in range(found):
            odds += x[MERITS + place] * (moves[place] == history[number])
        total *= (1 - whim) * odds + whim / found
        if total <= least:
            break
    return total


@compiled
def think(
    r: Ints, aims: Floats, weights: Floats, states: Ints, history: Ints, known: Ints, cards: Ints,
    owners: Ints, allowed: Ints, me: int, candidates: Ints, dials: Floats, rng: Rng, scratch: Ints,
    x: Floats, fits: Floats, margins: Floats,
) -> None:  # fmt: skip
    """Fill in `margins[sample, candidate]`. A negative candidate stands for no move.

    The samples come from a Metropolis chain that swaps cards. A player's moves depend on its own
    hand alone, so a swap is judged by the two hands that it touches.
    """
    world, s, moves = scratch[0], scratch[1], scratch[2]
    held = 0
    for owner in owners:
        held += owner != STOCK
    swaps = int(dials[SWAPS]) if held else 0
    shuffle(cards, owners, allowed, rng)
    deal(known, cards, owners, world)
    for seat in range(STOCK + 1):
        fits[seat] = 1
        if seat < r[at.PLAYERS] and seat != me:
            fits[seat] = likelihood(
                r, aims, weights, states, history, world, seat, 0.0, dials, moves, x
            )
    for sample in range(len(margins)):
        if not swaps:
            shuffle(cards, owners, allowed, rng)
        for _ in range(swaps if sample else 5 * held * (swaps > 0)):
            one, other = below(rng, held), below(rng, len(cards))
            first, second = owners[one], owners[other]
            if first == second or not swap(cards, owners, allowed, one, other):
                continue
            deal(known, cards, owners, world)
            least = fits[first] * fits[second] * below(rng, 1 << 30) / (1 << 30)
            fit = other_fit = 1.0
            if first != me:
                fit = likelihood(
                    r, aims, weights, states, history, world, first, least, dials, moves, x
                )
            if fit > least and second != me and second != STOCK:
                other_fit = likelihood(
                    r, aims, weights, states, history, world, second, least / fit, dials, moves, x
                )
            if fit * other_fit > least:
                fits[first], fits[second] = fit, other_fit
            else:
                swap(cards, owners, allowed, one, other)
        deal(known, cards, owners, world)
        for place in range(len(candidates)):
            copy(world, s)
            if candidates[place] >= 0:
                apply(r, s, candidates[place])
            play_out(r, s, aims, weights, moves, x)
            margins[sample, place] = margin(r, s, me, float(dials[RIVALRY]))
