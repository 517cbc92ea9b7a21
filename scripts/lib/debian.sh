# Finds and installs missing Debian packages.
# shellcheck shell=bash
source "${BASH_SOURCE[0]%/*}/common.sh"

# Prints those of its arguments that are not installed; without dpkg, all of them.
missing_packages() {
  local states package
  states=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$states$'\n' == *$'\n'"$package installed"$'\n'* ]] || echo "$package"
  done
}

is_debian_12() { [[ $(dpkg-query --show --showformat='${Version}' base-files 2>/dev/null || true) == 12.* ]]; }

dpkg_was_interrupted() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n') =~ half-|unpacked|triggers- ]]
}

# Sets as_root to the prefix that gives a command root's rights, or exits with the command for the user to run.
get_permission() {
  as_root=()
  [[ $(id -u) != 0 ]] || return 0
  local update="apt-get update" install="apt-get install --no-install-recommends $*" answer
  command -v sudo >/dev/null ||
    die "$exit_user" "installing packages needs root, and there is no sudo. Run this as root, then try again:" \
      "  $update && $install"

  local by_hand="  sudo $update && sudo $install"
  if [[ -t 0 && -t 2 ]]; then
    as_root=(sudo)
    [[ ${VP_ASSUME_YES:-} != 1 ]] || return 0
    read -r -p "Install the Debian packages with sudo? [y/N] " answer || true
    [[ $answer == [yY] || $answer == [yY][eE][sS] ]] ||
      die "$exit_user" "nothing was installed. To install the packages yourself:" "$by_hand"
  elif [[ ${VP_ASSUME_YES:-} == 1 ]] && sudo -n true 2>/dev/null; then
    as_root=(sudo -n)
  else
    die "$exit_user" "installing packages needs sudo, and there is no terminal to ask on. Run this, then try again:" \
      "$by_hand" "Where sudo needs no password, VP_ASSUME_YES=1 lets set-up use it."
  fi
}

apt_get() { "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "$@"; }

install_packages() {
  # One unreachable source of the user's own must not stop us; if ours are unreachable, the install says so.
  apt_get update || true
  if dpkg_was_interrupted; then
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive dpkg --configure --pending || true
    apt_get install --yes --no-install-recommends --no-remove --fix-broken || true
  fi
  apt_get install --yes --no-install-recommends "$@" ||
    die "$exit_fault" "apt-get could not install the packages; its reason is above. Fix that and try again."
}

# Debian starts a daemon when it is installed, and at each boot. Tests start their own.
retire_daemon() {
  "${as_root[@]}" update-rc.d "$1" disable
  "${as_root[@]}" invoke-rc.d --quiet "$1" stop
}
