"""Takes the networks of one game through rounds of self-play and fitting."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cardcore import DealRules, InputError, Rules, State
from cardcore.engine.bot import answer
from cardcore.simulation.kernel import KernelRules, encode_state, kernel_rules
from cardcore.simulation.kernel.primitives import Records, StateRecord, new_rng
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search.networks.general.records import NETWORKS
from cardcore_bots.search.networks.general.valuing import valuer_of
from cardcore_bots.search.networks.traits import Traits, traits_of
from cardcore_bots.search.networks.workspace import Workspace
from cardcore_bots.search.training.general.examples import Practice, TriedDecision, practise
from cardcore_bots.search.training.general.fitting import Fitter

_TASKS, _TASK_SIZE = 50, 1000
ROUND = _TASKS * _TASK_SIZE
"""How many decisions a round has."""
# The rounds in the replay buffer, how often each decision is trained on, and the batch size.
_KEPT, _REUSE, _BATCH = 4, 2, 1024
_RATE = 0.02
# The temperatures at the start and the end of training, in units of the scale.
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.08, 0.03
_MOST_STARTS, _STARTS_A_ROUND = 4000, 50


class Lesson(NamedTuple):
    """Describes one kind of deal to train on, and its share of the examples."""

    rules: KernelRules
    traits: Traits
    starts: Records
    share: float


def _starts(rules: Rules, deal: DealRules, size: int, rng: random.Random) -> Records:
    """Return starting states in which `heuristic` has played the phases that the kernel cannot."""
    starts, found, bot = StateRecord.zeros(size), 0, Heuristic()
    bot.rng.seed(rng.getrandbits(64))
    only_this = replace(rules, deals=(deal,))
    for _ in range(20 * size):
        state, start = State(only_this, rng.getrandbits(64)), None
        state.next_deal()
        while state.legal and (start := encode_state(state)) is None:
            state.apply(answer(bot, state.view(state.actor)))
        if start is not None:
            starts[found], found = start, found + 1
        if found == size:
            break
    if not found:
        raise InputError(f"In {rules.name}, no deal reached a question that the kernel plays.")
    return starts[:found]


def lessons_of(
    rules: Rules, deals: Sequence[DealRules], rounds: int, rng: random.Random
) -> Iterator[Lesson]:
    """Yield a `Lesson` for each kind of deal.

    Long deals have more decisions, and a larger share.
    """
    cards = sum(deal.hand_size for deal in deals)
    for deal in dict.fromkeys(deals):
        if own := kernel_rules(rules, deal):
            share, starts = deal.hand_size * deals.count(deal) / cards, StateRecord.zeros(0)
            if own.tables.settled_at:
                size = round(share * min(_MOST_STARTS, _STARTS_A_ROUND * rounds)) + 1
                starts = _starts(rules, deal, size, rng)
            yield Lesson(own, traits_of(rules, deal, own.tables), starts, share)


def _practise(lesson: Lesson, networks: Records, heat: float, seed: int, out: Records) -> Records:
    valuer, practice = valuer_of(lesson.rules, networks), Practice(lesson.starts, heat)
    return out[: practise(valuer, practice, new_rng(seed), Workspace.new(), Workspace.new(), out)]


def teach(
    networks: Records, lessons: Sequence[Lesson], rounds: int, seed: int, threads: int
) -> Iterator[float]:
    """Train `networks` in place. After each round, yield their scale: a deal's typical margin."""
    rng, order, scale = random.Random(seed), np.random.default_rng(seed), 0.0
    is_new, fitters = not networks["first"].any(), [Fitter(own, order) for own in networks]
    kept = TriedDecision.zeros(_KEPT * ROUND)
    # Numpy copies rows of bytes far more quickly than it does records.
    rows = kept.view(np.uint8).reshape(len(kept), -1)
    with ThreadPoolExecutor(threads) as pool:
        for number in range(rounds):
            left = 1 - number / rounds
            heat = _LAST_TEMPERATURE + (_FIRST_TEMPERATURE - _LAST_TEMPERATURE) * left**2 * is_new
            fresh = kept[number % _KEPT * ROUND :][:ROUND]
            fresh["size"] = 0
            chosen = rng.choices(lessons, [lesson.share for lesson in lessons], k=_TASKS)
            tasks = [
                pool.submit(_practise, lesson, networks, heat, rng.getrandbits(64), out)
                for lesson, out in zip(chosen, np.split(fresh, _TASKS), strict=True)
            ]
            margins = np.concatenate([task.result()["margins"][:, 0] for task in tasks])
            typical = float(np.sqrt(np.square(margins).sum() / max(len(margins), 1))) or 1.0
            scale = 0.7 * (scale or typical) + 0.3 * typical
            rate = _RATE * min((number + 1) / 3, 1) * left
            for kind in range(NETWORKS):
                own = np.flatnonzero((kept["size"] > 0) & (kept["network"] == kind))
                new = len(own) / min(number + 1, _KEPT)
                # A rare kind of decision has smaller batches, so that it too takes many steps.
                size = int(min(_BATCH, max(new / 16, 64)))
                for _ in range(round(_REUSE * new / size)):
                    batch = rows[order.choice(own, size)].view(kept.dtype)[:, 0]
                    gradients = fitters[kind].gradients(batch, scale, heat)
                    fitters[kind].step(gradients, rate * (size / _BATCH) ** 0.5)
            yield scale
