"""A bot of this checkout against a release's `search`, in duplicate.

    python duel.py COMMIT search hook:200 hearts:20

Each game is named with its number of pairs, and perhaps its players, as in `briscola:200:2`. The
two bots take alternate seats, and each set of cards is played again with the seats swapped. The
release follows the game in a process of its own.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean

from common import scratch

from cardcore import Registry, State, load_game
from cardcore.engine.bot import answer

ROOT = Path(__file__).parents[2]
GAMES = {"hook": {"extends": "oh-hell", "deals": "1..10", "bidding": {"hook": True}}}
RELEASE = """
import json, sys, time
from cardcore import State, load_game
from cardcore_bots.search import Search

for line in sys.stdin:
    game, seed, moves = json.loads(line)
    if game:
        rules = load_game(game).rules()
        Search.prepare(rules)
    if seed is not None:
        state, bot = State(rules, seed), Search()
        bot.rng.seed(seed)
    for move in [*moves, None]:
        if not state.legal:
            state.next_deal()
        if move is not None:
            state.apply(next(legal for legal in state.legal if str(legal) == move))
    view, started = state.view(state.actor), time.process_time()
    print(json.dumps([str(bot.choose(view)), time.process_time() - started]), flush=True)
"""


class Release:
    def __init__(self, commit, folder):
        archive = subprocess.run(
            ["git", "archive", commit], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        path = os.pathsep.join(os.path.join(folder, top) for top in ("", "plugins", "tournaments"))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", RELEASE],
            env={**os.environ, "PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.game, self.seed, self.moves = None, None, []

    def move(self, legal):
        print(json.dumps([self.game, self.seed, self.moves]), file=self.process.stdin, flush=True)
        self.game, self.seed, self.moves = None, None, []
        text, seconds = json.loads(self.process.stdout.readline())
        return next(move for move in legal if str(move) == text), seconds


def play(rules, bot, release, seed, first, times):
    """The points a deal by which the new bot's seats lead, from seat `first` on."""
    state, release.seed, release.moves = State(rules, seed), seed, []
    bots = {seat: bot() for seat in range(first, rules.players, 2)}
    for seat, own in bots.items():
        own.rng.seed(seed * 100 + seat)
    while not state.over:
        if not state.legal:
            state.next_deal()
        if state.actor in bots:
            view, started = state.view(state.actor), time.process_time()
            move, seconds = answer(bots[state.actor], view), time.process_time() - started
        else:
            move, seconds = release.move(state.legal)
        times[state.actor not in bots].append(seconds)
        release.moves.append(str(move))
        state.apply(move)
    lead = fmean(state.totals[first::2]) - fmean(state.totals[1 - first :: 2])
    return (-lead if rules.lowest_wins else lead) / len(state.history)


def main(commit, name, *matches):
    from cardcore_tournaments.rating.stats import Moments

    bot = Registry().offered("bot")[name]
    with scratch() as folder:
        release = Release(commit, folder)
        for game, pairs, *players in (match.split(":") for match in matches):
            own = {"extends": game} | ({"players": int(players[0])} if players else {})
            release.game, leads, times = GAMES.get(game, own), Moments(), ([], [])
            bot.prepare(rules := load_game(release.game).rules())
            for seed in range(1, int(pairs) + 1):
                leads.add(fmean(play(rules, bot, release, seed, first, times) for first in (0, 1)))
            new, old = (1000 * fmean(own) for own in times)
            print(
                f"{game}: {name} leads by {leads.mean:+.3f} ±{leads.radius:.3f} a deal "
                f"({2 * leads.count} games; {new:.2f} ms a move against {old:.2f})",
                flush=True,
            )
        release.process.communicate()


if __name__ == "__main__":
    main(*sys.argv[1:])
