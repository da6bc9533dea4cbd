"""The worker's side of a Python bot in a process of its own, which is fresh for each game."""

from typing import Any

from cardcore import DealResult, View
from cardcore.engine.view import context_of, news_of
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.seats import messages
from cardcore_tournaments.hosting.seats.messages import InGame, receive_reply
from cardcore_tournaments.hosting.seats.remote_bot import RemoteBot


class PythonBot(RemoteBot):
    """Sends a player what has changed in its view, and reads back its move."""

    writes_stack = True
    _context: object = None
    _events_sent = 0
    _listens = False

    def _load_host(self) -> None:
        """Load the host, so that it is ready to fork a player."""
        host, hosts = self.host, self.hosts
        # Code that runs before the fork could give its players a way to pass cards on. So a
        # sandboxed bot is loaded anew for each game or, if that is slow, is never shown the same
        # cards twice.
        distrusted = self.entrant.isolation == "sandbox" and self.entrant.kind == "file"
        host.could_remember = distrusted and hosts.should_stay_loaded(self.entrant)
        self.load(now=host.could_remember or not distrusted)
        if host.could_remember and not host.forks:
            hosts.never_loaded.add(self.entrant.name)
        if host.layers:
            host.layers.remember()

    def start(self, seed: int, seat: int) -> None:
        host = self.host
        try:
            if not host.is_ready:
                self._load_host()
            if host.forks:
                self.hosts.affinity.pin(host.process.pid)
                host.fork_player(seed)
            else:
                host.link.send(messages.Start(seed))
            flags = self.reply(host.link)
        except EOFError:
            raise self.death() from None
        self._listens, self._send = flags & messages.LISTENS > 0, host.link.stream_writer()
        name, slow = self.entrant.name, self.hosts.slow_to_load
        if flags & messages.SLOW_TO_LOAD and host.layers and name not in slow:
            slow[name] = host.measure(tree.family(host.process.pid))
        self.allowance = self.move_allowance
        self.calls += 1

    def _ask(self, message: InGame, answers: int) -> int:
        self.calls += 1
        try:
            self._send(message)
            if type(place := receive_reply(self.host.link)) is not int:
                place = self.reply(self.host.link, place)
            if not 0 <= place < answers:
                raise EOFError
        except (EOFError, ConnectionError):
            raise self.death() from None
        finally:
            self.calls += 1
        return place

    def choose(self, view: View) -> Any:
        context, new_deal = context_of(view), None
        if context is not self._context:
            self._context, self._events_sent, new_deal = context, 0, context[2:]
        parts, events = news_of(view, self._events_sent)
        self._events_sent += len(events)
        return view.legal[self._ask((new_deal, parts, events), len(view.legal))]

    bid = play = choose

    def deal_ended(self, result: DealResult) -> None:
        if self._listens:
            self._ask(result, 1)
