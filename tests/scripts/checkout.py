"""A copy of the scripts, on a mock system that has no network."""

import os
import pty
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
REAL_TOOLS = "bash cat cmake cp dirname env flock grep mkdir mv ninja nproc readlink realpath rm sed sleep touch true"

# Each mock logs its call. The files in $MOCK hold the system's state.
MOCKS = {
    "id": 'echo "${MOCK_UID:-0}"',
    "uname": 'echo "${MOCK_MACHINE:-Linux x86_64}"',
    "dpkg": "",
    "invoke-rc.d": "",
    "update-rc.d": "",
    "dpkg-query": """
        shift 2
        [[ $* != base-files ]] || { echo "${MOCK_RELEASE:-12.4+deb12u11}"; exit; }
        (($#)) || echo "${MOCK_OTHER_STATE:-installed}"
        for package; do
          if grep -qxF "$package" "$MOCK/absent"; then echo "$package not-installed"; else echo "$package installed"; fi
        done""",
    "apt-get": """
        [[ $* == *install* ]] || exit 0
        [[ -z $MOCK_APT_FAILS ]] || exit 100
        cat >/dev/null
        echo "Unpacking"
        : >"$MOCK/absent" """,
    "sudo": """
        if [[ $1 == -n ]]; then [[ -z $MOCK_PASSWORD ]] || exit 1; shift; fi
        exec "$@" """,
    "python3": """
        case $* in
          "-m venv "*) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
          "-m pip "*download*) [[ -z $MOCK_OFFLINE || $* != *$MOCK_OFFLINE.txt* ]] ;;
          "-m zipfile "*) mkdir -p "$5/pythondata_cpu_${5##*/}/system_verilog" ;;
          *conda_install.py*) mkdir -p "$2" ;;
        esac""",
}

Result = subprocess.CompletedProcess[str]


class CheckoutTest(unittest.TestCase):
    """Starts as root on Debian 12, with every package installed and nothing downloaded."""

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.home / "my checkout"
        shutil.copytree(SOURCE / "scripts", self.root / "scripts")
        shutil.copy(SOURCE / "vp", self.root)

        self.tools = self.home / "bin"
        self.tools.mkdir()
        for name in REAL_TOOLS.split():
            (self.tools / name).symlink_to(shutil.which(name) or self.fail(f"{name} is not installed"))
        for name, body in MOCKS.items():
            self.add_mock(name, body)
        self.environment = {"PATH": str(self.tools), "MOCK": str(self.home)}
        self.remove_packages()

    def add_mock(self, name: str, body: str) -> None:
        (self.tools / name).write_text(f'#!/usr/bin/env bash\necho "{name} $*" >>"$MOCK/calls"\n{body}\n')
        (self.tools / name).chmod(0o755)

    def remove_packages(self, *names: str) -> None:
        (self.home / "absent").write_text("\n".join(names))

    def calls(self, tool: str) -> list[str]:
        """How the last script called a mock."""
        return [line for line in (self.home / "calls").read_text().splitlines() if line.startswith(f"{tool} ")]

    def run_script(self, script: str, *arguments: str, stdin: str = "", **variables: str) -> Result:
        (self.home / "calls").write_text("")
        return subprocess.run(
            [self.root / script, *arguments],
            cwd=self.home,
            env=self.environment | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    def run_on_terminal(self, script: str, typed: str, **variables: str) -> tuple[int, str]:
        """Returns the exit status and what the terminal showed."""
        (self.home / "calls").write_text("")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        os.write(screen, typed.encode())
        status = subprocess.call(
            [self.root / script],
            env=self.environment | variables,
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            timeout=120,
        )
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(screen, 4096)
        return status, shown.decode()
