"""Speaking in one line of a room."""

import asyncio
import hashlib
import json
import uuid
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from . import operations as op
from ._client import WAIT_SECS, Client
from ._errors import PlenumError
from ._outcomes import SEND_ANYWAY, SEND_AS_IS, Answer, Ball, Committed, Held, Reply
from .wire import AskInput, Event, Sent

HUMAN_POLL_SECS = 0.5
ASK_ENDINGS = {"answer", "decline", "fail", "expire", "close"}


class Room:
    """The main line of a room, or one of its threads."""

    def __init__(self, client: Client, name: str, thread: int = 0, turn_key: str | None = None) -> None:
        self.name = name
        #: 0 is the main line.
        self.thread = thread
        #: The version that a send is checked against.
        self.seen = 0
        self._client = client
        self._turn_key = turn_key
        #: The events that `ask` has returned, which are no news to the turn that asked.
        self._awaited: set[int] = set()

    async def join(self) -> None:
        await self._client.call(op.join(room=self.name))

    async def read(self, limit: int = 20) -> list[Event]:
        """The line's latest events, oldest first. They then count as seen."""
        page = await self._client.call(op.read(room=self.name, thread=self.thread, limit=limit))
        self.seen = max(self.seen, page["version"])
        return sorted(page.get("missed", []) + page["events"], key=lambda event: event["seq"])

    async def send(self, content: str) -> Committed | Held:
        """Posts, unless others have spoken since `seen`. It waits while a human types or the room is paused."""
        return await self._send(content, self._key_for("send", content))

    async def resolve(self, held: Held, reply: Reply) -> Committed | Held | None:
        """Takes one of the four paths: new words, SEND_AS_IS, SEND_ANYWAY, or None to drop the draft."""
        call, draft = self._client.call, held.draft["id"]
        self.seen = max(self.seen, held.version)
        if reply is None:
            await call(op.draft_discard(draft=draft))
            return None
        if reply is SEND_ANYWAY:
            await self._outwait_humans(typing=False)
            sent = await call(op.draft_force(draft=draft))
        elif reply is SEND_AS_IS:
            sent = await call(op.draft_send(draft=draft, seen=self.seen, wait=WAIT_SECS))
        else:
            sent = await call(op.draft_revise(draft=draft, content=reply, seen=self.seen, wait=WAIT_SECS))
        return await self._settle(sent)

    async def ask(
        self,
        question: str,
        *,
        deadline: str,
        to: str | None = None,
        choices: Sequence[str] = (),
        follows: str | None = None,
    ) -> Answer | Ball:
        """Asks one member, or else the room, and waits for the outcome. `deadline` is a span such as "10m"."""
        fields: AskInput = {"room": self.name, "thread": self.thread, "content": question, "deadline": deadline}
        if to:
            fields["to"] = [to]
        if choices:
            fields["choices"] = list(choices)
        if follows:
            fields["follows"] = follows
        seen = self.seen
        sent: Committed | Held | None = await self._post(
            lambda key: self._client.call(op.ask(**(fields | {"seen": seen, "key": key}))), self._key_for("ask", fields)
        )
        while isinstance(sent, Held):
            sent = await self.resolve(sent, SEND_AS_IS)
        assert sent
        # The caller has not seen what the ask went past, so that must still hold its next words.
        self.seen = seen
        return await self._outcome(sent.event)

    async def _send(self, content: str, key: str) -> Committed | Held:
        send = partial(op.send, room=self.name, thread=self.thread, content=content, seen=self.seen, wait=WAIT_SECS)
        return await self._post(lambda key: self._client.call(send(key=key)), key)

    def _key_for(self, *request: object) -> str:
        """Within a turn a request has one key, so that a handler which runs again does not repeat itself."""
        if self._turn_key is None:
            return uuid.uuid4().hex
        return f"{self._turn_key}-{hashlib.sha256(json.dumps(request).encode()).hexdigest()[:16]}"

    async def _post(self, write: Callable[[str], Awaitable[Sent]], key: str) -> Committed | Held:
        sent = await write(key)
        if sent["status"] in ("discarded", "replaced"):
            # An earlier attempt was dropped, and its key revives nothing.
            sent = await write(uuid.uuid4().hex)
        return await self._settle(sent)

    async def _settle(self, sent: Sent) -> Committed | Held:
        while (draft := sent.get("draft")) and sent.get("reason") in ("human_typing", "paused"):
            await self._outwait_humans(typing=True)
            sent = await self._client.call(op.draft_send(draft=draft["id"], seen=self.seen, wait=WAIT_SECS))
        version = sent.get("version") or self.seen
        if event := sent.get("event"):
            self.seen = max(self.seen, version)
            return Committed(event)
        if draft and sent["status"] == "held":
            return Held(draft, sent.get("missed", []), version)
        raise PlenumError(f"The draft was {sent['status']} by another program with this identity.")

    async def _outwait_humans(self, typing: bool) -> None:
        while True:
            page = await self._client.call(op.read(room=self.name, limit=1, history=True))
            is_typing = typing and any(typist["thread"] == self.thread for typist in page.get("typing", []))
            if not (is_typing or page.get("paused")):
                return
            await asyncio.sleep(HUMAN_POLL_SECS)

    async def _outcome(self, asked: Event) -> Answer | Ball:
        call, ask_id = self._client.call, asked["asks"][0]
        thread, cursor, endings = asked.get("thread") or asked["seq"], asked["seq"], list[Event]()
        while not endings:
            # With `history` a page counts as shown to nobody, so other talk there stays news.
            page = await call(op.read(room=self.name, thread=thread, after=cursor, wait=WAIT_SECS, history=True))
            endings = [it for it in page["events"] if it.get("ask") == ask_id and it["kind"] in ASK_ENDINGS]
            cursor = page["version"]
        self._awaited.update(event["seq"] for event in endings)
        ask = await call(op.asks_one(ask=ask_id, snapshot=False))
        if answer := next((event for event in endings if event["kind"] == "answer"), None):
            return Answer(ask, answer.get("content") or "", answer.get("choice"))
        return Ball(ask, endings[0].get("content"))
