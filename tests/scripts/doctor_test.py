"""./vp doctor, before there is a program to ask."""

import unittest

from checkout import CheckoutTest


class DoctorTest(CheckoutTest):
    def setUp(self) -> None:
        super().setUp()
        for compiler in ("g++", "riscv64-unknown-elf-gcc"):
            self.write_tool(compiler, "echo version 12")

    def write_tool(self, name: str, body: str) -> None:
        (self.tools / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (self.tools / name).chmod(0o755)

    def test_names_what_a_bare_system_lacks_and_changes_nothing(self) -> None:
        self.remove_packages("cmake", "libsystemc-dev")
        (self.tools / "cmake").unlink()
        result = self.run_script("vp", "doctor")
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        self.assertRegex(result.stdout, r"MISSING +Debian packages +cmake libsystemc-dev\n +fix: run scripts/setup")
        self.assertRegex(result.stdout, r"MISSING +CMake +cmake is not on the PATH")
        self.assertRegex(result.stdout, r"absent +Verilator and cores +cva6 ibex verilator")
        self.assertEqual(self.calls("apt-get") + self.calls("python3"), [])
        self.assertFalse((self.root / "build").exists())

    def test_a_compiler_that_is_there_must_also_work(self) -> None:
        result = self.run_script("vp", "doctor")
        self.assertEqual(result.returncode, 0)
        self.assertIn("not built yet", result.stdout)

        self.write_tool("riscv64-unknown-elf-gcc", "[[ $1 == --version ]] || { echo no picolibc.specs >&2; exit 1; }")
        result = self.run_script("vp", "doctor", VP_SKIP_PACKAGES="1", MOCK_RELEASE="13")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"MISSING +RISC-V GCC, picolibc no picolibc.specs\n +fix: install it")

    def test_a_built_program_has_its_say_until_the_checkout_moves(self) -> None:
        self.write_tool("vp", 'echo "asked: $*"; exit 1')
        (self.root / "build/main/bin").mkdir(parents=True)
        (self.tools / "vp").rename(self.root / "build/main/bin/vp")
        (self.root / "build/main/CMakeCache.txt").write_text(f"CMAKE_HOME_DIRECTORY:INTERNAL={self.root}\n")
        result = self.run_script("vp", "doctor")
        self.assertEqual(result.returncode, 1)
        self.assertNotIn("MISSING", result.stdout)
        self.assertIn("asked: doctor\n", result.stdout)

        self.root = self.root.rename(self.home / "moved")
        self.assertIn("not built yet", self.run_script("vp", "doctor").stdout)


if __name__ == "__main__":
    unittest.main()
