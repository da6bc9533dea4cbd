"""A person at the table, and a bot's review of a stored game."""

import os
import re
import select
import subprocess
import sys

import psutil
import pytest

from arena import SHORT, bot, eventually, flags
from cardcore import Card, InputError, Registry
from cardcore.testing import position
from cardcore_tournaments.table.entry import read_move


class Terminal:
    """`cardcore play` on a real pseudo-terminal."""

    def __init__(self, *arguments):
        import fcntl
        import pty
        import termios

        self.master, slave = pty.openpty()
        env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "cardcore_tournaments", "play", *arguments],
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            env=env | {"TERM": "xterm", "PYTHONUTF8": "1"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # noqa: PLW1509
        )
        os.close(slave)

    def type(self, keys=""):
        """What is shown up to the next prompt, or the end."""
        os.write(self.master, keys.encode())
        self.raw = b""
        while not self.raw.endswith(b"> ") and select.select([self.master], [], [], 120)[0]:
            try:
                self.raw += (data := os.read(self.master, 4096))
            except OSError:
                break
            if not data:
                break
        return re.sub(r"\x1b\[[\d;?]*\w|\r", "", self.raw.decode())


@pytest.fixture
def terminal(write):
    if os.name != "posix":
        pytest.skip("needs a pseudo-terminal")
    write("short.yaml", SHORT)
    opened = Terminal("--game", "short.yaml", "--seed", "1", "--bot", "greedy")
    yield opened
    opened.process.kill()
    opened.process.wait()
    os.close(opened.master)


def test_a_whole_game_in_a_terminal(terminal):
    assert "Your bid (0 to 2)> " in terminal.type()
    assert re.search(rb"\x1b\[1;3\dm\w+\xe2\x99", terminal.raw), "the cards are coloured"
    assert "You may not bid 7. Bid 0, 1 or 2." in terminal.type("7\n")
    assert re.search(r"Hint: \d\. \d would cost about", terminal.type("hint\n"))
    screen = terminal.type("1\n")
    assert re.search(r"That is \d for 2: (over|under|even)", screen)
    assert "Tricks/bid: You 0/1" in screen
    assert "There is no number 9" in terminal.type("9\n")
    shown = ""
    while screen.endswith("> "):
        card = re.findall(r"\[1\](\w+)([♣♦♥♠])", screen)
        screen = terminal.type(
            f"{card[-1][0]}{'cdhs'['♣♦♥♠'.index(card[-1][1])]}\n" if card else "0\n"
        )
        shown += screen
    assert (shown.count("Total"), shown.count("Trick "), "Game over." in screen) == (2, 5, True)
    assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("keys", ["\x03", "\x04", "quit\n"])
def test_leaving_is_clean(terminal, keys):
    terminal.type()
    # Python misses a signal that comes in the instant between its prompt and its read.
    eventually(lambda: psutil.Process(terminal.process.pid).status() == psutil.STATUS_SLEEPING)
    screen = terminal.type(keys)
    assert ("You leave the table." in screen, "Traceback" in screen) == (True, False)
    assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("name", Registry().offered("game"))
def test_a_person_can_finish_every_preset(cli, name):
    assert (
        "Game over."
        in cli("play", "--game", name, "--seed", 1, "--bot", "random", input="1\n0\n" * 900).stdout
    )


def test_sealed_bids_and_a_forehead_card_are_kept_from_the_person(cli, write):
    write(
        "house.yaml",
        "extends: up-and-down\ndeals: 1\nbidding: {forehead: true}\nseating: "
        "{first_dealer: last-seat}",
    )
    screen = cli("play", "--game", "house.yaml", "--seed", 1, input="0\n").stdout
    before = screen.partition("Bids:")[0]
    assert ("Your hand: not seen yet" in before, before.count(" holds "), " bids " in before) == (
        True,
        3,
        False,
    )


def test_a_broken_opponent_does_not_end_the_game(cli, write):
    write("bad.py", bot(play="1 / 0"))
    write("short.yaml", SHORT)
    screen = cli("play", "--game", "short.yaml", "--bot", "bad.py", input="1\n" * 20).stdout
    assert "ZeroDivisionError" in screen
    assert "Game over." in screen


@pytest.mark.parametrize("typed", ["10h", "TH", "10♥", "h10", "ten of hearts", "10 H", "1", ""])
def test_cards_are_typed_loosely(typed):
    view = position("TH AS", turned="2S", bids=[0] * 4, played="9H")
    assert read_move(typed, view, view.legal) == Card("TH")


@pytest.mark.parametrize(
    ("typed", "why"),
    [("as", "must follow suit with hearts"), ("kd", "do not hold KD"), ("zz", "Cannot read")],
)
def test_a_wrong_card_is_told_why(typed, why):
    view = position("TH AS", turned="2S", bids=[0] * 4, played="9H")
    with pytest.raises(InputError, match=why):
        read_move(typed, view, view.legal)


def test_the_hook_is_explained():
    view = position("TH AS", game="oh-hell-hook", bids=[1, 0, 0])
    with pytest.raises(InputError, match="would add up"):
        read_move("1", view, view.legal)


def test_a_bot_asked_about_its_own_seat_agrees_with_itself(cli):
    cli(*flags("greedy", "random", "heuristic", "other=random", game="oh-hell", games=4))
    own = cli("replay", "run.db", 2, "--ask", "random", "--seat", "random").stdout
    assert re.search(r"random agrees with random in (\d+) of \1 decisions", own)
    assert "greedy prefers" in cli("replay", "run.db", 2, "--ask", "greedy").stdout
    assert (
        "No seat is 'x'"
        in cli("replay", "run.db", 2, "--ask", "greedy", "--seat", "x", status=2).stderr
    )


def test_search_lists_the_costliest_moves(cli, write):
    write("reckless.py", bot(bid="return view.hand_size"))
    write("six.yaml", "extends: oh-hell\ndeals: 6 x 2")
    # The others play well, so that the only blunders are the reckless bids.
    cli(*flags("reckless.py", "a=search", "b=search", "c=search", game="six.yaml", games=4))
    listed = cli("replay", "run.db", 0, "--ask", "search").stdout.partition("The costliest moves")[
        2
    ]
    costs = [float(cost) for cost in re.findall(r"by ([\d.]+)$", listed, re.M)]
    assert costs == sorted(costs, reverse=True)
    assert costs[0] > 3
    assert "bid: reckless" in listed.splitlines()[1]


def test_hearts_says_where_the_cards_go_and_who_has_taken_points(cli):
    bots = ("--bot", "Ann=random", "--bot", "Ben=random", "--bot", "Cleo=random")
    screen = cli("play", "--game", "hearts", "--seed", 2, *bots, input="1\n" * 40).stdout
    assert re.findall(r"to pass to (\w+) \(3 of 3\)", screen) == ["Ann", "Cleo", "Ben"]
    assert re.search(r"Points taken: .* [1-9]", screen)
