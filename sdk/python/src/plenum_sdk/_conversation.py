"""One turn: the handler, and its reply through any holds."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn, TypeAlias

from . import operations as op
from ._client import log
from ._cues import Cue, RoomCues
from ._errors import PlenumError, Refused, Unreachable
from ._outcomes import SEND_AS_IS, Committed, Held, Reply
from ._room import Room
from ._turn import Turn
from ._watch import Stopped, Watch
from .wire import AnswerInput, Ask, Event

Handler: TypeAlias = Callable[[Turn], Awaitable[Reply]]

ATTEMPTS = 3
RETRY_SECS = 0.5
#: After so many, other rooms are served before the turn starts over.
MAX_HOLDS = 10
HEARTBEAT_SECS = 5
WORK_TTL = "15s"
#: Refusals that mean there is nothing left to reply to.
SETTLED = {
    *("already_claimed", "ask_state", "not_yours", "key_reused", "draft_resolved"),
    *("archived", "contact_closed", "not_a_member", "room_not_found", "sealed"),
}


class Conversation:
    def __init__(self, cues: RoomCues, cue: Cue, handler: Handler) -> None:
        self._cues, self._cue, self._handler, self._call = cues, cue, handler, cues.client.call
        self._watch = Watch(cues, cue)
        # The same for a turn that is repeated after a crash, which therefore cannot post twice.
        self._key = f"turn-{cue.events[-1]['seq']}"
        self._room = Room(cues.client, cues.room, cue.thread, self._key)
        self._events = list(cue.events)
        self._ask: Ask | None = None
        #: Asks that a hold showed. `next` will not bring them again.
        self.passed_asks: list[Event] = []

    async def take(self) -> set[int] | None:
        """The events that have had their turn, or None if it must be taken again."""
        try:
            if await self._is_wanted() and not await self._attempt():
                return None
        except Stopped as stop:
            await self._obey(stop)
            if stop.is_postponed:
                return None
            # The words of an interrupt get a turn of their own, even if a hold has shown them.
            self._events = self._cue.events
        except Refused as refusal:
            if refusal.code not in SETTLED:
                raise
            await self._drop_draft()
        return {event["seq"] for event in self._events} | self._room._awaited

    async def _is_wanted(self) -> bool:
        if self._cue.ask:
            self._ask = await self._call(op.asks_one(ask=self._cue.ask, snapshot=False))
        return self._ask is None or self._ask["state"] == "open" or self._is_owed

    @property
    def _is_owed(self) -> bool:
        return self._ask is not None and self._ask["state"] == "owed" and self._ask["debtor"] == self._cues.me

    async def _attempt(self, attempt: int = 1) -> bool:
        try:
            return await _race(self._converse(), self._watch.until_stopped(), self._show_work())
        except (Stopped, Unreachable):
            raise
        except Exception as error:
            if isinstance(error, Refused) and error.code in {*SETTLED, "suspended"}:
                raise
            if attempt == ATTEMPTS and not self._is_owed:
                raise
            log.exception("The turn for %s [%d] failed.", self._room.name, self._cue.events[-1]["seq"])
        if attempt < ATTEMPTS:
            await asyncio.sleep(RETRY_SECS * attempt)
            return await self._attempt(attempt + 1)
        await self._give_up(failed=True)
        return True

    async def _converse(self) -> bool:
        held, seen = None, self._cue.events[-1]["seq"]
        self._events = list(self._cue.events)
        for _ in range(MAX_HOLDS):
            await self._watch.check()
            self._room.seen = seen
            if held and held.missed and all(event["seq"] in self._room._awaited for event in held.missed):
                reply: Reply = SEND_AS_IS
            else:
                reply = await self._think(held)
            if reply is None or (isinstance(reply, str) and not reply.strip()):
                await self._give_up(failed=False)
                return True
            # Whatever the handler read by itself, the reply is checked against the turn.
            self._room.seen = seen
            sent = await self._say(reply, held)
            if not isinstance(sent, Held):
                return True
            held, seen = await self._take_in(sent), sent.version
        return False

    async def _think(self, held: Held | None) -> Reply:
        addressed = list(filter(self._cues.is_addressed, self._events))
        try:
            return await self._handler(Turn(self._cues.me, list(self._events), addressed, self._ask, held, self._room))
        except Refused as refusal:
            if refusal.code == "suspended":
                raise
            # It must not pass for a refusal of the reply, which can settle the turn.
            raise PlenumError(f"The handler failed: {refusal}") from refusal

    async def _say(self, reply: Reply, held: Held | None) -> Committed | Held | None:
        has_choices = bool(self._ask and self._ask.get("choices"))
        # A revision would keep the draft's choice.
        if held and not (isinstance(reply, str) and has_choices):
            draft = await self._call(op.drafts_one(draft=held.draft["id"]))
            if draft["state"] == "held":
                return await self._room.resolve(held, reply)
            # The handler has used `room` meanwhile, and a line has only one draft.
            if not isinstance(reply, str):
                reply = "\n".join(filter(None, [draft.get("choice"), draft["content"]]))
        if not isinstance(reply, str):
            raise PlenumError(f"A handler returns words or None, unless `turn.held` is set. This returned {reply!r}.")
        if self._ask is None:
            return await self._room._send(reply, self._key)
        answer: AnswerInput = {"ask": self._ask["id"], "content": reply, "seen": self._room.seen}
        if has_choices:
            answer["choice"], _, answer["content"] = reply.strip().partition("\n")
        return await self._room._post(lambda key: self._call(op.answer(**(answer | {"key": key}))), self._key)

    async def _take_in(self, held: Held) -> Held:
        missed = [await self._cues.whole(event) for event in held.missed]
        known = {event["seq"] for event in self._events + self.passed_asks} | self._room._awaited
        for event in missed:
            if event["seq"] in known or not self._cues.is_cue(event):
                continue
            if self._cues.ask_in(event):
                self.passed_asks.append(event)
            elif (event.get("thread") or 0) == self._cue.thread:
                self._events.append(event)
        return replace(held, missed=missed)

    async def _show_work(self) -> NoReturn:
        room, seq = self._room.name, self._cue.events[0]["seq"]
        while True:
            await self._call(op.work(state="working", room=room, seq=seq, ttl=WORK_TTL))
            await asyncio.sleep(HEARTBEAT_SECS)

    async def _obey(self, stop: Stopped) -> None:
        # One who was removed can say nothing there, and nobody can in an archived room.
        with suppress(Refused):
            if stop.cause:
                room, seq = self._room.name, stop.cause["seq"]
                await self._call(op.stopped(room=room, seq=seq, thread=self._cue.thread))
        # To drop the draft of a postponed turn would count as having dealt with its events.
        if not stop.is_postponed:
            with suppress(Refused):
                await self._give_up(failed=True)

    async def _give_up(self, failed: bool) -> None:
        """An owed ask goes back at once, which spares its asker the wait for the deadline."""
        await self._drop_draft()
        if self._ask and self._is_owed:
            if failed:
                await self._call(op.fail(ask=self._ask["id"]))
            else:
                await self._call(op.decline(ask=self._ask["id"]))

    async def _drop_draft(self) -> None:
        """Asks the hub which it is, as it may be from before a crash or a pause."""
        for draft in (await self._call(op.drafts()))["drafts"]:
            if (draft["room"], draft.get("thread") or 0) == (self._room.name, self._cue.thread):
                with suppress(Refused):
                    await self._call(op.draft_discard(draft=draft["id"]))


async def _race(*work: Coroutine[Any, Any, bool]) -> bool:
    """The outcome of the first to end. The others have ended too by the time this returns."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
