#!/bin/sh
# Installs the system packages of the sandbox, if any is missing. See docs/sandbox-setup.md.
#
#   --tests             also those that only the tests need
#   --allow-namespaces  where AppArmor keeps them from bubblewrap, allow them until the next boot
#   --check             change nothing
#
# Exits with 1 if bubblewrap or strace is still missing, or bubblewrap does not start.
set -u

programs="bwrap strace faketime" allow=no check=no
for option; do
  case $option in
    --tests) programs="$programs node npm curl" ;;
    --allow-namespaces) allow=yes ;;
    --check) check=yes ;;
    *) echo "setup: unknown option $option" >&2; exit 2 ;;
  esac
done

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

if [ "$(uname -s)" != Linux ]; then
  say "bubblewrap and strace exist only on Linux. Here, scan --sandbox needs Docker: see docs/sandbox-setup.md."
  exit 1
fi

manager=
for candidate in apt-get dnf yum zypper pacman apk; do
  if has $candidate; then manager=$candidate; break; fi
done
case $manager in
  apt-get) install="apt-get install -qy --no-install-recommends" ;;
  dnf | yum) install="$manager install -y" ;;
  zypper) install="zypper --non-interactive install" ;;
  pacman) install="pacman -S --needed --noconfirm" ;;
  apk) install="apk add" ;;
esac

missing() {
  for program in $programs; do
    has "$program" || case $program:$manager in
      bwrap:*) printf ' bubblewrap' ;;
      faketime:apt-get) printf ' faketime' ;;
      faketime:*) printf ' libfaketime' ;;
      node:zypper) printf ' nodejs-default' ;;
      npm:zypper) printf ' npm-default' ;;
      node:*) printf ' nodejs' ;;
      *) printf ' %s' "$program" ;;
    esac
  done
}

# Sets $sudo. It asks for a password only where someone can type one.
may_change() {
  sudo=
  [ $check = no ] || return 1
  [ "$(id -u)" != 0 ] || return 0
  has sudo || return 1
  sudo="sudo -n"
  sudo -n true 2>/dev/null || { [ -t 0 ] && say "$1 needs root" && sudo -v; }
}

as_root() {
  say "${sudo:+sudo }$*"
  $sudo env DEBIAN_FRONTEND=noninteractive "$@" >&2
}

wanted=$(missing)
# shellcheck disable=SC2086
if [ -n "$wanted" ] && [ -n "$manager" ] && may_change "installing$wanted"; then
  [ "$manager" != apt-get ] || as_root apt-get update -q
  # One package that this system does not offer should not lose the others.
  as_root $install $wanted || for package in $wanted; do as_root $install "$package"; done
  wanted=$(missing)
fi
if [ -n "$wanted" ]; then
  say "missing:$wanted. ${manager:+As root, run: $install$wanted}"
  has bwrap && has strace || { say "scan --sandbox cannot use bubblewrap. All else works."; exit 1; }
fi

# As in the sandbox: a private network, and one bubblewrap inside another.
starts() {
  said=$(bwrap --unshare-user --unshare-net --uid 0 --gid 0 --cap-add ALL --dev-bind / / \
    bwrap --unshare-user --dev-bind / / true 2>&1)
}
starts && exit 0
if [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ]; then
  if [ $allow = yes ] && may_change "loading an AppArmor profile"; then
    say "letting bubblewrap make user namespaces, until the next boot"
    printf 'abi <abi/4.0>,\nprofile bwrap "%s" flags=(unconfined) {\n  userns,\n}\n' \
      "$(readlink -f "$(command -v bwrap)")" | as_root apparmor_parser --replace --skip-cache
    starts && exit 0
  fi
  remedy="AppArmor keeps user namespaces from it. With sudo rights, run: sh ci/setup.sh --allow-namespaces"
else
  remedy="It needs user namespaces, which most containers forbid. Use a virtual machine or the Docker back end"
fi
say "bubblewrap does not start ($said). $remedy. See docs/sandbox-setup.md."
exit 1
