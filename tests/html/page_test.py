"""The page as a whole: its looks, the keyboard, and runs that are odd or huge."""

import os
import shutil
import unittest

from selenium.webdriver import Keys

from tests.harness import ROOT, execute
from tests.html.fixture import (
    LAPTOP,
    PHONE,
    SCENES,
    VIEWS,
    PageTest,
    nanoseconds,
    report_on,
    scratch,
    softwarp,
)
from tests.profile.fixture import BUILD_TREE, INSTRUCTIONS, PATIENCE_SECONDS
from tests.timing.fixture import DURATION

CROWD = ROOT / "tests/html/programs/crowd.cu"
MEGABYTE = 1_000_000
TRAP = "</script><!--<script><img src=x onerror=console.log(1)>"


def crowd(case, *options):
    return report_on(CROWD, *options, arguments=(case,))


class WholePageTest(PageTest):
    def tour(self):
        """Each view in turn, none of which may show a figure that is none."""
        for view in VIEWS:
            self.show(view)
            self.assertNotRegex(self.text("main"), r"NaN|undefined|Infinity|\[object", view)
            yield view

    def visit_all(self):
        return {view: self.text("main") for view in self.tour()}


class Looks(WholePageTest):
    def test_every_view_fits_a_laptop_and_a_phone(self):
        overflow = "const root = document.documentElement; return root.scrollWidth - root.clientWidth"
        are_drawn = """return [...document.querySelectorAll('canvas')].every((canvas) =>
            canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""
        for size in (LAPTOP, PHONE):
            self.present(size, "dark")
            self.open(report_on(SCENES))
            for view in self.tour():
                self.assertEqual(self.page.execute_script(overflow), 0, (size, view))
                self.wait_until(lambda: self.page.execute_script(are_drawn))

    def test_colours_follow_the_system_and_the_button(self):
        def is_dark():
            return int(self.one("body").value_of_css_property("background-color")[5:].split(",")[0]) < 64

        for scheme in ("light", "dark"):
            self.present(LAPTOP, scheme)
            self.open(report_on(SCENES))
            self.assertEqual(is_dark(), scheme == "dark")
            self.click("#theme")
            self.assertEqual(is_dark(), scheme != "dark")

    def test_the_keyboard_reaches_every_view_and_control(self):
        unreached = """const controls = 'main :is(a, button, select, input, [role=listbox])';
            return [...document.querySelectorAll(controls)]
            .filter((control) => !window.reached.some((element) =>
                control.contains(element) || (control.name && control.name === element.name)))
            .map((control) => control.outerHTML.slice(0, 80))"""
        self.open(report_on(SCENES))
        self.press(Keys.TAB, Keys.TAB)
        for view in VIEWS:
            self.await_view(view)
            self.page.execute_script(
                """window.reached = [];
                document.body.addEventListener('focusin', (event) => window.reached.push(event.target))"""
            )
            self.press(Keys.TAB * 25)
            self.assertEqual(self.page.execute_script(unreached), [], view)
            self.one(f"#tab-{view}").send_keys(Keys.RIGHT)


class BadInput(WholePageTest):
    def test_source_names_and_paths_stay_text(self):
        # A slash in a path makes a folder, so the trap is two of them.
        folder = scratch() / "a</script><img src=x>"
        folder.mkdir(parents=True)
        source = scratch() / "trap.cu"
        (folder / "kernel.cuh").write_text(
            "template <class T> struct script {};\n"
            f"template <class T> __global__ void img(int *p) {{ p[threadIdx.x * 64] = 1; }} // {TRAP}\n"
        )
        source.write_text(
            f'#include "{folder}/kernel.cuh"\n'
            "int main() { int *p; cudaMalloc(&p, 4096); img<script<int>><<<1, 17>>>(p); cudaFree(p); }\n"
        )
        report = report_on(source, "--check")
        self.open(report)
        self.assertIn(TRAP, self.text(".finding"))
        source.write_text(source.read_text().replace("4096", "8192"))
        report = report_on(source)
        self.open(report)
        self.assertEqual(self.text("#verdict code"), "img<script<int> >")
        for view in self.tour():
            self.assertEqual((self.all("img"), len(self.all("script"))), ([], 3))
            if view in ("overview", "source", "warp", "memory"):
                self.assertIn(TRAP, self.text("main"))
            if view == "source":
                self.assertEqual(self.texts("#cuda .heading", "title"), [f"{folder}/kernel.cuh"])
        html = scratch() / "trap.html"
        softwarp("compare", "--html", html, report.json_path, report.json_path)
        self.load(html)
        self.assertIn(TRAP, self.text("#new-lines"))

    def build(self, name, *flags):
        source, program = scratch() / f"{name}.cu", scratch() / name
        source.write_text(SCENES.read_text().replace("../../..", str(ROOT)))
        status, stderr = softwarp("run", "nvcc", "-arch=sm_90", *flags, source, "-o", program)
        self.assertEqual(status, 0, stderr)
        return source, program

    def test_a_missing_source_leaves_its_figures_and_the_ptx(self):
        source, program = self.build("gone", "-lineinfo")
        source.unlink()
        self.open(report_on(program), kernel="stride")
        texts = self.visit_all()
        self.assertIn("gone.cu (the file could not be read)", texts["source"])
        self.assertIn("ld.global.f32", texts["source"])
        self.assertIn("Strided access at gone.cu", texts["overview"])

    def test_without_line_information_there_is_the_ptx(self):
        self.open(report_on(self.build("plain")[1]), kernel="stride")
        self.follow("See the source", "source")
        self.assertIn("ld.global.f32", self.text("#ptx [aria-selected=true]"))
        self.assertIn("compile with nvcc -lineinfo", self.visit_all()["source"])

    def test_a_source_saved_on_windows_reads_the_same(self):
        source, program = self.build("windows", "-lineinfo")
        self.open(report_on(program), "source", "hide")
        clean = self.texts("#cuda code")
        source.write_bytes(
            b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n").replace(b"    ", b"\t")
        )
        self.open(report_on(program, "--unsampled"), "source", "hide")
        self.assertEqual(self.texts("#cuda code"), clean)

    def test_no_launch_at_all(self):
        report = crowd("failure")
        self.open(report)
        self.assertEqual(report.status, 3)
        self.assertIn("The program ended with status 3", self.text("main"))
        self.assertIn("No kernel launch finished", self.text("main"))
        self.assertEqual(self.texts(".bar.striped"), ["memset", "memset"])
        self.open(crowd("empty", "--kernel", "absent"))
        self.assertIn("matches “absent”", self.text("main"))

    def test_a_kernel_that_does_nothing(self):
        self.open(crowd("empty"))
        self.assertIn("makes no request to memory", self.visit_all()["memory"])

    def test_counts_alone(self):
        self.open(report_on(SCENES, "--counters-only"), kernel="ragged")
        texts = self.visit_all()
        self.assertIn("Leave out --counters-only", texts["scheduler"])
        self.assertIn("The most divergent: warp 1 of block 7", texts["warp"])
        self.show("zoom")
        self.one("#block-number").send_keys(Keys.END)
        self.assertIn("Block 299", self.text("#block h2"))

    def test_several_devices(self):
        self.open(report_on(SCENES, "--device", "g80,b200", "--kernel", "stride"), kernel="stride on b200")
        self.assertIn("on the B200", self.visit_all()["overview"])

    def test_calls_clusters_and_tensor_cores(self):
        for name in ("simt/calls", "async/clusters", "matrix/wmma"):
            self.open(report_on(ROOT / f"tests/e2e/{name}.cu", f"-I{ROOT}/tests/e2e"))
            for kernel in range(min(len(self.texts("#kernel option")), 4)):
                self.choose("kernel", kernel)
                self.visit_all()


class Bounds(WholePageTest):
    def test_a_typical_report_is_under_2_mb(self):
        self.assertLess(report_on(ROOT / "examples/profile/coalescing.cu").html.stat().st_size, 2 * MEGABYTE)

    def test_a_hundred_thousand_launches(self):
        html = scratch() / "launches.html"
        self.assertEqual(softwarp("profile", "--html", html, CROWD, "--", "launches")[0], 0)
        self.assertLess(html.stat().st_size, 2 * MEGABYTE)
        self.load(html)
        self.assertIn("100,000 launches of 1 block", self.visit_all()["overview"])
        stints = self.page.execute_script(
            """return JSON.parse(document.getElementById('data').textContent).timeline.bars
                .filter((bar) => bar[1] === 'kernel').map((bar) => bar[6])"""
        )
        self.assertEqual(sum(stints), 100_000)

    def test_more_kernels_than_are_listed(self):
        self.open(crowd("kernels", "--counters-only"))
        self.assertIn("Left out: the 24 least costly kernels", self.text("main"))

    def test_more_recordings_than_fit(self):
        report = crowd("recordings", "--device", "g80")
        self.assertTrue(10 * MEGABYTE < report.html.stat().st_size < 20 * MEGABYTE)
        self.open(report, "warp")
        self.assertIn("The most divergent", self.text("main"))
        self.choose("kernel", 199)
        self.assertIn("did not fit", self.visit_all()["warp"])

    def test_the_launch_that_did_most_is_the_one_shown(self):
        self.open(crowd("growth"), "zoom")
        self.assertIn("40 blocks of 64 threads (launch 6 of 7)", self.text("#launch h2"))

    def test_a_long_warp_is_cut_short_unless_it_is_watched(self):
        lengths = []
        for report in (crowd("loop"), crowd("loop", "--watch", "0:0")):
            self.open(report, "warp")
            self.one("#position").send_keys(Keys.END)
            lengths.append(self.figure("#issued"))
            self.assertIn(f"of {report['wander'].metrics[INSTRUCTIONS]:,}", self.text("#issued"))
        self.assertGreater(lengths[1], 20 * lengths[0])

    def test_a_watched_warp_is_timed_even_in_a_sampled_grid(self):
        report = crowd("grid", "--watch", "54321:5")
        self.assertTrue(report["wander"].fields["timing"]["sampled"])
        self.open(report)
        self.is_rounded(nanoseconds(self.text("#time")), report["wander"].metrics[DURATION])
        texts = self.visit_all()
        self.assertIn("The watched: warp 5 of block 54321", texts["warp"])
        self.assertIn("Block 54321 warp 5 issues", texts["scheduler"])
        self.assertIn("the launch goes on", texts["zoom"])

    def test_a_warp_that_no_launch_has(self):
        report = crowd("growth", "--watch", "1,1:0")
        self.assertIn("no launch has the warp 1,1:0", report.stderr)
        self.open(report)
        self.assertIn("No launch here has the warp 1,1:0", self.text("main"))


class Command(unittest.TestCase):
    def test_filming_changes_no_figure(self):
        path = scratch() / "unfilmed.json"
        softwarp("profile", "--json", path, SCENES)
        self.assertEqual(path.read_bytes(), report_on(SCENES).json_path.read_bytes())

    def test_the_page_does_not_depend_on_the_workers(self):
        one, many = (report_on(SCENES, "--counters-only", "--threads", count).html for count in ("1", "5"))
        self.assertEqual(one.read_bytes(), many.read_bytes())

    def test_bad_options_are_refused_before_the_run(self):
        page = scratch() / "refused.html"
        for arguments, phrase in (
            *(
                (("profile", "--html", page, "--watch", bad), "BLOCK:WARP")
                for bad in ("3", "3:", "-1:0", "1:2x")
            ),
            (("profile", "--html", page, "--watch", "1,2,3,4:0"), "BLOCK:WARP"),
            (("profile", "--watch", "0:0"), "add --html"),
            (("profile", "--html", page, "--json", page), "need a file each"),
            (("profile", "--html", scratch() / "no/page.html"), "cannot write"),
            (("check", "--html", SCENES), "would overwrite"),
            (("run", "--html", page), "an option of 'softwarp profile' and 'softwarp check'"),
            (("compare", "--html", "old.json", "new.json"), "would overwrite"),
        ):
            status, stderr = softwarp(*arguments, SCENES)
            self.assertEqual((status, phrase in stderr, page.exists()), (2, True, False), stderr)

    def test_a_deadlock_that_the_check_finds_is_not_run_again(self):
        report = crowd("deadlock", "--check")
        self.assertEqual((report.status, report.fields["launches"]), (1, []))
        self.assertIn("deadlock", [finding["kind"] for finding in report.fields["findings"]])

    def test_the_page_needs_no_file_beside_the_command(self):
        command = shutil.copy(BUILD_TREE / "bin/softwarp", scratch())
        path = report_on(SCENES).json_path
        outcome = execute([command, "compare", "--html", "-", path, path], dict(os.environ), PATIENCE_SECONDS)
        self.assertTrue(outcome.stdout.startswith("<!doctype html>"), outcome.stderr)
