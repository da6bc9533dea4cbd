"""Messages between processes."""

from __future__ import annotations

import os
import pickle
import socket
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

_LARGEST = 1 << 28


class Link:
    """One end of a conversation in turns. A peer that is gone raises EOFError."""

    def __init__(self, inward: int, outward: int) -> None:
        self.inward, self.outward = inward, outward
        self._closed = False

    @staticmethod
    def pair(carrier: bool) -> tuple[Link, Link]:
        """Both ends. Pipes are quicker, but only a socket is a `carrier` of descriptors."""
        if carrier:
            ours, theirs = (end.detach() for end in socket.socketpair())
            return Link(ours, ours), Link(theirs, theirs)
        (inward, their_out), (their_in, outward) = os.pipe(), os.pipe()
        return Link(inward, outward), Link(their_in, their_out)

    @staticmethod
    def to_parent() -> Link:
        """Move the standard streams out of the bots' way, and talk over them."""
        link = Link(os.dup(0), os.dup(1))
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        return link

    def send_bytes(self, data: bytes) -> None:
        self._write(len(data).to_bytes(4) + data)

    def _write(self, rest: bytes) -> None:
        try:
            while rest:
                rest = rest[os.write(self.outward, rest) :]
        except OSError as error:
            raise EOFError from error

    def receive_bytes(self) -> bytes:
        # Each side speaks in turn, so whatever can be read belongs to this message.
        data = self._read(1 << 16)
        while len(data) < 4:
            data += self._read(1 << 16)
        size = int.from_bytes(data[:4]) + 4
        if len(data) == size:
            return data[4:]
        if not len(data) < size <= _LARGEST:
            raise EOFError
        parts, missing = [data[4:]], size - len(data)
        while missing:
            parts.append(self._read(min(missing, 1 << 20)))
            missing -= len(parts[-1])
        return b"".join(parts)

    def _read(self, most: int) -> bytes:
        try:
            if data := os.read(self.inward, most):
                return data
        except OSError as error:
            raise EOFError from error
        raise EOFError

    def send(self, message: object) -> None:
        self.send_bytes(pickle.dumps(message))

    def receive(self) -> Any:
        return pickle.loads(self.receive_bytes())

    def memo_writer(self) -> Callable[[object], None]:
        """From here on, an object that was sent once is only referred to, so none may change.

        A view is mostly made of what the last one held, which makes this several times as fast.
        """
        return pickle.Pickler(SimpleNamespace(write=self._write)).dump

    def memo_reader(self) -> Callable[[], Any]:
        return pickle.Unpickler(open(self.inward, "rb", closefd=False)).load

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            for descriptor in {self.inward, self.outward}:
                with suppress(OSError):
                    os.close(descriptor)
