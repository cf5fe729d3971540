# shellcheck shell=bash disable=SC2034
# Shared by the scripts in this folder. Nothing here reads standard input or writes to standard output.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cores=$(nproc)

build_packages=(g++ cmake ninja-build pkg-config libabsl-dev libarchive-dev libcli11-dev libeigen3-dev
  libfmt-dev libhwloc-dev libhwy-dev libisal-dev libjemalloc-dev libmetis-dev librdkafka-dev
  libsimdjson-dev libxxhash-dev nlohmann-json3-dev)
test_packages=("${build_packages[@]}" libbenchmark-dev libgmock-dev libgtest-dev libigraph-dev)

say() { echo "$(basename "$0"): $*" >&2; }

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt here, so taking it that these are installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "packages are missing; as root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# configure PRESET [CMAKE_OPTION...]. A build folder that exists keeps its generator.
configure() {
  local generator="Unix Makefiles"
  if command -v ninja >/dev/null; then generator=Ninja; fi
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-$generator} cmake -S "$root" --log-level=WARNING --preset "$@" </dev/null >&2
}

python_bin=$root/build/python/bin

# install_python_packages [PACKAGE...]. Installs those and perf/compare's own into build/python, once.
# shellcheck disable=SC2120
install_python_packages() {
  local venv=${python_bin%/bin} requirements=$root/perf/compare/requirements.txt stamp
  stamp=$venv/installed-$(cat "$requirements" - <<<"$*" | cksum | cut -d ' ' -f 1)
  [[ ! -e $stamp ]] || return 0
  mkdir -p "$venv"
  (
    flock 9
    if [[ ! -x $python_bin/pip ]]; then
      python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
      if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        say "Python 3.11 or later is needed; put one first in PATH as python3"
        exit 1
      fi
      python3 -m venv "$venv"
    fi
    say "installing Python packages in $venv"
    "$python_bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements" "$@"
    touch "$stamp"
  ) 9>"$venv/.lock" </dev/null >&2
}
