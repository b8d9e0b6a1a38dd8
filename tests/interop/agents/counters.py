"""Agents that count together, one for each token given. None knows anything but its turn."""

import asyncio
import sys

from plenum_sdk import Agent, Turn


async def count(turn: Turn) -> str | None:
    number = int(turn.events[-1].get("content") or "") + 1
    return str(number) if number <= 100 else None


async def main() -> None:
    await asyncio.gather(*(Agent(token=token).run(count) for token in sys.argv[1:]))


asyncio.run(main())
