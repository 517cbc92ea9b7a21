# The commit against which scripts/bench measures `fast`: the last release that stepped every cycle.
# shellcheck shell=bash
source "${BASH_SOURCE[0]%/*}/build.sh"

reference_commit=0b03611
reference=$build_dir/reference-$reference_commit

# Unpacks it once, and leaves the build to its own launcher. That finds the RTL given up, and so fetches nothing.
build_reference() {
  lock "$build_dir"
  if [[ ! -d $reference ]]; then
    command -v git >/dev/null || die "$exit_user" "this benchmark needs Git, to build commit $reference_commit."
    git -C "$root" cat-file -e "$reference_commit^{commit}" 2>/dev/null ||
      die "$exit_user" "this benchmark compares with commit $reference_commit, which $root does not have." \
        "Use a Git clone with its history; 'git fetch --unshallow' completes a shallow one."
    rm -rf -- "$reference.partial"
    mkdir -p -- "$reference.partial/build/deps"
    git -C "$root" archive "$reference_commit" | tar -x -C "$reference.partial"
    touch -- "$reference.partial/build/deps/.no-rtl"
    mv -- "$reference.partial" "$reference"
  fi
  unlock
  env -u VP_BUILD_DIR -u VP_DEPS_DIR "$reference/vp" --version >/dev/null || exit
}
