"""The command line, as its help describes it."""

import re
import subprocess
from dataclasses import dataclass

from machine import program


@dataclass
class Help:
    about: str
    usage: str
    arguments: list[tuple[str, str]]
    #: The flags that every command takes.
    shared: list[tuple[str, str]]
    subcommands: list[str]


def call(*words: str) -> subprocess.CompletedProcess[str]:
    """With no variable whose value would show, and so wide that no line wraps."""
    environment = {"COLUMNS": "1000", "HOME": "/nonexistent"}
    return subprocess.run([program(), *words], env=environment, capture_output=True, text=True, timeout=30)


def entries(text: str, heading: str) -> list[tuple[str, str]]:
    found = re.search(rf"^{heading}:\n((?: .*\n)+)", text, re.MULTILINE)
    lines = re.findall(r"^ {2,6}(\S+(?: \S+)*) *(.*)", found[1] if found else "", re.MULTILINE)
    return [(name, meaning) for name, meaning in lines if name not in ("help", "-h, --help")]


def as_markdown(meaning: str) -> str:
    meaning = re.sub(r"\[env: (\w+)=?\]", r"[env: `\1`]", meaning)
    return re.sub(r"`[^`]*`|[*<]", lambda it: it[0] if len(it[0]) > 1 else f"\\{it[0]}", meaning)


def parse(text: str) -> Help:
    about, _, rest = text.partition("\n\nUsage: ")

    def rows(*headings: str) -> list[tuple[str, str]]:
        listed = (entry for heading in headings for entry in entries(text, heading))
        return [(f"`{name}`", as_markdown(meaning)) for name, meaning in listed if meaning or name.startswith("-")]

    return Help(
        about=as_markdown(about),
        usage=rest.splitlines()[0],
        arguments=rows("Arguments", "Options"),
        shared=rows("For any command"),
        subcommands=[name for name, _ in entries(text, "Commands")],
    )


def top_level_names() -> set[str]:
    """The overviews name every command, but in prose. So each of their words is tried."""
    overviews = call("--help").stdout + call("login", "--help").stdout
    return set(re.findall(r"\b[a-z][a-z_]+\b", overviews)) - {"help"}


def every_help() -> dict[str, Help]:
    helps, names = {}, list(top_level_names())
    while names:
        name = names.pop()
        called = call(*name.split(), "-h")
        # An alias shows its command's usage.
        if called.returncode == 0 and re.search(rf"^Usage: plenum {name}\b", called.stdout, re.MULTILINE):
            helps[name] = parse(called.stdout)
            names.extend(f"{name} {subcommand}" for subcommand in helps[name].subcommands)
    return dict(sorted(helps.items()))
