"""The Debian package, as dpkg reads it."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from build_folder import BUILD, HAS_RTL, run_between_builds


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@unittest.skipUnless(shutil.which("dpkg"), "this is not Debian")
class PackageTest(unittest.TestCase):
    def test_has_all_files_for_all_users_and_depends_on_what_vp_loads_and_runs(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" with a space")))
        run_between_builds("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        (package,) = folder.glob("apmu-vp_*.deb")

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
        self.assertLessEqual({line.split(":")[0] for line in owners}, depends)


if __name__ == "__main__":
    unittest.main()
