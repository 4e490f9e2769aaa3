# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The stages that give the library and its kernels to drivers and compilers other than the usual ones.

stage_intel() {
  local intel
  intel=$(conda_package intel intel-opencl-rt)
  build_targets all_examples all_tests
  # The runtime needs the newer C++ library that comes with it. The folder of vendors hides every other driver.
  export LD_LIBRARY_PATH=$intel/lib OCL_ICD_VENDORS=$intel/etc/OpenCL/vendors CUDA_VISIBLE_DEVICES=-1
  # The tests would skip their work if it did not load.
  "$build/bin/add"
  ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error --exclude-regex '_large$'
  run_examples
}

stage_nvrtc() {
  local version prefix
  local -A packages=([11.8]=cudatoolkit=11.8 [12.0]=cuda-nvrtc=12.0 [newest]=cuda-nvrtc)
  build_targets all_tests_compiler compile
  mkdir "$work/no-vendors"
  for version in 11.8 12.0 newest; do
    prefix=$(conda_package "nvrtc-$version" "${packages[$version]}")
    echo "-- NVRTC $version"
    export GPUTOOLS_NVRTC=$prefix/lib
    # The tests would skip their work if this NVRTC did not load.
    "$build/bin/compile" --arch sm_80
    OCL_ICD_VENDORS=$work/no-vendors ctest --test-dir "$build/tests/compiler" --parallel "$jobs" --output-on-failure \
      --no-tests=error --exclude-regex '^conformance'
  done
}

stage_oclgrind() { tests/sanitize oclgrind; }

# record PROGRAM [ARGUMENTS...] builds and runs one of ours, and keeps each source that it gives to OpenCL.
record() {
  build_targets record_sources "$1"
  GPUTOOLS_TEST_SOURCES=$work/amdgcn LD_PRELOAD=$build/bin/librecord_sources.so GPUTOOLS_BACKEND=opencl \
    GPUTOOLS_CACHE_SIZE=0 "$build/bin/$1" "${@:2}" >/dev/null
}

# The kernels need the macros and the text that their host code adds, so they are recorded as PoCL builds them.
stage_amdgcn() {
  local sources=$work/amdgcn program
  mkdir "$sources"
  for program in add graph test_fft small_runs test_algorithms; do record "$program"; done
  cp examples/compile/saxpy.cl "$sources"
  echo -cl-std=CL1.2 >"$sources/saxpy.flags"
  local files=("$sources"/*.cl)
  printf '%s\0' "${files[@]%.cl}" | xargs -0 -P "$jobs" -I {} clang-16 -x cl -target amdgcn-amd-amdhsa -mcpu=gfx90a \
    -nogpulib -O1 -w @{}.flags -c {}.cl -o {}.o
  echo "${#files[@]} sources compile for amdgcn"
}
