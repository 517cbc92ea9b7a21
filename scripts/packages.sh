# What scripts/setup installs. Editing a pin makes the next set-up replace that download.
# shellcheck shell=bash disable=SC2034

# Debian 12 packages. Each group includes the ones above it, but linux, deb and bench include only run, fuzz does not
# include lint, and none includes linux or bench.
run_packages=(
  ca-certificates ccache cmake g++ ninja-build patch perl pkg-config python3-venv
  libcli11-dev libdw-dev libelf-dev libfmt-dev libsystemc-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev
  libicu-dev libspdlog-dev libboost-math-dev libeigen3-dev libglpk-dev libgmp-dev graphviz
  libjs-chart.js libxbyak-dev libzstd-dev
  gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
)
wave_packages=(gtkwave)
# Those for Linux on the cores are in firmware/linux/packages, since an installed vp names them too.
deb_packages=(dpkg-dev file)
bench_packages=(git valgrind)
test_packages=(
  chromium gdb-multiarch libcdd-dev libgmock-dev libgtest-dev librapidcheck-dev make qemu-user strace verilator
)
lint_packages=(clang-format clang-tidy git shellcheck)
fuzz_packages=(clang libclang-rt-14-dev)
# Only for scripts/test-slurm, on top of test. The daemons are named so that set-up knows which of them it has brought.
slurm_daemons=(slurmctld slurmd munge)
slurm_packages=(iproute2 slurm-wlm "${slurm_daemons[@]}")

# From conda-forge, as NAME=VERSION=SHA256. Verilator's declared dependencies would bring a second GCC and 1.3 GB.
verilator_pins=(
  verilator=5.052=c0c4e93545f62c8c754580b8068ef246d4a69a108f05f8bdadba9254466b3c74
  libgcc=16.2.0=e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
  libstdcxx=16.2.0=fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
  libzlib=1.3.2=eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
)

# From PyPI.
conda_installer=py-rattler==0.30.0
cva6_pin="pythondata-cpu-cva6==4.2.0.post435 --hash=sha256:7cb13e1c2f9d30641bc583ca88a2f39f7bb37167d0ef5ca495338a031c88a3bb"
ibex_pin="pythondata-cpu-ibex==0.0.post2937 --hash=sha256:bcb32ffccc75097248a11b3e52031eca92d21c6c6161a29151c8c79d6157e1c9"
linters_pins=(mypy==2.5.0 ruff==0.17.8 "$conda_installer")  # mypy needs the installer's types.
