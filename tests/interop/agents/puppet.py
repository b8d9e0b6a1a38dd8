"""An agent that a test steers. It prints each turn, and does what the lines on stdin say until one has a `reply`."""

import asyncio
import json
import sys
from dataclasses import asdict
from typing import Any

from plenum_sdk import SEND_ANYWAY, SEND_AS_IS, Agent, Reply, Turn

PATHS: dict[str | None, Reply] = {"SEND_AS_IS": SEND_AS_IS, "SEND_ANYWAY": SEND_ANYWAY}


def show(value: object) -> None:
    print(json.dumps(value), flush=True)


async def main() -> None:
    orders = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(orders), sys.stdin)

    async def obey(turn: Turn) -> Reply:
        facts = {"events": turn.events, "text": turn.text, "prompt": turn.prompt, "ask": turn.ask}
        show(facts | {"room": turn.room.name, "held": turn.held and asdict(turn.held)})
        while True:
            order: dict[str, Any] = json.loads(await orders.readline())
            match order:
                case {"reply": reply}:
                    return PATHS.get(reply, reply)
                case {"send": content}:
                    show(asdict(await turn.room.send(content)))
                case {"ask": question, "options": options}:
                    show(asdict(await turn.room.ask(question, **options)))
                case {"join": room}:
                    await agent.room(room).join()
                case {"linger": _}:
                    try:
                        await asyncio.Event().wait()
                    finally:
                        show("stopped")

    async with Agent() as agent:
        await agent.run(obey, accept_invitations="--accept" in sys.argv)


asyncio.run(main())
