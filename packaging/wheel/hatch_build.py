"""Puts the program that PLENUM_BIN names into the wheel, and tags the wheel with what the program needs."""

import os
import platform
import re
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Program(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        program = Path(os.environ["PLENUM_BIN"])
        build_data["shared_scripts"] = {str(program): "plenum"}
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{system(program)}_{platform.machine()}"


def system(program: Path) -> str:
    if sys.platform == "darwin":
        return "macosx_" + os.environ.get("MACOSX_DEPLOYMENT_TARGET", "11.0").replace(".", "_")
    # The newest version among its symbols is the oldest glibc that can load it.
    minor = max(map(int, re.findall(rb"\0GLIBC_2\.(\d+)(?=[.\0])", program.read_bytes())))
    return f"manylinux_2_{minor}"
