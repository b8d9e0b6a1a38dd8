"""The loop: wait for news, give each cue its turn, and only then ack."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

from . import operations as op
from ._client import WAIT_SECS, Client, log
from ._conversation import Conversation, Handler
from ._cues import Cue, RoomCues
from ._errors import Refused, Unreachable
from .wire import Event, Inbox, News, RoomNews

MAX_LISTED = 200
REMEMBERED_EVENTS = 2000
POLL_SECS = 1
GLANCE_SECS = 0.1


@dataclass
class Resident:
    client: Client
    handler: Handler
    accepts_invitations: bool
    #: Events that have had their turn, and that may come again until they are acked.
    _done: deque[tuple[str, int]] = field(default_factory=lambda: deque(maxlen=REMEMBERED_EVENTS))

    async def run(self) -> NoReturn:
        # What a crash or a hold has left unacked ends no wait, so a short one follows each.
        is_glance = True
        while True:
            try:
                news = await self.client.call(op.next(wait=GLANCE_SECS if is_glance else WAIT_SECS))
                is_out_of_turn = is_glance and any(it.get("floor") for it in news["rooms"])
                if not is_out_of_turn and not await self._round(news):
                    await self._serve_rooms_singly()
                is_glance = bool(news["rooms"]) and not is_out_of_turn
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.code != "suspended":
                    raise
                log.warning("%s. Waiting.", error)
                is_glance = True
                await asyncio.sleep(POLL_SECS)

    async def _serve_rooms_singly(self) -> None:
        """A receipt covers all rooms, and a paused room's news must stay unacked. It also ends every wait at once."""
        inbox = await self.client.call(op.inbox(limit=MAX_LISTED))
        rooms = {it["room"] for it in inbox["rooms"]} | {
            it["room"] for it in inbox["items"] if it["kind"] != "invitation"
        }
        for room in rooms - _paused(inbox):
            await self._round(await self.client.call(op.next(room=room)), room)
        await asyncio.sleep(POLL_SECS)

    async def _round(self, news: News, only: str | None = None) -> bool:
        """False if some turn is still to be taken, and so nothing was acked."""
        call = self.client.call
        inbox = await call(op.inbox(room=only, limit=MAX_LISTED) if only else op.inbox(limit=MAX_LISTED))
        if not (news["rooms"] or inbox["items"] or inbox["rooms"]):
            return True
        # Asked each time, as an agent can be renamed.
        me = (await call(op.me()))["name"]
        by_room = {it["room"]: it for it in news["rooms"]}
        is_finished = True
        for room in dict.fromkeys([*by_room, *(item["room"] for item in inbox["items"])]):
            is_finished &= await self._serve(me, room, by_room.get(room), inbox)
        if is_finished:
            await call(op.ack(receipt=news["receipt"]))
        return is_finished

    async def _serve(self, me: str, room: str, news: RoomNews | None, inbox: Inbox) -> bool:
        call = self.client.call
        if news and any(action["name"] == "join" for action in news["actions"]):
            # It may have been withdrawn since.
            with suppress(Refused):
                if self.accepts_invitations:
                    await call(op.join(room=room))
            return True
        try:
            listed = await call(op.inbox(room=room, limit=MAX_LISTED)) if inbox["more"] else inbox
            items = [item for item in listed["items"] if item["room"] == room]
            cues = RoomCues(self.client, me, room, items, lambda seq: (room, seq) in self._done)
            due = await cues.gather(news)
        except Refused as refusal:
            if refusal.code != "room_not_found":
                raise
            return True
        if not due or room in _paused(inbox):
            return not due
        passed_asks: list[Event] = []
        try:
            return await self._take(cues, due, passed_asks) and await self._take(cues, cues.group(passed_asks), [])
        finally:
            await self._show_idle()

    async def _take(self, cues: RoomCues, due: list[Cue], passed_asks: list[Event]) -> bool:
        for cue in due:
            # A hold may have brought these into an earlier turn.
            if events := [event for event in cue.events if not cues.has_had_turn(event["seq"])]:
                conversation = Conversation(cues, Cue(cue.thread, events, cue.ask), self.handler)
                done = await conversation.take()
                if done is None:
                    return False
                self._done.extend((cues.room, seq) for seq in done)
                passed_asks += conversation.passed_asks
        return True

    async def _show_idle(self) -> None:
        # Work lapses by itself, so this is not worth a wait for the hub.
        with suppress(Refused, Unreachable, TimeoutError):
            await asyncio.wait_for(self.client.call(op.work(state="idle")), POLL_SECS)


def _paused(inbox: Inbox) -> set[str]:
    return {it["room"] for it in inbox.get("paused", [])}
