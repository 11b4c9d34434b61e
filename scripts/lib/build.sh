# shellcheck shell=bash
# Installs the build's dependencies, and builds. Sourced from the root of the checkout.
#
# With a CUDA Toolkit of 12.8 or later that works on a Debian or Ubuntu machine, the other
# dependencies come from apt. Otherwise all of them, the toolkit too, come from conda-forge, into a
# folder of the user's cache. WARPFOLD_DEPENDENCIES=apt or conda overrides the choice.
source scripts/lib/packages.sh

# A script sets this to leave out Qt and GoogleTest.
engine_only=false
# A script sets this to pass CMake options in addition to the preset's.
cmake_options=()

at_least() { [[ $(printf '%s\n' "$2" "$1" | sort -V | head -n 1) == "$2" ]]; }

# Each nvcc works only with some versions of g++ and glibc: 12.8 fails on the <math.h> of glibc
# 2.41, and 13.0 on that of 2.42. Success is remembered until one of the three changes.
nvcc_compiles() {
  local nvcc=$1 versions folder errors status=0
  versions=$("$nvcc" --version && "${CUDAHOSTCXX:-g++}" --version && getconf GNU_LIBC_VERSION)
  [[ $(cat .cache/working-nvcc 2>/dev/null) != "$nvcc $versions" ]] || return 0
  folder=$(mktemp -d)
  printf '#include <cmath>\n#include <string>\n__global__ void kernel() {}\n' >"$folder/trial.cu"
  errors=$("$nvcc" ${CUDAHOSTCXX:+-ccbin "$CUDAHOSTCXX"} -std=c++20 -c "$folder/trial.cu" \
    -o "$folder/trial.o" 2>&1) || status=$?
  rm -r "$folder"
  if ((status != 0)); then
    say "$nvcc cannot compile on this system: $(grep -m 1 -i error <<<"$errors" || echo "$errors")"
    return 1
  fi
  mkdir -p .cache
  echo "$nvcc $versions" >.cache/working-nvcc
}

# Prints the path of the first nvcc that is new enough and works.
find_nvcc() {
  local nvcc version tried=:
  for nvcc in "${CUDACXX:-}" "${CUDA_HOME:-}/bin/nvcc" "$(command -v nvcc)" /usr/local/cuda{,-*}/bin/nvcc; do
    [[ -x $nvcc && $tried != *:"$(realpath "$nvcc")":* ]] || continue
    tried+=$(realpath "$nvcc"):
    version=$("$nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
    if at_least "$version" 12.8 && apt_install g++ && nvcc_compiles "$nvcc"; then
      echo "$nvcc"
      return
    fi
  done
  return 1
}

# Older releases than these lack Qt 6.4 or CMake 3.25.
apt_is_new_enough() (
  [[ -r /etc/os-release ]] && command -v apt-get >/dev/null || return 1
  # shellcheck disable=SC1091 # not a file of the project
  source /etc/os-release
  case $ID in
    debian) at_least "${VERSION_ID:-99}" 12 ;;
    ubuntu) at_least "$VERSION_ID" 24.04 ;;
    *) [[ ${UBUNTU_CODENAME:-} != @(focal|jammy) ]] ;;
  esac
)

use_apt() {
  CUDACXX=$(find_nvcc) || die "no working CUDA Toolkit of 12.8 or later was found; set CUDA_HOME to one"
  export CUDACXX
  local packages=(g++ cmake ninja-build libcli11-dev libfmt-dev nlohmann-json3-dev zlib1g-dev
    libtomlplusplus-dev)
  if ! $engine_only; then
    packages+=(libgtest-dev libgmock-dev qt6-base-dev qt6-charts-dev qt6-svg-dev qt6-qpa-plugins
      libgl-dev libgif-dev fonts-dejavu-core)
    # Later releases have Qt's OpenGL headers in qt6-base-dev.
    if grep -qs bookworm /etc/os-release; then
      packages+=(libqt6opengl6-dev)
    fi
  fi
  apt_install "${packages[@]}" "$@"
}

# The newest toolkit that the driver can run, from 12.8 to the newest that Warpfold is tested with.
toolkit_for_driver() {
  local newest=13.2 supported
  supported=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: *\([0-9.]*\).*/\1/p' || true)
  if [[ -z $supported ]] || at_least "$supported" "$newest"; then
    echo "$newest"
  elif at_least "$supported" 12.8; then
    echo "$supported"
  else
    echo 12.8 # which any driver of the 12 series can run
  fi
}

find_conda() { command -v micromamba || command -v mamba || command -v conda; }

# conda_install PREFIX SIZE packages...
conda_install() {
  local prefix=$1 size=$2 tool
  shift 2
  [[ $(cat "$prefix/.warpfold" 2>/dev/null) != "$*" ]] || return 0
  tool=$(find_conda) ||
    die "there is no micromamba or conda to fetch what this system lacks ($*);" \
      "install either (https://mamba.readthedocs.io) and run this again"
  say "installing from conda-forge into $prefix ($size): $*"
  rm -rf "$prefix"
  "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/.warpfold"
}

use_conda() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/warpfold/conda
  local packages=("cuda-version=${WARPFOLD_CUDA_VERSION:-$(toolkit_for_driver)}" cuda-nvcc
    cuda-cudart-static cuda-nvrtc-dev cuda-nvtx-dev cuda-nvdisasm cuda-cupti-dev gxx=14 cmake ninja
    cli11 fmt nlohmann_json tomlplusplus zlib)
  if $engine_only; then
    conda_install "$prefix-engine" "about 2 GB" "${packages[@]}"
    prefix+=-engine
  else
    conda_install "$prefix" "about 3 GB" "${packages[@]}" \
      gtest gmock qt6-main qt6-charts libgl-devel giflib fonts-conda-forge
  fi
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
  export CXX=$prefix/bin/g++ CUDAHOSTCXX=$prefix/bin/g++ CUDACXX=$prefix/bin/nvcc
  export LDFLAGS="-Wl,-rpath,$prefix/lib -Wl,-rpath-link,$prefix/lib"
  unset CUDA_HOME
  if (($# > 0)) && command -v apt-get >/dev/null; then
    apt_install "$@"
  fi
}

# get_dependencies [further apt packages...]. Sets `provider` to apt or conda.
get_dependencies() {
  provider=${WARPFOLD_DEPENDENCIES:-}
  if [[ -z $provider ]]; then
    provider=conda
    if apt_is_new_enough && find_nvcc >/dev/null; then
      provider=apt
    fi
  fi
  case $provider in
    apt) use_apt "$@" ;;
    conda) use_conda "$@" ;;
    *) die "WARPFOLD_DEPENDENCIES is '$provider'; choose apt or conda" ;;
  esac
}

# After get_dependencies: puts an sshd for the --remote tests where loopback-sshd looks for it.
get_sshd() {
  if [[ $provider == apt ]]; then
    unpack_sshd "$PWD/.cache/sshd"
  else
    conda_install "$PWD/.cache/sshd" "under 100 MB" openssh nss_wrapper
  fi
}

# The Python of the tests, with NumPy and PyTorch for the CPU, in .cache/python.
# Debian's PyTorch is older and slower to install, so it is the second choice.
get_python() {
  local prefix=$PWD/.cache/python
  if ! find_conda >/dev/null && apt-cache show python3-torch >/dev/null 2>&1; then
    apt_install python3-{venv,torch,numpy,pandas,matplotlib,cloudpickle,ipython,pytest,hatchling,pip}
    [[ -x $prefix/bin/python ]] || /usr/bin/python3 -m venv --without-pip --system-site-packages "$prefix"
  else
    conda_install "$prefix" "about 1.5 GB" 'pytorch-cpu=*=cpu_generic*' numpy pandas matplotlib-base \
      cloudpickle ipython pytest hatchling pip
  fi
}

folder_of() { if [[ $1 == release ]]; then echo build; else echo "build-$1"; fi; }

# build PRESET [targets...]. All it prints goes to standard error, which leaves standard output to
# the program that runs afterwards.
build() {
  local preset=$1 folder options=("${cmake_options[@]}")
  shift
  folder=$(folder_of "$preset")
  for name in WARPFOLD_WERROR WARPFOLD_CCCL_DIR WARPFOLD_LIBRARY_KERNELS; do
    [[ -z ${!name+set} ]] || options+=("-D$name=${!name}")
  done
  # CMake caches what it detects, so configure from scratch if the compilers or targets change.
  local compilers
  compilers="$CUDACXX ${CXX:-} ${CUDAARCHS:-}$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -u || true)"
  if [[ -e $folder/.compilers && $(<"$folder/.compilers") != "$compilers" ]]; then
    options+=(--fresh)
  fi
  if [[ ! -e $folder/build.ninja ]] || ((${#options[@]} > 0)); then
    say "configuring; a first build takes some minutes"
    cmake --preset "$preset" "${options[@]}" >&2
    echo "$compilers" >"$folder/.compilers"
  fi
  cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    ${1:+--target "$@"} >&2
}
