"""The decisions of scripts/setup."""

import unittest

from checkout import CheckoutTest

SETUP = "scripts/setup"
BY_HAND = "sudo apt-get update && sudo apt-get install --no-install-recommends cmake\n"


class PackageTest(CheckoutTest):
    def setUp(self) -> None:
        super().setUp()
        self.remove_packages("cmake", "libgtest-dev", "clang-tidy")

    def installed(self) -> list[str]:
        return [word for call in self.calls("apt-get") for word in call.split()[1:] if word[0] != "-"]

    def test_says_and_does_nothing_when_nothing_is_missing(self) -> None:
        self.run_script(SETUP, "lint")
        result = self.run_script(SETUP, "lint", MOCK_UID="1000")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))
        self.assertEqual(self.calls("apt-get") + self.calls("sudo") + self.calls("python3"), [])

    def test_root_is_told_the_plan_first_and_needs_no_sudo(self) -> None:
        result = self.run_script(SETUP)
        self.assertEqual((result.returncode, result.stdout), (0, ""))
        self.assertRegex(result.stderr, r"(?s)^Set-up will install .* minutes.*packages: cmake\n.*Verilator.*Unpacking")
        self.assertEqual(self.calls("sudo"), [])

    def test_each_group_installs_only_what_it_lacks(self) -> None:
        for group, expected in {
            "run": ["cmake"],
            "wave": ["cmake", "gtkwave"],
            "test": ["cmake", "gtkwave", "libgtest-dev"],
            "lint": ["cmake", "gtkwave", "libgtest-dev", "clang-tidy"],
        }.items():
            with self.subTest(group):
                self.remove_packages("cmake", "gtkwave", "libgtest-dev", "clang-tidy")
                self.run_script(SETUP, group)
                self.assertEqual(self.installed(), ["update", "install", *expected])
                self.assertEqual((self.root / "build/deps/linters").exists(), group == "lint")

    def test_slurm_is_optional_and_only_its_new_daemons_are_stopped(self) -> None:
        self.remove_packages("slurmctld", "slurmd")
        self.run_script(SETUP, "lint")
        self.assertEqual(self.installed(), [])
        self.assertEqual(self.run_script(SETUP, "slurm").returncode, 0)
        self.assertEqual(self.calls("update-rc.d"), ["update-rc.d slurmctld disable", "update-rc.d slurmd disable"])
        self.assertEqual(
            [call.split()[-2:] for call in self.calls("invoke-rc.d")], [["slurmctld", "stop"], ["slurmd", "stop"]]
        )

    def test_a_user_on_a_terminal_is_asked_before_sudo(self) -> None:
        status, shown = self.run_on_terminal(SETUP, "y\n", MOCK_UID="1000")
        self.assertEqual(status, 0)
        self.assertRegex(shown, r"(?s)packages: cmake.*with sudo\? \[y/N\].*Unpacking")
        self.assertRegex(self.calls("sudo")[-1], "apt-get .*install .*cmake$")

    def test_a_refusal_installs_nothing(self) -> None:
        for typed in ("n\n", "\n", "\x04"):
            with self.subTest(typed):
                status, shown = self.run_on_terminal(SETUP, typed, MOCK_UID="1000")
                self.assertEqual(status, 2)
                self.assertIn(BY_HAND, shown.replace("\r", ""))
                self.assertEqual(self.calls("sudo") + self.calls("apt-get") + self.calls("python3"), [])

    def test_a_user_without_a_terminal_gets_the_command(self) -> None:
        result = self.run_script(SETUP, stdin="y\n", MOCK_UID="1000")
        self.assertEqual(result.returncode, 2)
        self.assertIn(BY_HAND, result.stderr)
        self.assertEqual(self.calls("sudo") + self.calls("apt-get"), [])

    def test_consent_in_advance_works_only_where_sudo_needs_no_password(self) -> None:
        result = self.run_script(SETUP, MOCK_UID="1000", VP_ASSUME_YES="1", MOCK_PASSWORD="1")
        self.assertEqual((result.returncode, self.installed()), (2, []))
        result = self.run_script(SETUP, MOCK_UID="1000", VP_ASSUME_YES="1")
        self.assertEqual((result.returncode, self.installed()), (0, ["update", "install", "cmake"]))
        self.assertEqual({call.split()[1] for call in self.calls("sudo")}, {"-n"})

    def test_without_sudo_the_command_is_for_root(self) -> None:
        (self.tools / "sudo").unlink()
        result = self.run_script(SETUP, MOCK_UID="1000")
        self.assertEqual(result.returncode, 2)
        self.assertIn("  apt-get update && apt-get install --no-install-recommends cmake\n", result.stderr)

    def test_another_release_is_told_what_it_lacks(self) -> None:
        result = self.run_script(SETUP, MOCK_RELEASE="12ubuntu4.7")
        self.assertEqual((result.returncode, self.installed()), (2, []))
        self.assertIn("\n  cmake\n", result.stderr)

    def test_a_system_without_dpkg_is_told_everything_and_may_go_on(self) -> None:
        (self.tools / "dpkg-query").unlink()
        result = self.run_script(SETUP)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "(?s)cmake.*libsystemc-dev.*VP_SKIP_PACKAGES=1")
        result = self.run_script(SETUP, VP_SKIP_PACKAGES="1")
        self.assertEqual((result.returncode, self.installed()), (0, []))
        self.assertTrue((self.root / "build/deps/cva6").is_dir())

    def test_an_interrupted_install_is_repaired_first(self) -> None:
        self.run_script(SETUP, MOCK_OTHER_STATE="half-configured")
        self.assertEqual(self.calls("dpkg"), ["dpkg --configure --pending"])

    def test_a_failed_install_exits_3(self) -> None:
        result = self.run_script(SETUP, MOCK_APT_FAILS="1")
        self.assertEqual(result.returncode, 3)
        self.assertIn("apt-get could not install", result.stderr)

    def test_an_unknown_group_is_refused(self) -> None:
        result = self.run_script(SETUP, "tset")
        self.assertEqual((result.returncode, self.installed()), (2, []))
        self.assertIn("'tset'", result.stderr)


class DownloadTest(CheckoutTest):
    def test_a_failed_download_is_resumed_where_it_stopped(self) -> None:
        result = self.run_script(SETUP, MOCK_OFFLINE="ibex")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stderr, "(?s)could not fetch the Ibex sources.*without the RTL.*run scripts/setup")
        self.assertNotIn("Fetching Verilator", result.stderr)
        leftover = self.root / "build/deps/ibex/half a file"
        leftover.parent.mkdir()
        leftover.touch()

        result = self.run_script(SETUP)
        self.assertEqual(result.returncode, 0)
        self.assertIn("Fetching the Ibex", result.stderr)
        self.assertNotIn("CVA6", result.stderr)
        self.assertFalse(leftover.exists())

    def test_a_changed_pin_replaces_only_its_download(self) -> None:
        self.run_script(SETUP)
        with (self.root / "scripts/packages.sh").open("a") as packages:
            packages.write("cva6_pin=newer\n")
        fetched = [line for line in self.run_script(SETUP).stderr.splitlines() if line.startswith("Fetching")]
        self.assertEqual(fetched, ["Fetching the CVA6 sources, from PyPI"])

    def test_another_processor_needs_its_own_verilator(self) -> None:
        self.environment["MOCK_MACHINE"] = "Linux aarch64"
        result = self.run_script(SETUP)
        self.assertEqual((result.returncode, self.calls("python3")), (0, []))
        self.assertRegex(result.stderr, "(?s)without the RTL.*VP_VERILATOR_ROOT")

        self.environment["VP_VERILATOR_ROOT"] = str(self.home)
        result = self.run_script(SETUP)
        self.assertEqual(result.returncode, 2)
        self.assertIn("has no verilator-config.cmake", result.stderr)

        (self.home / "verilator-config.cmake").touch()
        self.assertEqual(self.run_script(SETUP).returncode, 0)
        self.assertFalse((self.root / "build/deps/verilator").exists())
        self.assertTrue((self.root / "build/deps/cva6").exists())

    def test_the_downloads_can_go_elsewhere(self) -> None:
        self.run_script(SETUP, VP_DEPS_DIR="../shelf")
        self.assertTrue((self.home / "shelf/cva6").is_dir())
        self.assertFalse((self.root / "build").exists())


if __name__ == "__main__":
    unittest.main()
