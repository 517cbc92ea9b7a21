# Source this to set up and build. It sets $root and $build_dir, and makes any failing command exit with 3.
#
#   set_up run
#   build -DVP_BENCHMARKS=ON some_target
#   exec "$build_dir/bin/some_target"
#
# shellcheck shell=bash
source "${BASH_SOURCE[0]%/*}/common.sh"
source "${BASH_SOURCE[0]%/*}/downloads.sh"

build_dir=${VP_BUILD_DIR:-build/main}
[[ $build_dir == /* ]] || build_dir=$root/$build_dir
build_dir=$(realpath --canonicalize-missing -- "$build_dir")

# set_up GROUP...
set_up() { "$root/scripts/setup" "$@" || exit; }

# require_rtl WHAT: for what cannot do with the C++ models alone.
require_rtl() { has_rtl || die "$exit_fault" "$1 needs the RTL, which set-up could not fetch; the reason is above."; }

# One job for each processor, as far as free memory allows.
job_count() {
  if [[ -n ${VP_BUILD_JOBS:-} ]]; then
    [[ $VP_BUILD_JOBS =~ ^[1-9][0-9]*$ ]] || die "$exit_user" "VP_BUILD_JOBS is '$VP_BUILD_JOBS', not a positive number"
    echo "$VP_BUILD_JOBS"
    return
  fi
  local kib_per_job=$((1200 * 1024)) jobs key kib limit
  jobs=$(nproc)
  while read -r key kib _ && [[ $key != MemAvailable: ]]; do :; done </proc/meminfo
  if { read -r limit </sys/fs/cgroup/memory.max; } 2>/dev/null && [[ $limit != max ]] && ((limit / 1024 < kib)); then
    kib=$((limit / 1024))
  fi
  ((jobs <= kib / kib_per_job)) || jobs=$((kib / kib_per_job))
  echo $((jobs > 0 ? jobs : 1))
}

# Passes on CMake's and Ninja's output, less what they print when nothing is stale. On a terminal, steps share a line.
show_progress() {
  local line erase='' step='^(\[[0-9]+/[0-9]+\]|--) '
  while IFS= read -r line; do
    case $line in
      "ninja: Entering directory"* | "ninja: no work to do." | *"] Re-checking globbed directories...") continue ;;
      "Not searching for unused variables"*) continue ;;
    esac
    if [[ -t 1 && $line =~ $step ]]; then
      erase=$'\r\e[K'
      printf '%s%.79s' "$erase" "$line"
    else
      printf '%s%s\n' "$erase" "$line"
      erase=''
    fi
  done
  printf '%s' "$erase"
}

# configure [-DNAME=VALUE]...: runs CMake unless the build folder has these settings. It keeps all others.
configure() {
  local verilator_root=$deps/verilator/share/verilator cache='' fresh=() stale=0 setting
  [[ -z ${VP_VERILATOR_ROOT:-} ]] || verilator_root=$(realpath -- "$VP_VERILATOR_ROOT")
  [[ ! -f $build_dir/CMakeCache.txt ]] ||
    cache=$(sed -nE 's/^(VP_\w+|CMAKE_HOME_DIRECTORY|CMAKE_CACHEFILE_DIR):\w+=/-D\1=/p' "$build_dir/CMakeCache.txt")
  cache=$'\n'$cache$'\n'

  # CMake remembers what it found under these paths, so a change to one needs a new cache. Our switches carry over.
  for setting in "CMAKE_HOME_DIRECTORY=$root" "CMAKE_CACHEFILE_DIR=$build_dir" "VP_DEPS=$deps" \
    "VP_VERILATOR_ROOT=$verilator_root"; do
    [[ $cache == *$'\n'"-D$setting"$'\n'* ]] || mapfile -t fresh < <(echo --fresh && sed -nE '/=(ON|OFF)$/p' <<<"$cache")
  done
  for setting; do
    [[ $cache == *$'\n'"$setting"$'\n'* ]] || stale=1
  done
  ((stale || ${#fresh[@]})) || [[ ! -f $build_dir/build.ninja ]] || return 0

  say "Configuring $build_dir. A first build takes several minutes."
  rm -f -- "$build_dir/build.ninja" # If CMake stops half way, the old rules must not pass for the new cache's.
  ((${#fresh[@]} == 0)) || rm -f -- "$build_dir/.ninja_deps" # It names files in a place that we may not be able to read.
  cmake -G Ninja --no-warn-unused-cli -S "$root" -B "$build_dir" "${fresh[@]}" "-DVP_DEPS:PATH=$deps" \
    "-DVP_VERILATOR_ROOT:PATH=$verilator_root" "$@" 2>&1 | show_progress >&2
}

run_ninja() { NINJA_STATUS='[%f/%t] ' ninja -C "$build_dir" "$@" </dev/null 2>&1 | show_progress >&2; }

# Ninja Verilates by the old rules before it makes new ones, which fails once a design has gained a file or a patch.
renew_rules() {
  ! ninja -C "$build_dir" build.ninja </dev/null &>/dev/null || return 1
  say "The build rules are out of date. Configuring again."
  cmake -S "$root" -B "$build_dir" </dev/null 2>&1 | show_progress >&2
}

# build [-DNAME=VALUE]... TARGET...: silent if nothing is stale. It leaves standard input and output alone.
# Unless VP_RTL is given, it builds the RTL if set-up has fetched that.
build() {
  local settings=() jobs
  while [[ ${1:-} == -D* ]]; do
    settings+=("$1")
    shift
  done
  jobs=$(job_count) || exit
  lock "$build_dir"
  if [[ ${settings[*]} != *-DVP_RTL=* ]]; then
    if has_rtl; then settings+=(-DVP_RTL=ON); else settings+=(-DVP_RTL=OFF); fi
  fi
  configure "${settings[@]}" </dev/null || die "$exit_fault" "CMake could not configure $build_dir; its reason is above."
  run_ninja -j "$jobs" "$@" || { renew_rules && run_ninja -j "$jobs" "$@"; } ||
    die "$exit_fault" "building $* failed; the reason is above."
  unlock
}
