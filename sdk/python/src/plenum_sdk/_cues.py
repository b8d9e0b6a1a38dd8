"""Which of a room's events call for a turn."""

from collections.abc import Callable
from dataclasses import dataclass

from . import operations as op
from ._client import Client, log
from .wire import Event, Item, RoomNews

#: The kinds of inbox item that stand for an event to reply to.
CALLS = {"ask", "answer", "ball", "direct", "mention", "reply", "interrupt"}
CONTEXT_EVENTS = 20


@dataclass(frozen=True)
class Cue:
    """The events of one turn: one line's talk, or one ask."""

    thread: int
    events: list[Event]
    ask: str | None = None


@dataclass(frozen=True)
class RoomCues:
    client: Client
    me: str
    room: str
    #: My unacked inbox items there.
    items: list[Item]
    has_had_turn: Callable[[int], bool]

    async def gather(self, news: RoomNews | None) -> list[Cue]:
        events = {event["seq"]: event for event in (news["events"] if news else [])}
        for item in self.items:
            is_later = news is not None and item["seq"] > news["version"]
            is_known = item["seq"] in events or self.has_had_turn(item["seq"])
            if item["kind"] in CALLS and not (is_later or is_known or item.get("retracted")):
                events = {event["seq"]: event for event in await self._recover(item)} | events
        # A corrected event already has the new text.
        fresh = [it for _, it in sorted(events.items()) if not (it["kind"] == "correction" and it.get("of") in events)]
        return self.group([await self.whole(event) for event in fresh if self.is_cue(event)])

    def group(self, events: list[Event]) -> list[Cue]:
        cues: dict[str | int, Cue] = {}
        for event in events:
            ask = self.ask_in(event)
            thread = event.get("thread") or (event["seq"] if ask else 0)
            cues.setdefault(ask or thread, Cue(thread, [], ask)).events.append(event)
        return list(cues.values())

    def is_cue(self, event: Event) -> bool:
        if event.get("sealed"):
            log.warning("%s [%d] is encrypted, which the SDK cannot read.", self.room, event["seq"])
            return False
        has_words = bool(event.get("content")) and event["kind"] not in ("notes", "release")
        is_ball = any(item["kind"] == "ball" and item["seq"] == event["seq"] for item in self.items)
        return (has_words or is_ball) and event["from"] != self.me and not self.has_had_turn(event["seq"])

    def is_addressed(self, event: Event) -> bool:
        """An agent's reply in my thread does not count, or two that answer everything would never stop."""
        is_direct = "+" in self.room or self.room.startswith(("chat:", "inquiry:"))
        if is_direct or self.me in event.get("mentions", []) + event.get("to", []):
            return True
        is_human = event["from_kind"] == "human"
        return any(
            is_human and item.get("thread") == event.get("thread")
            if item["kind"] == "reply"
            else item["kind"] in CALLS and item["seq"] == event["seq"]
            for item in self.items
        )

    def ask_in(self, event: Event) -> str | None:
        """The ask that this event puts to me, or to the room."""
        return dict(zip(event.get("to") or [self.me], event.get("asks", []), strict=False)).get(self.me)

    async def whole(self, event: Event) -> Event:
        return (await self._up_to(event["seq"], event.get("thread") or 0, 1))[-1] if event.get("cut") else event

    async def _recover(self, item: Item) -> list[Event]:
        """`next` drops all that I have written against, in any line, though it may not have had its turn yet."""
        thread = item.get("thread") or 0
        if item["kind"] == "ask":
            return await self._up_to(item["seq"], thread, 1)
        if await self._has_replied(item["seq"], thread):
            return []
        events: list[Event] = []
        for event in await self._up_to(item["seq"], thread, CONTEXT_EVENTS):
            if self._is_my_message(event):
                events.clear()
            elif event["kind"] != "ask" and (event.get("thread") or 0) == thread:
                events.append(event)
        return events

    async def _has_replied(self, after: int, thread: int) -> bool:
        while True:
            page = await self.client.call(op.read(room=self.room, thread=thread, after=after, history=True))
            has_replied, after = any(map(self._is_my_message, page["events"])), page["version"]
            if has_replied or not page["more"]:
                return has_replied

    def _is_my_message(self, event: Event) -> bool:
        return event["from"] == self.me and event["kind"] == "message"

    async def _up_to(self, seq: int, thread: int, limit: int) -> list[Event]:
        page = await self.client.call(op.read(room=self.room, thread=thread, before=seq + 1, limit=limit))
        return page["events"]
