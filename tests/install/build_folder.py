"""The build under test."""

import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["VP_TEST_BUILD_DIR"])
HAS_RTL = os.environ["VP_TEST_HAS_RTL"] == "1"


def run_between_builds(*command: str | Path) -> None:
    """Takes the lock of the scripts, and makes folders that all users can read."""
    subprocess.run(["flock", BUILD, *command], stdout=subprocess.DEVNULL, umask=0o022, check=True)
