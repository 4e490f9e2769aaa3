// The teletext and mpi programs, run from a shell.

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <gputools/gputools.hpp>
#include <string>

#include "common/sha256.hpp"
#include "reference.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"
#include "teletext/decoder.hpp"
#include "teletext/lines.hpp"

using namespace teletext;
using examples::sha256_hex;
using reference::table_file;
using Result = support::Shell::Result;

namespace {

constexpr std::size_t line_count = 37;

// A folder with small tables, some lines, and an older output that a failed run must leave alone.
struct Folder : support::Shell {
  Tables tables = reference::small_tables();
  Bytes lines = reference::random_bytes(line_count * line_samples, 5);

  Folder() {
    write("tables/hamming.dat", table_file(tables.hamming));
    write("tables/parity.dat", table_file(tables.parity, 3));
    write("tables/full.dat", table_file(tables.full));
    write("lines.u8", lines);
    write("out.t42", std::string("older"));
  }

  [[nodiscard]] std::string expected(Schedule schedule = Schedule::row) const {
    return sha256_hex(reference::decode(lines, tables, schedule));
  }

  Result succeeds(const std::string& command) const {
    Result result = run(command);
    INFO(command << '\n' << result.err);
    CHECK(result.status == 0);
    return result;
  }

  Result fails(const std::string& command, const std::string& message) const {
    Result result = run(command);
    INFO(command);
    CHECK((result.status == 1 || result.status == 2));
    CHECK_THAT(result.err, ContainsSubstring(message));
    CHECK(read("out.t42") == "older");
    CHECK_THAT(run("ls -A").out, !ContainsSubstring("partial"));
    return result;
  }
};

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

const std::string decode_file = "teletext --tables tables --lines lines.u8 ";
const std::string decode_pipe = "teletext --tables tables --lines - ";
const std::string four_ranks = "RANKS=4 GPUTOOLS_BIN=" + support::shell_word(GPUTOOLS_BIN_DIR) + ' ' +
                               support::shell_word(GPUTOOLS_SOURCE_DIR "/examples/mpi/launch") + " --tables tables ";
constexpr const char* without_mpi = "the mpi example is not built: install libopenmpi-dev and openmpi-bin";

}  // namespace

TEST_CASE_METHOD(Folder, "Without files, teletext shows a page, the device, the cache and its speed") {
  succeeds("teletext --generate 1");
  const Result result = succeeds("teletext --generate 100");
  CHECK_THAT(result.out, ContainsSubstring("|GPUTOOLS teletext test 0123456789 (ok?) |"));
  CHECK_THAT(result.out, ContainsSubstring("), kernel cache hit\n100 lines, ") && ContainsSubstring(" lines a second"));
  CHECK(result.err.empty());
  CHECK_THAT(succeeds("teletext --help").out, ContainsSubstring("--schedule plain|row"));
}

TEST_CASE_METHOD(Folder, "A file is decoded by row unless the plain schedule is asked for") {
  REQUIRE(expected(Schedule::row) != expected(Schedule::plain));
  CHECK_THAT(succeeds(decode_file + "--output out.t42").err, ContainsSubstring("37 lines") && !ContainsSubstring("\r"));
  CHECK(sha256_hex(read("out.t42")) == expected());
  succeeds(decode_file + "--schedule=plain --output=out.t42");
  CHECK(sha256_hex(read("out.t42")) == expected(Schedule::plain));
}

TEST_CASE_METHOD(Folder, "Lines and packets pass through pipes, however they are cut") {
  CHECK(sha256_hex(succeeds("dd if=lines.u8 bs=101 | " + decode_pipe + "--output - | cat").out) == expected());
  CHECK(sha256_hex(succeeds(decode_pipe + "--output /dev/stdout <lines.u8").out) == expected());
  succeeds("mkfifo in out; cat lines.u8 >in & cat out >copy & teletext --tables tables --lines in --output out; wait");
  CHECK(sha256_hex(read("copy")) == expected());
}

TEST_CASE_METHOD(Folder, "A line from a live pipe is decoded before the next has arrived") {
  // The writer sends a line and a half, and the rest only when it has seen a packet.
  const std::string writer =
      "head -c 552 lines.u8; for i in $(seq 1200); do if [ -s live ]; then tail -c +553 lines.u8; break; fi; sleep "
      ".05; done";
  succeeds("(" + writer + ") | " + decode_pipe + "--output - >live");
  CHECK(sha256_hex(read("live")) == expected());
}

TEST_CASE_METHOD(Folder, "A terminal gets a progress bar, and no packets") {
  if (run("script -qec true /dev/null").status != 0) SKIP_TEST("no terminal can be made: install bsdutils");
  CHECK_THAT(succeeds("script -qec '" + decode_file + "--output new.t42' /dev/null").out, ContainsSubstring("#] 100%"));
  CHECK_THAT(run("script -qec '" + decode_file + "--output -' /dev/null").out, ContainsSubstring("not text"));
}

TEST_CASE_METHOD(Folder, "A bad table gets a message that names the file and the cause") {
  const Bytes good = table_file(tables.parity);
  const auto refused = [&](const Bytes& file, const std::string& cause) {
    write("tables/parity.dat", file);
    fails(decode_file + "--output out.t42", "tables/parity.dat: " + cause);
  };
  const auto with = [&](std::size_t offset, std::uint8_t value) {
    Bytes file = good;
    file[offset] = value;
    return file;
  };
  const auto resized = [&](std::size_t size) {
    Bytes file = good;
    file.resize(size);
    return file;
  };
  refused({}, "has 0 bytes");
  refused(resized(13), "has 13 bytes");
  refused(resized(1688), "expected a size of 1689 bytes for 67 patterns, got 1688");
  refused(resized(1690), "expected a size of 1689 bytes for 67 patterns, got 1690");
  refused(with(3, 16), "not a table: expected inlen 24, got 16");
  refused(with(7, 0), "outlen is 0");
  refused(with(4, 255), "expected a size of 286638737049 bytes");
  refused(with(11, 0), "holds no patterns");
  refused(with(8, 255), "has 4278190147 patterns, and the limit is 4194304");
  refused(with(12, 18), "expected start < end <= 24, got start 18 and end 18");
  refused(with(13, 25), "expected start < end <= 24, got start 4 and end 25");
  fails("rm tables/parity.dat; " + decode_file, "cannot read tables/parity.dat: No such file");
  fails("mkdir tables/parity.dat; " + decode_file, "cannot read tables/parity.dat: Is a directory");
}

TEST_CASE_METHOD(Folder, "Short, empty and missing line files are named, and the older output stays") {
  const std::string command = "teletext --tables tables --output out.t42 --lines ";
  fails("head -c 800 lines.u8 >short; " + command + "short", "short: line 3 is short: expected 368 bytes, got 64");
  fails("cat short | " + command + "-", "standard input: line 3 is short: expected 368 bytes, got 64");
  fails(": >empty; " + command + "empty", "empty: is empty");
  fails(": | " + command + "-", "standard input: is empty");
  fails(command + "missing", "cannot read missing: No such file");
  fails(command + "tables", "cannot read tables: Is a directory");
}

TEST_CASE_METHOD(Folder, "A pipe that ends within a line still has its whole lines passed on") {
  const Result result = fails("(cat lines.u8; echo) | " + decode_pipe + "--output -", "line 38 is short");
  CHECK(sha256_hex(result.out) == expected());
}

TEST_CASE_METHOD(Folder, "The output may not replace an input, under any name") {
  fails(decode_file + "--output ./lines.u8", "would overwrite the input lines.u8");
  fails("ln -s lines.u8 link; " + decode_file + "--output link", "would overwrite the input lines.u8");
  fails(decode_file + "--output - >>lines.u8", "would overwrite the input lines.u8");
  fails(decode_pipe + "--output lines.u8 <lines.u8", "would overwrite the input");
  fails(decode_file + "--output tables/full.dat", "would overwrite the input tables/full.dat");
  CHECK(sha256_hex(read("lines.u8")) == sha256_hex(lines));
}

TEST_CASE_METHOD(Folder, "An output that cannot be written is an error") {
  fails(decode_file + "--output missing/out.t42", "cannot write missing/out.t42: No such file");
  fails(decode_file + "--output tables", "cannot write tables: Is a directory");
  if (!std::filesystem::exists("/dev/full")) SKIP_TEST("there is no /dev/full");
  fails(decode_file + "--output /dev/full", "cannot write /dev/full: No space left");
  fails(decode_file + "--output - >/dev/full", "cannot write standard output: No space left");
}

TEST_CASE_METHOD(Folder, "An output is written through a link, and keeps its permissions") {
  succeeds("chmod 600 out.t42; ln -s out.t42 link; " + decode_file + "--output link && test -L link");
  CHECK(sha256_hex(read("out.t42")) == expected());
  CHECK_THAT(run("ls -l out.t42").out, ContainsSubstring("-rw-------"));
}

TEST_CASE_METHOD(Folder, "A run that is killed leaves the older output, and no temporary file") {
  const Result result =
      run("mkfifo in; exec 3<>in; teletext --tables tables --lines in --output out.t42 & "
          "for i in $(seq 1200); do ls -A | grep -q partial && break; sleep .05; done; kill $!; wait $!");
  CHECK(result.status == 128 + 15);
  CHECK(read("out.t42") == "older");
  CHECK_THAT(run("ls -A").out, !ContainsSubstring("partial"));
}

TEST_CASE_METHOD(Folder, "A mistake on the command line is named") {
  fails("teletext --table x", "unknown option --table");
  fails("teletext lines.u8", "unexpected argument \"lines.u8\"");
  fails("teletext --lines --output out.t42", "--lines needs a value");
  fails("teletext --lines a --lines b", "--lines is given twice");
  fails("teletext --schedule fast", "--schedule: expected plain or row, got \"fast\"");
  fails("teletext --generate 1e6", "--generate: expected a whole number from 1 to");
  fails(decode_file + "--generate 5", "not both");
}

#ifdef GPUTOOLS_HAS_MPI_EXAMPLE
constexpr bool has_mpi = true;
#else
constexpr bool has_mpi = false;
#endif

TEST_CASE_METHOD(Folder, "Four ranks with a cold, shared cache compile once, and write what one process writes") {
  if (!has_mpi) SKIP_TEST(without_mpi);
  // One device for all, since GPUs of different models would each need a compilation.
  const Result result = succeeds("GPUTOOLS_DEVICE=0 GPUTOOLS_CACHE_DIR=\"$PWD/cache\" " + four_ranks +
                                 "--lines lines.u8 --output out.t42");
  CHECK(occurrences(result.err, "kernel cache miss") == 1);
  CHECK(occurrences(result.err, "kernel cache hit") == 3);
  CHECK(sha256_hex(read("out.t42")) == expected());
}

TEST_CASE_METHOD(Folder, "Ranks share out fewer lines than there are ranks, or many batches each") {
  if (!has_mpi) SKIP_TEST(without_mpi);
  const std::size_t batch_lines = Tuning::of(gputools::Device::best()).batch_lines;
  for (const std::size_t count : {std::size_t{2}, 5 * batch_lines + 1}) {
    Bytes many(count * line_samples);
    RepeatedLines(lines, count).read(many);
    write("many.u8", many);
    succeeds("teletext --tables tables --lines many.u8 --output one.t42");
    succeeds(four_ranks + "--lines many.u8 --output four.t42 && cmp one.t42 four.t42");
  }
}

TEST_CASE_METHOD(Folder, "A failure on any rank stops them all, with one message") {
  if (!has_mpi) SKIP_TEST(without_mpi);
  // Otherwise mpiexec sleeps for two seconds after each failure.
  setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 1);
  CHECK(occurrences(fails(four_ranks + "--lines - --output out.t42", "cannot share a pipe").err, "mpi: ") == 1);
  if (std::filesystem::exists("/dev/full")) fails(four_ranks + "--lines lines.u8 --output /dev/full", "No space left");

  const std::string rank = " -n 1 mpi --tables tables --output out.t42 --lines ";
  const std::string two_files = "mpiexec --allow-run-as-root --oversubscribe" + rank + "lines.u8 :" + rank;
  fails(two_files + "missing", "mpi: rank 1: cannot read missing");
  fails("head -c 368 lines.u8 >one.u8; " + two_files + "one.u8", "37 lines here, but 1 on another rank");
}
