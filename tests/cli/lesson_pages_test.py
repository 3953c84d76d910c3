"""What the lessons' pages quote is what their commands give."""

import json
import re
from collections.abc import Callable
from typing import Any

from .course import LESSONS, SOURCE, CourseTest
from .fixture import BUILD_TREE

Launches = list[dict[str, Any]]

INSTRUCTIONS = "smsp__inst_executed.sum"
LOAD_SECTORS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"
NANOSECONDS = "gpu__time_duration.sum"
PREDICTION_TOLERANCE = 0.1


def total(launches: Launches, metric: str) -> float:
    return float(sum(launch["metrics"][metric] for launch in launches))


def ratio(dividend: str, divisor: str) -> Callable[[Launches], float]:
    return lambda launches: total(launches, dividend) / total(launches, divisor)


def load_efficiency(launches: Launches) -> float:
    metric = "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct"
    used = sum(total([launch], metric) * total([launch], LOAD_SECTORS) for launch in launches)
    return used / total(launches, LOAD_SECTORS)


def slowest(launches: Launches) -> Any:
    return max(launches, key=lambda launch: launch["metrics"][NANOSECONDS])["timing"]


# The columns that a table of answers may have.
COUNTS: dict[str, Callable[[Launches], float]] = {
    "Launches": len,
    "Warp instructions": lambda launches: total(launches, INSTRUCTIONS),
    "Active lanes": ratio("smsp__thread_inst_executed.sum", INSTRUCTIONS),
    "Sectors a load": ratio(LOAD_SECTORS, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"),
    "Load efficiency, %": load_efficiency,
    "Passes a load": ratio(
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", "softwarp__requests_mem_shared_op_ld.sum"
    ),
}
PREDICTIONS: dict[str, Callable[[Launches], float]] = {
    "Predicted us": lambda launches: total(launches, NANOSECONDS) / 1e3,
    "DRAM, GB/s": ratio("dram__bytes.sum", NANOSECONDS),
    "Flop/byte": lambda launches: slowest(launches)["roofline"]["flops_per_byte"],
    "GFLOP/s": lambda launches: slowest(launches)["roofline"]["flops_per_second"] / 1e9,
}


def rows_of_answer(page: str) -> list[dict[str, str]]:
    lines = [line for line in page.split("<details>")[1].splitlines() if line.startswith("| ")]
    table = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


class Pages(CourseTest):
    def enter(self, lesson: str) -> str:
        """Goes to the lesson's folder, and returns its page."""
        self.folder = self.course / lesson
        self.env["PATH"] = f"{BUILD_TREE / 'bin'}:{self.env['PATH']}"
        return (self.folder / "README.md").read_text()

    def check_cell(self, column: str, cell: str, launches: Launches) -> None:
        if column == "Bound by":
            self.assertEqual(slowest(launches)["bound"], cell)
            return
        quoted = float(cell.replace(",", ""))
        if column in COUNTS:
            self.assertEqual(round(COUNTS[column](launches), len(cell.partition(".")[2])), quoted)
        else:
            self.assertAlmostEqual(PREDICTIONS[column](launches), quoted, delta=PREDICTION_TOLERANCE * quoted)

    def check_table(self, page: str, rows: list[dict[str, str]]) -> None:
        command = re.findall(r"^softwarp (profile .*program\.cu)$", page, re.MULTILINE)[0]
        self.succeeds(self.execute(self.softwarp, *command.split(), "--json=report.json"))
        report = json.loads((self.folder / "report.json").read_text())
        for row in rows:
            kernel, device = row.pop("Kernel"), row.pop("Device", report["device"])
            launches = [
                launch
                for launch in report["launches"]
                if launch["device"] == device
                and launch["kernel"].removeprefix("void ").startswith(f"{kernel}(")
            ]
            for column, cell in row.items():
                with self.subTest(kernel=kernel, device=device, column=column):
                    self.check_cell(column, cell, launches)

    def test_each_answer_is_what_its_program_gives(self) -> None:
        for lesson in LESSONS:
            with self.subTest(lesson):
                page = self.enter(lesson)
                rows = rows_of_answer(page)
                transcripts = re.findall(r"```console\n\$ (.+?)\n(.+?)```", page, re.DOTALL)
                self.assertTrue(rows or transcripts)
                if rows:
                    self.check_table(page, rows)
                for command, quoted in transcripts:
                    result = self.execute("sh", "-c", command)
                    self.assertEqual(result.returncode, int("error:" in quoted), result.stderr)
                    for line in quoted.splitlines():
                        self.assertIn(line, result.stdout + result.stderr)

    def test_the_last_lessons_branch_becomes_a_mask(self) -> None:
        (command,) = re.findall(r"^.*SOFTWARP_JIT_DUMP.*$", self.enter(LESSONS[-1]), re.MULTILINE)
        self.prints(self.execute("sh", "-c", command), "The results are right.\n")
        self.assertRegex(
            (self.folder / "vectors.ll").read_text(),
            r"(%\S+) = icmp sgt <32 x i32> .*\n.* = sub .*<32 x i32> .*\n.* = select <32 x i1> \1,",
        )

    def test_links_lead_to_files_of_the_course(self) -> None:
        pages = sorted(self.course.rglob("*.md"))
        self.assertEqual(len(pages), len(list(SOURCE.rglob("*.md"))))
        for page in pages:
            for link in re.findall(r"\]\((.+?)\)", page.read_text()):
                self.assertTrue((page.parent / link).is_file(), f"{page}: {link}")
