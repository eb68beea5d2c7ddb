# Part of ./dev: runs commands in a minimal Debian, to find what they assume. It needs root.

# Runs a command in a clone of this commit. The root is made anew, unless ROWCALL_ROOT names a folder to keep it in.
in_fresh_root() (
  ((EUID == 0)) || { echo "./dev: a new Debian root needs root" >&2 && exit 1; }
  need_apt debootstrap git ccache
  local root=${ROWCALL_ROOT:-} cache
  if [[ ! $root ]]; then
    root=$(mktemp -d /var/tmp/rowcall-root.XXXXXX)
    trap "rm -rf --one-file-system '$root'" EXIT
    chmod 755 "$root"
  fi
  if [[ ! -e $root/etc/debian_version ]]; then
    step "debootstrap"
    debootstrap --variant=minbase bookworm "$root" >/dev/null
  fi
  [[ -d $root/rowcall ]] || git init --quiet "$root/rowcall"
  git -C "$root/rowcall" fetch --quiet "$PWD" HEAD
  git -C "$root/rowcall" checkout --quiet --detach FETCH_HEAD
  # It reaches the registries as this machine does, and must start no servers as it installs them.
  cp /etc/hosts /etc/resolv.conf "$root/etc"
  cp /etc/ssl/certs/ca-certificates.crt "$root/etc/outer-certificates.crt"
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
  # ccache knows a compiler and its headers by what they are, so the cache can be shared.
  cache=$(ccache --get-config cache_dir)
  mkdir -p "$cache" "$root/root/.cache/ccache" "$root/outer"

  # The mounts end with the namespace.
  unshare --mount bash -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --bind "$2" "$1/root/.cache/ccache"
    mount --bind -o ro . "$1/outer"
    exec chroot "$1" env -i -C /rowcall HOME=/root PATH=/usr/sbin:/usr/bin PIP_CERT=/etc/outer-certificates.crt "${@:3}"
  ' - "$root" "$cache" "$@"
)

test_fresh_root() {
  package build/dist
  in_fresh_root /outer/tests/packaging/in-fresh-root /outer/build/dist
}
