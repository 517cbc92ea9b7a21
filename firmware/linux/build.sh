#!/usr/bin/env bash
# Usage: build.sh FOLDER
# Builds Linux from Debian's packages in FOLDER, unless that is done, and prints the folder of the results: start.elf,
# vmlinux, initramfs.cpio, and in bin/ the programs that this holds.
set -Eeuo pipefail
shopt -s nullglob
export LC_ALL=C

here=$(dirname -- "$(readlink -f -- "$0")")
sdk=$here/../sdk/include
kernel_archive=/usr/src/linux-source-6.1.tar.xz
opensbi=/usr/lib/riscv64-linux-gnu/opensbi/generic/fw_jump
busybox_archive=pool/main/b/busybox/busybox_1.35.0.orig.tar.bz2
busybox_sha256=faeeb244c35a348a334f4a59e44626ee870fb07b6884d68c10ae8bc19f83a694
busybox_features=(
  STATIC LFS SHOW_USAGE LONG_OPTS SH_IS_ASH ASH_ECHO ASH_PRINTF ASH_TEST ASH_JOB_CONTROL ASH_BASH_COMPAT ASH_CMDCMD
  ASH_INTERNAL_GLOB FEATURE_SH_MATH FEATURE_SH_MATH_64 FEATURE_SH_EXTRA_QUIET FEATURE_FANCY_ECHO FEATURE_FANCY_HEAD
  FEATURE_FANCY_TAIL FEATURE_LS_SORTFILES FEATURE_TASKSET_FANCY FEATURE_TASKSET_CPULIST FLOAT_DURATION TEST1
  USE_BB_PWD_GRP FEATURE_SYSLOG
)
cross=riscv64-linux-gnu-
# Each of our programs has addresses of its own, so that a PC names one function. The scenarios' programs lie lower.
next_base=$((0x60000000))

# Nothing of this machine goes into the results.
export KBUILD_BUILD_USER=vp KBUILD_BUILD_HOST=vp KBUILD_BUILD_VERSION=1 KBUILD_BUILD_TIMESTAMP=1970-01-01
export KCONFIG_NOTIMESTAMP=1
unset MAKEFLAGS KBUILD_OUTPUT CFLAGS LDFLAGS CPPFLAGS

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 3
}

# step TITLE COMMAND...: keeps the command's output for a failure, and shows a line of progress.
step() {
  local title="Building Linux: $1" count=0
  shift
  [[ -t 2 ]] || echo "$title" >&2
  "$@" 2>&1 </dev/null | tee build.log | while read -r _; do
    [[ ! -t 2 ]] || printf '\r\e[K%s, %d files' "$title" $((++count)) >&2
  done
  [[ ! -t 2 ]] || printf '\r\e[K' >&2
}

# The versions of Debian's files, by their sizes and times.
state_of() { stat --dereference --format '%s %Y' -- "$@"; }

state_of_compiler() { state_of "$(command -v ${cross}gcc)" /usr/riscv64-linux-gnu/lib/libc.a; }

kernel_make() { make -C kernel -j "${VP_BUILD_JOBS:-$(nproc)}" ARCH=riscv CROSS_COMPILE=$cross "$@"; }

unpack_kernel() {
  rm -rf kernel kernel.state
  mkdir kernel
  # Half of the source is for graphics, networks and sound.
  tar -C kernel --strip-components=1 -xf $kernel_archive --exclude='*/drivers/'{gpu,net,media,staging,scsi}'/*.[ch]' \
    --exclude='linux-source-6.1/sound/*.[ch]' --exclude='*/boot/dts/*.dts*' --exclude='*/tools/'{perf,testing}
  echo 'obj-y += apmu/' >>kernel/drivers/misc/Makefile
  state_of $kernel_archive >kernel.state
}

build_kernel() {
  local driver=kernel/drivers/misc/apmu
  rm -rf $driver
  mkdir -p $driver
  cp -R "$here"/driver/. $driver
  cp -R "$sdk" $driver/include
  if ! cmp -s "$here/kernel.config" kernel/vp.config; then
    rm -f kernel/vp.config
    kernel_make tinyconfig
    cat "$here/kernel.config" >>kernel/.config
    kernel_make olddefconfig
    cp "$here/kernel.config" kernel/vp.config
  fi
  kernel_make vmlinux
}

# Debian 12 has no BusyBox for RISC-V, so this takes its source from the mirror that apt uses.
fetch_busybox() {
  local mirror
  # shellcheck disable=SC2016 # The variable is apt's.
  for mirror in $(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 == "bookworm" || $1 == "oldstable" { print $2 }' | sort -u); do
    /usr/lib/apt/apt-helper download-file "$mirror$busybox_archive" "$PWD/busybox.part" SHA256:$busybox_sha256 || continue
    mv busybox.part busybox.tar.bz2
    return
  done
  echo "no mirror of Debian 12 in apt's sources gave $busybox_archive; put it at $PWD/busybox.tar.bz2"
  return 1
}

build_busybox() {
  local option
  rm -rf busybox busybox.state
  mkdir busybox
  tar -C busybox --strip-components=1 -xf busybox.tar.bz2
  make -C busybox allnoconfig
  for option in "${busybox_features[@]}" $(tr '[:lower:]' '[:upper:]' <"$here/busybox.applets"); do
    sed -i "s/^# CONFIG_$option is not set/CONFIG_$option=y/" busybox/.config
  done
  make -C busybox oldconfig < <(yes '')
  make -C busybox -j "${VP_BUILD_JOBS:-$(nproc)}" CROSS_COMPILE=$cross \
    CONFIG_EXTRA_LDFLAGS="-Wl,-Ttext-segment=$(printf %#x $next_base)" busybox
  busybox_state >busybox.state
}

busybox_state() {
  echo "${busybox_features[*]}"
  state_of_compiler
  cat "$here/busybox.applets"
}

build_programs() {
  local source htif
  mkdir -p new/bin
  cp kernel/vmlinux new
  cp busybox/busybox_unstripped new/bin/busybox
  for source in "$here/init.c" "$here"/tools/*.c; do
    next_base=$((next_base + 0x1000000))
    ${cross}gcc -static -Os -Wall -Wextra -I "$sdk" -I "$here" -Wl,--gc-sections \
      -Wl,-Ttext-segment="$(printf %#x $next_base)" -o "new/bin/$(basename "$source" .c)" "$source"
  done
  # OpenSBI powers off with a store to the second word of this section.
  htif=$(${cross}objdump -h $opensbi.elf | awk '$2 == ".htif" { print $4 }')
  ${cross}gcc -static -nostdlib -DOPENSBI_FILE="\"$opensbi.bin\"" -o new/start.elf "$here/start.S" \
    -Wl,-n,--build-id=none,--no-warn-rwx-segments,--defsym=tohost="0x$htif+8" \
    -Wl,--section-start=.opensbi="$(address_of OPENSBI)",-Ttext="$(address_of START)"
}

address_of() { awk -v name="VP_LINUX_$1" '$2 == name { print $3 }' "$here/layout.h"; }

pack_initramfs() {
  local name
  rm -rf stripped
  mkdir stripped
  {
    printf 'dir /%s 755 0 0\n' bin dev etc proc root sys
    printf '%s\n' 'dir /tmp 1777 0 0' 'nod /dev/console 600 0 0 c 5 1' 'slink /init bin/init 777 0 0'
    printf '%s\n' 'root:x:0:0::/root:/bin/sh' 'nobody:x:65534:65534::/:/bin/false' >stripped/passwd
    echo 'file /etc/passwd stripped/passwd 644 0 0'
    for name in new/bin/*; do
      ${cross}strip -o "stripped/${name##*/}" "$name"
      echo "file /bin/${name##*/} stripped/${name##*/} 755 0 0"
    done
    for name in sh '[' $(<"$here/busybox.applets"); do echo "slink /bin/$name busybox 777 0 0"; done
  } >initramfs.list
  touch --date=@0 stripped/*
  kernel/usr/gen_init_cpio -t 0 initramfs.list >new/initramfs.cpio
}

missing=()
for tool in ${cross}gcc bc bison bzip2 dtc flex gcc make xz; do command -v "$tool" >/dev/null || missing+=("$tool"); done
for file in $kernel_archive $opensbi.bin /usr/riscv64-linux-gnu/lib/libc.a; do [[ -f $file ]] || missing+=("$file"); done
((${#missing[@]} == 0)) || fail "Linux cannot be built without ${missing[*]}. Install these Debian packages: $(<"$here/packages")"

mkdir -p -- "$1"
cd -- "$1"
system=$PWD/system-$({
  state_of $kernel_archive $opensbi.bin
  state_of_compiler
  find "$here" "$sdk" -type f -print0 | sort -z | xargs -0 cat
} | sha256sum | cut -c 1-32)

if [[ ! -d $system ]]; then
  exec 9>lock
  flock --nonblock 9 || { echo "Waiting for another command that is building Linux" >&2 && flock 9; }
fi
if [[ ! -d $system ]]; then
  trap '((BASH_SUBSHELL)) || { tail -n 40 build.log >&2; fail "Linux could not be built; the end of its log is above"; }' ERR
  find . -maxdepth 1 -name 'system-*' -mtime +30 -exec rm -rf {} +
  # The kernel's makefiles refuse such a path, so there its tree is not kept.
  if [[ $PWD == *[\ :]* ]]; then
    scratch=$(mktemp -d)
    trap 'rm -rf -- "$scratch"' EXIT
    cd -- "$scratch"
  fi
  [[ -f kernel/vmlinux ]] || echo "Linux is built once, for ${system%/*}. That takes about five minutes on one processor." >&2
  [[ -f busybox.tar.bz2 ]] || step "fetching BusyBox" fetch_busybox
  cmp -s kernel.state <(state_of $kernel_archive) || step "unpacking the kernel" unpack_kernel
  step "the kernel" build_kernel
  cmp -s busybox.state <(busybox_state) || step BusyBox build_busybox
  rm -rf new
  step "its programs" build_programs
  step "the initramfs" pack_initramfs
  rm -rf -- "$system.part"
  mv new "$system.part"
  mv -- "$system.part" "$system"
fi
touch "$system" 2>/dev/null || true # A shared cache may be read-only.
echo "$system"
