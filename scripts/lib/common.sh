# What every script shares. Messages go to standard error, which leaves standard output to the program.
# shellcheck shell=bash disable=SC2034

# Each library sources this, and each process that it starts delays ./vp.
[[ ${common_sourced_by:-} != "$$" ]] || return 0
common_sourced_by=$$

set -Eeuo pipefail

root=$(CDPATH='' cd -P -- "${BASH_SOURCE[0]%/*}/../.." && pwd)
deps=${VP_DEPS_DIR:-build/deps}
[[ $deps == /* ]] || deps=$root/$deps
deps=$(realpath --canonicalize-missing --no-symlinks -- "$deps")

# As for vp itself. 1 would mean that a simulation gave the answer no.
exit_user=2 exit_fault=3

say() { printf '%s\n' "$@" >&2; }

# die STATUS CAUSE [LINE...]
die() {
  say "error: $2" "${@:3}"
  exit "$1"
}

# A failure in a subshell is reported once, by the command that started it.
trap '((BASH_SUBSHELL)) || say "error: this step of ${0##*/} failed: $BASH_COMMAND"; exit "$exit_fault"' ERR

# lock FOLDER: creates the folder and holds it, on descriptor 9, until unlock or the end of the script.
lock() {
  { mkdir -p -- "$1" && [[ -w $1 ]]; } || die "$exit_user" "cannot write to $1"
  exec 9<"$1"
  flock --nonblock 9 && return
  say "Waiting for another command that is working in $1"
  flock 9
}

unlock() { exec 9<&-; }
