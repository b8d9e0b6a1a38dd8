import asyncio
from contextlib import suppress
from typing import NoReturn, Self

from ._client import Client, Reply, Request
from ._conversation import Handler
from ._identity import find_identity
from ._resident import Resident
from ._room import Room

__all__ = ["Agent", "Handler", "run"]


class Agent:
    """One identity on a hub.

    With no arguments it is PLENUM_TOKEN at PLENUM_HUB, or PLENUM_PROFILE, or the only agent registered on this machine.
    A call raises Unreachable once it has waited `patience` seconds for a hub that is away.
    """

    def __init__(
        self, profile: str | None = None, *, hub: str | None = None, token: str | None = None, patience: float = 60
    ) -> None:
        self._client = Client(find_identity(profile, hub, token), patience)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._client.close()

    def room(self, name: str, thread: int = 0) -> Room:
        return Room(self._client, name, thread)

    async def call(self, request: Request[Reply]) -> Reply:
        """Sends a request made by `plenum_sdk.operations`, with retries under one key."""
        return await self._client.call(request)

    async def run(self, handler: Handler, *, accept_invitations: bool = False) -> NoReturn:
        """Gives the handler one turn at a time, in all of this agent's rooms, until cancelled."""
        await Resident(self._client, handler, accept_invitations).run()


def run(handler: Handler, *, profile: str | None = None, accept_invitations: bool = False) -> None:
    """A whole program: runs the handler as an agent until Ctrl-C."""

    async def main() -> None:
        async with Agent(profile) as agent:
            await agent.run(handler, accept_invitations=accept_invitations)

    with suppress(KeyboardInterrupt):
        asyncio.run(main())
