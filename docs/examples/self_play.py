"""Learns `oh-hell-hook` for four by self-play on a `BatchEnv`. It needs PyTorch.

python self_play.py
cardcore compare self_play.py greedy --game oh-hell-hook --players 4
"""

import time
from pathlib import Path

import torch
from torch import nn

from cardcore.rl import BatchEnv, PolicyBot

WEIGHTS = Path(__file__).with_name("self_play.pt")
CARDS, MOST, WIDTH = 52, 10, 64
RANK, SUIT = torch.arange(CARDS) // 4 / 12, torch.arange(CARDS) % 4


def features(observation):
    """Return the cards held, each card's features, and the table's features.

    The slices follow layout 1 for four players, which docs/learning.md describes.
    """
    planes, table, seats = torch.as_tensor(observation).split([15 * CARDS, 12, 4 * 39], 1)
    planes, seats = planes.view(-1, 15, CARDS), seats.view(-1, 4, 39)
    hand, trick, seen = planes[:, 0], planes[:, 3::3], planes[:, 4::3].sum(1) + planes[:, 1]
    led = (trick * seats[:, :, 1:2]).sum(1).view(-1, 13, 4).sum(1)[:, SUIT]
    trump = table[:, 5:9][:, SUIT]
    strength = (1 + RANK) * torch.maximum(3 * trump, led)
    wins = strength > (strength * trick.sum(1)).amax(1, keepdim=True)
    unseen = (1 - hand - seen).view(-1, 13, 4)
    higher = (unseen.sum(1, keepdim=True) - unseen.cumsum(1)).flatten(1) / 6
    length = hand.view(-1, 13, 4).sum(1)[:, SUIT] / 4
    _, held = hand.topk(MOST)
    columns = hand, trump, led, wins.float(), higher, length
    cards = torch.stack([RANK[held], *(column.gather(1, held) for column in columns)], 2)
    bids, won = seats[:, :, 3:14], seats[:, :, 14:25]
    need = ((bids - won) @ torch.arange(MOST + 1.0)).clamp(-1, 4)
    about = [table[:, :1], 3 * table[:, 9:11], need / 2, need == 0, need[:, :1] < 0]
    return held, cards, torch.cat([*about, bids.sum(2), trick.sum(2)], 1)


def layers(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs))


class Network(nn.Module):
    """Rates every held card with shared weights, and rates the bids from a sum over the hand."""

    def __init__(self):
        super().__init__()
        self.card, self.table = layers(7 + 20, 8), layers(8 + 20, 16)
        self.play, self.bid, self.value = layers(7 + 16, 1), nn.Linear(16, 11), nn.Linear(16, 1)

    def forward(self, held, cards, about, mask):
        def beside_each_card(numbers):
            return torch.cat([cards, numbers[:, None].expand(-1, MOST, -1)], 2)

        hand = (self.card(beside_each_card(about)) * cards[:, :, 1:2]).sum(1)
        table = self.table(torch.cat([hand / 2, about], 1))
        logits = torch.zeros(mask.shape).scatter(
            1, held, self.play(beside_each_card(table))[..., 0]
        )
        # The first of the hand's summed features learns to predict its tricks.
        distance = torch.arange(MOST + 1) - hand[:, :1]
        logits[:, CARDS : CARDS + MOST + 1] = self.bid(table) - distance**2 / 2
        return logits.masked_fill(mask == 0, -1e9).log_softmax(1), self.value(table)[:, 0]


class SelfPlayed(PolicyBot):
    @classmethod
    def prepare(cls, rules):
        super().prepare(rules)
        torch.set_num_threads(1)
        cls.network = Network().requires_grad_(False)
        cls.network.load_state_dict(torch.load(WEIGHTS, weights_only=True))

    def act(self, observation):
        mask = torch.as_tensor(observation["action_mask"][None])
        return int(self.network(*features(observation["observation"][None]), mask)[0].argmax())


@torch.no_grad()
def play_games(env, network):
    """Play one game in each row, and return training columns for the moves that had a choice."""
    step, rows, moves, samples = env.reset(), torch.arange(env.size), [], []
    while not step.ended.any():
        seen, seat = (*features(step.observation), torch.as_tensor(step.action_mask)), step.seat
        logs, value = network(*seen)
        action = torch.multinomial(logs.exp(), 1)[:, 0]
        moves.append((seat, *seen, action, logs[rows, action], value))
        step = env.step(action.numpy())
        # In this game every row has the same number of moves, so all the deals end together.
        future = torch.as_tensor(step.rewards) / 10
        while moves and step.rewards.any():
            seat, *move, value = moves.pop()
            samples.append((*move, value, target := future[rows, seat]))
            future[rows, seat] = 0.7 * target + 0.3 * value
    columns = [*map(torch.cat, zip(*samples, strict=True))]
    return [column[columns[3].sum(1) > 1] for column in columns]


def train(rounds=40, games=192):
    """Train by proximal policy optimisation (PPO), with the same network in every seat."""
    torch.manual_seed(1)
    torch.set_num_threads(1)
    env, network = BatchEnv("oh-hell-hook", players=4, size=games, seed=1), Network()
    optimizer = torch.optim.Adam(network.parameters(), 0.005)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, rounds)
    for number in range(1, rounds + 1):
        columns = play_games(env, network)
        for batch in torch.randperm(len(columns[0])).split(512):
            *seen, action, old_log, old_value, target = (column[batch] for column in columns)
            logs, value = network(*seen)
            ratio, gain = (
                (logs.gather(1, action[:, None])[:, 0] - old_log).exp(),
                target - old_value,
            )
            clipped = torch.minimum(ratio * gain, ratio.clamp(0.7, 1.3) * gain)
            entropy = -(logs.exp() * logs).sum(1)
            optimizer.zero_grad()
            ((value - target) ** 2 / 2 - clipped - entropy / 200).mean().backward()
            optimizer.step()
        schedule.step()
        print(f"{number * env.size:,} games, {time.process_time():.0f} s of CPU")
    torch.save(network.state_dict(), WEIGHTS)
    return network


@torch.no_grad()
def against_greedy(network, games=200):
    env = BatchEnv("oh-hell-hook", players=4, size=games, seed=5, bots={1: "greedy", 3: "greedy"})
    step, margins = env.reset(), 0
    while not step.ended.any():
        logs, _ = network(*features(step.observation), torch.as_tensor(step.action_mask))
        step = env.step(logs.argmax(1).numpy())
        margins += step.rewards[:, ::2].mean(1)
    # The margin is against three seats, one of which is the network itself, so rescale it.
    leads = 1.5 * margins
    print(f"It leads greedy by {leads.mean():.1f} ±{2 * leads.std() / games**0.5:.1f} a game.")


if __name__ == "__main__":
    against_greedy(train())
