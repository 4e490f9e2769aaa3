# shellcheck shell=bash
# What examples/run, tests/run, benchmarks/run and .ci/run share: installing what is missing, and building.
# Everything here writes to stderr alone.
#
#   GPUTOOLS_BUILD_DIR  where to build; by default build/, and build-tests/ for tests/run
#   GPUTOOLS_TOOLS_DIR  where to keep packages from conda-forge; by default gputools-tools in the user's cache folder
#   GPUTOOLS_OFFLINE=1  install nothing, and leave out the parts that lack a tool

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${GPUTOOLS_BUILD_DIR:-$root/build}")
tools=${GPUTOOLS_TOOLS_DIR:-${XDG_CACHE_HOME:-${HOME:-$root}/.cache}/gputools-tools}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
missing=()

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0#./}: $*"
  exit 1
}

# Whether there is a command, an absolute path, a <header> or a libname.so.N of this name.
present() {
  case $1 in
    /*) compgen -G "$1" >/dev/null ;;
    \<*\>) [[ -e /usr/include/${1:1:-1} || -e /usr/local/include/${1:1:-1} ]] ;;
    lib*.so*) [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]] ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

# need PACKAGE [SIGN...] notes PACKAGE as missing unless it is installed, or a SIGN shows that something stands for it.
need() {
  local package=$1 sign
  for sign in "${@:2}"; do
    if present "$sign"; then return; fi
  done
  if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]]; then return; fi
  [[ " ${missing[*]} " == *" $package "* ]] || missing+=("$package")
}

# Calls `need` with each line of the file `packages` in each of the folders given.
need_packages_of() {
  local folder line words
  for folder in "$@"; do
    [[ -f $folder/packages ]] || continue
    while IFS= read -r line || [[ -n $line ]]; do
      read -ra words <<<"${line%%#*}"
      if ((${#words[@]} > 0)); then need "${words[@]}"; fi
    done <"$folder/packages"
  done
}

has_gpu() { present /dev/nvidiactl || present /dev/dxg || present '/dev/dri/renderD*'; }

# A compiler, CMake, and a device to run on.
need_basics() {
  need g++ "${CXX:-c++}" g++ clang++
  need cmake cmake
  need ninja-build ninja make
  need opencl-clhpp-headers '<CL/opencl.hpp>'
  need ocl-icd-libopencl1 libOpenCL.so.1
  if has_gpu; then
    need pocl-opencl-icd '/etc/OpenCL/vendors/*.icd'
  else
    need pocl-opencl-icd '/etc/OpenCL/vendors/pocl*.icd'
  fi
}

# Installs what `need` has noted. Fails, having said what is lacking, if it cannot.
install_missing() {
  ((${#missing[@]} > 0)) || return 0
  local packages=("${missing[@]}") apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
  missing=()
  if ((EUID != 0)); then apt=(sudo "${apt[@]}"); fi
  if [[ ${GPUTOOLS_OFFLINE:-} != 1 ]] && present apt-get && present "${apt[0]}"; then
    say "Installing ${packages[*]}"
    # Standard input is kept for the program that the user asked for.
    "${apt[@]}" update >&2 </dev/null || true
    if "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >&2 </dev/null; then return; fi
  fi
  say "These Debian packages, or their like, are missing and were not installed: ${packages[*]}"
  return 1
}

# Runs the script `prepare` in each of the folders given that has one.
prepare() {
  local folder status=0
  for folder in "$@"; do
    if [[ -x $folder/prepare ]]; then (cd "$folder" && ./prepare >&2 </dev/null) || status=1; fi
  done
  return "$status"
}

# Installs and prepares for the folders given as far as it can. CMake leaves out those that still lack a tool.
set_up_optional() {
  need_packages_of "$@"
  install_missing || true
  if [[ ${GPUTOOLS_OFFLINE:-} != 1 ]]; then prepare "$@" || say "Going on without what could not be prepared"; fi
}

# conda_package NAME SPEC prints the folder that holds this package of conda-forge, having installed it if need be.
conda_package() {
  local prefix=$tools/$1
  if [[ ! -f $prefix/.installed ]]; then
    [[ ${GPUTOOLS_OFFLINE:-} != 1 ]] || die "$2 is not in $prefix, and GPUTOOLS_OFFLINE=1"
    present micromamba || die "$2 comes from conda-forge: install micromamba, and put it on the PATH"
    say "Installing $2 in $prefix"
    mkdir -p "$tools"
    flock "$tools" micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$2" \
      >&2 </dev/null || die "could not install $2"
    touch "$prefix/.installed"
  fi
  echo "$prefix"
}

# Configures $build, with any further CMake arguments. Each time, so that a tool installed meanwhile is found.
configure() {
  local generator=() log
  if [[ ! -f $build/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && present ninja; then generator=(-G Ninja); fi
  mkdir -p "$build"
  log=$(flock "$build" cmake -S "$root" -B "$build" "${generator[@]}" "$@" 2>&1 </dev/null) || die "$log"
}

# Configures for the tests. They have a folder of their own, without optimisation, as compiling is most of their time.
configure_tests() {
  local defaults=()
  build=$(realpath -m "${GPUTOOLS_BUILD_DIR:-$root/build-tests}")
  [[ -f $build/CMakeCache.txt ]] || defaults=(-DCMAKE_BUILD_TYPE=None)
  configure "${defaults[@]}" -DGPUTOOLS_BUILD_TESTS=ON
}

# Builds these targets. The lock lets two runs start at once.
build_targets() {
  flock "$build" cmake --build "$build" --parallel "$jobs" --target "$@" >&2 </dev/null
}
