"""Plays blocks on a Dask cluster. Each Dask worker runs a `LocalPool` of its own."""

from __future__ import annotations

import logging
import pickle
import secrets
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from itertools import count
from typing import Any

from cardcore import InputError
from cardcore.model.errors import summary
from cardcore_tournaments.hosting.pools.cluster_worker import pack, requirements
from cardcore_tournaments.hosting.workers.job import Job

_CONNECT_SECONDS = 8
_MOST_DEATHS = 5
_LOGS = ("distributed", "distributed.client", "tornado.application", "asyncio")


def _remote_call() -> Callable[..., tuple[bool, Any]]:
    """Return the function that Dask workers run.

    A local function is pickled by value, so the scheduler does not need cardcore, and a worker that
    lacks cardcore can report that.
    """

    def call(needs: dict[str, str], token: str, job: bytes, message: bytes) -> tuple[bool, Any]:
        import importlib.metadata

        from distributed import get_worker

        try:
            where = get_worker().address  # type: ignore[no-untyped-call,unused-ignore]
        except ValueError:
            where = ""
        try:
            version = importlib.metadata.version("cardcore")
            if version != needs["cardcore"]:
                return False, f"{where} has cardcore {version}, not {needs['cardcore']}."
            from cardcore_tournaments.hosting.pools.cluster_worker import serve

            return True, serve(needs, token, job, message)
        except ImportError as error:
            return False, f"{where} cannot import cardcore ({error})."
        except ValueError as error:
            return False, f"{where} {error}"

    return call


def _refusal(reason: str) -> InputError:
    return InputError(f"The cluster's worker {reason.strip()} What was played so far is saved.")


class _Request:
    """Waits for one request, and sends it again if its worker dies."""

    def __init__(self, pool: ClusterPool, message: bytes) -> None:
        self.pool, self.message = pool, message
        self.future = pool.send(message)

    def result(self) -> Any:
        from distributed import KilledWorker

        for deaths in count(1):
            try:
                succeeded, reply = self.future.result()
                break
            except KilledWorker:
                # Dask gives up on a task after a few workers have died while running it.
                if deaths == _MOST_DEATHS:
                    raise InputError("The cluster's workers keep dying. See their logs.") from None
                self.future = self.pool.send(self.message)
            except (CancelledError, OSError, RuntimeError) as error:
                raise self.pool.lost(error) from None
        if not succeeded:
            raise _refusal(reply)
        return pickle.loads(reply)

    def cancel(self) -> None:
        self.future.release()


class ClusterPool:
    """Sends requests to the workers of a Dask scheduler."""

    # A scheduler handles about a thousand tasks a second.
    task_seconds = 0.5

    def __init__(self, job: Job, address: str, say: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            advice = "install cardcore with the extra [cluster]"
            raise InputError(f"--cluster needs Dask: {advice}.") from None
        self.address, self._token, self._order = address, secrets.token_hex(8), count()
        self._needs, self._call = requirements(job), _remote_call()
        self._size, self._counted = 1, 0.0
        with ExitStack() as undo:
            # Dask logs a traceback for a lost connection, which `lost` reports more briefly.
            for log in map(logging.getLogger, _LOGS):
                undo.callback(log.setLevel, log.level)
                log.setLevel(logging.CRITICAL)
            self._join(distributed.Client, job, say)
            self._undo = undo.pop_all()

    def _join(self, connect: Any, job: Job, say: Callable[[str], None]) -> None:
        address = self.address
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, TimeoutError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address} ({summary(error)}). Is it running? "
                "An address looks like tcp://host:8786."
            ) from None
        try:
            answers = self._on_every_worker("greet")
            for where, (succeeded, reply) in answers.items():
                if not succeeded:
                    raise _refusal(f"{where} {reply.removeprefix(where).strip()}")
            if not answers:
                say(f"Waiting for workers to join {address}.")
            # The job is a task, not scattered data, so that Dask can recompute it for any worker.
            self._packed_job = self._client.submit(bytes, pack(job), pure=False)
        except BaseException:
            self._client.close()
            raise

    def _on_every_worker(self, request: str) -> dict[str, tuple[bool, Any]]:
        message = pickle.dumps((request, None))
        answers: dict[str, tuple[bool, Any]] = self._client.run(
            self._call, self._needs, self._token, b"", message, on_error="ignore"
        )
        return answers

    def lost(self, error: BaseException) -> InputError:
        return InputError(
            f"Lost the scheduler at {self.address} ({type(error).__name__}). What was played so "
            "far is saved. Run the same command again to resume, with any cluster or without one."
        )

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted > 2 and self._client.status == "running":
            with suppress(OSError, AttributeError, CancelledError):
                self._size = max(sum(self._client.nthreads().values()), 1)
            self._counted = time.monotonic()
        return self._size

    def send(self, message: bytes) -> Any:
        arguments = self._needs, self._token, self._packed_job, message
        try:
            # Blocks are stored in order, so the earliest is the most urgent.
            return self._client.submit(
                self._call, *arguments, pure=False, priority=-next(self._order)
            )
        except Exception as error:
            raise self.lost(error) from None

    def submit(self, request: str, argument: Any) -> _Request:
        return _Request(self, pickle.dumps((request, argument)))

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._on_every_worker("close")
        with suppress(Exception):
            self._client.close(timeout=2)
        self._undo.close()
