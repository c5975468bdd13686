"""The manual's links lead somewhere, and it shows the examples as they are."""

import re

import pytest

from tools.project import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub("```.*?```", "", page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_has_its_file_and_heading():
    links = [(p, link) for p in PAGES for link in re.findall(r"\]\(([^ )]+)\)", prose(p))]
    broken = []
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {link}")
    assert links and not broken


@pytest.mark.parametrize(
    ("example", "page"), [("exchange.c", "README.md"), ("first.c", "docs/getting-started.md")]
)
def test_a_page_shows_its_example(example, page):
    assert (ROOT / "examples" / example).read_text() in (ROOT / page).read_text()
