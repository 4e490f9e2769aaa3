# shellcheck shell=bash
# For tests that are shell functions: moves to a temporary folder with a space in its name and a cache of its own.

test_name=$1
work=$(mktemp -d -t 'gputools test.XXXXXX')
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
export GPUTOOLS_CACHE_DIR=$work/cache

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() { echo "$test_name: $*" | tee -a "${GPUTOOLS_TEST_SKIPS:-/dev/null}"; }

# prints PATTERN COMMAND... wants success, and output that the glob PATTERN matches.
prints() {
  local got
  got=$("${@:2}") || fail "${*:2} failed"
  # shellcheck disable=SC2053
  [[ $got == $1 ]] || fail "${*:2} printed \"$got\", not \"$1\""
}

# refuses PATTERN COMMAND... wants an orderly failure, with a message that holds the glob PATTERN.
refuses() {
  local got status=0
  got=$("${@:2}" 2>&1) || status=$?
  ((status == 1 || status == 2)) || fail "${*:2} ended with status $status: $got"
  # shellcheck disable=SC2053
  [[ $got == *$1* ]] || fail "${*:2} said \"$got\", without \"$1\""
}
