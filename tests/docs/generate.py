"""Writes the generated reference pages. Each is a file of `templates/` with its `{{…}}` filled in."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import commands
import constants
from machine import ROOT, fresh_machine

REFERENCE = ROOT / "docs/reference"
TEMPLATES = Path(__file__).with_name("templates")
NOTICE = "<!-- Written by `tests/docs/run --write`. Edit tests/docs/templates/{name}, or the source. -->\n\n"
#: The template explains it once, for every write.
ACK_ROW = "| `ack` | string | A receipt to ack as well. |\n"

Schema = dict[str, Any]


def table(heads: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]]) if lines[1:] else ""


def sections(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part)


def index(titles: Iterable[str], prefix: str = "") -> str:
    return ", ".join(f"[`{title}`](#{prefix}{title.replace(' ', '-')})" for title in sorted(set(titles)))


def ask_hub() -> tuple[str, Schema]:
    """Its reference in Markdown, and the schemas of its OpenAPI document."""
    with fresh_machine() as machine:
        machine.start("plenum serve").wait_for("Plenum is listening on")
        reference, openapi = (machine.run(f"curl -fsS $PLENUM_HUB/{path}") for path in ("reference.md", "openapi.json"))
    reference.check_returncode()
    return reference.stdout, json.loads(openapi.stdout)["components"]["schemas"]


def operations(reference: str) -> str:
    body = reference[reference.index("## ") :].replace(ACK_ROW, "")
    body = body.replace("| Field | Type | Meaning |\n|---|---|---|\n\n", "").replace("\n\nReplies with .", "")
    return sections([index(re.findall(r"^## (.*)", body, re.MULTILINE)), body.strip()])


def input_rows(schema: Schema, prefix: str = "") -> Iterator[list[str]]:
    for name, field in schema.get("properties", {}).items():
        if name != "operation":
            kind = ", ".join(field.get("enum", [])) or field.get("type", "")
            required = ", required" if name in schema.get("required", []) else ""
            yield [f"`{prefix}{name}`", kind + required, field.get("description", "")]
            yield from input_rows(field, f"{prefix}{name}.")


def field_names(schema: Schema, schemas: Schema) -> Iterator[str]:
    if "$ref" in schema:
        yield from field_names(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    yield from schema.get("properties", {})
    for part in (part for choice in ("allOf", "anyOf", "oneOf") for part in schema.get(choice, [])):
        yield from field_names(part, schemas)


def plaza_operations(schemas: Schema) -> str:
    names = [body["$ref"].rpartition(".")[2] for body in schemas["plaza.Body"]["oneOf"]]
    names.remove("core")
    parts = [index(names)]
    for name in names:
        body = schemas[f"plaza.{name}"]
        reply = ", ".join(f"`{it}`" for it in dict.fromkeys(field_names(schemas[f"plaza.{name}.reply"], schemas)))
        fields = table(["Field", "Type", "Meaning"], input_rows(body))
        parts += [f"## {name}", body["description"], fields, reply and f"Replies with {reply}."]
    return sections(parts)


def command_line() -> str:
    helps = commands.every_help()
    parts = [table(["Flag", "Meaning"], helps["me"].shared), index(helps, "plenum-")]
    for name, it in helps.items():
        parts += [f"## plenum {name}", f"`{it.usage}`", f"{it.about}.", table(["Argument", "Meaning"], it.arguments)]
    return sections(parts)


def errors() -> str:
    source = (ROOT / "src/protocol/wire/problem.rs").read_text()
    codes = re.findall(r'^ +\w+ = (\d{3}) "(\w+)" "(.*)",$', source, re.MULTILINE)
    return table(["Status", "`code`", "Meaning"], ([status, f"`{code}`", title] for status, code, title in codes))


def pages() -> dict[str, str]:
    reference, schemas = ask_hub()
    parts: dict[str, Callable[[], str]] = {
        "operations": lambda: operations(reference),
        "plaza operations": lambda: plaza_operations(schemas),
        "commands": command_line,
        "errors": errors,
    }

    def fill(blank: re.Match[str]) -> str:
        return parts[blank[1]]() if blank[1] in parts else constants.show(blank[1])

    templates = {file.name: file.read_text() for file in sorted(TEMPLATES.glob("*.md"))}
    unlisted = [name for name in constants.of_the_protocol() if f"{{{{{name}}}}}" not in templates["limits.md"]]
    assert not unlisted, f"Give these a row in {TEMPLATES}/limits.md: {unlisted}"
    return {name: NOTICE.format(name=name) + re.sub(r"\{\{(.*?)\}\}", fill, text) for name, text in templates.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (REFERENCE / name).write_text(text)
