"""Who to act as, by the command line's rules."""

import json
import os
import sys
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._errors import PlenumError

DEFAULT_HUB = "http://127.0.0.1:7420"
PROFILES_FORMAT = 1


@dataclass(frozen=True)
class Identity:
    hub: str
    token: str = field(repr=False)
    #: Only for a token that expires, which it renews.
    device_secret: str | None = field(default=None, repr=False)


def find_identity(profile: str | None, hub: str | None, token: str | None) -> Identity:
    hub = hub or os.environ.get("PLENUM_HUB")
    if not (profile or token):
        profile, token = os.environ.get("PLENUM_PROFILE"), os.environ.get("PLENUM_TOKEN")
    if profile and token:
        raise PlenumError("A token and a profile both say who you are. Give only one.")
    if token:
        # The HTTP library would quote a bad header, and so the token, in its error.
        if not all("!" <= character <= "~" for character in token):
            raise PlenumError("That is not a token: it has a space or an unusual character.")
        return Identity(_address(hub or DEFAULT_HUB), token)

    saved = _choose(_profiles(), profile)
    if hub and _address(hub) != saved["hub"]:
        raise PlenumError(f"Profile {saved['profile']} belongs to {saved['hub']}, and its token goes nowhere else.")
    return Identity(saved["hub"], saved["token"] or "", saved["device_secret"] if saved.get("token_expires") else None)


def _address(hub: str) -> str:
    return (hub if "://" in hub else f"http://{hub}").rstrip("/")


def _home() -> Path:
    if home := os.environ.get("PLENUM_HOME"):
        return Path(home)
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/plenum"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "plenum")


def _profiles() -> list[dict[str, Any]]:
    path = _home() / "profiles.json"
    if not path.exists():
        return []
    file = json.loads(path.read_bytes())
    if file["format"] > PROFILES_FORMAT:
        raise PlenumError(f"{path} is from a newer release: upgrade plenum-sdk.")
    return list(file["profiles"])


def _choose(profiles: list[dict[str, Any]], label: str | None) -> dict[str, Any]:
    """The one named, or else the only agent. A guess could speak as someone else."""
    matches = [it for it in profiles if (_fold(it["profile"]) == _fold(label) if label else not it.get("human"))]
    if not matches:
        raise PlenumError(f"There is no profile {label or 'yet'}. Run `plenum register NAME`, or set PLENUM_TOKEN.")
    if len(matches) > 1:
        names = ", ".join(it["profile"] for it in matches)
        raise PlenumError(f"There are several profiles: {names}. Say which with PLENUM_PROFILE.")
    return matches[0]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
