"""What the person is told of a deal, and shown of the table."""

import io
import random
import re

import pytest
from rich.console import Console

from cardcore import Bot, Card, Phase, Section, hookimpl
from cardcore.engine.referee import Referee
from cardcore.engine.state import next_cards
from cardcore_tournaments.playing.session import Session
from cardcore_tournaments.terminal.game import TerminalGame
from cardcore_tournaments.terminal.screen import Screen
from declared_games import DECLARED
from installed_games import RULE_FILES
from outside_games import TOYS, toy
from pile_games import PILE_GAMES, pile_game
from rule_helpers import PRESETS, game_of, registry_with

pytestmark = pytest.mark.slow

NAMES = ["You", "Ann", "Ben", "Cleo", "Dan", "Eve"]


class Table(TerminalGame):
    """A game with no keyboard, in which `choose` makes every seat's moves."""

    def __init__(self, rules, choose, seed=1, deck=None):
        self.out, self.choose = io.StringIO(), choose
        self.screen = Screen(Console(file=self.out, width=200), NAMES[: rules.players], rules.deck)
        self.referee = Referee(rules, seed, shuffles=deck and [deck])
        bot = Bot()
        bot.choose = bot.bid = bot.play = choose
        self.referee.bots = [bot] * rules.players
        self.session = Session(self.referee, NAMES[: rules.players], [0])

    def ask(self, view):
        self.screen.turn(view, everything=True)
        self.screen.say(self.screen.prompt(view))
        return self.choose(view)

    def shown(self, steps=10_000):
        """What is printed in so many steps of the first deal."""
        while steps and not self.referee.state.history:
            self.step()
            steps -= 1
        return self.out.getvalue().translate(str.maketrans("♣♦♥♠", "CDHS"))


def at_random(seed):
    rng = random.Random(seed)
    return lambda view: rng.choice(view.legal)


def deals(game, players=None, seeds=range(6)):
    return "".join(Table(game.rules(players), at_random(seed), seed).shown() for seed in seeds)


@pytest.mark.parametrize(
    ("name", "players", "patterns"),
    [
        (
            "crazy_eights",
            5,
            [
                r"\w+ goes from the stock to the discard pile\.",
                r"Ann plays 8\w to the discard pile\.\n  Ann chooses \w+ \(suit\)\.",
                r"\nsuit: hearts\nStock: \d+ cards\nDiscard: \w+ on top of ",
                r"Ann draws 1 card\.",
                r"You draw \w+\.",
            ],
        ),
        (
            "rummy",
            2,
            [
                r"Ann takes (\w+) from the discard pile\.",
                r"Ann moves (\w+ \w+ \w+) to Ann's melds\.(?s:.*)\nAnn's melds: \1\n",
                r"Ann holds \w+ and \d more",
            ],
        ),
        (
            "fool",
            2,
            [
                r"(\w+) goes to the bottom of the stock\.(?s:.*)Stock: 12 cards, ending in \1",
                r"Beaten: 2 cards face down",
                r"Ann says take\.\n  Ann takes \w+ from the table pile\.",
            ],
        ),
        (
            "called",
            4,
            [
                r"Ann can now see the kitty\.",
                r"Kitty: 4 cards face down\n",
                r"You see (\w+) \w+ \w+ \w+ in the kitty\.(?s:.*)Kitty: \1 on top of",
                r"plays? with whoever holds A\w\.",
            ],
        ),
        ("storm", 4, [r"7\w.*\. Nobody takes it\.", r"Trick 1: (?s:.*)Trump is \w \w+\.\n"]),
    ],
)
def test_what_happens_to_piles_is_told(name, players, patterns):
    shown = deals(pile_game(name), players, range(8))
    assert [pattern for pattern in patterns if not re.search(pattern, shown)] == []


def test_a_pile_that_is_shuffled_back_is_told():
    keys = "{players: 5, deals: 9, trump: none, crazy_eights: true}"
    shown = deals(game_of(keys, None, registry_with(PILE_GAMES["crazy_eights"][0])), seeds=[1])
    assert re.search(r"go from the discard pile to the stock\.\n  The stock is shuffled\.", shown)


def test_a_card_is_shown_only_where_it_lies_now(preset):
    for game, label in ((pile_game("crazy_eights"), "Discard"), (preset("euchre"), "Turned")):
        table, tops = Table(game.rules(4), at_random(2), 2), set()
        state = table.referee.state
        while not state.history:
            start, asked = len(table.shown(0)), state.legal and state.actor == 0
            top = [str(card).replace("T", "10") for card in state.pile(label.lower())[:1]]
            if asked:
                assert re.findall(rf"\n{label}: (\w+)", table.shown(1)[start:]) == top
                tops.add(tuple(top))
            else:
                table.shown(1)
        assert len(tops) > 1


def test_a_secret_partner_is_named_only_once_known():
    secrets = 0
    for seed in range(12):
        table = Table(pile_game("called").rules(), at_random(seed), seed)
        state = table.referee.state
        while not state.history:
            view, start = state.view(0), len(table.shown(0))
            text = table.shown(1)[start:]
            if view.called and view.legal and not state.history:
                is_secret = view.called[0] in view.unseen
                assert ("Sides: " in text, "secret partner" in text) == (not is_secret, is_secret)
                secrets += is_secret
        assert "Sides: " in text
    assert secrets


class QuietBids(Phase):
    """Asks for bids and a trump without saying that they are open."""

    questions = {"bid": (0, 1), "suit": ()}  # noqa: RUF012

    def start(self, state):
        state.ask(1, "bid", [1])

    def apply(self, state, move):
        if state.question == "suit":
            state.trump = move
            return state.end_phase()
        state.bids = [move if seat == state.actor else bid for seat, bid in enumerate(state.bids)]
        if None in state.bids:
            return state.ask(state.bids.index(None), "bid", [0])
        state.ask(2, "suit", [Card("AH").suit])


class Quiet(Section):
    key = "quiet"

    @hookimpl
    def cardcore_phases(self):
        return [QuietBids()]


def test_what_follows_from_a_private_answer_is_told():
    keys = "{extends: oh-hell, players: 3, deals: 2, trump: none, quiet: true}"
    shown = deals(game_of(keys, None, registry_with(Quiet)), seeds=[1])
    assert shown.count("Ann bids 1.\n") == 1
    assert "\nBen bids 0. Bids: You 0, Ann 1, Ben 0.\nTrump is H hearts.\n" in shown
    assert "(suit)" not in shown


@pytest.mark.parametrize("name", [*PRESETS, *TOYS, *PILE_GAMES, *DECLARED, "six suits"])
def test_nothing_printed_depends_on_cards_that_the_seat_has_not_seen(preset, name):
    """Two such cards change places in the deck and in the moves, and the screen is the same."""
    makers = dict.fromkeys(TOYS, toy) | dict.fromkeys(PILE_GAMES, pile_game)
    makers |= dict.fromkeys(DECLARED, lambda name: game_of(DECLARED[name], None))
    makers["six suits"] = lambda _: game_of(RULE_FILES["six_suits"])
    rules, rng, compared = makers.get(name, preset)(name).rules(), random.Random(1), 0
    for seed in range(16):
        moves, steps = [], rng.randrange(2, 30)

        def choose(view, moves=moves):
            moves.append(rng.choice(view.legal))
            return moves[-1]

        table = Table(rules, choose, seed)
        deck = next_cards(table.referee.state)
        shown, view = table.shown(steps), table.referee.state.view(0)
        named = re.findall(r"[\w-]+", str([view.events, table.referee.state.dealt[0]]))
        hidden = [card for card in view.unseen if str(card) not in named]
        held = [c for c in hidden if any(c in hand for hand in table.referee.state.dealt)]
        if len(hidden) < 2:
            continue
        one = rng.choice(held or hidden)
        other = rng.choice([card for card in hidden if card != one] or hidden)
        swap = {one: other, other: one}
        again = iter([swap.get(move, move) for move in moves])
        twin = Table(rules, lambda _, m=again: next(m), seed, tuple(swap.get(c, c) for c in deck))
        try:
            shown_again = twin.shown(steps)
        except (StopIteration, ValueError):
            continue
        # The change may make another seat's move illegal, or its outcome different.
        if not twin.referee.faults and twin.referee.state.view(0) == view:
            assert shown_again == shown
            compared += 1
    assert compared >= 4
