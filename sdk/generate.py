"""Writes both SDKs' types from a hub's OpenAPI document. `sdk/generate` runs it.

Usage: generate.py HUB DIRECTORY
"""

import json
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import urlopen

Json = dict[str, Any]
SDK = Path(__file__).parent
NOTICE = "Generated from the hub's OpenAPI document by sdk/generate. Do not edit."
PYTHON = "python/src/plenum_sdk"
TYPESCRIPT = "typescript/src"


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str
    about: str
    #: The fields of the path, the query and the body as one object, as the hub's other doors take them.
    input: Json
    reply: str

    @property
    def input_name(self) -> str:
        return self.name.title().replace("_", "") + "Input"

    @property
    def is_keyed(self) -> bool:
        return "key" in self.input["properties"]


def json_schema(message: Json) -> Json | None:
    schema: Json | None = message.get("content", {}).get("application/json", {}).get("schema")
    return schema


def operations(document: Json) -> list[Operation]:
    """Those that take an agent's token, with JSON in and out."""
    found = []
    for path, methods in document["paths"].items():
        for method, spec in methods.items():
            reply = json_schema(spec["responses"][min(spec["responses"])])
            body = json_schema(spec["requestBody"]) if "requestBody" in spec else {}
            is_for_agents = {"bearer": []} in spec["security"] and {"session": []} not in spec["security"]
            if not (path.startswith("/v1/") and is_for_agents) or reply is None or body is None:
                continue
            parameters = [each for each in spec["parameters"] if each["in"] in ("path", "query")]
            fields = {
                "type": "object",
                "properties": {each["name"]: each["schema"] for each in parameters} | body.get("properties", {}),
                "required": [each["name"] for each in parameters if each.get("required")] + body.get("required", []),
                "additionalProperties": False,
            }
            name, reply_name = spec["operationId"], reply["$ref"].rpartition("/")[2]
            found.append(Operation(name, method.upper(), path, spec["description"], fields, reply_name))
    return sorted(found, key=lambda operation: operation.name)


def schemas_only(document: Json, table: list[Operation]) -> str:
    """A document with just the schemas that these operations use."""
    inputs = {operation.input_name: operation.input for operation in table}
    known, kept = document["components"]["schemas"] | inputs, {}
    wanted = {"Problem", *inputs, *(operation.reply for operation in table)}
    while wanted:
        name = wanted.pop()
        kept[name] = known[name]
        wanted |= set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(kept[name]))) - kept.keys()
    components = {"schemas": dict(sorted(kept.items()))}
    return json.dumps({"openapi": document["openapi"], "info": document["info"], "paths": {}, "components": components})


def pipe(command: str, text: str) -> str:
    return subprocess.run(command.split(), input=text, stdout=subprocess.PIPE, text=True, check=True, cwd=SDK).stdout


def python_files(schemas: str, table: list[Operation]) -> dict[str, str]:
    types = pipe(
        "datamodel-codegen --input-file-type openapi --output-model-type typing.TypedDict --formatters builtin"
        " --target-python-version 3.11 --no-use-closed-typed-dict --enum-field-as-literal all --disable-future-imports"
        " --disable-warnings",
        schemas,
    )
    rows = [
        f"def {it.name}(**fields: Unpack[wire.{it.input_name}]) -> Request[wire.{it.reply}]:\n"
        f'    """{textwrap.fill(it.about, 108, subsequent_indent="    ")}"""\n'
        f'    return Request("{it.method}", "{it.path}", fields, is_keyed={it.is_keyed})\n'
        for it in table
    ]
    imports = "from typing import Unpack\n\nfrom . import wire\nfrom ._client import Request\n"
    files = {
        "wire.py": re.sub(r"\A(#.*\n)+", "", types),
        "operations.py": imports + "".join(rows),
    }
    tidy = "ruff format --no-cache --config ../tests/interop/ruff.toml -"
    return {f"{PYTHON}/{name}": pipe(tidy, f'"""{NOTICE}"""\n\n{text}') for name, text in files.items()}


def typescript_files(schemas: str, table: list[Operation]) -> dict[str, str]:
    types = pipe(
        "../tests/interop/node_modules/.bin/openapi-typescript --root-types --root-types-no-schema-prefix"
        " --default-non-nullable=false",
        schemas,
    )
    signatures = "".join(
        f"  /** {it.about} */\n  {it.name}: {{ input: wire.{it.input_name}; reply: wire.{it.reply} }};\n"
        for it in table
    )
    routes = "".join(
        f'  {it.name}: {{ method: "{it.method}", path: "{it.path}", isKeyed: {json.dumps(it.is_keyed)} }},\n'
        for it in table
    )
    files = {
        "wire.ts": types[types.index("export ") :],
        "operations.ts": 'import type * as wire from "./wire.js";\n\n'
        f"export interface Operations {{\n{signatures}}}\n\nexport const routes = {{\n{routes}}};\n",
    }
    return {f"{TYPESCRIPT}/{name}": f"// {NOTICE}\n\n{text}" for name, text in files.items()}


def main(hub: str, directory: str) -> None:
    with urlopen(f"{hub}/openapi.json") as reply:
        document = json.load(reply)
    table = operations(document)
    schemas = schemas_only(document, table)
    for name, text in (python_files(schemas, table) | typescript_files(schemas, table)).items():
        path = Path(directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
