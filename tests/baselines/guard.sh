#!/usr/bin/env bash
# guard.sh VP SCENARIO [--refresh]: runs a shipped scenario, and fails if any figure of its baseline has moved.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf -- "$out"' EXIT

"$1" --scenario "$2" --fidelity fast --out "$out" --quiet >/dev/null
"$1" compare "$(dirname -- "$0")/$2" "$out" "${3:---tolerance=*=+-0}" || {
  echo "If that is meant to be, run scripts/baselines $2, and commit the result." >&2
  exit 1
}
