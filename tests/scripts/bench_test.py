"""How scripts/bench gets its reference, on a small project whose programs print their arguments."""

import shutil
import unittest

from checkout import CheckoutTest

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(small LANGUAGES NONE)
file(WRITE "${PROJECT_BINARY_DIR}/rtl" "${VP_RTL}")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
foreach(name IN ITEMS vp vp_fast_bench)
  add_custom_target(${name} COMMAND cp "${PROJECT_SOURCE_DIR}/program" bin/${name} VERBATIM)
endforeach()
"""
# Its archive is of the checkout itself.
GIT = """
    [[ -z $MOCK_SHALLOW ]] || exit 128
    [[ $3 != archive ]] || tar -C "$2" -c CMakeLists.txt program scripts vp"""


class ReferenceTest(CheckoutTest):
    def setUp(self) -> None:
        super().setUp()
        (self.root / "CMakeLists.txt").write_text(PROJECT)
        (self.root / "program").write_text('#!/usr/bin/env bash\nprintf "%s|" "$@"; [[ $1 == --version ]]')
        (self.root / "program").chmod(0o755)
        (self.tools / "tar").symlink_to(shutil.which("tar") or self.fail("tar is not installed"))

    def test_is_unpacked_once_and_built_in_its_own_folders_without_the_rtl(self) -> None:
        self.add_mock("git", GIT)
        self.remove_packages("valgrind")
        folders = {"VP_BUILD_DIR": str(self.home / "b"), "VP_DEPS_DIR": str(self.home / "d")}
        result = self.run_script("scripts/bench", "fast", "loop", stdin="", **folders)
        build = self.home / "b/reference-0b03611/build/main"
        self.assertEqual((result.returncode, result.stdout), (1, f"{build}/bin/vp|loop|"), result.stderr)
        self.assertEqual(((build / "rtl").read_text(), (self.home / "b/rtl").read_text()), ("OFF", "ON"))
        self.assertIn("valgrind", self.calls("apt-get")[-1])

        self.run_script("scripts/bench", "fast", stdin="", **folders)
        self.assertEqual(self.calls("git"), [])

    def test_a_missing_git_or_commit_is_named(self) -> None:
        result = self.run_script("scripts/bench", "fast")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("needs Git", result.stderr)

        self.add_mock("git", GIT)
        result = self.run_script("scripts/bench", "fast", MOCK_SHALLOW="1")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertRegex(result.stderr, r"(?s)commit 0b03611, which .* does not have.*git fetch --unshallow")

    def test_an_unknown_mode_is_refused(self) -> None:
        result = self.run_script("scripts/bench", "fsat")
        self.assertEqual(result.returncode, 2)
        self.assertIn("The modes are sim", result.stderr)


if __name__ == "__main__":
    unittest.main()
