"""Runs clang-tidy on C++ with the build's flags, and on guest C with the cross compiler's.

Nearly all of clang-tidy's time goes into library headers. So the files of several folders are checked as one
translation unit, which costs little more than one file.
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
HOST_FLAGS = ("--target=riscv64-unknown-elf", "-march=rv64gc", "-mabi=lp64d")
PE_FLAGS = ("--target=riscv32-unknown-elf", "-march=rv32imc", "-mabi=ilp32")
LINUX_HEADERS = Path("/usr/riscv64-linux-gnu/include")
MOST_FOLDERS = 8
# A type, function or constant at the start of a line. A name that this misses costs only time.
DECLARATION = re.compile(
    r"^(?!namespace|#|//|using \w+::)\w[^(={\n]*?[ &*](\w+)(?: final)?(?: : | ?[({=;])", re.MULTILINE
)
ANY_ERROR = re.compile(r"^(/.+?):\d+:\d+: error: ", re.MULTILINE)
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
        words = [word for word in shlex.split(entry["command"]) if not word.startswith("-mstringop")]  # GCC's alone.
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
    runs_on_pe = "pe" in re.split(r"[/_.]", str(file.relative_to(ROOT))) or "<vp/loadable.h>" in file.read_text()
    return (
        *(PE_FLAGS if runs_on_pe else HOST_FLAGS),
        *(f"-isystem{folder}" for folder in picolibc),
        f"-I{ROOT}/firmware/sdk/include",
        f"-I{ROOT}/firmware",
        # A run defines these for its plug-ins and its DMA engine.
        *(f"-D{name}=1" for name in re.findall(r"\bVP_PLUGIN_\w+", file.read_text())),
        "-DVP_HAS_DMA",
        "-O2",
        "-w",
    )


def is_for_linux(file: Path) -> bool:
    words = re.split(r"[/_.]", str(file.relative_to(ROOT)))
    return ("linux" in words and "pe" not in words) or file.match("firmware/sdk/process*.c")


def linux_flags(file: Path) -> Flags | None:
    """None if its headers cannot be had: the kernel's exist only in its build, and the C library's may be absent."""
    if file.is_relative_to(ROOT / "firmware/linux/driver") or not (LINUX_HEADERS / "stdio.h").exists():
        return None
    folders = (f"-isystem{LINUX_HEADERS}", f"-I{ROOT}/firmware/sdk/include", f"-I{ROOT}/firmware/linux")
    return ("--target=riscv64-linux-gnu", *folders, "-O2", "-w")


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


def run_together(batch: Batch) -> str:
    if len(batch.files) == 1:
        return run_tidy(batch.files[0], batch.flags)
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"\n' for file in batch.files)
        unit.flush()
        return run_tidy(Path(unit.name), batch.flags)


def check(folders: list[Batch]) -> str:
    """Checks the folders as one unit. One that does not compile beside the others is checked again alone."""
    own_flags = [folder.flags for folder in folders]
    findings = run_together(Batch([file for folder in folders for file in folder.files], sum(own_flags, ())))
    broken = {Path(file) for file in COMPILE_ERROR.findall(findings)}
    if not broken:
        return findings
    if len(folders) == 1:
        files, flags = folders[0].files, folders[0].flags
        return findings if len(files) == 1 else check([Batch(files[::2], flags)]) + check([Batch(files[1::2], flags)])
    apart = [folder for folder in folders if broken.intersection(folder.files)] or folders
    rest = [folder for folder in folders if folder not in apart]
    faulted = {Path(file) for file in ANY_ERROR.findall(findings)}
    rest_is_clean = faulted <= {file for folder in apart for file in folder.files}
    return "".join(check([folder]) for folder in apart) + (check(rest) if rest and not rest_is_clean else "")


def declared_names(batch: Batch) -> set[str]:
    return {name for file in batch.files for name in DECLARATION.findall(file.read_text())}


def combine(batches: list[Batch]) -> list[list[Batch]]:
    """Joins folders that declare no name in common, since library headers cost most of a unit's time."""
    units: list[tuple[str, set[str], list[Batch]]] = []
    for batch in batches:
        first = batch.files[0]
        if first.suffix == ".c":
            units.append(("", set(), [batch]))
            continue
        kind, names = first.relative_to(ROOT).parts[0], declared_names(batch)
        for unit_kind, taken, unit in units:
            if unit_kind == kind and len(unit) < MOST_FOLDERS and not taken & names:
                taken |= names
                unit.append(batch)
                break
        else:
            units.append((kind, names, [batch]))
    return sorted((unit for _, _, unit in units), key=len, reverse=True)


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
            if flags := linux_flags(file) if is_for_linux(file) else guest_flags(file):
                groups[file, flags].append(file)
        elif file in build_flags:
            groups[file.parent, build_flags[file]].append(file)
        else:
            print(f"{file}: error: no CMake target compiles this file")
            clean = False

    batches = [Batch(files, flags) for (_, flags), files in groups.items()]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for findings in pool.map(check, combine(batches)):
            print(findings, end="", flush=True)
            clean = clean and not findings
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
