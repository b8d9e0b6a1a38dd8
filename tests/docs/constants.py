"""The numbers in the Rust source. `asks/mod:MAX_LISTED` is that constant in the one file whose path ends so."""

import math
import re
from functools import cache
from pathlib import Path

from machine import ROOT

PROTOCOL = "protocol/limits"


@cache
def sources() -> list[Path]:
    return sorted(ROOT.glob("src/**/*.rs"))


def of_the_protocol() -> list[str]:
    return re.findall(r"^pub const (\w+):", (ROOT / f"src/{PROTOCOL}.rs").read_text(), re.MULTILINE)


def value(module: str, name: str) -> int:
    files = (file for file in sources() if str(file).endswith(f"/{module}.rs"))
    found = [it for file in files for it in re.findall(rf"\bconst {name}: \w+ = (.*?);", file.read_text())]
    assert len(found) == 1, f"{module}:{name} matches {len(found)} constants. Mend it in tests/docs/templates."
    product, _, shift = re.sub(r"^Duration::from_secs\((.*)\)$", r"\1", found[0]).partition("<<")
    return math.prod(int(float(factor)) for factor in product.split("*")) << int(shift or 0)


def show(reference: str) -> str:
    """A size comes with its unit. A name alone is one of the protocol's limits."""
    module, _, name = reference.rpartition(":")
    number = value(module or PROTOCOL, name)
    if name.endswith("_KIB"):
        number *= 1024
    elif not name.endswith("BYTES"):
        return f"{number:,}"
    size, unit = next(it for it in ((1 << 20, "MiB"), (1024, "KiB"), (1, "bytes")) if number % it[0] == 0)
    return f"{number // size:,} {unit}"
