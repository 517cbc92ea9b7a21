"""Installs exactly the given conda-forge packages, without their dependencies, into a prefix."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, RepoDataRecord, install


async def find(gateway: Gateway, pin: str) -> RepoDataRecord:
    name, version, sha256 = pin.split("=")
    for records in await gateway.query(["conda-forge"], ["linux-64"], [f"{name}=={version}"], recursive=False):
        for record in records:
            if record.sha256 == bytes.fromhex(sha256):
                return record
    raise LookupError(f"conda-forge has no {name} {version} with the SHA-256 {sha256}")


async def install_pins(prefix: Path, cache: Path, pins: list[str]) -> None:
    gateway = Gateway(cache_dir=cache / "index")
    records = [await find(gateway, pin) for pin in pins]
    # The installer checks each download against its record's hash.
    await install(records, prefix, cache_dir=cache / "packages", show_progress=sys.stderr.isatty())
    # Files keep their package's dates, so what was built with an earlier pin could look up to date.
    for path in prefix.rglob("*"):
        os.utime(path, follow_symlinks=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("pins", nargs="+", metavar="NAME=VERSION=SHA256")
    arguments = parser.parse_args()
    try:
        asyncio.run(install_pins(arguments.prefix, arguments.cache, arguments.pins))
    except Exception as error:  # rattler's errors have no narrower base class.
        sys.exit(str(error))


if __name__ == "__main__":
    main()
