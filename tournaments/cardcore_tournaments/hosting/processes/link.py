"""Messages between processes."""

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
    """Sends and receives frames: a length, and then bytes. A peer that is gone raises EOFError."""

    def __init__(self, inward: int, outward: int) -> None:
        self.inward, self.outward = inward, outward
        self._unread = b""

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

    def write(self, rest: bytes) -> None:
        try:
            while rest:
                rest = rest[os.write(self.outward, rest) :]
        except OSError as error:
            raise EOFError from error

    def read(self) -> bytes:
        """Whatever has come, as soon as anything has."""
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
        """Only from a process that is trusted, since this unpickles."""
        return pickle.loads(self.read_frame())

    def receive_descriptors(self) -> list[int]:
        """Wait for the next message, and give the descriptors that came with it."""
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
        """From here on, an object that was sent once is only referred to, so none may change."""
        return pickle.Pickler(io.FileIO(self.outward, "w", closefd=False)).dump

    def stream_reader(self) -> Callable[[], Any]:
        return pickle.Unpickler(open(self.inward, "rb", closefd=False)).load

    def end_output(self) -> None:
        """Let the peer read to the end, while what it still writes can be read."""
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
