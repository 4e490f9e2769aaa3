# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The stages that compile the library with other compilers, for other systems and beside other headers.

# Fails unless the command is the example `add`, and gets its sums right.
adds() {
  local output
  output=$("$@")
  echo "$output"
  [[ $output == *'4 + 8 = 12'* ]]
}

# The tidy stage gives every file to Clang's front end with libstdc++.
stage_clang() {
  clang++-16 "${strict[@]}" -stdlib=libc++ tests/api/released/*.cpp -o "$work/released"
  "$work/released"
  printf '#include <gputools/%s>\n' "${entry_headers[@]}" | clang++-16 "${strict[@]}" -stdlib=libc++ -fsyntax-only -xc++ -
}

# The headers that hide other libraries' macros are those that a user starts from.
mapfile -t entry_headers < <(cd include/gputools && grep -r -l '^#include <gputools/detail/support/hide_macros.hpp>' -- *)

stage_macros() {
  local header qt
  qt=$(qmake -qt=5 -query QT_INSTALL_HEADERS)
  for header in "${entry_headers[@]}"; do
    echo "-- $header"
    "${CXX:-g++}" "${strict[@]}" -std=gnu++20 -fPIC -isystem "$qt" -fsyntax-only "-DHEADER_UNDER_TEST=<gputools/$header>" \
      tests/portability/after_macros.cpp
  done
}

# nvcc rewrites the host code of a .cu file, and gets some C++20 wrong.
stage_nvcc() {
  local nvcc
  nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc) || nvcc=$(conda_package nvcc cuda-nvcc)/bin/nvcc
  printf '#include <gputools/%s>\n' "${entry_headers[@]}" >"$work/for-nvcc.hpp"
  "$nvcc" -std=c++20 -ccbin "${CXX:-g++}" -x cu -Xcompiler -Werror -Iinclude -include "$work/for-nvcc.hpp" \
    -c tests/api/suite/child.cpp -o "$work/nvcc.o"
}

stage_windows() {
  local compile=(x86_64-w64-mingw32-g++-posix "${strict[@]}" -Iexamples -isystem "$work/khronos")
  mkdir "$work/khronos"
  ln -s /usr/include/CL "$work/khronos/CL"
  printf '#include <gputools/%s>\n' "${entry_headers[@]}" >"$work/everything.hpp"
  "${compile[@]}" -fsyntax-only "-DHEADER_UNDER_TEST=\"$work/everything.hpp\"" tests/portability/after_macros.cpp
  "${compile[@]}" -Wa,-mbig-obj -static examples/add/main.cpp -o "$work/add.exe"

  export WINEPREFIX=$work/wine WINEDEBUG=-all DISPLAY=
  trap 'wineserver --kill || true' EXIT
  # Wine passes OpenCL on to this machine's drivers, unless it is told to leave that library out.
  WINEDLLOVERRIDES='mscoree,mshtml=' GPUTOOLS_BACKEND=opencl adds timeout 600 wine "$work/add.exe"
  wineserver --kill || true
  WINEDLLOVERRIDES='opencl,nvcuda,mscoree,mshtml=' timeout 600 wine "$work/add.exe" >"$work/no-driver.txt" 2>&1 || true
  grep -F 'OpenCL.dll cannot be loaded' "$work/no-driver.txt"
}

# Linux dressed as macOS: the library takes its Apple branches, and finds OpenCL only where Apple's framework is.
stage_macos() {
  local compile=("${CXX:-g++}" "${strict[@]}" -D__APPLE__ -U__linux__ -isystem tests/portability/apple -Iexamples)
  "${compile[@]}" examples/add/main.cpp tests/portability/apple/framework.cpp -Wl,--wrap=dlopen,--wrap=dlsym -o "$work/apple"
  adds "$work/apple"
  # A user may have included the framework's own header, which declares no more than OpenCL 1.2.
  "${compile[@]}" -fsyntax-only -include OpenCL/opencl.h -include gputools/opencl/backend.hpp -xc++ /dev/null
}
