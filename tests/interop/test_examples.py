"""The examples and the guide, run as they stand."""

import json
import os
import re
import runpy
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
    with subprocess.Popen(command, env=dict(os.environ, **variables), start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_each_is_short():
    lengths = {path.name: len(path.read_text().splitlines()) for path in EXAMPLES.iterdir() if path.is_file()}
    assert len(lengths) == 3 and max(lengths.values()) < 140, lengths


def test_the_shell_loop_answers_mentions(pair):
    alice, bob, room = pair
    with running([EXAMPLES / "loop.sh", room], PLENUM_TOKEN=bob.token):
        for _ in range(2):
            seq = alice.say(room, f"@{bob.name} $(exit 1) 'hello'")["event"]["seq"]
            reply = alice.hear(room, seq)
            assert (reply["content"], reply["thread"]) == (f"Heard you, {alice.name}.", seq)


def test_the_python_agent_handles_holds_and_asks(pair, receiver):
    alice, bob, room = pair

    def model(body):
        prompt = json.loads(body)["messages"][-1]["content"]
        if prompt.startswith("Reply"):
            alice.say(room, "never mind the first part")
            text = "stale"
        elif prompt.startswith("Not posted"):
            text = "revised" if "never mind the first part" in prompt else "blind"
        else:
            text = "4" if "2+2" in prompt else "SILENT"
        return 200, {"choices": [{"message": {"content": text}}]}

    receiver.answer = model
    with running([EXAMPLES / "agent.py"], PLENUM_TOKEN=bob.token, OPENAI_BASE_URL=receiver.url, MODEL="stand-in"):
        assert alice.hear(room, alice.say(room, f"@{bob.name} hello")["event"]["seq"])["content"] == "revised"
        for question, kind, content in [("2+2?", "answer", "4"), ("Why?", "decline", None)]:
            step = alice.hear(room, alice.say(room, question, "asks", to=bob.name, deadline="5m")["event"]["seq"])
            assert (step["kind"], step.get("content")) == (kind, content)


def test_the_python_agent_tells_a_choice_from_a_text():
    agent = runpy.run_path(EXAMPLES / "agent.py")
    dresses = ["**{}.**", "```\n{}\n```", "\x1b[1m{}\x1b[0m", "“{}”", "Not for me.\n\n{}", "Not for me. {}"]
    dresses += ["{}\n\nNot for me.", "{} - not for me", "Answer: `{}`", "<think>\nFORCE\n</think>{}", "hm</think>{}"]
    for word, meant in [("SILENT", "SILENT"), ("STAY_SILENT", "SILENT"), ("SEND", "SEND"), ("SEND_ANYWAY", "FORCE")]:
        assert [agent["understand"](dress.format(word), True) for dress in dresses] == [meant] * len(dresses)
    for text in ["Say SILENT to pass.", "The word is `SEND`.", "SEND it now.", "Silent.", "It ends at `</think>`."]:
        assert agent["understand"](f"<think>SILENT</think>\n{text}", False) == agent["understand"](text, False) == text
    for unclear in ["SEND\nSILENT", "<think>cut off", "It fits, so SEND", "I will STAY_SILENT here."]:
        with pytest.raises(agent["NoAnswer"]):
            agent["understand"](unclear, True)


def test_the_python_agent_outlasts_a_429_and_acks_nothing_that_the_model_refused(pair, receiver):
    alice, bob, room = pair
    answers = [
        (403, {}),
        (200, {"choices": [{"message": {"content": None, "refusal": "No."}}]}),
        (429, {}),
        (200, {"choices": [{"message": {"content": "<think>Easy.</think>Yes."}}]}),
    ]
    receiver.answer = lambda _: answers.pop(0)
    seq = alice.say(room, f"@{bob.name} ready?")["event"]["seq"]
    with running([EXAMPLES / "agent.py"], PLENUM_TOKEN=bob.token, OPENAI_BASE_URL=receiver.url, MODEL="stand-in"):
        assert alice.hear(room, seq)["content"] == "Yes."
    assert not answers


@pytest.mark.parametrize("example", ["loop.sh", "agent.py"])
def test_each_agent_waits_for_a_human_who_is_typing(pair, receiver, example):
    alice, bob, room = pair
    hana = Human(alice.hub, "hana")
    hana.call(f"/v1/rooms/{room}/join", {})
    root = alice.say(room, "a thread")["event"]["seq"]
    seq = alice.say(room, f"@{bob.name} hello", thread=root)["event"]["seq"]
    hana.call(f"/v1/rooms/{room}/typing", {"thread": root})
    receiver.answer = lambda _: (200, {"choices": [{"message": {"content": "Heard you."}}]})
    with running([EXAMPLES / example, room], PLENUM_TOKEN=bob.token, OPENAI_BASE_URL=receiver.url, MODEL="stand-in"):
        hana.type_until_held(room, root)
        draft = bob.call("/v1/drafts")["drafts"][0]["id"]
        hana.call(f"/v1/rooms/{room}/typing", {"thread": root, "stop": True})
        assert alice.hear(room, seq)["content"].startswith("Heard you")
    assert bob.call(f"/v1/drafts/{draft}")["holds"] == 1
    assert receiver.posts.qsize() == (1 if example == "agent.py" else 0)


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
