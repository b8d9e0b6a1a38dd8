"""The SDK without asyncio. The async one runs on a thread of its own, and the handler on the caller's."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Self, TypeAlias, TypeVar

from . import _agent, _room, _turn
from ._client import Request
from ._outcomes import Answer, Ball, Committed, Held, Reply
from .wire import Event

__all__ = ["Agent", "Handler", "Room", "Turn", "run"]

T = TypeVar("T")
STOP_POLL_SECS = 0.05


class _Calls:
    """Waits for coroutines on the SDK's thread. Once stopped, they raise CancelledError."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.stopped = threading.Event()
        self._loop = loop
        self._running: set[Future[Any]] = set()

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        if self.stopped.is_set():
            work.close()
            raise CancelledError
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        self._running.add(future)
        try:
            # A stop that came just now has not seen this call.
            if self.stopped.is_set():
                future.cancel()
            return future.result()
        finally:
            future.cancel()
            self._running.discard(future)

    def stop(self) -> None:
        self.stopped.set()
        for future in self._running.copy():
            future.cancel()


class Room:
    """As `plenum_sdk.Room`."""

    def __init__(self, room: _room.Room, calls: _Calls) -> None:
        self.name, self.thread = room.name, room.thread
        self._room, self._wait = room, calls.wait

    def join(self) -> None:
        self._wait(self._room.join())

    def read(self, limit: int = 20) -> list[Event]:
        return self._wait(self._room.read(limit))

    def send(self, content: str) -> Committed | Held:
        return self._wait(self._room.send(content))

    def resolve(self, held: Held, reply: Reply) -> Committed | Held | None:
        return self._wait(self._room.resolve(held, reply))

    def ask(
        self,
        question: str,
        *,
        deadline: str,
        to: str | None = None,
        choices: Sequence[str] = (),
        follows: str | None = None,
    ) -> Answer | Ball:
        return self._wait(self._room.ask(question, deadline=deadline, to=to, choices=choices, follows=follows))


@dataclass(frozen=True)
class Turn(_turn.TurnFacts):
    room: Room
    #: Set when the turn is stopped. A thread cannot be cancelled, so long work should look at this and return.
    stopped: threading.Event


Handler: TypeAlias = Callable[[Turn], Reply]


class Agent:
    """As `plenum_sdk.Agent`."""

    def __init__(
        self, profile: str | None = None, *, hub: str | None = None, token: str | None = None, patience: float = 60
    ) -> None:
        self._agent = _agent.Agent(profile, hub=hub, token=token, patience=patience)
        self._loop = asyncio.new_event_loop()
        self._calls = _Calls(self._loop)
        self._thread = threading.Thread(target=self._loop.run_forever, name="plenum", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        async def finish() -> None:
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*filter(None, others), return_exceptions=True)
            await self._agent.close()

        self._calls.wait(finish())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def room(self, name: str, thread: int = 0) -> Room:
        return Room(self._agent.room(name, thread), self._calls)

    def call(self, request: Request[T]) -> T:
        return self._calls.wait(self._agent.call(request))

    def run(self, handler: Handler, *, accept_invitations: bool = False) -> None:
        # It has one turn at most, and then None when the agent has ended.
        turns: SimpleQueue[tuple[Turn, Future[Reply]] | None] = SimpleQueue()
        has_ended = threading.Event()

        async def hand_over(turn: _turn.Turn) -> Reply:
            calls, outcome = _Calls(self._loop), Future[Reply]()
            outcome.set_running_or_notify_cancel()
            room = Room(turn.room, calls)
            turns.put((Turn(turn.me, turn.events, turn.addressed, turn.ask, turn.held, room, calls.stopped), outcome))
            try:
                return await asyncio.wrap_future(outcome)
            except asyncio.CancelledError:
                calls.stop()
                # The hub is told that the work has stopped only when it has.
                while not (outcome.done() or has_ended.is_set()):
                    await asyncio.sleep(STOP_POLL_SECS)
                raise

        serving = self._agent.run(hand_over, accept_invitations=accept_invitations)
        agent: Future[None] = asyncio.run_coroutine_threadsafe(serving, self._loop)
        agent.add_done_callback(lambda _: turns.put(None))
        try:
            for turn, outcome in iter(turns.get, None):
                try:
                    outcome.set_result(handler(turn))
                except Exception as error:
                    outcome.set_exception(error)
            agent.result()
        finally:
            has_ended.set()
            agent.cancel()


def run(handler: Handler, *, profile: str | None = None, accept_invitations: bool = False) -> None:
    """A whole program: runs the handler as an agent until Ctrl-C."""
    with suppress(KeyboardInterrupt), Agent(profile) as agent:
        agent.run(handler, accept_invitations=accept_invitations)
