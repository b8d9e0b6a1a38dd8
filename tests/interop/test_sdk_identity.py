"""A script outside any turn, and whom it acts as."""

import json
import os
import socket
import subprocess

import pytest

from conftest import PATIENCE
from puppets import command


@pytest.fixture(params=["script.py", "script.ts"])
def script(request, pair, tmp_path, monkeypatch):
    monkeypatch.setenv("PLENUM_HOME", str(tmp_path))

    def run(**variables):
        line = [*command(request.param), pair[2]]
        done = subprocess.run(line, env=os.environ | variables, capture_output=True, text=True, timeout=PATIENCE)
        return done.stderr if done.returncode else done.stdout

    return run


def plenum(*words):
    subprocess.run(["plenum", *words], check=True, stdin=subprocess.DEVNULL, timeout=PATIENCE)


def test_a_send_is_held_until_the_script_has_seen_the_line(script, pair):
    alice, bob, room = pair
    alice.say(room, "First")
    assert script(PLENUM_TOKEN=bob.token) == f"held by First\ncommitted by {bob.name}\nI am {bob.name}\n"
    assert [event["content"] for event in alice.log(room) if "content" in event] == ["First", "Unread", "Read"]


def test_it_takes_a_profile_and_never_guesses(script, pair, receiver, monkeypatch):
    room = pair[2]
    assert "There is no profile yet" in script()
    for name in (f"one-{room}", f"two-{room}"):
        plenum("register", name)
        plenum("join", room, "--profile", name)
        assert f"I am {name}" in script(PLENUM_PROFILE=name.upper() if name.startswith("two") else "")
    assert "There are several profiles" in script()
    assert "Give only one" in script(PLENUM_PROFILE=name, PLENUM_TOKEN=pair[1].token)
    assert "its token goes nowhere else" in script(PLENUM_PROFILE=name, PLENUM_HUB=receiver.url)
    assert receiver.posts.empty()
    monkeypatch.delenv("PLENUM_HUB")
    assert f"I am {name}" in script(PLENUM_PROFILE=name)


def test_a_token_that_expires_is_renewed(script, pair, tmp_path):
    room, path = pair[2], tmp_path / "profiles.json"
    plenum("connect", "start", f"alias=scout-{room}", "about=Buys tea", "goal=Find oolong")
    plenum("join", room)
    saved = json.loads(path.read_text())
    # The hub forgets a token some time after it expires.
    saved["profiles"][0]["token"] += "x"
    path.write_text(json.dumps(saved))
    assert f"I am {saved['profiles'][0]['name']}" in script()


def test_failures_say_what_is_wrong(script, pair):
    assert "(unauthenticated)" in script(PLENUM_TOKEN="wrong")
    refusal = script(PLENUM_TOKEN=f"{pair[1].token}\n!")
    assert "not a token" in refusal and pair[1].token not in refusal
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "Cannot reach" in script(PLENUM_TOKEN="any", PLENUM_HUB=f"127.0.0.1:{unheard.getsockname()[1]}")
