# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The stages that build and run the project's programs, by the commands that a user would type.

stage_tests() { tests/run; }

stage_packaging() { tests/packaging/run; }

stage_conformance() { tests/compiler/conformance/run --sample; }

# Runs each example with no arguments, in a new folder.
run_examples() {
  local list name folder
  folder=$(mktemp -d -p "$work")
  for list in examples/*/CMakeLists.txt; do
    name=$(basename "${list%/*}")
    echo "-- $name"
    (cd "$folder" && "$root/examples/run" "$name" | tail -n 5)
  done
}

stage_examples() {
  local list
  run_examples
  for list in examples/*/CMakeLists.txt; do examples/run "$(basename "${list%/*}")" --help >/dev/null; done
}

# Unoptimised times mean nothing. This shows that the benchmarks build, and that the library's check their results.
stage_benchmarks() {
  build_targets all_benchmarks
  "$build/bin/bench_library" '--benchmark_filter=/10/|launch|empty_run|buffer' --benchmark_repetitions=1
  python3 -B benchmarks/library/measure.py "$build/bin" "$work/results.json" start
}
