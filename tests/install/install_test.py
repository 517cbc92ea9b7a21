"""An installed tree that was moved to a path with a space and made read-only, for a user who is not root."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from build_folder import BUILD, HAS_RTL, SOURCE, run_between_builds

NOBODY = 65534 if os.getuid() == 0 else None
PROGRAM = '#include <stdio.h>\nint main(void) { printf("sum %d\\n", 20 + 3); }\n'

Result = subprocess.CompletedProcess[str]


def files_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


class InstalledTest(unittest.TestCase):
    scratch: ClassVar[Path]
    prefix: ClassVar[Path]
    data: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        cls.scratch.chmod(0o755)
        run_between_builds("cmake", "--install", BUILD, "--prefix", cls.scratch / "first")
        cls.prefix = (cls.scratch / "first").rename(cls.scratch / "my tools")
        cls.data = cls.prefix / "share/apmu-vp"
        subprocess.run(["chmod", "-R", "a-w", cls.prefix], check=True)

    def setUp(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="my home ", dir=self.scratch))
        self.home.chmod(0o777)
        self.vp = self.home / "link to vp"
        self.vp.symlink_to(self.prefix / "bin/vp")
        (self.home / "sum.c").write_text(PROGRAM)
        (self.home / "sum.c").chmod(0o644)

    def run_as_user(self, *command: str | Path, status: int = 0, **variables: str) -> Result:
        result = subprocess.run(
            command,
            cwd=self.home,
            env={"PATH": os.environ["PATH"], "HOME": str(self.home)} | variables,
            user=NOBODY,
            group=NOBODY,
            extra_groups=[] if NOBODY else None,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def run_without_checkout(self, *arguments: str | Path) -> str:
        """Fails if vp, or any process that it starts, so much as names a file that only the builder has."""
        result = self.run_as_user(
            "strace", "-f", "--seccomp-bpf", "-e", "trace=%file", "-o", "calls", self.vp, *arguments
        )
        calls = (self.home / "calls").read_text()
        self.assertIn(f'"{self.data}/', calls)
        folders = "|".join(re.escape(str(folder)) for folder in (SOURCE, BUILD, "/usr/share/javascript"))
        self.assertEqual(re.findall(f'.*"(?:{folders})[/"].*', calls), [])
        return result.stdout

    def path_of(self, *tools: str) -> str:
        """A PATH with only these tools."""
        folder = self.home / "tools"
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
        for tool in tools:
            (folder / tool).symlink_to(shutil.which(tool) or self.fail(f"{tool} is not installed"))
        return str(folder)

    def damaged_copy(self, *lost: str) -> Path:
        copy = self.home / "copy"
        shutil.copytree(self.prefix, copy, ignore=shutil.ignore_patterns("lib", *lost))
        return copy / "bin/vp"

    def test_runs_the_study(self) -> None:
        self.run_without_checkout("--scenario", "memreg_25pct", "--fidelity", "fast")
        results = json.loads((self.home / "out/memreg_25pct/results.json").read_text())
        self.assertEqual(results["command"], "vp --scenario memreg_25pct --fidelity fast")
        runs = results["runs"]
        self.assertLess(runs["contended_regulated"]["slowdown"], runs["contended"]["slowdown"])
        self.assertTrue("Chart.js v3" in (self.home / "out/memreg_25pct/report.html").read_text())

    def test_compiles_and_traces_a_users_program(self) -> None:
        self.assertIn("sum 23", self.run_without_checkout("--program", "sum.c", "--wave", "0:50"))
        results = json.loads((self.home / "out/sum/results.json").read_text())
        self.assertEqual(results["fidelity"], "rtl" if HAS_RTL else "fast")
        signals = self.run_as_user("fst2vcd", "out/sum/main/wave.fst").stdout
        self.assertEqual("i_frontend" in signals, HAS_RTL)

    def test_knows_the_built_in_scenarios_sweeps_and_models(self) -> None:
        listing = self.run_without_checkout("list")
        for file in (SOURCE / "scenarios").rglob("*.toml"):
            self.assertIn(file.stem, listing)
        self.assertIn("fills", self.run_without_checkout("cone", "constraints", "tutorial_first"))

    def test_has_all_data_and_the_licences(self) -> None:
        for folder in ("analysis/models", "docs", "examples", "firmware", "scenarios"):
            self.assertEqual(files_in(self.data / folder), files_in(SOURCE / folder))
        notes = self.prefix / "share/doc/apmu-vp"
        self.assertIn("GLPK", (notes / "copyright").read_text())
        self.assertIn("MIT License", (notes / "licences/chart.js.txt").read_text())
        if HAS_RTL:
            self.assertIn("SOLDERPAD", (notes / "licences/cva6/LICENSE").read_text())
            self.assertIn("Apache License", (notes / "licences/ibex/LICENSE").read_text())

    def test_hints_name_files_that_the_user_has(self) -> None:
        errors = self.run_as_user(self.vp, "--program", "sum.c", "--set", "zzzzzzzz=1", status=2).stderr
        self.assertIn(f"{self.data}/docs/keys.md", errors)

    def test_names_the_packages_that_linux_needs(self) -> None:
        tools = self.path_of("bash", "dirname", "readlink", "riscv64-unknown-elf-gcc")
        errors = self.run_as_user(self.vp, "--scenario", "linux", status=2, PATH=tools).stderr
        self.assertRegex(errors, "Install these Debian packages: .*linux-source")

    def test_headers_and_libraries_stand_alone(self) -> None:
        include = self.prefix / "include/apmu-vp"
        for header in files_in(include):
            text = (include / header).read_text()
            self.assertNotIn("#include <verilated", text)
            self.assertLessEqual(set(map(Path, re.findall(r'#include "(.+)"', text))), files_in(include), header)
        for file in files_in(self.prefix / "lib"):
            content = (self.prefix / "lib" / file).read_bytes()
            self.assertFalse((b".gnu.lto_" if file.suffix == ".a" else bytes(SOURCE)) in content, file)

    def test_the_example_builds_as_an_outside_project(self) -> None:
        example = self.data / "examples/event_source"
        self.run_as_user("cmake", "-G", "Ninja", "-S", example, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_as_user("cmake", "--build", "build")
        output = self.run_as_user(self.home / "build/event_source").stdout
        lines = 2000 // 20
        self.assertIn(f"{lines} lines, {lines // 4 * 5} retries, {lines * 640} bytes", output)
        self.assertRegex(output, r"(?is)one retry: refuted.*retries <= lines.*five retries: consistent")

    def test_doctor_tries_everything_and_leaves_nothing(self) -> None:
        before = files_in(self.home)
        output = self.run_as_user(self.vp, "doctor").stdout
        wanting = set(re.findall(r"^  (?:absent|untried|MISSING) +(.{20})", output, re.MULTILINE))
        expected = set() if HAS_RTL else {"RTL", "Waveforms of the RTL"}
        self.assertEqual({name.strip() for name in wanting} - {"Slurm"}, expected, output)
        self.assertRegex(output, f"ok +Data folder +{re.escape(str(self.data))}\n")
        self.assertEqual(files_in(self.home), before)

    def test_doctor_names_a_missing_compiler_and_not_what_follows_from_it(self) -> None:
        output = self.run_as_user(self.vp, "doctor", status=1, PATH=self.path_of()).stdout
        self.assertRegex(output, r"MISSING +RISC-V compiler .*\n +fix: install gcc-riscv64-unknown-elf\n")
        self.assertRegex(output, r"untried +Simulation +needs: RISC-V compiler")
        self.assertIn("Required, and missing: RISC-V compiler.", output)

    def test_doctor_finds_out_that_the_compiler_has_no_library(self) -> None:
        compiler = Path(self.path_of()) / "riscv64-unknown-elf-gcc"
        real = shutil.which(compiler.name)
        compiler.write_text(f'#!/bin/bash\nexec {real} "${{@/picolibc.specs/absent.specs}}"\n')
        compiler.chmod(0o755)
        output = self.run_as_user(self.vp, "doctor", status=1, PATH=self.path_of()).stdout
        self.assertRegex(
            output, r"ok +RISC-V compiler.*\n +MISSING +picolibc .*absent.specs.*\n +fix: install picolibc"
        )

    def test_doctor_passes_without_the_optional_things(self) -> None:
        path = self.path_of("riscv64-unknown-elf-gcc")
        output = self.run_as_user(self.vp, "doctor", PATH=path, VP_CACHE_DIR=str(self.prefix)).stdout
        for name, fix in (
            ("Waveforms", "install gtkwave"),
            ("Graphviz", "install graphviz"),
            ("GDB", "install gdb-multiarch"),
            ("Slurm", "install slurm-client"),
            ("Cache folder", "set VP_CACHE_DIR"),
        ):
            self.assertRegex(output, f"absent +{name} .*\n +fix: {fix}")

    def test_doctor_names_a_lost_file(self) -> None:
        output = self.run_as_user(self.damaged_copy("chart.min.js"), "doctor", status=1).stdout
        self.assertRegex(output, r"MISSING +Data folder .*chart.min.js.*\n +fix: install vp again")

    def test_a_damaged_tree_does_not_fall_back_on_the_checkout(self) -> None:
        errors = self.run_as_user(self.damaged_copy("firmware"), "--program", "sum.c", status=2).stderr
        self.assertIn(f"cannot find the SDK and the scenarios in {self.home}/copy/share/apmu-vp", errors)


if __name__ == "__main__":
    unittest.main()
