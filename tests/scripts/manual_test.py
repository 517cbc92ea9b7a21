"""Every link in the manual, and every page that the code names, leads somewhere."""

import re
import unittest
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
DOCS = SOURCE / "docs"
PAGES = sorted([*SOURCE.glob("*.md"), *DOCS.glob("*.md")])
CODE = [
    "analysis",
    "bench",
    "cmake",
    "common",
    "examples",
    "firmware",
    "models",
    "platform",
    "rtl",
    "scenarios",
    "scripts",
    "tests",
]


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page: Path) -> list[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links_of(page: Path) -> list[str]:
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", text) if "://" not in link]


def exists(page: Path, anchor: str) -> bool:
    return page.exists() and (not anchor or anchor in anchors_of(page))


class ManualTest(unittest.TestCase):
    maxDiff = None

    def test_links_lead_to_a_file_and_a_heading(self) -> None:
        links = [(page, *link.partition("#")[::2]) for page in PAGES for link in links_of(page)]
        self.assertGreater(len(links), len(PAGES))
        broken = [
            f"{page.name}: {path}#{anchor}"
            for page, path, anchor in links
            if not exists(page.parent / (path or page.name), anchor)
        ]
        self.assertEqual(broken, [])

    def test_no_two_headings_of_a_page_share_an_anchor(self) -> None:
        for page in DOCS.glob("*.md"):
            self.assertEqual([anchor for anchor, count in Counter(anchors_of(page)).items() if count > 1], [], page)

    def test_the_readme_lists_every_page(self) -> None:
        listed = {SOURCE / link for link in links_of(SOURCE / "README.md")}
        self.assertEqual(set(DOCS.glob("*.md")) - listed, set())

    def test_pages_that_the_code_names_exist(self) -> None:
        files = [SOURCE / "vp", *(file for folder in CODE for file in (SOURCE / folder).rglob("*") if file.is_file())]
        name = re.compile(r'(?:docs/|manual_page\(")([\w-]+\.md)(?:#([\w-]+))?')
        named = [
            (file, page, anchor) for file in files for page, anchor in name.findall(file.read_text("utf-8", "replace"))
        ]
        self.assertNotEqual(named, [])
        broken = [f"{file}: {page}#{anchor}" for file, page, anchor in named if not exists(DOCS / page, anchor)]
        self.assertEqual(broken, [])


if __name__ == "__main__":
    unittest.main()
