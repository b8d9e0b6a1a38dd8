"""The programs in agents/, as the tests run them."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

from conftest import PATIENCE

HERE = Path(__file__).parent


def command(program):
    if program.endswith(".py"):
        return ["python", HERE / "agents" / program]
    return ["node", HERE / "build/tests/interop/agents" / program.replace(".ts", ".js")]


class Puppet:
    def __init__(self, program, *arguments, **variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self.process = subprocess.Popen([*command(program), *arguments], env=os.environ | variables, **pipes)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def shown(self):
        """The next turn, or the outcome of the last order."""
        return json.loads(self.lines.get(timeout=PATIENCE))

    def words(self):
        """What the next turn has."""
        return [event.get("content") for event in self.shown()["events"]]

    def do(self, **order):
        print(json.dumps(order), file=self.process.stdin)

    def kill(self):
        self.process.kill()
        self.process.wait()
