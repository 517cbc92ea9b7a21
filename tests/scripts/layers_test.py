"""The includes follow the layers, and the run loop knows no feature."""

import graphlib
import itertools
import re
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A file may include from its own layer and from those before it.
IN_PLATFORM = "soc counters guest firmware sim instruments workloads scenario jobs report experiment board cli"
LAYERS = ["common", "models", "analysis", *(f"platform/{name}" for name in IN_PLATFORM.split())]
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
FEATURE = re.compile("regulat|profil|mempol|memguard|disparity|mser|sift|stitch|stressor", re.IGNORECASE)


def sources(root: Path) -> list[Path]:
    tops = {layer.split("/")[0] for layer in LAYERS}
    return sorted(file for top in tops for file in (root / top).rglob("*") if file.suffix in (".h", ".cpp"))


def includes(root: Path) -> Iterator[tuple[Path, Path]]:
    """Each source with each of our sources that it includes, as paths from the root."""
    files = set(sources(root))
    for file in sorted(files):
        for name in INCLUDE.findall(file.read_text()):
            for header in {(file.parent / name).resolve(), root / name} & files:
                yield file.relative_to(root), header.relative_to(root)


def layer_of(path: Path) -> int:
    """-1 if it is in none."""
    return next((index for index, layer in enumerate(LAYERS) if path.is_relative_to(layer)), -1)


def against_the_layers(root: Path) -> list[str]:
    paths = [file.relative_to(root) for file in sources(root)]
    homeless = [f"{path} is in no layer: add its folder to LAYERS" for path in paths if layer_of(path) < 0]
    return homeless or [
        f"{file} includes {header}, of a later layer"
        for file, header in includes(root)
        if layer_of(header) > layer_of(file)
    ]


def circle(root: Path) -> list[str]:
    """The includes of one circle between folders, if there is any. A folder and its subfolder count as two."""
    needs: dict[Path, dict[Path, str]] = {}
    for file, header in includes(root):
        if file.parent != header.parent:
            needs.setdefault(file.parent, {}).setdefault(header.parent, f"{file} includes {header}")
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        folders = error.args[1]
        return [needs[user][used] for used, user in itertools.pairwise(folders)]
    return []


def features_in_the_run_loop(root: Path) -> list[str]:
    found = []
    for file in sorted(file for file in (root / "platform/sim").rglob("*") if file.is_file()):
        path = file.relative_to(root)
        if match := FEATURE.search(f"{path}\n{file.read_text()}"):
            found.append(f"{path} mentions '{match[0]}'")
    return found


class TheTree(unittest.TestCase):
    def expect_none(self, problems: list[str]) -> None:
        if problems:
            self.fail("\n" + "\n".join(problems))

    def test_is_found(self) -> None:
        self.assertIn(Path("common/text.h"), [header for _, header in includes(ROOT)])

    def test_no_include_runs_against_the_layers(self) -> None:
        self.expect_none(against_the_layers(ROOT))

    def test_no_folders_include_each_other_in_a_circle(self) -> None:
        self.expect_none(circle(ROOT))

    def test_the_run_loop_names_no_regulator_profiler_or_kernel(self) -> None:
        self.expect_none(features_in_the_run_loop(ROOT))


class TheChecks(unittest.TestCase):
    """Each on a small tree, first as it should be and then with one fault."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.write("common/text.h", "#include <string>")
        self.write("platform/sim/run.h", '#include "common/text.h"')
        self.write("platform/report/report.h", '#include "platform/sim/run.h"')
        self.write("platform/report/html/html.h", '#include "platform/report/report.h"')
        self.write("platform/report/page/page.h", '#include "platform/report/html/html.h"')
        self.assertEqual(against_the_layers(self.root) + circle(self.root) + features_in_the_run_loop(self.root), [])

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text + "\n")

    def test_find_an_include_of_a_later_layer_however_it_is_written(self) -> None:
        for name in ('"platform/sim/run.h"', "<platform/sim/run.h>", '"../platform/sim/run.h"'):
            self.write("common/text.cpp", f"#include {name}")
            self.assertEqual(
                against_the_layers(self.root), ["common/text.cpp includes platform/sim/run.h, of a later layer"]
            )

    def test_find_a_folder_that_is_in_no_layer(self) -> None:
        self.write("platform/simple/new.h", "")
        self.assertIn("platform/simple/new.h is in no layer", against_the_layers(self.root)[0])

    def test_find_a_circle_through_subfolders(self) -> None:
        self.write("platform/report/report.cpp", '#include "platform/report/page/page.h"')
        self.assertCountEqual(
            circle(self.root),
            [
                "platform/report/report.cpp includes platform/report/page/page.h",
                "platform/report/page/page.h includes platform/report/html/html.h",
                "platform/report/html/html.h includes platform/report/report.h",
            ],
        )

    def test_find_a_feature_in_a_comment_or_in_a_files_name(self) -> None:
        self.write("platform/sim/run.cpp", "// As MemPol does.")
        self.write("platform/sim/sift.h", "")
        self.assertEqual(
            features_in_the_run_loop(self.root),
            ["platform/sim/run.cpp mentions 'MemPol'", "platform/sim/sift.h mentions 'sift'"],
        )


if __name__ == "__main__":
    unittest.main()
