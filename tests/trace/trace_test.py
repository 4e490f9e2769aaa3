"""Runs the scenarios of traced.cpp and reads their timelines: trace_test.py PROGRAM"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, Union

PROGRAM = sys.argv.pop(1)
BACKENDS = subprocess.run([PROGRAM, "backends"], check=True, text=True, capture_output=True).stdout.split()
SLACK = 2000  # µs by which the two clocks may differ
Event = dict[str, Any]


def end(event: Event) -> float:
    return float(event["ts"] + event["dur"])


class TraceTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_traced(self, *words: Union[str, bytes], trace: str = "t.json", backend: str = "") -> tuple[str, str]:
        environment = {**os.environ, "GPUTOOLS_TRACE": trace, "GPUTOOLS_BACKEND": backend}
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, env=environment, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout, done.stderr

    def events(self, name: str = "t.json") -> list[Event]:
        """The complete events, each with the name of its track."""
        every = json.loads((self.folder / name).read_text(encoding="utf-8"))["traceEvents"]
        tracks = {event["tid"]: event["args"]["name"] for event in every if event["ph"] == "M"}
        return [{**event, "track": tracks[event["tid"]]} for event in every if event["ph"] == "X"]

    def test_a_timeline_shows_each_piece_of_work_where_and_when_it_happened(self) -> None:
        for backend in BACKENDS:
            with self.subTest(backend):
                self.assertEqual(self.run_traced("pipeline", backend=backend), ("", ""))
                self.check_pipeline(self.events(), backend)

    def check_pipeline(self, events: list[Event], backend: str) -> None:
        kernels = sorted((event for event in events if event["name"] == "spin"), key=end)
        self.assertEqual([event["args"] for event in kernels], [{"groups": [2, 1, 1], "group_size": [4, 1, 1]}] * 4)
        self.assertTrue(all(f"({backend}), queue" in event["track"] for event in kernels))
        self.assertEqual([event["cat"] for event in events if event["name"] == "<source>"][1:], ["cache hit"])
        sizes = {(event["name"], event["args"]["bytes"]) for event in events if "bytes" in event.get("args", {})}
        self.assertEqual(sizes, {("upload", 4000), ("download", 40), ("fill", 4000), ("fill", 32)})
        self.assertEqual(len({event["track"] for event in events if "queue" in event["track"]}), 2)
        self.assertEqual(len({event["track"] for event in events if event["track"].startswith("thread")}), 2)

        # The device's times are on the host's axis: the kernel lies inside the range that waited for it.
        around = next(event for event in events if event["name"] == "long kernel")
        self.assertLess(around["ts"] - SLACK, kernels[1]["ts"])
        self.assertLess(end(kernels[1]), end(around) + SLACK)
        self.assertGreater(kernels[1]["dur"], 1000)
        self.assertTrue(any(event["name"] == "wait" and around["ts"] <= event["ts"] <= end(around) for event in events))
        self.assertGreater(kernels[2]["ts"] - end(kernels[1]), 30_000 - SLACK)

    def test_each_launch_of_a_burst_has_its_own_time(self) -> None:
        for backend in BACKENDS:
            with self.subTest(backend):
                self.run_traced("burst", backend=backend)
                events = self.events()
                kernels = [event for event in events if event["name"] == "spin"][1:]
                self.assertEqual(len(kernels), 10_000)
                # A busy machine may stretch any launch, but cannot shorten the long ones.
                self.assertGreater(min(event["dur"] for event in kernels[499::1000]), 1000)
                self.assertLess(statistics.median(event["dur"] for event in kernels), 1000)
                around = next(event for event in events if event["name"] == "burst")
                self.assertLess(around["ts"] - SLACK, kernels[0]["ts"])
                self.assertLess(end(kernels[-1]), end(around) + SLACK)

    def kernels(self) -> list[Event]:
        return sorted((event for event in self.events() if event["cat"] == "kernel"), key=end)

    def test_a_kernel_does_not_take_the_time_of_a_later_one_that_fills_the_device(self) -> None:
        for backend in BACKENDS:
            with self.subTest(backend):
                self.run_traced("overlap", backend=backend)
                narrow = [event["dur"] for event in self.kernels() if event["args"]["groups"][0] == 1]
                wide = [event["dur"] for event in self.kernels() if event["args"]["groups"][0] != 1]
                self.assertEqual((len(narrow), len(wide)), (200, 200))
                self.assertLess(statistics.median(narrow) * 4, statistics.median(wide))

    def test_a_kernel_lasts_until_its_slowest_group_ends(self) -> None:
        for backend in BACKENDS:
            with self.subTest(backend):
                self.run_traced("uneven", backend=backend)
                self.assertEqual([event["dur"] > 1000 for event in self.kernels()[400:]], [True] * 6)

    def test_a_kernel_starts_after_the_one_that_it_waits_for_in_another_queue(self) -> None:
        for backend in BACKENDS:
            with self.subTest(backend):
                untraced = self.run_traced("chain", backend=backend, trace="")
                self.assertEqual(self.run_traced("chain", backend=backend), untraced)
                self.check_chain()

    @unittest.skipUnless("opencl" in BACKENDS, "needs OpenCL")
    def test_a_kernel_starts_after_what_the_user_has_put_in_its_queue(self) -> None:
        self.run_traced("native chain", backend="opencl")
        self.check_chain()

    def check_chain(self) -> None:
        kernels = self.kernels()
        self.assertEqual(len({event["track"] for event in kernels}), 2)
        pairs = zip(kernels[::2], kernels[1::2])
        overlaps = [(end(first) - second["ts"]) / first["dur"] for first, second in pairs]
        self.assertLess(statistics.median(overlaps), 0.25)

    def test_a_kernel_includes_neither_a_pause_nor_the_kernel_before_it(self) -> None:
        for backend in BACKENDS:
            with self.subTest(backend):
                self.run_traced("paced", backend=backend)
                kernels = self.kernels()
                self.assertEqual(len(kernels), 30)
                firsts, seconds = (min(event["dur"] for event in kernels[start::2]) for start in (2, 3))
                self.assertAlmostEqual(firsts / seconds, 1, delta=0.4)
                pauses = [after["ts"] - end(before) for before, after in zip(kernels[1::2], kernels[2::2])]
                self.assertGreater(statistics.median(pauses), 20_000 - SLACK)

    def test_memory_is_bounded_in_a_long_run(self) -> None:
        for backend in BACKENDS:
            growth, _ = self.run_traced("long", "10000", backend=backend)
            self.assertLess(int(growth), 2500)  # of the 5000 KiB that the second half's events take
            self.assertEqual(sum(event["name"] == "spin" for event in self.events()), 10000)

    def test_names_are_escaped(self) -> None:
        self.run_traced("name", '"quoted" \\ \n\t\x01 größe 🙂 '.encode() + b"\xff \xed\xa0\x80 \xc0\x80")
        self.assertEqual(self.events()[0]["name"],
                         '"quoted" \\ \n\t\x01 größe 🙂 \ufffd \ufffd\ufffd\ufffd \ufffd\ufffd')

    def test_a_second_process_adds_its_id_to_the_name(self) -> None:
        with subprocess.Popen([PROGRAM, "hold"], cwd=self.folder, env={**os.environ, "GPUTOOLS_TRACE": "t.json"},
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            assert holder.stdout
            holder.stdout.readline()
            self.run_traced("name", "second")
        self.assertEqual([event["name"] for event in self.events()], ["holder"])
        (other,) = self.folder.glob("t.json.*")
        self.assertEqual([(event["name"], f".{event['pid']}") for event in self.events(other.name)],
                         [("second", other.suffix)])
        self.run_traced("name", "later")
        self.assertEqual([event["name"] for event in self.events()], ["later"])

    def test_a_child_of_fork_gets_a_file_of_its_own(self) -> None:
        self.run_traced("fork")
        self.assertEqual([len(self.events(path.name)) for path in sorted(self.folder.iterdir())], [1, 10_000])

    def test_a_file_that_cannot_be_written_is_one_error(self) -> None:
        for path, count, cause in (("none/t.json", 3, "No such file"), ("/dev/full", 3, "No space"),
                                   ("/dev/full", 5000, "No space")):
            (line,) = "".join(self.run_traced("ranges", str(count), trace=path)).splitlines()
            self.assertIn(f'GPUTOOLS_TRACE: cannot write "{path}": {cause}', line)

    def test_a_summary_is_a_table_of_totals(self) -> None:
        _, table = self.run_traced("pipeline", trace="summary")
        self.assertRegex(table, r"\n +[\d.]+ +4 +[\d.]+ +device +kernel +spin\n")
        self.assertRegex(table, r"\n +[\d.]+ +1 +[\d.]+ +4000 +host +transfer +upload\n")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_configure_completes_one_file_and_starts_the_next(self) -> None:
        self.run_traced("configure", trace="")
        for name in ("first.json", "second.json"):
            self.assertEqual(sum(event["name"] == "spin" for event in self.events(name)), 1)


if __name__ == "__main__":
    unittest.main()
