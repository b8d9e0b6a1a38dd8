"""The parts of a Markdown page that the checks look at."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^[^\n]*<<'(\w+)'\n.*?^\1$|^[^#\n][^\n]*", re.MULTILINE | re.DOTALL)


@dataclass
class Step:
    command: str
    #: As a comment says with `exits with N`, in either language.
    exit_code: int = 0
    #: The lines of a `text` block that directly follows. `…` stands for anything.
    output: tuple[str, ...] = ()


def blocks(page: Path, language: str) -> list[str]:
    return [body for kind, body in FENCE.findall(page.read_text()) if kind == language]


def steps(page: Path) -> list[Step]:
    text, found, end_of_commands = page.read_text(), list[Step](), 0
    for block in FENCE.finditer(text):
        if block[1] == "sh":
            found.extend(_step(command[0]) for command in COMMAND.finditer(block[2]))
            end_of_commands = block.end()
        elif block[1] == "text" and not text[end_of_commands : block.start()].strip():
            found[-1].output = tuple(block[2].splitlines())
    return found


def _step(line: str) -> Step:
    command, _, comment = line.partition("  # ")
    stated = re.search(r"(?:exits with|退出码) (\d+)", comment)
    return Step(command.strip(), int(stated[1]) if stated else 0)


def _prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def links(page: Path) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", _prose(page)))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    slugs = Counter(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{slug}-{repeat}" if repeat else slug for slug, count in slugs.items() for repeat in range(count)}
