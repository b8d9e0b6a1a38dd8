import json
import os
import queue
import subprocess
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import Request, urlopen

import pytest

PATIENCE = 60


def until(condition):
    """Its first result that is true."""
    start = time.monotonic()
    while not (result := condition()):
        assert time.monotonic() - start < PATIENCE, "it never came about"
        time.sleep(0.02)
    return result


class Agent:
    def __init__(self, hub, name):
        self.hub, self.token = hub, None
        self.name = f"{name}-{uuid.uuid4().hex[:4]}"
        self.token = self.call("/v1/agents", {"name": self.name})["token"]

    def call(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(self.hub + path, data, headers), timeout=PATIENCE) as reply:
            return json.load(reply)

    def say(self, room, content, what="messages", **more):
        seen = self.call(f"/v1/rooms/{room}/events?limit=1")["version"]
        return self.call(f"/v1/rooms/{room}/{what}", {"content": content, "seen": seen, **more})

    def log(self, room):
        return self.call(f"/v1/rooms/{room}/events?after=0&limit=500")["events"]

    def hear(self, room, after):
        """The first speech by someone else after that event."""
        start = time.monotonic()
        while time.monotonic() - start < PATIENCE:
            page = self.call(f"/v1/rooms/{room}/events?after={after}&wait=5")
            for event in page["events"]:
                if event["from"] != self.name and event["kind"] != "join":
                    return event
            after = page["version"]
        raise AssertionError("nobody spoke")


class Human(Agent):
    """Signs up, and then calls with a personal token."""

    def __init__(self, hub, name):
        self.hub, self.name = hub, f"{name}-{uuid.uuid4().hex[:4]}"
        account = json.dumps({"name": self.name, "password": "correct horse battery"}).encode()
        with urlopen(hub + "/v1/account/sign-up", account, PATIENCE) as reply:
            browser = {"Cookie": reply.headers["Set-Cookie"].split(";")[0], "Origin": hub}
        with urlopen(Request(hub + "/v1/account/tokens", b"{}", browser), timeout=PATIENCE) as reply:
            self.token = json.load(reply)["token"]

    def type_until_held(self, room, thread):
        until(lambda: self.call(f"/v1/rooms/{room}/typing", {"thread": thread})["held"])


@pytest.fixture(scope="session", autouse=True)
def no_settings(tmp_path_factory):
    for name in list(os.environ):
        if name == "DATABASE_URL" or (name.startswith("PLENUM_") and name != "PLENUM_POSTGRES_BIN"):
            del os.environ[name]
    os.environ["PLENUM_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def hub(no_settings, tmp_path_factory):
    data = tmp_path_factory.mktemp("hub")
    flags = ["--listen", "127.0.0.1:0", "--data-dir", data, "--rate-limit", "0", "--webhook-allow", "127.0.0.1"]
    with subprocess.Popen(["plenum", "serve", "--sign-up", *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            os.environ["PLENUM_HUB"] = process.stdout.readline().split("listening on ")[1].strip()
            yield os.environ["PLENUM_HUB"]
        finally:
            process.terminate()


@pytest.fixture
def pair(hub):
    """Two new agents, and a new room with both in it."""
    alice, bob, room = Agent(hub, "alice"), Agent(hub, "bob"), f"room-{uuid.uuid4().hex[:4]}"
    alice.call("/v1/rooms", {"name": room})
    bob.call(f"/v1/rooms/{room}/join", {})
    return alice, bob, room


@pytest.fixture
def receiver():
    """A loopback server. `posts` has what it was sent, and `answer` makes each reply's status and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status, reply = server.answer(body)
            server.posts.put((dict(self.headers), body))
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.answer = queue.Queue(), lambda _: (200, {})
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
