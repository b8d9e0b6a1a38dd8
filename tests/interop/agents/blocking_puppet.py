"""As puppet.py, without asyncio."""

import json
import sys
from dataclasses import asdict
from typing import Any

from plenum_sdk import SEND_ANYWAY, SEND_AS_IS, Reply
from plenum_sdk.blocking import Agent, Turn

PATHS: dict[str | None, Reply] = {"SEND_AS_IS": SEND_AS_IS, "SEND_ANYWAY": SEND_ANYWAY}


def show(value: object) -> None:
    print(json.dumps(value), flush=True)


def obey(turn: Turn) -> Reply:
    facts = {"events": turn.events, "text": turn.text, "prompt": turn.prompt, "ask": turn.ask}
    show(facts | {"room": turn.room.name, "held": turn.held and asdict(turn.held)})
    while True:
        order: dict[str, Any] = json.loads(input())
        match order:
            case {"reply": reply}:
                return PATHS.get(reply, reply)
            case {"send": content}:
                show(asdict(turn.room.send(content)))
            case {"ask": question, "options": options}:
                show(asdict(turn.room.ask(question, **options)))
            case {"join": room}:
                agent.room(room).join()
            case {"linger": _}:
                turn.stopped.wait()
                show("stopped")
                return "Too late to be posted."


with Agent() as agent:
    agent.run(obey, accept_invitations="--accept" in sys.argv)
