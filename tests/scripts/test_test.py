"""scripts/test, with the real CMake and Ninja on a small project, and a mock CTest."""

import unittest

from checkout import CheckoutTest

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(small LANGUAGES NONE)
option(VP_SANITIZE "" OFF)
file(WRITE "${PROJECT_BINARY_DIR}/settings" "tests ${VP_TESTS}, rtl ${VP_RTL}, sanitize ${VP_SANITIZE}")
add_custom_target(everything ALL COMMAND touch built-everything)
add_custom_target(sanitized_tests COMMAND touch built-sanitized)
"""


class TestScriptTest(CheckoutTest):
    def setUp(self) -> None:
        super().setUp()
        (self.root / "CMakeLists.txt").write_text(PROJECT)
        self.add_mock("ctest", 'exit "${MOCK_CTEST_STATUS:-0}"')

    def state_of(self, folder: str) -> tuple[str, list[str]]:
        build = self.root / "build" / folder
        return (build / "settings").read_text(), [file.name for file in build.glob("built-*")]

    def test_sanitize_builds_only_its_tests_in_its_own_folder_and_without_the_rtl(self) -> None:
        self.run_script("scripts/test")
        result = self.run_script("scripts/test", "--sanitize", VP_BUILD_DIR="build/main")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(self.state_of("main"), ("tests ON, rtl ON, sanitize OFF", ["built-everything"]))
        self.assertEqual(self.state_of("sanitize"), ("tests ON, rtl OFF, sanitize ON", ["built-sanitized"]))
        self.assertEqual(self.run_script("scripts/test", "--sanitize").stderr.count("Configuring"), 0)

    def test_further_arguments_go_to_ctest_whose_status_is_the_scripts(self) -> None:
        for options, folder in (((), "main"), (("--sanitize",), "sanitize")):
            with self.subTest(folder):
                result = self.run_script("scripts/test", *options, "-R", "Plic", MOCK_CTEST_STATUS="8")
                self.assertEqual(result.returncode, 8)
                self.assertRegex(self.calls("ctest")[0], rf"--test-dir .*/build/{folder} .*=error -R Plic$")


if __name__ == "__main__":
    unittest.main()
