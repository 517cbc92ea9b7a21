"""The Debian package, as dpkg reads it, and as those use it who write a plug-in."""

import csv
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from build_folder import BUILD, HAS_RTL, SOURCE, run_between_builds


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@unittest.skipUnless(shutil.which("dpkg"), "this is not Debian")
class PackageTest(unittest.TestCase):
    package: ClassVar[Path]
    prefix: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" with a space")))
        run_between_builds("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        (cls.package,) = folder.glob("apmu-vp_*.deb")
        output_of("dpkg-deb", "--extract", cls.package, folder / "root")
        cls.prefix = folder / "root/usr"

    def run_example(self, name: str) -> Path:
        """Builds a copy of a plug-in's folder, runs its scenario, and returns the folder of the results."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / name
        shutil.copytree(self.prefix / "share/apmu-vp/examples" / name, folder)
        output_of("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output_of("cmake", "--build", folder / "build", "--parallel", "2")
        self.assertNotIn(f"{SOURCE}/", output_of("ninja", "-C", folder / "build", "-t", "deps"))
        output_of(self.prefix / "bin/vp", "--scenario", folder / f"{name}.toml", "--out", folder / "out")
        return folder / "out"

    def test_builds_and_runs_the_accelerator(self) -> None:
        console = (self.run_example("accelerator") / "quick/console.txt").read_text()
        self.assertIn(f"the squares sum to {sum(n * n for n in range(256))}", console)

    def test_builds_and_runs_the_event_unit_with_debians_verilator(self) -> None:
        run = self.run_example("event_unit") / "main"
        in_order, strided = map(int, re.findall(r"(\d+) row misses", (run / "console.txt").read_text()))
        # 256 lines of 64 bytes fill 8 rows. A fetch of code in between opens one, and makes the next line open another.
        self.assertIn(in_order, range(8, 13))
        self.assertIn(strided, range(256, 261))
        rows = list(csv.DictReader((run / "counters.csv").read_text().splitlines()))
        totals = {name: sum(int(row[name]) for row in rows) for name in rows[0]}
        self.assertEqual(totals["misses"], totals["parallel_misses"])
        self.assertEqual(totals["hits"] + totals["misses"], totals["reads"])

    def test_has_all_files_for_all_users_and_depends_on_what_vp_loads_and_runs(self) -> None:
        package = self.package
        rows = [line.split() for line in output_of("dpkg-deb", "--contents", package).splitlines()]
        self.assertEqual(
            {(row[0], row[1]) for row in rows} - {("-rwxr-xr-x", "root/root")},
            {("drwxr-xr-x", "root/root"), ("-rw-r--r--", "root/root")},
        )
        paths = {row[-1] for row in rows}
        self.assertEqual([path for path in paths if not path.startswith("./usr/")], [])
        self.assertLessEqual({"./usr/bin/vp", "./usr/share/doc/apmu-vp/copyright"}, paths)
        self.assertEqual("./usr/bin/vp-wave" in paths, HAS_RTL)

        depends = {item.split()[0] for item in output_of("dpkg-deb", "--field", package, "Depends").split(",")}
        self.assertLessEqual({"gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf", "graphviz"}, depends)
        libraries = re.findall(r"NEEDED +(\S+)", output_of("objdump", "-p", BUILD / "bin/vp"))
        owners = output_of("dpkg", "--search", *(f"*-linux-gnu/{name}" for name in libraries)).splitlines()
        self.assertGreater(len(owners), 5)
        for owner in {line.split(":")[0] for line in owners}:
            # A library may be known by a name that it provides.
            provided = output_of("dpkg-query", "--show", "--showformat=${Provides}", owner)
            self.assertTrue(depends & {owner, *re.split("[, ]+", provided)}, owner)


if __name__ == "__main__":
    unittest.main()
