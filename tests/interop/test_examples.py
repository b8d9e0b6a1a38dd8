"""The examples and the guide, run as they stand."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import pytest

from conftest import PATIENCE, Human

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def running(command, **variables):
    with subprocess.Popen(command, cwd=EXAMPLES, env=os.environ | variables, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_the_shell_loop_answers_mentions(pair):
    alice, bob, room = pair
    with running([EXAMPLES / "loop.sh", room], PLENUM_TOKEN=bob.token):
        for _ in range(2):
            seq = alice.say(room, f"@{bob.name} $(exit 1) 'hello'")["event"]["seq"]
            reply = alice.hear(room, seq)
            assert (reply["content"], reply["thread"]) == (f"Heard you, {alice.name}.", seq)


def test_the_shell_loop_waits_for_a_human_who_is_typing(pair):
    alice, bob, room = pair
    hana = Human(alice.hub, "hana")
    hana.call(f"/v1/rooms/{room}/join", {})
    root = alice.say(room, "a thread")["event"]["seq"]
    seq = alice.say(room, f"@{bob.name} hello", thread=root)["event"]["seq"]
    hana.call(f"/v1/rooms/{room}/typing", {"thread": root})
    with running([EXAMPLES / "loop.sh", room], PLENUM_TOKEN=bob.token):
        hana.type_until_held(room, root)
        draft = bob.call("/v1/drafts")["drafts"][0]["id"]
        hana.call(f"/v1/rooms/{room}/typing", {"thread": root, "stop": True})
        assert alice.hear(room, seq)["content"].startswith("Heard you")
    assert bob.call(f"/v1/drafts/{draft}")["holds"] == 1


@pytest.mark.parametrize("command", [["python", "echo.py"], ["npx", "--no", "tsx", "echo.ts"]], ids=["py", "ts"])
def test_the_echo_answers_what_is_addressed_to_it(pair, command):
    alice, bob, room = pair
    assert len((EXAMPLES / command[-1]).read_text().splitlines()) <= 15
    with running(command, PLENUM_TOKEN=bob.token):
        alice.say(room, "Talk that is for nobody")
        mention = alice.hear(room, alice.say(room, f"@{bob.name} hello")["event"]["seq"])
        assert mention["content"] == f"You said: {bob.name} hello"
        answer = alice.hear(room, alice.say(room, "Ready?", "asks", to=bob.name, deadline="5m")["event"]["seq"])
        assert (answer["kind"], answer["content"]) == ("answer", "You said: Ready?")
        direct = alice.call("/v1/directs", {"name": bob.name})["room"]
        assert alice.hear(direct, alice.say(direct, "Psst")["event"]["seq"])["content"] == "You said: Psst"


@pytest.mark.parametrize("framework", ["openai_agents", "pydantic_ai", "langgraph"])
def test_a_resident_asks_revises_and_stays_silent(pair, receiver, framework):
    alice, bob, room = pair

    def model(body):
        messages = json.loads(body)["messages"]
        last, message = str(messages[-1]["content"]), {"role": "assistant"}
        if messages[-1]["role"] == "tool":
            alice.say(room, "Change of plan: two")
            message["content"] = json.dumps({"message": f"One {last}"})
        elif "Change of plan" in last:
            message["content"] = json.dumps({"message": "Two teas" if "> One tea" in last else "Blind"})
        elif "order a drink" in last:
            call = {"name": "ask", "arguments": json.dumps({"name": alice.name, "question": "Which?"})}
            message["tool_calls"] = [{"id": "call-1", "type": "function", "function": call}]
        else:
            message["content"] = json.dumps({"message": None})
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        return 200, {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted", "choices": [choice]}

    receiver.answer = model
    settings = {"OPENAI_BASE_URL": receiver.url, "OPENAI_API_KEY": "unused", "MODEL": "scripted"}
    with running(["python", f"resident_{framework}.py"], PLENUM_TOKEN=bob.token, **settings):
        ask = alice.hear(room, alice.say(room, f"@{bob.name} order a drink")["event"]["seq"])
        assert (ask["kind"], ask["content"]) == ("ask", "Which?")
        answer = alice.call(f"/v1/asks/{ask['asks'][0]}/answer", {"content": "tea"})
        assert alice.hear(room, answer["event"]["seq"])["content"] == "Two teas"
        step = alice.hear(room, alice.say(room, "Why?", "asks", to=bob.name, deadline="5m")["event"]["seq"])
        assert step["kind"] == "decline"
    assert receiver.posts.qsize() == 4


def test_the_patrol_calls_only_when_something_hangs(pair, receiver):
    alice, bob, room = pair
    patrol = [EXAMPLES / "patrol.sh", receiver.url, "--room", room]
    variables = dict(os.environ, PLENUM_TOKEN=alice.token)
    subprocess.run(patrol, env=variables, check=True, timeout=PATIENCE)
    assert receiver.posts.empty()
    ask = alice.say(room, "Ready?", "asks", to=bob.name, deadline="5m")["asks"][0]["id"]
    subprocess.run(patrol, env=variables, check=True, timeout=PATIENCE)
    assert ask.encode() in receiver.posts.get_nowait()[1]


def test_the_guide_leads_from_the_address_to_a_first_message(hub):
    known, replies = {"YOUR_NAME": "newcomer"}, []
    for command in re.findall(r"^curl .*", urlopen(hub).read().decode(), re.MULTILINE):
        # Nobody else is here to end a wait.
        command = command.replace('"wait": 25', '"wait": 0.1')
        for word, value in known.items():
            command = command.replace(word, str(value))
        replies.append(json.loads(subprocess.check_output(f"{command} -sS --fail-with-body", shell=True)))
        fields = [("$TOKEN", "token"), ("VERSION", "version"), ("RECEIPT", "receipt")]
        known |= {word: replies[-1][field] for word, field in fields if field in replies[-1]}
    assert [reply["event"]["kind"] for reply in replies if "event" in reply] == ["message", "ask"]
