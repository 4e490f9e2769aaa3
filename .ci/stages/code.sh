# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The stages that read the code, and run none of it.

strict=(-std=c++20 -Iinclude -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

# each PATTERN... -- COMMAND... runs COMMAND with the project's files that match.
each() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard "${patterns[@]}" | xargs -0 -r "${@:2}"
}

stage_format() { each '*.cpp' '*.hpp' '*.cu' -- clang-format-16 --dry-run --Werror; }

stage_lint() {
  local actionlint
  git grep -z -l --untracked -E '^(#!.*(/| )(ba)?sh|# shellcheck shell=.*)$' -- ':!*.md' | xargs -0 shellcheck -x
  each '*.py' -- /usr/bin/flake8
  # A folder at a time, since two folders may have scripts of one name.
  each '*.py' -- dirname | sort -u | xargs -d '\n' -n 1 /usr/bin/mypy --strict --ignore-missing-imports "--cache-dir=$work/mypy"
  npm --prefix examples/node run --silent check
  actionlint=$(conda_package actionlint actionlint)
  each '.github/workflows/*' -- "$actionlint/bin/actionlint"
  cmake --list-presets=all >/dev/null
  python3 .ci/layers.py
  python3 scripts/clhpp_macros.py --check
  python3 scripts/revision.py --check
}

stage_reference() { (cat docs/Doxyfile && echo "OUTPUT_DIRECTORY=\"$build\"") | doxygen -; }

stage_headers() { python3 .ci/headers.py "${CXX:-g++}" "${strict[@]}"; }

stage_snippets() { each '*.md' -- python3 .ci/snippets.py; }

stage_tidy() {
  # For the generated headers. The targets after the first three hold files that those leave out.
  build_targets all_examples all_tests all_benchmarks small_runs packaging_sources record_sources fake_framework after_macros
  python3 .ci/tidy.py clang-tidy-16 clang++-16 "$build"
}
