"""Opens tables for the browser, and plays at them through a WebSocket or a page."""

import json
import random
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from threading import Thread

from websockets.sync.client import connect

from cardcore import Bot
from cardcore.engine.referee import Referee
from cardcore_tournaments.playing.session import Session
from cardcore_tournaments.web.room import GameRoom
from cardcore_tournaments.web.scenes import table_facts
from cardcore_tournaments.web.server import PATH, TableSite, serving

NAMES = ["Ann", "Ben", "Cleo", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo"]


class Closed(Exception):
    pass


class Table:
    """Holds a game that a thread of this process plays, and each person's link."""

    def __init__(self, session, links):
        self.session, self.state, self.links = session, session.state, links


@contextmanager
def table_of(game, people=(0,), players=None, seed=1, choose=None):
    """Serve one game, in which `choose`, or else chance, makes the bots' moves."""
    rules, rng = game.rules(players), random.Random(seed)
    bot, referee = Bot(), Referee(rules, seed)
    bot.choose = bot.bid = bot.play = choose or (lambda view: rng.choice(view.legal))
    referee.bots = [bot] * rules.players
    session, room = Session(referee, NAMES[: rules.players], people), GameRoom(people, 0, print)

    def play():
        with suppress(Closed):
            room.play(session)
            room.wait_for_everybody()

    def close():
        raise Closed

    site, thread = TableSite(room, table_facts(game, rules.players)), Thread(target=play)
    with closing(socket.create_server(("127.0.0.1", 0))) as listener, serving(site, listener):
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        links = {s: origin + PATH.format(secret=g.mailbox.secret) for s, g in room.guests.items()}
        thread.start()
        try:
            yield Table(session, links)
        finally:
            room._inbox.put(close)
            thread.join()


class Command:
    """Runs `cardcore play --web` in a process of its own."""

    def __init__(self, *arguments):
        words = [sys.executable, "-P", "-m", "cardcore_tournaments", "play", "--web", "--pace", "0"]
        self.process = subprocess.Popen(
            [*words, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.output = ""
        while "Ctrl-C" not in self.output:
            self.output += (line := self.process.stdout.readline())
            assert line, self.output
        self.links = re.findall(r"http://\S+", self.output)

    def stop(self, how=signal.SIGINT):
        """Return all that it has printed."""
        self.process.send_signal(how)
        self.output += self.process.communicate(timeout=60)[0]
        assert (self.process.returncode, "Traceback" in self.output) == (0, False), self.output
        return self.output

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Person:
    """Holds one connection to a seat, and everything that has arrived on it."""

    def __init__(self, link, **options):
        address = f"{link.replace('http', 'ws', 1)}/socket"
        self.socket = connect(address, proxy=None, max_queue=None, **options).__enter__()
        self.frames, self.picture, self._answered = [], None, None
        self.receive()

    def receive(self, timeout=180):
        self.frames.append(self.socket.recv(timeout))
        message = json.loads(self.frames[-1])
        self.picture = self.picture if "refused" in message else message
        return message

    def until(self, condition):
        while not condition(self.picture):
            self.receive()
        return self.picture

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def refusal(self):
        while "refused" not in (message := self.receive()):
            pass
        return message["refused"]

    def play(self, until=lambda picture: picture["result"], choose=lambda choices: choices[0]):
        """Answer every question, and go on after each deal, until a picture meets a condition."""
        while not until(picture := self.picture):
            turn = picture["turn"]
            if turn != self._answered and picture["choices"]:
                self.send("move", turn=turn, move=choose(picture["choices"])["move"])
            elif turn != self._answered and picture["unconfirmed"]:
                self.send("ready", turn=turn)
            self._answered = turn if picture["choices"] or picture["unconfirmed"] else None
            assert "refused" not in self.receive()
        return picture

    def close(self):
        self.socket.close()
