"""The bots against each other and OpenSpiel's ISMCTS. Name the parts to run, or none for all."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import fmean

import numpy as np

from cardcore import Bot, Card, Registry, load_game, play_game
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.policy import Policy
from cardcore_bots.random_bot import Random
from cardcore_bots.search import Search
from cardcore_tournaments.rating.stats import Moments

GAMES = {
    "hook": {"extends": "oh-hell", "deals": "1..10", "bidding": {"hook": True}},
    "openspiel": {"extends": "oh-hell-hook", "deals": "1..10"},
}
# The games with basic networks, each with its pairs of games for `policy` and for `search`.
BASIC = [("hook", 200, 80), ("hearts", 60, 12), ("spades", 40, 10)]
# The presets that take no kernel, each with its players, and its pairs of games for `search`.
WITHOUT_KERNEL = [
    ("zheng-shangyou", 4, 24),
    ("san-jia-xi", 6, 16),
    ("zheng-shangyou-bombs", 4, 24),
    ("durak", 2, 24),
    ("durak", 4, 32),
]
GAMES |= {
    f"{name} for {players}": {"extends": name, "players": players, "end": {"max_deals": 2}}
    for name, players, _ in WITHOUT_KERNEL
}
# Those with general networks, which play whole games; and the pairs for `policy`, and for `search`.
GENERAL = [
    ("briscola", 2, 200, 15),
    ("briscola", 4, 60, 8),
    ("euchre", 4, 200, 40),
    ("pirates", 4, 40, 12),
    ("skat", 3, 100, 25),
    ("sueca", 4, 100, 30),
    ("tarneeb", 4, 30, 10),
]
GAMES |= {f"{name} for {n}": {"extends": name, "players": n} for name, n, *_ in GENERAL}


def action(move):
    return (move.rank - 2) * 4 + "CDSH".index(move.suit) if isinstance(move, Card) else 52 + move


class Ismcts(Bot):
    """OpenSpiel's Python ISMCTS with 300 simulations, and a sampler that knows only the view."""

    def choose(self, view):
        import pyspiel
        from open_spiel.python.algorithms import ismcts, mcts

        from cardcore.simulation.sampling import Sampler

        game, sampler = pyspiel.load_game("oh_hell", {"players": 4}), Sampler(view)
        bids = [view.bids[(view.dealer + step) % 4] for step in range(1, 5)]
        plays = [card for trick in view.tricks for card in trick.cards] + list(view.trick)
        moves = [action(move) for move in (view.turned, *bids, *plays) if move is not None]

        def sample(*_):
            state, hands = game.new_initial_state(), sampler.sample(self.rng).dealt
            cards = [action(card) for cards in zip(*hands, strict=True) for card in cards]
            for step in (view.hand_size, view.dealer, *cards, *moves):
                state.apply_action(step)
            return state

        luck = np.random.RandomState(self.rng.getrandbits(32))
        bot = ismcts.ISMCTSBot(
            game, mcts.RandomRolloutEvaluator(1, luck), 10.0, 300, random_state=luck
        )
        bot.set_resampler(sample)
        chosen = bot.step(sample())
        return next(move for move in view.legal if action(move) == chosen)

    bid = play = choose


class Brisk(Search):
    def __init__(self):
        super().__init__(samples=24)


class Timed(Bot):
    def __init__(self, bot):
        self.bot, self.seconds, self.moves = bot(), 0.0, 0
        self.rng = self.bot.rng

    def choose(self, view):
        started = time.process_time()
        move = getattr(self.bot, view.question if view.question in ("bid", "play") else "choose")(
            view
        )
        self.seconds, self.moves = self.seconds + time.process_time() - started, self.moves + 1
        return move

    bid = play = choose


@cache
def rules_of(name):
    rules = load_game(GAMES.get(name, name)).rules()
    Search.prepare(rules)
    return rules


def pair(name, one, other, seed):
    """Two games with the same cards, in alternate seats and then swapped."""
    rules, margins, timers = rules_of(name), [], ([], [])
    for first in (0, 1):
        seats = [Timed((one, other)[(seat + first) % 2]) for seat in range(rules.players)]
        game = play_game(rules, seats, seed)
        assert not game.faults, game.faults[0]
        lead = fmean(game.totals[first::2]) - fmean(game.totals[1 - first :: 2])
        margins.append((-lead if rules.lowest_wins else lead) / len(game.deals))
        for seat, timer in enumerate(seats):
            timers[(seat + first) % 2].append(1000 * timer.seconds / timer.moves)
    return fmean(margins), fmean(timers[0]), fmean(timers[1])


def duel(pool, name, one, other, pairs):
    results, margins = list(pool.map(partial(pair, name, one, other), range(pairs))), Moments()
    for margin, _, _ in results:
        margins.add(margin)
    times = [fmean(result[side] for result in results) for side in (1, 2)]
    print(
        f"{name}: {one.__name__} over {other.__name__} {margins.mean:+.2f} "
        f"±{margins.radius:.2f} a deal "
        f"({2 * pairs} games; {times[0]:.2f} and {times[1]:.2f} ms a move)",
        flush=True,
    )


def main(parts):
    with ProcessPoolExecutor() as pool:
        for name, *pairs in BASIC if "basic" in parts else ():
            duel(pool, name, Policy, Heuristic, pairs[0])
            duel(pool, name, Search, Heuristic, pairs[1])
        if "ismcts" in parts:
            duel(pool, "openspiel", Search, Ismcts, 30)
        for name in Registry().offered("game") if "presets" in parts else ():
            if name in (other for other, *_ in WITHOUT_KERNEL + GENERAL):
                continue
            deals = len(rules_of(name).deals)
            duel(pool, name, Brisk, Heuristic, 14 if deals > 1 else 30)
        for name, players, pairs in WITHOUT_KERNEL if "slower" in parts else ():
            duel(pool, f"{name} for {players}", Heuristic, Random, 100)
            duel(pool, f"{name} for {players}", Search, Heuristic, pairs)
        for name, players, *pairs in GENERAL if "general" in parts else ():
            duel(pool, f"{name} for {players}", Policy, Heuristic, pairs[0])
            duel(pool, f"{name} for {players}", Search, Heuristic, pairs[1])


if __name__ == "__main__":
    main(sys.argv[1:] or ["basic", "ismcts", "presets", "slower", "general"])
