"""Sends messages between processes, over pipes or sockets."""

from __future__ import annotations

import io
import os
import pickle
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

_CHUNK = 1 << 16


def frame(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


class Link:
    """Sends and receives length-prefixed frames. It raises EOFError if the peer has gone."""

    def __init__(self, inward: int, outward: int) -> None:
        self.inward, self.outward = inward, outward
        self._unread = b""

    @staticmethod
    def pair(carrier: bool) -> tuple[Link, Link]:
        """Return both ends of a new link.

        A `carrier` uses a socket, which can pass file descriptors. Otherwise it uses quicker pipes.
        """
        if carrier:
            ours, theirs = (end.detach() for end in socket.socketpair())
            return Link(ours, ours), Link(theirs, theirs)
        (inward, their_out), (their_in, outward) = os.pipe(), os.pipe()
        return Link(inward, outward), Link(their_in, their_out)

    @staticmethod
    def to_parent() -> Link:
        """Return a link over standard input and output, and redirect those away from the bots."""
        link = Link(os.dup(0), os.dup(1))
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        return link

    def write(self, rest: bytes) -> None:
        try:
            while rest:
                rest = rest[os.write(self.outward, rest) :]
        except OSError as error:
            raise EOFError from error

    def read(self) -> bytes:
        """Wait until any bytes are available, and return them."""
        try:
            if data := self._unread or os.read(self.inward, _CHUNK):
                self._unread = b""
                return data
        except OSError as error:
            raise EOFError from error
        raise EOFError

    def unread(self, data: bytes) -> None:
        self._unread = data

    def read_frame(self, largest: int = 1 << 30) -> bytes:
        data = bytearray(self.read())
        while len(data) < 4:
            data += self.read()
        if (end := int.from_bytes(data[:4]) + 4) > largest:
            raise EOFError
        while len(data) < end:
            data += self.read()
        self.unread(bytes(data[end:]))
        return bytes(data[4:end])

    def read_line(self, longest: int) -> bytes:
        data = self.read()
        while b"\n" not in data and len(data) < longest:
            try:
                data += self.read()
            except EOFError:
                break
        line, end, self._unread = data.partition(b"\n")
        return line + end

    def send(self, message: object, descriptors: Sequence[int] = ()) -> None:
        data = frame(pickle.dumps(message))
        if descriptors and sys.platform != "win32":
            with self._socket() as carrier:
                data = data[socket.send_fds(carrier, [data], descriptors) :]
        self.write(data)

    def receive(self) -> Any:
        """Receive and unpickle a message. Use this only if the peer is trusted."""
        return pickle.loads(self.read_frame())

    def receive_descriptors(self) -> list[int]:
        """Wait for the next message, and return the file descriptors that came with it."""
        if sys.platform == "win32":
            return []
        with self._socket() as carrier:
            self._unread, descriptors, _, _ = socket.recv_fds(carrier, _CHUNK, 3)
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        return descriptors

    @contextmanager
    def _socket(self) -> Iterator[socket.socket]:
        try:
            carrier = socket.socket(fileno=self.inward)
            try:
                yield carrier
            finally:
                carrier.detach()
        except ConnectionError as error:
            raise EOFError from error

    def stream_writer(self) -> Callable[[object], None]:
        """Return a function that pickles messages to the link.

        An object that has been sent once is sent again only as a reference, so it must not change.
        """
        return pickle.Pickler(io.FileIO(self.outward, "w", closefd=False)).dump

    def stream_reader(self) -> Callable[[], Any]:
        return pickle.Unpickler(open(self.inward, "rb", closefd=False)).load

    def end_output(self) -> None:
        """Send end-of-file to the peer. A link of pipes can still read what the peer writes."""
        if self.outward != self.inward:
            _close(self.outward)
            self.outward = -1
        else:
            self.close()

    def close(self) -> None:
        for descriptor in {self.inward, self.outward}:
            _close(descriptor)
        self.inward = self.outward = -1


def _close(descriptor: int) -> None:
    with suppress(OSError):
        os.close(descriptor)
