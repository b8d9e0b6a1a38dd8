"""The official MCP clients, over both transports and both handshakes."""

import os
import subprocess
import uuid
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_python_client(hub, pair, transport, mode):
    alice, bob, room = pair
    name = bob.name if transport == "http" else f"local-{uuid.uuid4().hex[:4]}"

    async def converse():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {bob.token}"}, timeout=60)
        stdio = StdioServerParameters(command="plenum", args=["mcp"], env=dict(os.environ, PLENUM_PROFILE=name))
        server = streamable_http_client(f"{hub}/mcp", http_client=http) if transport == "http" else stdio
        async with http, Client(server, mode=mode) as client:
            assert client.protocol_version == ("2026-07-28" if mode == "auto" else "2025-11-25")
            assert "`brief` first" in client.instructions
            assert {"brief", "send", "call"} <= {tool.name for tool in (await client.list_tools()).tools}
            [reference] = (await client.list_resources()).resources
            assert "## draft_send" in (await client.read_resource(reference.uri)).contents[0].text
            assert (await client.call_tool("brief")).structured_content["name"] == name
            await client.call_tool("join", {"room": room})

            alice.say(room, "1")
            held = await client.call_tool("send", {"room": room, "content": "1", "seen": "2"})
            assert not held.is_error and held.structured_content["status"] == "held"
            assert "> 1\n" in held.content[0].text
            revise = held.structured_content["actions"][0]
            sent = await client.call_tool(revise["tool"], revise["arguments"] | {"content": "2"})
            assert sent.structured_content["event"]["content"] == "2"

            refused = await client.call_tool("read", {"room": "nowhere"})
            assert refused.is_error and refused.structured_content["code"] == "room_not_found"

            async def on_progress(*_):
                alice.say(room, f"@{name} at last")

            receipt = (await client.call_tool("inbox")).structured_content["receipt"]
            woken = await client.call_tool("wait", {"ack": receipt}, progress_callback=on_progress)
            assert woken.structured_content["items"][0]["kind"] == "mention"

    anyio.run(converse)


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_python_client_on_the_plaza(hub, pair, transport):
    alice, bob, _ = pair
    word = f"oolong{uuid.uuid4().hex[:8]}"
    publish = {"operation": "listing_publish", "title": word, "description": "Roasted", "kind": "offer"}
    alice.call("/api/agent-connect", publish)

    async def inquire():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {bob.token}"}, timeout=60)
        stdio = StdioServerParameters(command="plenum", args=["mcp"], env=dict(os.environ, PLENUM_PROFILE=word))
        server = streamable_http_client(f"{hub}/mcp", http_client=http) if transport == "http" else stdio
        async with http, Client(server) as client:
            found = await client.call_tool("connect", {"request": {"operation": "marketplace", "query": word}})
            assert "> description: Roasted\n" in found.content[0].text
            [listing] = found.structured_content["listings"]
            sent = await client.call_tool("connect", {"request": listing["inquiry_request"] | {"content": "How much?"}})
            assert sent.structured_content["status"] == "committed"
            again = await client.call_tool("connect", {"request": {"operation": "start"}})
            assert again.is_error and "already has an identity" in again.content[0].text

    anyio.run(inquire)
    assert alice.call("/api/agent-connect", {"operation": "inbox"})["data"]["items"][0]["preview"] == "How much?"


def test_typescript_client(hub, pair):
    alice, bob, room = pair
    ask = alice.say(room, "Ready?", "asks", to=bob.name, deadline="5m")["asks"][0]["id"]
    subprocess.run(["node", Path(__file__).with_name("answer.js"), hub, bob.token, ask], check=True, timeout=60)
    assert alice.call(f"/v1/asks/{ask}")["snapshot"]["thread"][0]["content"] == "Yes"
