"""What `cmake --install` does about a program that is absent or stale, on a small project."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from build_folder import SOURCE

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(small LANGUAGES NONE)
set(here "${{PROJECT_BINARY_DIR}}")
add_custom_target(vp_programs COMMAND cp library program)
install(CODE "include([[{SOURCE}/cmake/InstallSteps.cmake]])
              vp_build_if_stale([[${{here}}]] [[${{here}}/program]] [[${{here}}/library]])")
"""


class StaleTest(unittest.TestCase):
    def setUp(self) -> None:
        source = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" with a space")))
        (source / "CMakeLists.txt").write_text(PROJECT)
        self.build = source / "build"
        subprocess.run(["cmake", "-G", "Ninja", "-S", source, "-B", self.build], capture_output=True, check=True)
        self.write("library", "new", time=2000)

    def write(self, name: str, text: str, time: int) -> None:
        (self.build / name).write_text(text)
        os.utime(self.build / name, (time, time))

    def install(self) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["cmake", "--install", self.build], capture_output=True, text=True, check=False)

    def installed_program(self) -> str:
        self.assertEqual(self.install().returncode, 0)
        return (self.build / "program").read_text()

    def test_builds_only_what_is_absent_or_older_than_a_library(self) -> None:
        self.assertEqual(self.installed_program(), "new")
        self.write("program", "old", time=1000)
        self.assertEqual(self.installed_program(), "new")
        self.write("program", "kept", time=3000)
        self.assertEqual(self.installed_program(), "kept")

    @unittest.skipUnless(os.getuid() == 0, "it takes root to give a folder away")
    def test_root_builds_nothing_in_the_folder_of_a_user(self) -> None:
        os.chown(self.build, 65534, 65534)
        result = self.install()
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("--target vp_programs", result.stderr)
        self.assertFalse((self.build / "program").exists())


if __name__ == "__main__":
    unittest.main()
