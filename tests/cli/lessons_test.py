"""The marking tells solutions from starting points, and from the likely half-way answers."""

import re

from .course import LESSONS, SOURCE, CourseTest, edited, solution, starting_point

MISSED_AT_THE_START = {
    "01-threads": ["Results", "Findings", "Warps"],
    "02-indexing": ["Results", "Findings"],
    "03-divergence": ["Active lanes", "Warp instructions"],
    "04-coalescing": ["Load efficiency", "Store efficiency"],
    "05-banks": ["Store efficiency"],
    "06-races": ["Results", "Findings"],
    "07-occupancy": ["Predicted time"],
    "08-roofline": ["Bytes an element", "Predicted time"],
    "09-gemm-and-graphs": ["Sectors loaded"],
    "10-generations": ["Results", "Findings", "Predicted time"],
}

# A lesson, a change to its solution, and the goals that this loses.
HALF_WAY = [
    ("02-indexing", ("x < width && y < height", "x < width"), ["Findings"]),
    ("05-banks", ("TILE + 1", "TILE"), ["Bank conflicts"]),
    ("06-races", ("__syncthreads();", "if (half >= 32) __syncthreads();"), ["Findings"]),
    (
        "06-races",
        (
            "partial[me] = in[blockIdx.x * THREADS + me];",
            "atomicAdd(total, in[blockIdx.x * THREADS + me]); return;",
        ),
        ["Global atomics"],
    ),
    ("10-generations", ("piece[THREADS - 1 - me]", "in[COUNT - 1 - first - me]"), ["Predicted time"]),
]

# A lesson, and changes to its starting point that solve it in another way than its solution does.
OTHER_WAYS = {
    "03-divergence": [("blockDim.x + threadIdx.x", "256 + threadIdx.x % 128 * 2 + threadIdx.x / 128")],
    "06-races": [
        (
            "partial[me] = in[blockIdx.x * THREADS + me];",
            """int sum = __reduce_add_sync(~0U, in[blockIdx.x * THREADS + me]);
               if (me % 32 == 0) atomicAdd(total, sum);
               return;""",
        )
    ],
    "07-occupancy": [("ROOM = 10000", "ROOM = THREADS + 1")],
}


class Lessons(CourseTest):
    def test_each_solution_passes_by_the_limits_that_its_page_states(self) -> None:
        for lesson in LESSONS:
            self.write(f"{lesson}/exercise.cu", solution(lesson))
        marks = self.succeeds(self.learn("check", "--time-limit=240")).stdout
        self.assertTrue(marks.endswith("10 of 10 lessons passed.\n"), marks)
        for lesson in LESSONS:
            with self.subTest(lesson):
                sheets = "".join(sheet for sheet in marks.split("\n\n") if f"({lesson}/" in sheet)
                limits = re.findall(r"\(goal: (.+?)\)", sheets)
                page = " ".join((SOURCE / lesson / "README.md").read_text().split())
                self.assertTrue(limits)
                for limit in limits:
                    self.assertRegex(page, rf"{limit}[ ,.]")

    def test_each_starting_point_misses_its_goals(self) -> None:
        for lesson in LESSONS:
            with self.subTest(lesson):
                self.misses(self.mark(lesson, starting_point(lesson)), MISSED_AT_THE_START[lesson])

    def test_half_way_answers_miss_what_is_left(self) -> None:
        for lesson, change, goals in HALF_WAY:
            with self.subTest(lesson, change=change):
                self.misses(self.mark(lesson, edited(solution(lesson), change)), goals)

    def test_other_sound_methods_pass(self) -> None:
        for lesson, changes in OTHER_WAYS.items():
            with self.subTest(lesson):
                self.succeeds(self.mark(lesson, edited(starting_point(lesson), *changes)))
