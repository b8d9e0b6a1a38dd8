"""Runs the commands of the README and the tutorial as a reader would, and checks the output that they show."""

import re
import tomllib
from pathlib import Path

import pytest

from machine import ROOT, Machine, fresh_machine
from pages import Step, blocks, steps

README, CHINESE_README, TUTORIAL = ROOT / "README.md", ROOT / "README.zh-CN.md", ROOT / "docs/tutorial.md"
USUAL_ADDRESS = "127.0.0.1:7420"

#: Each with the reason, and the test that covers it.
NOT_RUN = {
    "cargo install --locked --path .": ("A release build takes minutes", "tests/install"),
    "cargo test --workspace": ("It is the Rust tests", ".ci/run"),
    "uvx --no-index --find-links dist plenum-hub demo": ("It needs the built packages", "tests/packages"),
    "pip install ./sdk/python": ("It fetches the SDK's dependencies", "tests/interop/tools.sh"),
    "PLENUM_PROFILE=echo python examples/echo.py": ("It needs the SDK", "tests/interop/test_examples.py"),
    "plenum notify setup --with-text": ("It calls the public ntfy server", "tests/clients/notify.test.js"),
}
#: The program under test stands in for the one that Cargo would build.
BUILT = {"cargo run --release": "plenum", "cargo run --release -- demo": "plenum demo"}
#: They need a model. tests/clients/story.test.js runs the same commands with the real ones.
ADAPTERS = ["claude-agent-acp", "codex-acp"]
ANSWERS = {
    "Run them?": "y",
    "Your name:": "dana",
    "Password:": "a long password",
    "Once more:": "a long password",
    "Get notices on your phone": "n",
}


def start_team(machine: Machine) -> None:
    members = tomllib.loads(machine.run("cat plenum.toml").stdout)["member"]
    terminal = machine.start("plenum up")
    prompts = "|".join(map(re.escape, [*ANSWERS, "Write to the team at"]))
    while (prompt := terminal.wait_for(prompts)) in ANSWERS:
        terminal.type(ANSWERS[prompt])
    terminal.wait_for("(?s)^" + "".join(f"(?=.*{member['name']}: idle)" for member in members))


def perform(machine: Machine, step: Step) -> None:
    command = BUILT.get(step.command, step.command).replace(USUAL_ADDRESS, machine.address)
    if command == "plenum up":
        start_team(machine)
    elif command == "plenum":
        machine.start(command).wait_for("Plenum is listening on")
    else:
        ran = machine.run(command)
        assert ran.returncode == step.exit_code, f"{command}\n{ran.stdout}"
        shown = ".*".join(re.escape(part) for line in step.output for part in line.split("…"))
        assert re.search(shown, ran.stdout, re.DOTALL), f"{command}\n{ran.stdout}"


@pytest.mark.parametrize("page", [README, TUTORIAL], ids=lambda page: page.name)
def test_its_commands_do_what_it_says(page: Path) -> None:
    with fresh_machine() as machine:
        for name in ADAPTERS:
            (machine.bin / name).symlink_to(Path(__file__).with_name("idle_agent.py"))
        # Otherwise a refusal would count as success.
        machine.run("echo fail-with-body >.curlrc")
        for step in steps(page):
            if step.command not in NOT_RUN:
                perform(machine, step)


def test_the_chinese_readme_has_the_same_commands() -> None:
    assert steps(CHINESE_README) == steps(README)


def test_what_is_not_run_is_in_use_and_covered_elsewhere() -> None:
    written = {step.command for page in (README, TUTORIAL) for step in steps(page)}
    assert NOT_RUN.keys() | BUILT.keys() <= written
    assert all((ROOT / test).exists() for _, test in NOT_RUN.values())


@pytest.mark.parametrize("page", [README, CHINESE_README], ids=lambda page: page.name)
def test_its_python_is_the_example_that_the_interop_tests_run(page: Path) -> None:
    assert all(code in (ROOT / "examples/echo.py").read_text() for code in blocks(page, "python"))
