"""Takes the basic networks through rounds of self-play and fitting."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from cardcore import DealRules, Rules
from cardcore.simulation.kernel import kernel_rules
from cardcore.simulation.kernel.primitives import Records
from cardcore_bots.search.networks.weights import BasicWeights
from cardcore_bots.search.training.basic.self_play import Kind, examples_of

_HOOK = {"extends": "oh-hell", "deals": "1..10", "bidding": {"hook": True}}
# How often each game is played, and at which table sizes.
PRESETS: list[tuple[float, Any, tuple[int, ...]]] = [
    (30, _HOOK, (4,)),
    (8, "oh-hell-hook", (4, 4, 4, 3, 5, 6)),
    (12, "oh-hell", (4, 4, 4, 3, 5, 6, 7)),
    (3, "up-and-down", (4, 4, 3, 5, 7)),
    (2, "oh-well", (4, 4, 3, 5, 7)),
    *((2, name, (3, 4, 4, 5)) for name in ("romanian-whist", "podrida", "pocha")),
    *((2, name, (3, 4, 4, 5)) for name in ("plump", "jesters")),
    *((1, name, (3, 4, 6)) for name in ("boerenbridge", "nomination-whist")),
    (1, "rikiki", (4, 6, 8, 10)),
    (2, "joker", (4,)),
    (2, "odessa-poker", (2, 3, 4, 4, 5, 6)),
    (1, "alenkin", (3,)),
    (2, "whist", (4,)),
    (6, "hearts", (4,)),
    (2, "spades", (4,)),
    (1, {**_HOOK, "players": [4, 6], "deals": "1..8", "seating": {"sides": 2}}, (4, 4, 6)),
]  # fmt: skip
_TASKS, _TASK_SIZE, _BATCH = 200, 250, 2048


def kinds_of(rules: Rules, deals: Sequence[DealRules], share: float) -> Iterator[Kind]:
    """Yield a `Kind` for each deal. Long deals have more decisions, and so get more of `share`."""
    cards = sum(deal.hand_size for deal in deals)
    for deal in deals:
        if own := kernel_rules(rules, deal):
            yield Kind(own, share * deal.hand_size / cards)


def _examples(
    kinds: Sequence[Kind], weights: BasicWeights, rng: random.Random, threads: ThreadPoolExecutor
) -> Records:
    chosen = rng.choices(kinds, [kind.share for kind in kinds], k=_TASKS)
    tasks = [
        threads.submit(examples_of, kind, weights, _TASK_SIZE, rng.getrandbits(64))
        for kind in chosen
    ]
    return np.concatenate([task.result() for task in tasks])


def train(
    weights: BasicWeights, kinds: Sequence[Kind], rounds: int, small: bool, seed: int, threads: int
) -> Iterator[int]:
    """Train `weights` in place, yielding the number of rounds done after each round.

    The result does not depend on the number of threads.
    """
    import torch

    from cardcore_bots.search.training.basic.learning import (
        Learner,
        Minibatch,
        large_loss,
        small_loss,
    )

    torch.set_num_threads(1)
    rng, order = random.Random(seed), np.random.default_rng(seed)
    # Networks that are already trained need gentler steps than new ones.
    is_new = not weights.small["output"].any(), not weights.large["output"].any()
    rates = 0.02 if is_new[0] else 0.002, 0.007 if is_new[1] else 0.002
    smalls, larges = (
        [Learner(record, rate, rng.getrandbits(32)) for record in records]
        for records, rate in zip(weights, rates, strict=True)
    )
    with ThreadPoolExecutor(threads) as pool:
        for number in range(rounds):
            examples = _examples(kinds, weights, rng, pool)
            pace = min((number + 1) / 3, 1) * (1 - number / rounds)
            softness = 7 ** (1 - number / rounds) if is_new[0] else 1
            for kind, size in Counter(examples["shortlist"]["network"].tolist()).items():
                rows = np.flatnonzero(examples["shortlist"]["network"] == kind)
                for part in np.array_split(order.permutation(rows), max(size // _BATCH, 1)):
                    # A rare kind of decision has smaller batches, and so takes shorter steps.
                    own_pace = pace * min(size / _BATCH, 1) ** 0.5
                    batch = Minibatch.of(examples, part)
                    larges[kind].step(large_loss(larges[kind], batch), own_pace)
                    if small:
                        smalls[kind].step(small_loss(smalls[kind], batch, kind, softness), own_pace)
                larges[kind].save()
                smalls[kind].save()
            yield number + 1
