"""What the comments of examples/timing promise. The hardware's figures are from NVIDIA's data sheets."""

import unittest

from tests.profile.fixture import OCCUPANCY, THREAD_INSTRUCTIONS

from .fixture import CYCLES, DURATION, EXAMPLES, ISSUED, timed

A100_BYTES_PER_SECOND = 2039e9
A100_FLOPS = 19.5e12
A100_LANES = 108 * 64
A100_DRAM_CYCLES = 548  # accuracy/data/latency_pointer_chase.csv


class Paths(unittest.TestCase):
    def test_a_split_warp_issues_both_paths(self) -> None:
        run = timed(EXAMPLES / "paths.cu", "h100")
        kernels = ("split", "uniform<true>", "uniform<false>")
        lines = [run[kernel].line(': "r"((int)is_short)') for kernel in kernels]
        self.assertEqual([line["sm__inst_executed_pipe_fma.sum"] for line in lines], [13, 5, 8])
        self.assertEqual([line[ISSUED] >= 13 for line in lines], [True, False, False])
        self.assertGreater(run["split"].metrics[CYCLES], run["uniform<false>"].metrics[CYCLES])

    def test_so_short_a_kernel_is_bound_by_its_launch(self) -> None:
        self.assertEqual(timed(EXAMPLES / "paths.cu", "h100")["split"].fields["timing"]["bound"], "launch")


class Bandwidth(unittest.TestCase):
    def test_coalesced_and_random_reads(self) -> None:
        run = timed(EXAMPLES / "bandwidth.cu", "a100")
        self.assertTrue(1600 <= run.printed("coalesced") < A100_BYTES_PER_SECOND / 1e9, run.stdout)
        self.assertGreaterEqual(run.printed("coalesced") / run.printed("random"), 15)
        timing = run["coalesced"].fields["timing"]
        self.assertEqual((timing["bound"], timing["busiest"]), ("bandwidth", "DRAM"))

    def test_the_programs_events_read_the_predicted_time(self) -> None:
        run = timed(EXAMPLES / "bandwidth.cu", "a100")
        self.assertAlmostEqual(run.printed("coalesced") * run.nanoseconds("coalesced") / 2**28, 1, delta=0.02)
        self.assertAlmostEqual(run["coalesced"].metrics["dram__bytes_read.sum"] / 2**28, 1, delta=0.01)

    def test_the_advice_says_what_it_would_save(self) -> None:
        launch = timed(EXAMPLES / "bandwidth.cu", "a100")["at_random"]
        (advice,) = launch.fields["advice"]
        self.assertTrue(0.5 < advice["saving_ns"] / launch.metrics[DURATION] < 1, advice)


class Hiding(unittest.TestCase):
    def setUp(self) -> None:
        self.timed = timed(EXAMPLES / "hiding.cu", "a100")

    def rate(self, warps: int) -> float:
        return warps / self.timed.nanoseconds(f"chase<{warps}>")

    def test_one_warp_exposes_the_whole_latency(self) -> None:
        launch = self.timed["chase<1>"]
        self.assertTrue(1 <= launch.metrics["sm__cycles_active.avg"] / 64 / A100_DRAM_CYCLES < 1.4)
        self.assertEqual(launch.fields["timing"]["bound"], "latency")
        waiting = launch.line("at += threads")["smsp__warps_issue_stalled_long_scoreboard.sum"]
        self.assertGreater(waiting / 108 / launch.metrics["sm__cycles_active.avg"], 0.9)

    def test_a_grid_with_too_few_warps_is_told_so(self) -> None:
        (advice,) = self.timed["chase<2>"].fields["advice"]
        self.assertEqual(advice["kind"], "small-grid")
        self.assertIn("at most 2 warps", advice["text"])
        self.assertEqual(self.timed["chase<64>"].fields["advice"], [])

    def test_more_warps_hide_it_up_to_a_plateau(self) -> None:
        self.assertGreater(self.rate(2) / self.rate(1), 1.8)
        self.assertGreater(self.rate(4) / self.rate(2), 1.8)
        self.assertLess(self.rate(64) / self.rate(32), 1.1)
        self.assertEqual(self.timed["chase<64>"].fields["timing"]["bound"], "bandwidth")

    def test_occupancy_that_is_bought_with_spills_loses(self) -> None:
        free, capped = self.timed["crowded<2>"], self.timed["crowded<8>"]
        self.assertGreater(capped.metrics[OCCUPANCY], 2 * free.metrics[OCCUPANCY])
        self.assertGreater(capped.metrics[DURATION], 2 * free.metrics[DURATION])
        self.assertEqual(capped.fields["advice"][0]["kind"], "spills")


class Peak(unittest.TestCase):
    def test_a_tuned_product_nears_the_peak(self) -> None:
        run = timed(EXAMPLES / "peak.cu", "a100")
        flops = 2e9 * 1536 * 2304 * 512 / run.nanoseconds("sgemm")
        self.assertTrue(0.8 < flops / A100_FLOPS < 1, flops)
        timing = run["sgemm"].fields["timing"]
        self.assertEqual(timing["bound"], "compute")
        self.assertAlmostEqual(timing["roofline"]["flops_per_second"] / flops, 1, delta=0.001)

    def test_a_graph_traversal_is_far_from_it(self) -> None:
        metrics = timed(EXAMPLES / "peak.cu", "a100")["traverse"].metrics
        self.assertLess(metrics[THREAD_INSTRUCTIONS] / metrics[CYCLES] / A100_LANES, 0.05)


class Caches(unittest.TestCase):
    def test_a_scattered_kernel_gains_from_fermis_caches(self) -> None:
        run = timed(EXAMPLES / "caches.cu", "g80,m2050")
        times = {(launch.fields["device"], launch.name): launch.metrics[DURATION] for launch in run.launches}
        penalties = [times[device, "scattered"] / times[device, "in_order"] for device in ("g80", "m2050")]
        self.assertGreater(penalties[0], 2 * penalties[1])
        # The M2050 has 1.7 times the bandwidth, and 3 times the arithmetic.
        self.assertGreater(times["g80", "scattered"], 6 * times["m2050", "scattered"])
        self.assertRegex(run.stderr, r"\n +g80 +m2050 +Kernel\n")
        self.assertNotIn("other kernel", run.stderr)
