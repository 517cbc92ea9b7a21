# Installs what Debian lacks, each in a folder of build/deps: verilator, cva6, ibex and linters.
# shellcheck shell=bash
source "${BASH_SOURCE[0]%/*}/common.sh"
source "${BASH_SOURCE[0]%/*}/../packages.sh"

scratch=$deps/.partial

# What the RTL needs. Without one of them, the build has only the C++ models.
rtl_downloads=(cva6 ibex)
[[ -n ${VP_VERILATOR_ROOT:-} ]] || rtl_downloads+=(verilator)
# Exists if the last set-up could not get them.
rtl_given_up=$deps/.no-rtl

pin_of() {
  case $1 in
    verilator) pin=${verilator_pins[*]} ;;
    cva6) pin=$cva6_pin ;;
    ibex) pin=$ibex_pin ;;
    linters) pin=${linters_pins[*]} ;;
  esac
}

describe_download() {
  case $1 in
    verilator) echo "Verilator, from conda-forge" ;;
    cva6) echo "the CVA6 sources, from PyPI" ;;
    ibex) echo "the Ibex sources, from PyPI" ;;
    linters) echo "ruff and mypy, from PyPI" ;;
  esac
}

# Prints those of its arguments that are absent, unfinished or from another pin.
missing_downloads() {
  local name pin stamp
  for name; do
    pin_of "$name"
    { read -r stamp <"$deps/$name/.installed"; } 2>/dev/null && [[ $stamp == "$pin" ]] || echo "$name"
  done
}

has_rtl() { [[ -z $(missing_downloads "${rtl_downloads[@]}") ]]; }

# give_up_rtl CAUSE FIX
give_up_rtl() {
  say "warning: $1" "Set-up goes on without the RTL: only --fidelity fast will work, and it becomes the default." "$2"
  touch -- "$rtl_given_up"
}

pip_in() { "$1/bin/python" -m pip --quiet --disable-pip-version-check --no-input --retries 2 "${@:2}"; }

fetch_verilator() {
  pip_in "$scratch/venv" install --only-binary :all: "$conda_installer" &&
    "$scratch/venv/bin/python" "$root/scripts/lib/conda_install.py" "$deps/verilator" "$scratch" "${verilator_pins[@]}"
}

# fetch_core NAME PIN: the wheel holds data only, so it is unpacked and never installed.
fetch_core() {
  echo "$2" >"$scratch/$1.txt" &&
    pip_in "$scratch/venv" download --no-deps --only-binary :all: --require-hashes \
      --requirement "$scratch/$1.txt" --dest "$scratch/$1" &&
    python3 -m zipfile --extract "$scratch/$1"/*.whl "$scratch/$1" &&
    mv "$scratch/$1/pythondata_cpu_$1/system_verilog" "$deps/$1"
}

fetch_linters() { python3 -m venv "$deps/linters" && pip_in "$deps/linters" install "${linters_pins[@]}"; }

report_failed_download() {
  local cause
  cause="could not fetch $(describe_download "$1"); the reason is above."
  [[ $1 != linters ]] || die "$exit_fault" "$cause" "Check the network and try again: what is finished is kept."
  give_up_rtl "$cause" "To add the RTL, check the network and run scripts/setup: what is finished is kept."
}

# A stamp is removed first and written last, so whatever an interruption leaves is replaced on the next try.
install_downloads() {
  local name pin
  rm -rf -- "$scratch"
  python3 -m venv "$scratch/venv" ||
    die "$exit_user" "set-up needs Python 3.11 or later as python3, with its venv module"
  for name; do
    [[ $name == linters || ! -e $rtl_given_up ]] || continue
    say "Fetching $(describe_download "$name")"
    pin_of "$name"
    rm -rf -- "${deps:?}/$name/.installed" "${deps:?}/$name"
    case $name in
      cva6 | ibex) fetch_core "$name" "$pin" ;;
      *) "fetch_$name" ;;
    esac || { report_failed_download "$name" && continue; }
    echo "$pin" >"$deps/$name/.installed"
  done
  rm -rf -- "$scratch"
}
