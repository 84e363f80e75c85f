# shellcheck shell=bash
# Set-up that the scripts share. Source it from the top of the checkout. Each step does only what is missing.

debian_build=(g++ cmake ninja-build libboost-program-options-dev libyaml-cpp-dev libfmt-dev
  nlohmann-json3-dev libxxhash-dev libnuma-dev libbenchmark-dev python3-venv)
debian_test=(libgtest-dev libgmock-dev librapidcheck-dev shellcheck)
debian_slurm=(slurmctld slurmd slurm-client munge)

# GCC 14 is the newest that CUDA 12.8 takes, and glibc 2.28 is that of the oldest clusters that CUDA supports.
conda_platform=linux-$(uname -m | sed s/x86_64/64/)
conda_build=("gxx_$conda_platform=14" "sysroot_$conda_platform=2.28" cmake ninja libboost-devel yaml-cpp fmt
  nlohmann_json xxhash libnuma benchmark python=3.12)
conda_test=(gtest gmock rapidcheck shellcheck)
# The oldest CUDA that will do runs on the most drivers, and still compiles for the V100.
conda_cuda=(cuda-version=12.8 cuda-nvcc cuda-nvrtc-dev cuda-nvtx-dev cuda-cupti-dev libcurand-dev)

clang_release=22.1.8

say() { printf '== %s\n' "$*" >&2; }

# Ends the script with a message, and the status for "nothing could run here".
give_up() {
  printf '%s\n' "$@" >&2
  exit 3
}

has() { command -v "$1" >/dev/null; }

# Sets cuda_root to the first toolkit that is new enough, or fails.
find_cuda_toolkit() {
  local nvcc
  for nvcc in .conda/bin/nvcc "${CUDAToolkit_ROOT:-/nowhere}/bin/nvcc" "${CUDA_HOME:-/nowhere}/bin/nvcc" \
    "$(command -v nvcc)" /usr/local/cuda/bin/nvcc; do
    [[ -x $nvcc && $("$nvcc" --version) =~ release\ ([0-9]+)\.([0-9]+) ]] || continue
    ((100 * BASH_REMATCH[1] + BASH_REMATCH[2] >= 1208)) || continue
    cuda_root=$(dirname "$(dirname "$(realpath "$nvcc")")")
    return
  done
  return 1
}

# conda's own shell hook, which makes it a function, leaves the program's path in a variable.
conda_program() { command -v micromamba || command -v "${MAMBA_EXE:-mamba}" || command -v "${CONDA_EXE:-conda}"; }

is_in_conda() {
  local record
  for record in .conda/conda-meta/"${1%%=*}"-[0-9]*.json; do
    [[ -e $record ]] && return
  done
  return 1
}

install_conda_packages() {
  local package program verb=install missing=()
  for package in "$@"; do
    is_in_conda "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  program=$(conda_program) || give_up "Installing ${missing[*]} needs micromamba or conda on PATH."
  say "Installing from conda-forge into .conda: ${missing[*]}"
  if [[ ! -d .conda/conda-meta ]]; then
    verb=create
    rm -f build/CMakeCache.txt # It names the system's compiler and libraries.
  fi
  "$program" "$verb" --yes --quiet --prefix "$PWD/.conda" --override-channels --channel conda-forge "$@"
}

# Not `conda activate`, which would also change the compiler's flags.
use_conda() {
  export PATH=$PWD/.conda/bin:$PATH CMAKE_PREFIX_PATH=$PWD/.conda
  CXX=$PWD/.conda/bin/$(uname -m)-conda-linux-gnu-g++
  export CXX NVCC_CCBIN=$CXX
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

are_installed() {
  local package
  for package in "$@"; do is_installed "$package" || return; done
}

update_apt() {
  [[ -n ${apt_is_updated:-} ]] || as_root apt-get update --quiet
  apt_is_updated=1
}

# Not so for a name that another package stands in for, as a snap does for Ubuntu's chromium.
apt_offers() { update_apt && [[ $(apt-cache show "$1" 2>/dev/null) == "Package: $1"* ]]; }

# Takes packages, and options for apt-get.
apt_install() {
  update_apt
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --quiet --yes --no-install-recommends --no-upgrade --no-remove "$@"
}

# Takes Debian's names for what is needed, and says whether it comes from conda-forge instead.
needs_conda() {
  [[ ! -d .conda/conda-meta ]] || return 0
  find_cuda_toolkit && has apt-get || return 0
  ((EUID != 0)) && ! are_installed "$@" || return 1
  conda_program >/dev/null || ! has sudo
}

# Takes ON or OFF: whether the tests' dependencies are needed too. Sets cuda_root.
install_dependencies() {
  local debian=("${debian_build[@]}") conda=("${conda_build[@]}")
  if [[ $1 == ON ]]; then debian+=("${debian_test[@]}") conda+=("${conda_test[@]}"); fi
  if needs_conda "${debian[@]}"; then
    [[ -d .conda/conda-meta ]] || conda_program >/dev/null || give_up \
      "Some of what opsweep needs is missing here. Do one of these, and run this again:" \
      "- Put micromamba or conda on PATH. Neither needs root, and everything then comes from conda-forge." \
      "- On Debian or Ubuntu, have root install CUDA 12.8 or later, and: ${debian[*]}" \
      "If CUDA is installed, put its nvcc on PATH or set CUDA_HOME."
    if is_in_conda cuda-version || ! find_cuda_toolkit; then conda+=("${conda_cuda[@]}"); fi
    install_conda_packages "${conda[@]}"
    use_conda
  elif ! are_installed "${debian[@]}"; then
    say "Installing what is missing of ${debian[*]}"
    apt_install "${debian[@]}"
  fi
  find_cuda_toolkit
  PATH=$PATH:$cuda_root/bin
}

has_slurm() {
  local PATH=$PATH:/usr/sbin
  has sbatch || has slurmd || has slurmctld || has munged || [[ -n ${SLURM_CONF:-} || -e /etc/slurm/slurm.conf ]]
}

# The tests start their own daemons, so the packages' commands that enable and start services do nothing.
install_slurm() {
  local program stand_ins
  say "Installing ${debian_slurm[*]}, without their services"
  stand_ins=$(mktemp --directory)
  for program in deb-systemd-helper deb-systemd-invoke invoke-rc.d update-rc.d; do
    ln --symbolic /bin/true "$stand_ins/$program"
  done
  apt_install --option "DPkg::Path=$stand_ins:/usr/sbin:/usr/bin:/sbin:/bin" "${debian_slurm[@]}"
  rm --recursive "$stand_ins"
}

# Takes a program, and the package that has it.
install_program() {
  ! has "$1" && apt_offers "$2" || return 0
  say "Installing $2"
  apt_install "$2"
}

# Only as root, and never over any part of a Slurm that is here. Without them, their tests are skipped.
install_programs_for_tests() {
  ((EUID == 0)) && has apt-get || return 0
  install_program chromium chromium
  install_program pdflatex texlive-latex-recommended
  [[ $(uname -m) == aarch64 ]] || install_program aarch64-linux-gnu-g++ g++-aarch64-linux-gnu
  if ! has_slurm && apt_offers slurmctld; then install_slurm; fi
}

# Takes pip's arguments. With everything in place, pip needs no network.
install_python_packages() {
  if [[ ! -x .venv/bin/pip ]]; then
    say "Making the Python environment in .venv"
    python3 -m venv .venv
  fi
  .venv/bin/python -m pip install --quiet --disable-pip-version-check "$@"
}

# Prints the path of clang-tidy or clang-format: the distribution's, or else the one in .venv.
clang_tool() { command -v "$1-${clang_release%%.*}" || echo ".venv/bin/$1"; }

install_linters() {
  install_python_packages -r scripts/requirements-dev.txt
  local tool package
  for tool in clang-format clang-tidy; do
    [[ ! -x $(clang_tool "$tool") ]] || continue
    package=$tool-${clang_release%%.*}
    say "Installing $tool"
    if ((EUID == 0)) && has apt-get && apt_offers "$package"; then
      apt_install "$package"
    else
      install_python_packages "$tool==$clang_release"
    fi
  done
}

# Takes ON or OFF: whether to build the tests.
configure() {
  cmake -S . -B build -G Ninja -DOPSWEEP_TESTS="$1" -DCUDAToolkit_ROOT="$cuda_root" \
    -DOPSWEEP_CUB_TARGETS="${OPSWEEP_CUB_TARGETS:-present}" --log-level=WARNING
}

build() {
  say "Building"
  cmake --build build --parallel "$(nproc)"
}

prepare_to_run() {
  install_dependencies OFF
  install_python_packages -r scripts/requirements.txt
  configure OFF
}

prepare_to_test() {
  install_dependencies ON
  install_programs_for_tests
  install_linters
  configure ON
}

failed_checks=()

# Takes a name and a command. A failure is kept for conclude_checks, so that one run shows them all.
check() {
  say "$1"
  "${@:2}" || failed_checks+=("$1")
}

conclude_checks() {
  ((${#failed_checks[@]} > 0)) || return 0
  printf '== Failed: %s\n' "${failed_checks[@]}" >&2
  exit 1
}
