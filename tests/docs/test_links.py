from pathlib import Path

import pytest

from machine import ROOT
from pages import anchors, links

MANUAL = sorted(ROOT.glob("docs/**/*.md"))
OTHERS = [page for glob in ("*.md", "load/*.md", "sdk/*/*.md", "tests/*/*.md") for page in sorted(ROOT.glob(glob))]


def local_links(page: Path) -> list[tuple[Path, str]]:
    parts = (link.partition("#") for link in links(page) if "://" not in link)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


@pytest.mark.parametrize("page", MANUAL + OTHERS, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page: Path) -> None:
    broken = [
        f"{target}#{anchor}"
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page() -> None:
    assert not set(MANUAL) - {target for target, _ in local_links(ROOT / "README.md")}
