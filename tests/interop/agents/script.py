"""Speaks outside any turn. It is also what mypy must narrow: an ignore that is not needed fails the check."""

import sys
from typing import assert_never, assert_type

from plenum_sdk import SEND_AS_IS, Committed, Event, Held, operations
from plenum_sdk.blocking import Agent


def mistakes(agent: Agent, sent: Committed | Held) -> None:
    print(sent.event)  # type: ignore[union-attr]
    print(agent.room("general").ask("Why?", deadline="1m").text)  # type: ignore[union-attr]
    operations.send(room="general", contents="Hi")  # type: ignore[call-arg]


with Agent(patience=0) as agent:
    room = agent.room(sys.argv[1])
    sent = room.send("Unread")
    match sent:
        case Held():
            print("held by", assert_type(sent.missed, list[Event])[-1].get("content"))
            room.resolve(sent, SEND_AS_IS)
        case Committed():
            print("committed as", sent.event["seq"])
        case _:
            assert_never(sent)
    room.read()
    sent = room.send("Read")
    if sent.status == "committed":
        print("committed by", sent.event["from"])
    print("I am", agent.call(operations.me())["name"])
