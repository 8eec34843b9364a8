# shellcheck shell=bash
# Sourced by scripts/run, scripts/test and .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf 'knead: %s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }

# packages GROUP...: those groups of scripts/packages, one name a line.
packages() {
    awk -v wanted=" $* " '
        /^\[/ { on = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
        on && /^[a-z0-9]/ { print $1 }' "$root/scripts/packages"
}

# missing_packages GROUP...: those that are not installed, but for optional ones that apt lacks.
missing_packages() {
    local entry name
    packages "$@" | while read -r entry; do
        name=${entry%\?}
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) != installed* ]] || continue
        [[ $name != "$entry" && -z $(apt-cache madison "$name") ]] || echo "$name"
    done
}

# install_missing GROUP...
install_missing() {
    command -v apt-get >/dev/null ||
        fail "this script is for Debian and Ubuntu; the README has the CMake commands for other systems"
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "packages are missing, and so is sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    # One unreachable third-party source fails the update, though the install may still work.
    "${as_root[@]}" apt-get update -qq >&2 || true
    mapfile -t missing < <(missing_packages "$@")
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        fail "apt-get could not install them; Knead needs Debian 12, Ubuntu 24.04 or later"
}

# configure FOLDER [OPTION...]: quiet unless it fails. An existing folder keeps its generator.
configure() {
    local folder=$1 log
    shift
    log=$(CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" "$@" 2>&1) || fail "$log"
}

# build FOLDER [OPTION...]
build() {
    local folder=$1
    shift
    cmake --build "$folder" --parallel "$(nproc)" "$@" >&2
}

# run_tests FOLDER [OPTION...]
run_tests() {
    local folder=$1
    shift
    ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
}
