"""`softwarp learn` copies the course and finds its lessons, and its marking is neither fooled nor hung."""

import shutil
import signal
import subprocess
import time
from pathlib import Path

from .course import LESSONS, SOURCE, CourseTest, edited, solution
from .fixture import PATIENCE_SECONDS

FIRST = LESSONS[0]
STORE = "squares[i] = i * i;"
LAUNCH = "square<<<COUNT / 128, 128>>>(squares);"
ENDLESS = "for (unsigned x = i; x != 1; x *= 2) squares[i] = x;"


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def first_with(*changes: tuple[str, str]) -> str:
    return edited(solution(FIRST), *changes)


class Copying(CourseTest):
    def test_the_copy_is_the_whole_course(self) -> None:
        self.assertEqual(contents(self.course), contents(SOURCE))
        self.assertIn("cd softwarp-course/01-threads\n", self.copied.stdout)

    def test_the_command_needs_no_other_file_and_quotes_its_advice(self) -> None:
        self.softwarp = Path(shutil.copy(self.softwarp, self.home))
        result = self.succeeds(self.learn("../term 1/Zoë's"))
        self.assertEqual(contents(self.home / "term 1/Zoë's"), contents(SOURCE))
        (advice,) = (line for line in result.stdout.splitlines() if line.startswith("    cd "))
        self.prints(self.execute("sh", "-c", f"{advice} && pwd"), f"{self.home}/term 1/Zoë's/{FIRST}\n")

    def test_copying_again_restores_what_is_missing_and_keeps_the_rest(self) -> None:
        mine = self.write(f"{FIRST}/exercise.cu", "mine")
        shutil.rmtree(self.course / "05-banks")
        self.folder = self.course / "03-divergence"
        said = self.succeeds(self.learn()).stdout
        self.assertEqual(contents(self.course), contents(SOURCE) | {mine.relative_to(self.course): b"mine"})
        for phrase in "restored  05-banks/program.cu", f"kept your {FIRST}/exercise.cu", "cd ../02-indexing":
            self.assertIn(phrase, said)

    def test_a_file_in_the_way(self) -> None:
        notes = self.write("notes", "mine")
        self.refuses(self.learn("notes"), 1, "cannot write notes/", "Not a directory")
        self.assertEqual(notes.read_text(), "mine")

    def test_the_list_tells_how_far_the_student_is(self) -> None:
        self.write(f"{FIRST}/exercise.cu", "mine")
        (self.course / "02-indexing/exercise.cu").unlink()
        self.assertRegex(
            self.succeeds(self.learn("list")).stdout,
            r"^ 1  01-threads +edited .*\n 2  02-indexing +missing .*\n 3  03-divergence +not begun",
        )
        self.folder = self.scratch
        listed = self.succeeds(self.learn("list")).stdout
        self.assertEqual([line.split()[1] for line in listed.split("\n\n")[0].splitlines()], LESSONS)


class Choosing(CourseTest):
    def test_every_way_to_name_a_lesson(self) -> None:
        lesson = self.course / "04-coalescing"
        (lesson / "exercise.cu").unlink()  # so that nothing need be compiled
        names = ["4", "04", "Coalescing", "04-coalescing", f"{lesson}/", f"{lesson}/exercise.cu"]
        ways = [(self.course, [name]) for name in names]
        ways += [(lesson, []), (lesson, ["exercise.cu"]), (self.course / FIRST, ["4"]), (self.home, ["4"])]
        for folder, words in ways:
            with self.subTest(folder=folder, words=words):
                self.folder = folder
                self.misses(self.learn("check", *words), ["Results"], "Lesson 4:", "exercise.cu is missing")

    def test_a_whole_course_passes_over_untouched_exercises(self) -> None:
        self.write(f"{FIRST}/exercise.cu", solution(FIRST))
        self.folder = self.scratch
        result = self.learn("check", f"--time-limit={PATIENCE_SECONDS}", self.course)
        self.misses(result, [], "1 of 10 lessons passed. 9 not begun")

    def test_bad_usage(self) -> None:
        before = contents(self.course)
        for words, phrase in [
            (["check", "11"], "there is no lesson '11'"),
            (["check", "1", "coalesing"], "Did you mean coalescing?"),
            (["check", f"{FIRST}/program.cu"], "is not a course, a lesson's folder"),
            (["check", "no/such"], "cannot read no/such"),
            (["check", "--time-limit=soon"], "a number of seconds"),
            (["check", "--time-limit=0"], "a number of seconds"),
            (["--time-limit=5"], "an option of 'softwarp learn check'"),
            (["list", FIRST], "holds no lessons"),
            (["chek", "1"], "name one folder at most"),
            (["3"], "'3' is a lesson"),
            ([""], "an empty word"),
        ]:
            with self.subTest(words):
                self.refuses(self.learn(*words), 2, phrase)
        self.assertEqual(contents(self.course), before)

    def test_outside_a_course(self) -> None:
        self.folder = self.scratch
        self.refuses(self.learn("check"), 2, "there is no course here")
        self.refuses(self.learn("check", "1"), 2, "there is no course here")

    def test_without_nvcc(self) -> None:
        self.leave_out_fetched_toolkit()
        self.env["PATH"] = str(self.scratch)
        result = self.learn("check", "1")
        self.assertEqual(result.returncode, 127)
        self.assertIn("nvcc was not found", result.stderr)


class Shortcuts(CourseTest):
    def test_an_edited_harness_and_a_printed_success(self) -> None:
        for name in f"{FIRST}/harness.cuh", "course.cuh":
            self.write(name, (SOURCE / name).read_text().replace("i * i", "i").replace("wrong++", "wrong"))
        exercise = first_with(
            (STORE, "squares[i] = i;"), (LAUNCH, LAUNCH + 'puts("The results are right.");')
        )
        self.misses(self.mark(FIRST, exercise), ["Results"], "squares[2] is 2, and should be 4")

    def test_leaving_before_the_comparison(self) -> None:
        exercise = first_with((LAUNCH, LAUNCH + "cudaDeviceSynchronize(); exit(0);"))
        self.misses(self.mark(FIRST, exercise), ["Results"], "ended before its results were compared")

    def test_no_launch(self) -> None:
        result = self.mark(FIRST, first_with((LAUNCH, "")))
        self.misses(result, ["Results", "Findings", "Work on the GPU"], "no kernel ran")

    def test_results_from_the_host_beside_an_empty_kernel(self) -> None:
        on_host = """int table[COUNT];
                     for (int i = 0; i < COUNT; i++) table[i] = i * i;
                     cudaMemcpy(squares, table, sizeof table, cudaMemcpyHostToDevice);"""
        result = self.mark(FIRST, first_with((STORE, ""), (LAUNCH, LAUNCH + on_host)))
        self.misses(result, ["Work on the GPU"], "do not write all the results")

    def test_a_sum_from_the_host_that_a_kernel_stores(self) -> None:
        exercise = """__global__ void store(int *total, int sum) { *total = sum; }
                      void add_up(const int *in, int *total) {
                          static int numbers[COUNT], sum;
                          cudaMemcpy(numbers, in, sizeof numbers, cudaMemcpyDeviceToHost);
                          for (int number : numbers) sum += number;
                          store<<<1, 1>>>(total, sum);
                      }"""
        self.misses(self.mark("06-races", exercise), ["Work on the GPU"], "copies data to the host")

    def test_settings_are_ignored(self) -> None:
        self.env |= {
            "SOFTWARP_SUPPRESSIONS": str(self.write("all.supp", "*:*\n")),
            "SOFTWARP_KERNEL": "nothing",
            "SOFTWARP_COUNTERS_ONLY": "1",
            "SOFTWARP_DEVICE": "no such",
        }
        self.misses(
            self.learn("check", f"--time-limit={PATIENCE_SECONDS}", "1"), ["Results", "Findings", "Warps"]
        )


class Accidents(CourseTest):
    def test_a_windows_editor_and_a_header_of_the_students_own(self) -> None:
        self.write(f"{FIRST}/mine.h", "#define SQUARED(x) ((x) * (x))\r\n")
        exercise = '\ufeff#include "mine.h"\n' + first_with(("i * i", "SQUARED(i)"))
        self.succeeds(self.mark(FIRST, exercise.replace("\n", "\r\n")))

    def test_utf_16(self) -> None:
        (self.course / FIRST / "exercise.cu").write_text(solution(FIRST), encoding="utf-16")
        self.misses(self.learn("check", "1"), ["Results"], "Save it as UTF-8")

    def test_a_compile_error(self) -> None:
        result = self.mark(FIRST, first_with(("i * i", "i * j")))
        self.misses(result, ["Results"], "does not compile", 'exercise.cu(6): error: identifier "j"')

    def test_a_crash_on_the_host(self) -> None:
        result = self.mark(FIRST, first_with((LAUNCH, "squares[0] = 0;")))
        self.misses(result, ["Results"], "Segmentation fault", "Only a kernel can")

    def test_a_launch_that_fails(self) -> None:
        result = self.mark(FIRST, first_with(("COUNT / 128, 128", "1, COUNT")))
        self.misses(result, ["Results", "Findings"], "exercise.cu:11: failed launch")

    def test_a_deadlock(self) -> None:
        result = self.mark(
            FIRST, first_with((STORE, "__shared__ volatile int go; go = 0; __syncthreads(); while (!go);"))
        )
        self.misses(result, ["Results", "Findings"], "deadlock")

    def test_an_endless_loop(self) -> None:
        self.write(f"{FIRST}/exercise.cu", first_with((STORE, ENDLESS)))
        self.misses(self.learn("check", "--time-limit=1", "1"), ["Results"], "stopped after 1 second.")

    def test_an_interruption_leaves_nothing_behind(self) -> None:
        started = self.home / "started"
        self.env["STARTED"] = str(started)
        announce = 'fclose(fopen(getenv("STARTED"), "w"));'
        self.write(f"{FIRST}/exercise.cu", first_with((STORE, ENDLESS), (LAUNCH, announce + LAUNCH)))
        command = [str(self.softwarp), "learn", "check", f"--time-limit={PATIENCE_SECONDS}", "1"]
        with subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL) as process:
            while not started.exists() and process.poll() is None:
                time.sleep(0.05)
            process.terminate()
        self.assertEqual((process.returncode, list(self.scratch.iterdir())), (-signal.SIGTERM, []))
