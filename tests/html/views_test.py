"""Works the controls of every view, and compares what it shows with the JSON or with a count by hand."""

import json
import re
from itertools import pairwise

from selenium.webdriver import ActionChains, Keys

from tests.harness import ROOT
from tests.html.fixture import SCENES, PageTest, nanoseconds, number, report_on, scratch, softwarp
from tests.profile.fixture import (
    DIVERGENT,
    INSTRUCTIONS,
    LANES,
    OCCUPANCY,
    THREAD_INSTRUCTIONS,
    conflicts,
    line_of,
    requests,
    sectors,
    wavefronts,
)
from tests.timing.fixture import DURATION, ISSUED

PATHS = ROOT / "examples/timing/paths.cu"
STRIDED_LOAD, COLUMN_LOAD = "in[thread_index() * 4]", "= tile[threadIdx.x][threadIdx.y]"


def stall_cycles(metrics, reason=r"\w+"):
    return sum(
        value for name, value in metrics.items() if re.fullmatch(rf".*issue_stalled_{reason}\.sum", name)
    )


class Overview(PageTest):
    def test_verdict_and_advice_are_those_of_the_json(self):
        report = report_on(SCENES)
        for kernel in ("stride", "columns", "ragged", "hide"):
            launch = report[kernel]
            self.open(report, kernel=kernel)
            self.is_rounded(nanoseconds(self.text("#time")), launch.metrics[DURATION])
            self.assertIn(f"Bound by {launch.fields['timing']['bound']}", self.text("#verdict .lead"))
            lanes, _, _, occupancy = self.texts("#verdict .figure b")
            self.assertEqual(number(lanes), round(launch.metrics[LANES] / 32 * 100))
            self.assertEqual(number(occupancy), round(launch.metrics[OCCUPANCY]))
            shown = " ".join(self.texts("#advice p")).replace("The cure. ", "")
            self.assertEqual(len(self.all("#advice article")), len(launch.fields["advice"]))
            for advice in launch.fields["advice"]:
                self.assertIn(advice["text"], shown)

    def test_roofline_plots_the_kernel_under_the_devices_roof(self):
        report = report_on(SCENES)
        roofline = report["stride"].fields["timing"]["roofline"]
        self.open(report, kernel="stride")
        sets = self.page.execute_script(
            "return Object.values(Chart.instances)[0].data.datasets.map((set) => [...set.data])"
        )
        self.is_rounded(sets[0][0]["x"], roofline["flops_per_byte"])
        self.is_rounded(sets[0][0]["y"], roofline["flops_per_second"])
        self.is_rounded(sets[-1][-1]["y"], roofline["peak_flops_per_second"])

    def test_timeline_has_each_launch_in_order(self):
        report = report_on(SCENES)
        self.open(report, kernel="hide")
        self.assertEqual(self.texts(".bar.solid"), ["hide", "stride", "columns", "ragged"])
        width = self.one(".bar.solid").size["width"]
        self.click("#zoom-in")
        self.assertAlmostEqual(self.one(".bar.solid").size["width"], 4 * width, delta=4)
        self.click(".bar.solid")
        self.press(Keys.RIGHT)
        name, time = re.findall(r"(.*): (.*), from", self.text("#stint"))[0]
        self.assertEqual(name, report["stride"].fields["kernel"])
        self.is_rounded(nanoseconds(time), report["stride"].metrics[DURATION])

    def test_links_lead_to_the_evidence_and_back(self):
        self.open(report_on(SCENES))
        self.follow("columns", "overview")
        self.follow("See the access", "memory")
        self.assertIn(COLUMN_LOAD, self.text(".quote"))
        self.page.back()
        self.await_view("overview")
        self.open(report_on(SCENES), kernel="stride")
        self.follow("See the source", "source")
        self.assertIn(STRIDED_LOAD, self.text("#cuda [aria-selected=true]"))

    def test_findings_come_first_with_their_lines(self):
        source = ROOT / "examples/check/missing_barrier.cu"
        for report in (report_on(source, "--check"), report_on(source, verb="check")):
            (finding,) = report.fields["findings"]
            self.open(report)
            self.assertEqual((report.status, self.texts("main .card", "id")[0]), (1, "findings"))
            self.assertEqual(self.text(".finding .badge"), finding["kind"])
            self.assertIn(finding["cause"], self.text(".finding"))
            lines = [int(text) for text in self.texts(".finding [aria-current] .number")]
            self.assertEqual(lines, [witness["line"] for witness in finding["witnesses"]])
            self.assertEqual(len(self.all("#verdict")), len(report.fields["launches"]))


class Source(PageTest):
    def heat_of(self, text):
        return self.text(f"#cuda [data-line='{line_of(SCENES, text)}'] .heat")

    def test_each_line_has_the_figures_of_the_json(self):
        report = report_on(SCENES)
        for kernel in ("stride", "columns", "ragged"):
            self.open(report, "source", kernel)
            for line in (line for line in report[kernel].fields["lines"] if line["file"] == str(SCENES)):
                metrics = line["metrics"]
                self.click(f"#cuda [data-line='{line['line']}']")
                self.assertEqual(self.figure("#line-executed"), metrics[INSTRUCTIONS])
                self.assertEqual(self.figure("#line-divergences"), metrics.get(DIVERGENT, 0))
                self.assertAlmostEqual(self.figure("#line-lanes"), metrics[LANES], delta=0.051)
                share = stall_cycles(metrics) / stall_cycles(report[kernel].metrics)
                self.assertAlmostEqual(self.figure("#line-time"), 100 * share, delta=0.5)

    def test_heat_shows_sectors_conflicts_and_divergence(self):
        report = report_on(SCENES)
        self.open(report, "source", "stride")
        self.choose_segment("heat", "Sectors")
        self.assertEqual(self.heat_of(STRIDED_LOAD), "16 / 4")
        self.open(report, "source", "columns")
        self.choose_segment("heat", "Conflicts")
        self.assertEqual(self.heat_of(COLUMN_LOAD), "32 / 1")
        self.click(f"#cuda [data-line='{line_of(SCENES, COLUMN_LOAD)}']")
        self.assertEqual(self.figure("#line-conflicts"), report["columns"].metrics[conflicts("ld")])
        self.open(report, "source", "ragged")
        self.choose_segment("heat", "Divergence")
        self.assertTrue(self.heat_of("trip < trips").startswith("⋔"))

    def test_cuda_and_ptx_are_linked_both_ways(self):
        report = report_on(SCENES)
        self.open(report, "source", "columns")
        self.click(f"#cuda [data-line='{line_of(SCENES, '__syncthreads')}']")
        self.assertEqual(self.texts("#ptx .linked code"), ["bar.sync 0"])
        rows = self.texts("#ptx code")
        self.all("#ptx .line")[next(i for i, row in enumerate(rows) if "ld.shared" in row)].click()
        self.assertIn(COLUMN_LOAD, self.text("#cuda [aria-selected=true]"))
        self.press(Keys.END)
        self.assertEqual(self.text("#ptx [aria-selected=true] code"), "ret")
        self.assertEqual(self.text("#cuda [aria-selected=true] code"), "}")
        # It has no branch, so each of its 32 warps runs each row once.
        self.assertEqual(32 * len(rows), report["columns"].metrics[INSTRUCTIONS])


class Zoom(PageTest):
    def test_the_chip_is_the_chosen_devices(self):
        for device, groups, word in (("h100", 8, "SM"), ("g80", 8, "SM"), ("mi300x", 8, "CU")):
            report = report_on(SCENES, "--device", device, "--kernel", "stride")
            self.open(report, "zoom")
            self.assertEqual(len(self.all(".sm")), report["stride"].metrics["launch__sm_count"])
            self.assertEqual(len(self.all(".group")), groups)
            self.assertIn(f"{word} 0", self.text("#sm h2"))

    def test_blocks_wait_run_and_finish(self):
        report = report_on(SCENES, "--device", "g80", "--kernel", "stride")
        launch = report["stride"]
        self.open(report, "zoom")
        room = launch.fields["occupancy"]["blocks_per_sm"]
        self.assertEqual(self.texts(".sm"), [str(room)] * 16)
        self.assertEqual((self.figure("#resident"), self.figure("#waiting")), (16 * room, 300 - 16 * room))
        self.one("#position").send_keys(Keys.END)
        self.assertEqual((self.figure("#finished"), self.texts(".sm")), (300, [""] * 16))

    def test_it_goes_down_to_the_lanes(self):
        self.open(report_on(SCENES), "zoom", "ragged")
        self.all(".sm")[6].click()
        self.press(Keys.RIGHT)
        # Blocks are dealt to the 132 SMs in turn.
        self.assertEqual(self.texts("#sm .tile b")[:2], ["Block 7", "Block 139"])
        self.all("#block .tile")[3].click()
        self.assertEqual(self.texts(".thread b"), ["96", "97", "98", "99"])
        self.assertIn("--watch 7:3", self.text("#lanes"))
        self.all("#block .tile")[1].click()
        ran = [number(text) for text in self.texts(".thread span")]
        self.assertEqual(len({later - earlier for earlier, later in pairwise(ran[1:])}), 1)
        self.assertGreater(ran[2], ran[1])
        self.follow("Step through", "warp")
        self.assertIn("warp 1 of block 7", self.text("#trace :checked"))

    def test_its_warps_add_up_to_the_json(self):
        report = report_on(SCENES)
        self.open(report, "zoom", "hide")
        counts = [number(text) for text in self.texts("#block .tile span") if "instr" in text]
        self.assertEqual(sum(counts), report["hide"].metrics[INSTRUCTIONS])


class Stepper(PageTest):
    def lanes(self, *states):
        return [lane for lane, state in enumerate(self.texts(".lane", "data-state")) if state in states]

    def test_sixteen_lanes_take_five_instructions_while_sixteen_take_eight(self):
        report = report_on(PATHS)
        metrics = report["split"].metrics
        everyone, odd, even = list(range(32)), list(range(1, 32, 2)), list(range(0, 32, 2))
        self.open(report, "warp", "split")
        self.assertEqual(self.lanes("active"), everyone)
        self.click("#next")
        self.assertIn("The lanes split here. 16 lanes take 5 instructions", self.text("#story"))
        self.assertIn("while 16 lanes take 8 instructions", self.text("#story"))
        steps = []
        while self.click("#forward") or "Reconverged" not in self.text("#story"):
            self.assertEqual(sorted(self.lanes("active") + self.lanes("masked")), everyone)
            steps.append((self.text("#tape [aria-current] code").split()[0], self.lanes("active")))
        self.assertEqual(steps, [("fma.rn.f32", odd)] * 5 + [("bra", odd)] + [("fma.rn.f32", even)] * 8)
        self.assertEqual(self.lanes("active"), everyone)
        self.click("#back")
        self.assertEqual((self.lanes("masked"), self.figure("#lanes-now")), (odd, 16))
        self.one("#position").send_keys(Keys.END)
        self.assertEqual(self.figure("#issued"), metrics[INSTRUCTIONS])
        self.assertEqual(self.figure("#utilisation"), round(metrics[LANES] / 32 * 100))
        self.assertEqual(sum(map(number, self.texts(".lane b"))), metrics[THREAD_INSTRUCTIONS])

    def test_it_follows_the_line_and_keeps_the_instructive_warps(self):
        self.open(report_on(SCENES), "warp", "ragged")
        choices = self.texts("#trace option")
        self.assertEqual(choices[0], "The most divergent: warp 1 of block 7")
        self.assertEqual(choices[1:], ["The first: warp 0 of block 0", "The last: warp 3 of block 299"])
        for trip in range(3):
            while self.click("#forward") or "fma" not in self.text("#tape [aria-current] code"):
                pass
            self.assertEqual(self.lanes("masked"), list(range(trip + 1)))
            self.assertEqual(self.text("#current-line"), f" line {line_of(SCENES, 'x * 2 + 1')}")
        self.choose("trace", 2)
        self.click("#next")
        self.click("#forward")
        self.assertEqual((self.lanes("masked"), self.lanes("absent")), ([2, 3], list(range(4, 32))))

    def test_keys_step_and_play_runs_to_the_end(self):
        self.open(report_on(PATHS), "warp", "split")
        self.click("h1")
        self.press(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
        self.assertEqual(self.figure("#issued"), 3)
        ActionChains(self.page).key_down(Keys.SHIFT).send_keys(Keys.RIGHT * 2).key_up(Keys.SHIFT).perform()
        self.assertIn("Reconverged", self.text("#story"))
        self.click("#play")
        self.wait_until(lambda: self.text("#play") == "Play")
        self.assertEqual(self.text("#tape [aria-current] code"), "ret")

    def test_a_wavefront_has_64_lanes(self):
        self.open(report_on(SCENES, "--device", "mi300x", "--kernel", "hide"), "warp")
        self.click("#next")
        self.click("#forward")
        self.assertIn(self.lanes("masked"), (list(range(32)), list(range(32, 64))))
        self.assertEqual(len(self.lanes("active")), 32)


class Scheduler(PageTest):
    def every_cycle(self, *selectors):
        """The texts at each position of the slider."""
        script = """const slider = document.getElementById('position'), seen = [];
            for (let cycle = Number(slider.min); cycle <= slider.max; cycle++) {
                slider.value = cycle;
                slider.dispatchEvent(new Event('input'));
                seen.push(arguments[0].map((query) => document.querySelector(query)?.textContent ?? ''));
            }
            return seen"""
        return self.page.execute_script(script, selectors)

    def test_one_warps_load_is_hidden_behind_anothers_arithmetic(self):
        report = report_on(SCENES)
        self.open(report, "scheduler", "hide")
        loader, worker = "[data-warp='0:0'] .status", "[data-warp='0:4'] .status"
        while not (self.text(worker) == "issuing fma.rn.f32" and "loads" in self.text(loader)):
            self.assertLess(self.figure("#issued"), 50)
            self.click("#next")
        register = self.text(f"{loader} code")
        self.assertIn("that latency is hidden", self.text("#story"))
        self.assertIn("takes fma.rn.f32", self.text("[data-pipe=fma] .status"))
        self.assertIn(f"Block 0 warp 0: {register}", self.text("#requests"))
        self.assertIn("4 sectors", self.text("#requests"))
        cycles = self.every_cycle(loader, worker)
        waits = [other for own, other in cycles if own == f"stalled for loads: {register}"]
        self.assertEqual(len(waits), stall_cycles(report["hide"].metrics, "long_scoreboard"))
        self.assertGreater(waits.count("issuing fma.rn.f32"), 90)
        self.show("source")
        self.assertTrue(any(row.startswith(f"ld.global.f32 {register},") for row in self.texts("#ptx code")))

    def test_a_lone_warps_cycles_are_those_of_the_json(self):
        report = report_on(PATHS)
        metrics = report["split"].metrics
        self.open(report, "scheduler", "split")
        states = [status for (status,) in self.every_cycle("[data-warp] .status")]
        self.assertEqual(self.figure("#issued"), metrics[ISSUED])
        for start, reason in (
            ("issuing", "selected"),
            ("stalled for arithmetic results", "wait"),
            ("stalled for a branch", "branch_resolving"),
        ):
            self.assertEqual(sum(state.startswith(start) for state in states), stall_cycles(metrics, reason))

    def test_no_warp_is_eligible_while_none_issues(self):
        self.open(report_on(SCENES, "--device", "t4", "--kernel", "stride"), "scheduler")
        self.choose_segment("span", "64")
        ticks = [number(text) for text in self.texts(".gantt .axis span")]
        self.assertEqual(ticks[1] - ticks[0], 16)
        self.open(report_on(SCENES), "scheduler", "columns")
        cycles = self.every_cycle("#story", "#eligible")
        self.assertEqual({eligible for story, eligible in cycles if "Nothing issues" in story}, {"0"})
        self.assertTrue(any(eligible != "0" for _, eligible in cycles))

    def test_a_later_window_knows_the_loads_from_before_it(self):
        self.open(report_on(ROOT / "examples/timing/caches.cu", "--device", "g80"), "scheduler")
        opening = self.figure("#cycle")
        self.choose("window", 1)
        self.assertGreater(self.figure("#cycle"), opening)
        waiting = [text for text in self.texts("[data-warp] .status") if "for loads" in text]
        self.assertGreaterEqual(self.figure("#in-flight"), len(waiting))
        self.assertIn("an earlier load", self.text("#requests"))


class Memory(PageTest):
    def test_lanes_are_joined_to_sectors_and_lines(self):
        report = report_on(SCENES)
        line = report["stride"].line(STRIDED_LOAD)
        self.open(report, "memory", "stride")
        self.assertEqual(self.figure("#access-requests"), line[requests("global_op_ld")])
        self.assertEqual(self.figure("#access-units"), line[sectors("global_op_ld")])
        self.assertEqual([len(self.all(part)) for part in (".sector.moved", ".requester path")], [16, 32])
        self.all(".requester text")[10].click()
        self.press(Keys.RIGHT)
        self.assertIn(
            "Lane 11 of warp 0, block 0: 4 bytes at +176: line 1, sector 1", self.text("#lane-access")
        )
        self.choose("access", 1)
        self.assertIn("4 sectors: as few as can be", self.text("#story"))

    def test_lanes_are_joined_to_banks(self):
        for device, passes in (("h100", 32), ("k40", 16), ("mi300x", 64)):
            report = report_on(SCENES, "--device", device, "--kernel", "columns")
            self.open(report, "memory")
            self.assertEqual(self.figure("#access-units"), report["columns"].metrics[wavefronts("ld")])
            self.assertEqual((len(self.all(".pass")), self.figure("#story strong")), (passes, passes))

    def test_the_worst_request_and_the_first(self):
        self.open(report_on(SCENES), "memory", "ragged")
        # A block's 400 bytes end half way through a sector, so every second block is misaligned.
        self.assertIn("5 sectors, where 4 would do", self.text("#story"))
        self.assertIn("block 1:", self.text("#lane-access"))
        self.choose_segment("sample", "The first")
        self.assertEqual(len(self.all(".sector.moved")), 4)


class Occupancy(PageTest):
    def test_curves_agree_with_the_calculator(self):
        report = report_on(SCENES)
        launch = report["stride"]
        own = {"threads": 256, "registers": launch.metrics["launch__registers_per_thread"], "shared": 0}
        self.open(report, "occupancy", "stride")
        self.assertEqual(self.figure("#theoretical"), launch.metrics[OCCUPANCY])
        self.assertEqual(self.figure("#blocks-per-sm"), launch.fields["occupancy"]["blocks_per_sm"])
        answer = scratch() / "occupancy.json"
        for axis, presses, step in (("threads", 14, 32), ("registers", 60, 1), ("shared", 160, 256)):
            self.one(f"#{axis}-slider").send_keys(Keys.RIGHT * presses)
            needs = {**own, axis: own[axis] + presses * step}
            softwarp("occupancy", "--json", answer, *(f"--{name}={value}" for name, value in needs.items()))
            expected = json.loads(answer.read_text())["occupancy"]
            self.assertLess(expected["percent"], 100)
            self.assertIn(
                f": {int(expected['percent'] + 0.5)}%. {expected['blocks_per_sm']} blocks",
                self.text(f"#{axis}-readout"),
            )


class Comparison(PageTest):
    def compare(self, old, new):
        html = scratch() / "comparison.html"
        status, _ = softwarp("compare", "--html", html, old, new)
        self.load(html)
        return status

    def test_two_reports_stand_side_by_side(self):
        old, new = report_on(SCENES), report_on(SCENES, "--device", "t4", "--kernel", "stride")
        self.assertEqual(self.compare(old.json_path, new.json_path), 1)
        self.assertIn("Something is worse", self.text("main > .stack > .notice"))
        _, before, after, _, verdict = self.texts(f"#changes [data-metric='{DURATION}'] td")
        self.assertEqual(
            (number(before), number(after), verdict),
            (old["stride"].metrics[DURATION], new["stride"].metrics[DURATION], "worse"),
        )
        self.choose_segment("heat", "Sectors")
        place = f"[data-line='{line_of(SCENES, STRIDED_LOAD)}']"
        for side, report in (("old", old), ("new", new)):
            expected = report["stride"].line(STRIDED_LOAD)[sectors("global_op_ld")]
            self.assertEqual(self.figure(f"#{side}-lines {place} .heat"), expected)
            self.assertIn(STRIDED_LOAD, self.text(f"#{side}-lines {place} code"))

    def test_any_old_kernel_can_meet_any_new_one(self):
        report = report_on(SCENES)
        self.assertEqual(self.compare(report.json_path, report.json_path), 0)
        self.assertIn("Nothing changed", self.text("#changes"))
        self.choose("old-kernel", self.texts("#old-kernel option").index("columns"))
        cells = self.texts("#changes [data-metric='l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum'] td")
        self.assertEqual((number(cells[1]), cells[2], cells[4]), (32 * 31, "0", "better"))
        self.all("#kernels button")[1].click()
        self.assertEqual(self.texts("select :checked"), ["stride", "stride"])

    def test_a_report_that_quotes_no_source_still_opens(self):
        report = report_on(SCENES)
        bare = scratch() / "bare.json"
        bare.write_text(json.dumps({key: value for key, value in report.fields.items() if key != "sources"}))
        self.assertEqual(self.compare(bare, report.json_path), 0)
        self.assertEqual(self.texts("#old-lines .heat"), self.texts("#new-lines .heat"))
        self.assertEqual(set(self.texts("#old-lines code")), {""})
