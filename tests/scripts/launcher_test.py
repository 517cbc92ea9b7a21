"""The launcher, with the real CMake and Ninja on a small project whose program is a shell script."""

import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from checkout import CheckoutTest

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(small LANGUAGES NONE)
option(VP_TESTS "" OFF)
file(GLOB source CONFIGURE_DEPENDS *.sh)
file(WRITE "${PROJECT_BINARY_DIR}/settings" "${VP_TESTS} ${VP_VERILATOR_ROOT}")
file(WRITE "${PROJECT_BINARY_DIR}/rtl" "${VP_RTL}")
add_custom_command(OUTPUT built bin/vp DEPENDS "${source}" COMMENT "Generating bin/vp" VERBATIM
                   COMMAND bash -n "${source}" COMMAND cp "${source}" bin/vp COMMAND touch built)
add_custom_target(vp DEPENDS built)
add_custom_target(vp-wave COMMAND cp "${PROJECT_SOURCE_DIR}/wave" bin/vp-wave)
"""


class LauncherTest(CheckoutTest):
    def setUp(self) -> None:
        super().setUp()
        (self.root / "CMakeLists.txt").write_text(PROJECT)
        self.write_program("echo hello")

    def write_program(self, body: str) -> None:
        (self.root / "main.sh").write_text(f"#!/usr/bin/env bash\n{body}\n")
        (self.root / "main.sh").chmod(0o755)

    def settings(self) -> str:
        return (self.root / "build/main/settings").read_text()

    def test_the_program_gets_arguments_folder_input_and_output_even_on_the_first_run(self) -> None:
        self.remove_packages("cmake")
        self.write_program('printf "%s|" "$PWD" "$@" "$(cat)"; exit 1')
        result = self.run_script("vp", "two words", "", stdin="typed")
        self.assertEqual((result.returncode, result.stdout), (1, f"{self.home}|two words||typed|"))

    def test_is_silent_until_something_is_stale(self) -> None:
        self.run_script("vp")
        self.assertEqual(self.run_script("vp").stderr, "")
        self.write_program("echo changed")
        result = self.run_script("vp")
        self.assertEqual(result.stdout, "changed\n")
        self.assertIn("Generating bin/vp", result.stderr)

    def test_failures_exit_2_or_3_and_never_run_the_old_program(self) -> None:
        self.run_script("vp")
        result = self.run_script("vp", VP_BUILD_JOBS="many")
        self.assertEqual((result.returncode, result.stdout), (2, ""))

        self.write_program("if")
        result = self.run_script("vp")
        self.assertEqual((result.returncode, result.stdout), (3, ""))
        self.assertIn("syntax error", result.stderr)

        self.remove_packages("cmake")
        result = self.run_script("vp", MOCK_UID="1000")
        self.assertEqual((result.returncode, result.stdout), (2, ""))

    def test_a_copy_whose_configure_failed_does_not_build_the_original(self) -> None:
        self.run_script("vp")
        self.root = shutil.copytree(self.root, self.home / "copy", symlinks=True)
        self.write_program("echo copy")
        (self.root / "CMakeLists.txt").write_text(PROJECT + 'message(FATAL_ERROR "no such library")')
        result = self.run_script("vp")
        self.assertEqual(result.returncode, 3)
        self.assertIn("no such library", result.stderr)
        (self.root / "CMakeLists.txt").write_text(PROJECT)
        self.assertEqual(self.run_script("vp").stdout, "copy\n")

    def test_a_moved_checkout_is_configured_again_and_keeps_its_switches(self) -> None:
        self.run_script("vp")
        self.assertEqual(self.settings(), f"OFF {self.root}/build/deps/verilator/share/verilator")
        subprocess.run(["cmake", "-DVP_TESTS=ON", self.root / "build/main"], capture_output=True, check=True)
        self.root = self.root.rename(self.home / "moved")
        self.assertEqual(self.run_script("vp").stdout, "hello\n")
        self.assertEqual(self.settings(), f"ON {self.root}/build/deps/verilator/share/verilator")

    def test_the_users_verilator_reaches_cmake(self) -> None:
        self.run_script("vp")
        (self.home / "verilator-config.cmake").touch()
        self.run_script("vp", VP_VERILATOR_ROOT=".")
        self.assertEqual(self.settings(), f"OFF {self.home}")

    def test_goes_on_without_the_rtl_until_a_set_up_reaches_it(self) -> None:
        def built_with_rtl() -> str:
            return (self.root / "build/main/rtl").read_text()

        result = self.run_script("vp", MOCK_OFFLINE="cva6")
        self.assertEqual((result.returncode, result.stdout, built_with_rtl()), (0, "hello\n", "OFF"))
        self.assertIn("goes on without the RTL", result.stderr)
        self.assertEqual((self.run_script("vp").stderr, self.calls("python3")), ("", []))

        self.assertIn("could not fetch", self.run_script("vp", "--fidelity", "rtl", MOCK_OFFLINE="cva6").stderr)
        self.run_script("scripts/setup")
        self.assertEqual((self.run_script("vp").stdout, built_with_rtl()), ("hello\n", "ON"))

    def test_gtkwave_and_the_tracing_program_come_only_when_they_are_asked_for(self) -> None:
        self.write_program('echo "$@"')
        shutil.copy(self.root / "main.sh", self.root / "wave")
        self.write_program('[[ $1 != rtl ]] || exec "$VP_WAVE_PROGRAM" traced "$@"')
        self.remove_packages("gtkwave")
        self.run_script("vp")
        self.assertEqual(self.calls("apt-get"), [])

        self.run_script("vp", "fast", "--wave=1:2")
        self.assertIn("gtkwave", self.calls("apt-get")[-1])
        self.assertFalse((self.root / "build/main/bin/vp-wave").exists())

        result = self.run_script("vp", "rtl", "--wave", "1:2")
        self.assertEqual((result.returncode, result.stdout), (0, "traced rtl --wave 1:2\n"))

    def test_a_relative_build_folder_is_in_the_checkout(self) -> None:
        self.write_program('echo "$0"')
        self.assertEqual(self.run_script("vp", VP_BUILD_DIR="build/other").stdout, f"{self.root}/build/other/bin/vp\n")

    def test_launches_at_once_set_up_and_build_once_and_then_run_together(self) -> None:
        self.write_program('touch "$1"; until [[ -e a && -e b && -e c ]]; do sleep 0.05; done')
        with ThreadPoolExecutor() as pool:
            results = list(pool.map(lambda name: self.run_script("vp", name), "abc"))
        self.assertEqual([result.returncode for result in results], [0, 0, 0])
        log = "".join(result.stderr for result in results)
        self.assertEqual((log.count("Fetching Verilator"), log.count("Generating bin/vp")), (1, 1))


if __name__ == "__main__":
    unittest.main()
