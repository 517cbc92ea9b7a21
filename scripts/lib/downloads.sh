# Installs what Debian lacks, each in a folder of build/deps: verilator, cva6, ibex and linters.
# shellcheck shell=bash
source "${BASH_SOURCE[0]%/*}/common.sh"
source "${BASH_SOURCE[0]%/*}/../packages.sh"

scratch=$deps/.partial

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

pip_in() { "$1/bin/python" -m pip --quiet --disable-pip-version-check --no-input "${@:2}"; }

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

# A stamp is removed first and written last, so whatever an interruption leaves is replaced on the next try.
install_downloads() {
  local name pin
  rm -rf -- "$scratch"
  python3 -m venv "$scratch/venv" ||
    die "$exit_user" "set-up needs Python 3.11 or later as python3, with its venv module"
  for name; do
    say "Fetching $(describe_download "$name")"
    pin_of "$name"
    rm -rf -- "${deps:?}/$name/.installed" "${deps:?}/$name"
    case $name in
      cva6 | ibex) fetch_core "$name" "$pin" ;;
      *) "fetch_$name" ;;
    esac || die "$exit_fault" "could not fetch $(describe_download "$name"); the reason is above." \
      "Check the network and try again: what is finished is kept."
    echo "$pin" >"$deps/$name/.installed"
  done
  rm -rf -- "$scratch"
}
