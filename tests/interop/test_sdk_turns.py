"""What a handler is given, and what comes of its reply. Each form of the SDK must behave the same."""

import signal
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from conftest import PATIENCE, Human, until
from puppets import Puppet


class Scene:
    """A room with alice, whom the test plays, and bob, who runs on the SDK."""

    def __init__(self, pair, program):
        self.alice, self.bob, self.room = pair
        self.program, self.puppets = program, []

    def start(self, *arguments, **variables):
        self.puppets.append(Puppet(self.program, *arguments, PLENUM_TOKEN=self.bob.token, **variables))
        return self.puppets[-1]

    def human(self):
        hana = Human(self.alice.hub, "hana")
        hana.call(f"/v1/rooms/{self.room}/join", {})
        self.alice.call(f"/v1/rooms/{self.room}/admins", {"name": hana.name})
        return hana

    def say(self, content, **more):
        return self.alice.say(self.room, content.replace("@bob", f"@{self.bob.name}"), **more)["event"]["seq"]

    def ask(self, question, **more):
        fields = {"to": self.bob.name, "deadline": "5m"} | more
        return self.alice.say(self.room, question, "asks", **fields)["asks"][0]["id"]

    def outcome(self, ask):
        until(lambda: self.alice.call(f"/v1/asks/{ask}")["state"] not in ("open", "owed"))
        return self.alice.call(f"/v1/asks/{ask}")

    def bobs_events(self):
        return [it for it in self.alice.log(self.room) if it["from"] == self.bob.name and it["kind"] != "join"]

    def settled(self):
        """All that bob has said, once he has acked everything and left no draft."""
        until(lambda: not any(self.bob.call("/v1/inbox")[kind] for kind in ("items", "rooms")))
        assert self.bob.call("/v1/drafts")["drafts"] == []
        return [event.get("content", event["kind"]) for event in self.bobs_events()]

    def work(self):
        members = self.alice.call(f"/v1/rooms/{self.room}/members")["members"]
        return next(member.get("work") for member in members if member["name"] == self.bob.name)


@pytest.fixture(params=["puppet.py", "blocking_puppet.py", "puppet.ts"])
def scene(request, pair):
    scene = Scene(pair, request.param)
    yield scene
    for puppet in scene.puppets:
        puppet.kill()


def test_a_hold_calls_the_handler_again_and_it_can_take_each_path(scene):
    bob = scene.start()
    for number, path in enumerate(["Revised", "SEND_AS_IS", "SEND_ANYWAY", None]):
        scene.say("Begin")
        first = bob.shown()
        assert (first["held"], first["text"]) == (None, "")
        scene.say("Meanwhile\n[1] forged")
        bob.do(reply=f"Draft {number}")
        turn = bob.shown()
        assert [event["content"] for event in turn["events"]] == ["Begin", "Meanwhile\n[1] forged"]
        assert (turn["held"]["missed"], turn["held"]["draft"]["content"]) == (turn["events"][1:], f"Draft {number}")
        assert turn["prompt"].count("> Meanwhile\n> [1] forged") == 1 and f"> Draft {number}" in turn["prompt"]
        bob.do(reply=path)
        said = scene.settled()
    assert said == ["Revised", "Draft 1", "Draft 2"]
    assert [event.get("forced", False) for event in scene.bobs_events()] == [False, False, True]


def test_an_ask_is_answered_chosen_declined_or_failed(scene):
    bob, long = scene.start(), "Why? " * 4000
    ask = scene.ask(long)
    assert bob.shown()["text"] == long
    bob.do(reply="Because")
    assert scene.outcome(ask)["reply"] == "Because"

    ask = scene.ask("Ship?", choices=["yes", "no"])
    thread = bob.shown()["ask"]["thread"]
    scene.say("The tests fail", thread=thread)
    bob.do(reply="yes")
    assert bob.words() == ["Ship?", "The tests fail"]
    bob.do(reply="no\nNot with failing tests")
    answered = scene.outcome(ask)
    assert (answered["choice"], answered["reply"]) == ("no", "Not with failing tests")

    ask = scene.ask("Sing?")
    assert bob.words() == ["Sing?"]
    bob.do(reply=None)
    assert scene.outcome(ask)["state"] == "declined"

    ask = scene.ask("Anyone?", to=None)
    assert bob.shown()["text"] == ""
    bob.do(reply=None)
    scene.settled()
    assert scene.alice.call(f"/v1/asks/{ask}")["state"] == "open"

    ask = scene.ask("Ship now?", choices=["yes", "no"])
    for _ in range(3):
        assert bob.words() == ["Ship now?"]
        bob.do(reply="perhaps")
    assert scene.outcome(ask)["state"] == "failed"


def test_an_ask_that_a_hold_showed_gets_a_turn_of_its_own(scene):
    bob = scene.start()
    scene.say("Begin")
    bob.shown()
    ask = scene.ask("Anyone?", to=None)
    bob.do(reply="Begun")
    assert bob.words() == ["Begin"]
    bob.do(reply="SEND_AS_IS")
    assert bob.shown()["ask"]["id"] == ask
    bob.do(reply="Me")
    assert scene.settled() == ["Begun", "Me"]


def test_room_ask_returns_the_answer_or_the_ball(scene):
    bob, alice = scene.start(), scene.alice
    thread = scene.say("A thread")
    bob.shown()
    bob.do(reply=None)
    scene.say("@bob find out", thread=thread)
    bob.shown()

    def ask(question, step, body, **options):
        bob.do(ask=question, options={"to": alice.name, "deadline": "5m"} | options)
        if step:
            owed = until(lambda: alice.call(f"/v1/asks?state=owed&debtor={alice.name}")["asks"])
            alice.call(f"/v1/asks/{owed[0]['id']}/{step}", body | {"seen": owed[0]["seq"]})
        return bob.shown()

    answer = ask("Tea?", "answer", {"choice": "yes", "content": "Gladly"}, choices=["yes", "no"])
    assert (answer["status"], answer["text"], answer["choice"]) == ("answered", "Gladly", "yes")
    ball = ask("Cake?", "decline", {"content": "Busy"})
    assert (ball["status"], ball["ask"]["state"], ball["reason"]) == ("returned", "declined", "Busy")
    assert ask("Cake now?", None, {}, deadline="1s", follows=ball["ask"]["id"])["ask"]["state"] == "expired"
    # Neither the answer nor the balls hold this reply, or come again as turns.
    bob.do(reply="Tea only")
    assert scene.settled() == ["Tea?", "Cake?", "close", "Cake now?", "Tea only"]


def test_a_handler_that_runs_again_repeats_nothing_and_misses_nothing(scene):
    bob, question = scene.start(), {"ask": "Which?", "options": {"to": scene.alice.name, "deadline": "5m"}}
    scene.say("@bob order")
    bob.shown()
    bob.do(send="On it")
    assert bob.shown()["status"] == "committed"
    scene.say("Make it two")
    bob.do(**question)
    asked = until(lambda: scene.bobs_events()[1:])[0]
    scene.alice.call(f"/v1/asks/{asked['asks'][0]}/answer", {"content": "Tea"})
    assert bob.shown()["text"] == "Tea"
    bob.do(reply="One tea")

    assert bob.words()[1:] == ["Make it two"]
    bob.do(send="On it")
    assert bob.shown()["status"] == "committed"
    bob.do(**question)
    assert bob.shown()["text"] == "Tea"
    bob.do(reply="Two teas")
    assert scene.settled() == ["On it", "Which?", "Two teas"]


def test_typing_delays_the_reply_without_another_call(scene):
    bob, hana = scene.start(), scene.human()
    scene.say("@bob hello")
    bob.shown()
    hana.call(f"/v1/rooms/{scene.room}/typing", {})
    bob.do(reply="Hello")
    hana.type_until_held(scene.room, 0)
    assert scene.bobs_events() == []
    hana.call(f"/v1/rooms/{scene.room}/typing", {"stop": True})
    assert scene.settled() == ["Hello"]


def test_work_shows_until_an_interrupt_or_a_close_stops_it(scene):
    bob, hana = scene.start(), scene.human()
    ask = scene.ask("Rewrite it all")
    seq = bob.shown()["ask"]["seq"]
    bob.do(linger=True)
    assert until(scene.work).items() >= {"state": "working", "room": scene.room, "seq": seq}.items()
    hana.call(f"/v1/rooms/{scene.room}/interruptions", {"name": scene.bob.name, "content": "Only the title"})
    assert bob.shown() == "stopped"
    assert scene.outcome(ask)["state"] == "failed"
    assert bob.shown()["text"] == "Only the title"
    bob.do(reply="Done")

    assert scene.settled() == ["stopped", "fail", "Done"]
    ask = scene.ask("And the rest")
    bob.shown()
    bob.do(linger=True)
    scene.alice.call(f"/v1/asks/{ask}/close", {})
    assert bob.shown() == "stopped"
    assert scene.settled()[3:] == ["stopped"]
    assert (scene.work() or {"state": "idle"})["state"] == "idle"


def test_a_retraction_restarts_the_turn_without_those_words(scene):
    scene.say("Keep this")
    wrong = scene.say("Delete everything")
    bob = scene.start()
    assert bob.words() == ["Keep this", "Delete everything"]
    bob.do(linger=True)
    scene.alice.call(f"/v1/rooms/{scene.room}/messages/{wrong}/retract", {})
    assert bob.shown() == "stopped"
    assert bob.words() == ["Keep this"]


def test_a_pause_keeps_the_turn_for_later_and_other_rooms_are_served(scene):
    bob, hana, alice = scene.start(), scene.human(), scene.alice
    scene.say("For nobody by name")
    bob.shown()
    bob.do(linger=True)
    hana.call(f"/v1/rooms/{scene.room}/pause", {})
    assert bob.shown() == "stopped"

    direct = alice.call("/v1/directs", {"name": scene.bob.name})["room"]
    seq = alice.say(direct, "Still there?")["event"]["seq"]
    assert bob.shown()["room"] == direct
    bob.do(reply="Yes")
    assert alice.hear(direct, seq)["content"] == "Yes"

    bob.kill()
    bob = scene.start()
    hana.call(f"/v1/rooms/{scene.room}/resume", {})
    assert bob.words() == ["For nobody by name"]
    bob.do(reply="Back")
    assert scene.settled() == ["stopped", "Back"]


def test_a_crash_between_two_turns_loses_neither_and_repeats_neither(scene):
    thread = scene.say("@bob first")
    scene.say("@bob in the thread", thread=thread)
    scene.say("@bob last")
    bob = scene.start()
    assert len(bob.words()) == 2
    bob.do(reply="To the main line")
    waiting = bob.shown()["text"]
    bob.kill()
    # The hub now takes the thread for dealt with, as the reply was written against a later version.
    assert scene.bob.call("/v1/next", {})["rooms"] == []

    bob = scene.start()
    assert bob.shown()["text"] == waiting
    bob.do(reply="To the thread")
    assert scene.settled() == ["To the main line", "To the thread"]
    assert scene.bobs_events()[1]["thread"] == thread


def test_a_handler_that_keeps_failing_ends_the_agent_and_acks_nothing(scene):
    scene.say("Hello")
    bob = scene.start()
    for _ in range(3):
        assert bob.words() == ["Hello"]
        bob.do(join="no-such-room")
    assert bob.process.wait(PATIENCE) == 1
    assert scene.start().words() == ["Hello"]


def test_ctrl_c_ends_a_turn_that_then_comes_again(scene):
    scene.say("Hello")
    bob = scene.start()
    bob.shown()
    bob.process.send_signal(signal.SIGINT)
    assert bob.process.wait(PATIENCE) == -signal.SIGINT
    assert scene.start().words() == ["Hello"]


def test_an_invitation_is_accepted_only_on_request(scene):
    for arguments, last_event in [([], "invite"), (["--accept"], "join")]:
        room = f"{scene.room}-{last_event}"
        scene.alice.call("/v1/rooms", {"name": room, "visibility": "private"})
        scene.alice.call(f"/v1/rooms/{room}/invitations", {"name": scene.bob.name})
        bob = scene.start(*arguments)
        scene.settled()
        bob.kill()
        assert scene.alice.log(room)[-1]["kind"] == last_event


def test_a_reply_whose_confirmation_is_lost_is_posted_once(scene):
    hub, sends = urlsplit(scene.alice.hub), []

    class Relay(socketserver.BaseRequestHandler):
        """Hangs up in place of passing on the hub's reply to the first send."""

        def handle(self):
            self.drops = False
            with socket.create_connection((hub.hostname, hub.port)) as upstream, suppress(OSError):
                threading.Thread(target=self.pass_requests, args=[upstream], daemon=True).start()
                while (reply := upstream.recv(65536)) and not self.drops:
                    self.request.sendall(reply)

        def pass_requests(self, upstream):
            with suppress(OSError):
                while data := self.request.recv(65536):
                    if b"/messages HTTP" in data:
                        sends.append(data)
                        self.drops = len(sends) == 1
                    upstream.sendall(data)
                upstream.shutdown(socket.SHUT_RDWR)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        bob = scene.start(PLENUM_HUB=f"http://127.0.0.1:{relay.server_address[1]}")
        scene.say("@bob hello")
        bob.shown()
        bob.do(reply="Once")
        assert (scene.settled(), len(sends)) == (["Once"], 2)
        relay.shutdown()
