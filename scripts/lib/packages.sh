# shellcheck shell=bash
# Installing Debian and Ubuntu packages.

say() { printf 'warpfold: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "this needs root, and sudo is missing; as root, run: $*"
  fi
}

# Installs those of the named packages that are missing, after saying which.
apt_install() {
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing with apt: ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >&2
}

# unpack_sshd FOLDER: OpenSSH's server, for the tests of --remote. It is unpacked and not installed,
# since installing it would open this machine to logins.
unpack_sshd() {
  local folder=$1 update plan packages file
  apt_install openssh-client
  # What was unpacked for another release of the system may not run on this one.
  [[ $(cat "$folder/.system" 2>/dev/null) != "$(cat /etc/os-release)" ]] || return 0
  say "unpacking openssh-server into $folder"
  for update in true "as_root apt-get update -qq"; do # the lists may be stale, or absent
    $update >&2
    rm -rf "$folder"
    mkdir -p "$folder"
    plan=$(apt-get install --simulate --no-install-recommends openssh-server 2>/dev/null) || continue
    mapfile -t packages < <(awk '$1 == "Inst" && $2 ~ /^lib/ && $3 ~ /^\(/ { print $2 }' <<<"$plan")
    (cd "$folder" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" \
      openssh-server libnss-wrapper "${packages[@]}" >&2) || continue
    for file in "$folder"/*.deb; do
      dpkg-deb --extract "$file" "$folder" || die "cannot unpack $file"
    done
    cat /etc/os-release >"$folder/.system"
    return
  done
  die "cannot download openssh-server, which the tests need"
}
