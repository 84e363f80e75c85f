# shellcheck shell=bash
# Set-up that the scripts share. Source it from the top of the checkout. Each step does only what is missing.

build_packages=(g++ cmake ninja-build libboost-program-options-dev libyaml-cpp-dev libfmt-dev
  nlohmann-json3-dev libxxhash-dev libnuma-dev libbenchmark-dev python3-venv)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev)
clang_release=22.1.8

say() { printf '== %s\n' "$*" >&2; }

# Ends the script with a message, and the status for "nothing could run here".
give_up() {
  printf '%s\n' "$@" >&2
  exit 3
}

# Puts nvcc on PATH and sets cuda_root.
find_cuda_toolkit() {
  local root
  for root in "${CUDAToolkit_ROOT:-}" "${CUDA_HOME:-}"; do
    if [[ -n $root && -x $root/bin/nvcc ]]; then
      PATH=$root/bin:$PATH
      break
    fi
  done
  command -v nvcc >/dev/null || PATH=$PATH:/usr/local/cuda/bin
  command -v nvcc >/dev/null || give_up \
    "opsweep needs the CUDA toolkit, 12.8 or later, and nvcc was not found." \
    "Get it from https://developer.nvidia.com/cuda-downloads (building needs no GPU or driver)." \
    "If it is installed, put nvcc on PATH or set CUDA_HOME."
  cuda_root=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || give_up "There is no sudo here. Ask an administrator to run: $*"
    sudo "$@"
  fi
}

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

install_packages() {
  command -v apt-get >/dev/null ||
    give_up "These scripts are for Debian and Ubuntu. docs/install.md shows how to build elsewhere."
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing ${missing[*]}"
  as_root apt-get update --quiet
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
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
  install_packages python3-venv shellcheck
  install_python_packages -r scripts/requirements-dev.txt
  local tool package
  for tool in clang-format clang-tidy; do
    [[ ! -x $(clang_tool "$tool") ]] || continue
    package=$tool-${clang_release%%.*}
    as_root apt-get update --quiet
    if apt-get install --simulate "$package" >/dev/null 2>&1; then
      install_packages "$package"
    else
      say "This distribution has no $package: installing it in .venv"
      install_python_packages "$tool==$clang_release"
    fi
  done
}

# Takes ON or OFF: whether to build the tests.
configure() {
  cmake -S . -B build -G Ninja -DOPSWEEP_TESTS="$1" -DCUDAToolkit_ROOT="$cuda_root" --log-level=WARNING
}

build() {
  say "Building"
  cmake --build build --parallel "$(nproc)"
}

prepare_to_run() {
  find_cuda_toolkit
  install_packages "${build_packages[@]}"
  install_python_packages -r scripts/requirements.txt
  configure OFF
}

prepare_to_test() {
  find_cuda_toolkit
  install_packages "${build_packages[@]}" "${test_packages[@]}"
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
