"""Watching a room during a turn, for a reason to end it."""

from typing import NoReturn

from . import operations as op
from ._client import WAIT_SECS
from ._cues import Cue, RoomCues
from .wire import Event


class Stopped(Exception):
    def __init__(self, cause: Event | None) -> None:
        #: None for a pause that began before the turn's events.
        self.cause = cause
        #: What still stands of the turn's events gets another turn.
        self.is_postponed = cause is None or cause["kind"] in ("pause", "retraction")


class Watch:
    def __init__(self, room: RoomCues, cue: Cue) -> None:
        self._room, self._cue = room, cue
        # What came before the turn's last event was meant for earlier work.
        self._cursor = cue.events[-1]["seq"]

    async def until_stopped(self) -> NoReturn:
        while True:
            await self.check(WAIT_SECS)

    async def check(self, wait: float = 0) -> None:
        while True:
            # With `history` a page counts as shown to nobody, so it lets no reply through unchecked.
            page = await self._room.client.call(
                op.read(room=self._room.room, after=self._cursor, wait=wait, history=True)
            )
            is_paused = page.get("paused", False)
            for event in page["events"]:
                if self._is_reason(event) or (is_paused and event["kind"] == "pause"):
                    raise Stopped(event)
            self._cursor = max(self._cursor, page["version"])
            if not page["more"]:
                if is_paused:
                    raise Stopped(None)
                return

    def _is_reason(self, event: Event) -> bool:
        names_me = event.get("member") == self._room.me
        is_of_turn = any(event.get("of") == it["seq"] for it in self._cue.events)
        match event["kind"]:
            case "interrupt":
                return names_me and (is_of_turn or event.get("of") is None)
            case "retraction":
                return is_of_turn
            case "close":
                return event.get("ask") == self._cue.ask
            case "remove":
                return names_me
            case kind:
                return kind == "archive"
