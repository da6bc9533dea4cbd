"""Any legal move, each as likely as the next."""

from typing import Any

from cardcore import Bot, View


class Random(Bot):
    """Plays any legal move."""

    def __init__(self) -> None:
        self._bits = self.rng.getrandbits

    def choose(self, view: View) -> Any:
        # Much quicker than rng.choice, and even to one part in ten million.
        legal = view.legal
        return legal[self._bits(30) % len(legal)]

    bid = play = choose
