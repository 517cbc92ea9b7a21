"""Runs clang-tidy on C++ with the build's flags, and on guest C with the cross compiler's.

Nearly all of clang-tidy's time goes into library headers. So the files of a folder that share their flags are checked
as one translation unit, which costs little more than one file.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOST_FLAGS = ("--target=riscv64-unknown-elf", "-march=rv64imac", "-mabi=lp64")
PE_FLAGS = ("--target=riscv32-unknown-elf", "-march=rv32imc", "-mabi=ilp32")
COMPILE_ERROR = re.compile(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error\]$", re.MULTILINE)

Flags = tuple[str, ...]


@dataclass(frozen=True)
class Batch:
    files: list[Path]
    flags: Flags


def sources_in(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name).resolve() for name in re.findall(r'^#include "(.+)"$', unit.read_text(), re.MULTILINE)]


def read_build_flags(build_dir: Path) -> dict[Path, Flags]:
    flags = {}
    for entry in json.loads((build_dir / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        # Warnings are GCC's job.
        for file in sources_in(Path(entry["file"])):
            flags[file] = (*words[1 : words.index("-o")], "-w", "-ferror-limit=0")
    return flags


def guest_flags(file: Path) -> Flags:
    search = subprocess.run(
        ["riscv64-unknown-elf-gcc", "--specs=picolibc.specs", "-xc", "-E", "-v", "/dev/null"],
        capture_output=True,
        text=True,
        check=True,
    )
    picolibc = re.findall(r"^ (/\S*picolibc\S*/include)$", search.stderr, re.MULTILINE)
    runs_on_pe = "pe" in re.split(r"[/_.]", str(file.relative_to(ROOT)))
    return (
        *(PE_FLAGS if runs_on_pe else HOST_FLAGS),
        *(f"-isystem{folder}" for folder in picolibc),
        f"-I{ROOT}/firmware/sdk/include",
        f"-I{ROOT}/firmware",
        "-O2",
        "-w",
    )


def run_tidy(file: Path, flags: Flags) -> str:
    """Returns the findings, which are empty if the file is clean."""
    if file.suffix == ".c":
        # C has naming habits of its own.
        folders, options = "firmware|tests|bench", ["--checks=-readability-identifier-naming"]
    else:
        others = {"build", "firmware"}
        folders, options = "|".join(path.name for path in ROOT.glob("[a-z]*/") if path.name not in others), []
    root = re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", str(ROOT))
    options += ["--quiet", f"--config-file={ROOT}/.clang-tidy", f"--header-filter=^{root}/({folders})/"]
    result = subprocess.run(["clang-tidy", *options, file, "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return ""
    return result.stdout or result.stderr or f"{file}: clang-tidy ended with status {result.returncode}\n"


def check(batch: Batch) -> str:
    if len(batch.files) == 1:
        return run_tidy(batch.files[0], batch.flags)
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"\n' for file in batch.files)
        unit.flush()
        findings = run_tidy(Path(unit.name), batch.flags)
    broken = set(COMPILE_ERROR.findall(findings))
    if not broken:
        return findings

    # Private names of two files may clash. Part them: an error that is real remains when its file is alone.
    apart = [file for file in batch.files if str(file) in broken]
    if len(apart) in (0, len(batch.files)):
        apart = batch.files[::2]
    rest = [file for file in batch.files if file not in apart]
    return check(Batch(rest, batch.flags)) + check(Batch(apart, batch.flags))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    build_flags = read_build_flags(arguments.build_dir)
    groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    clean = True
    for file in map(Path.resolve, arguments.files):
        if file.suffix == ".c":
            groups[file, guest_flags(file)].append(file)
        elif file in build_flags:
            groups[file.parent, build_flags[file]].append(file)
        else:
            print(f"{file}: error: no CMake target compiles this file")
            clean = False

    batches = [Batch(files, flags) for (_, flags), files in groups.items()]
    batches.sort(key=lambda batch: len(batch.files), reverse=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for findings in pool.map(check, batches):
            print(findings, end="", flush=True)
            clean = clean and not findings
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
