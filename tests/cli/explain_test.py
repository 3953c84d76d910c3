"""softwarp explain. What each line must become follows from its addresses, as docs/explain.md has it."""

import re

from tests.cli.fixture import CommandTest, Result

ROW = re.compile(r"^  \S+:\d+ +(\S+) +(\S+)  .*?(?:// (\w+))?\n(?: {20,}(\S.*)\n)?", re.MULTILINE)


class ExplainTest(CommandTest):
    def explain(self, *arguments: str) -> Result:
        return self.execute(self.softwarp, "explain", *arguments)

    def test_each_line_is_told_by_what_it_became(self) -> None:
        self.copy("treatments.cu")
        result = self.explain("treatments.cu")
        self.assertEqual((result.returncode, result.stdout), (3, "cudaSuccess\n"))
        rows = {label: (scalar, vector, notes) for scalar, vector, label, notes in ROW.findall(result.stderr)}
        expected = {
            "index": "",
            "dense": "1 vector load",
            "uniform": "1 scalar load",
            "pairs": "1 strided load",
            "far": "1 gather",
            "indirect": "1 gather",
            "arithmetic": "",
            "store": "1 vector store",
            "scattered": "1 scatter",
            "shared": "1 atomic, lane by lane",
            "global": "1 vector load, 1 call for atom",
            "own": "1 load in a loop for each lane",
            "rows": "1 vector store",
        }
        self.assertEqual({label: rows[label][2] for label in expected}, expected)
        self.assertEqual((rows["index"][1], rows["arithmetic"][0]), ("-", "-"))
        self.assertIn("recursive(int*)\n  In blocks of 32, it takes the slower general form", result.stderr)
        self.assertIn("In blocks of 8x8, a warp is 4 rows of 8 lanes.", result.stderr)
        self.assertIn("In blocks of 32x2, a warp is 1 row of 32 lanes.", result.stderr)
        self.assertIn("8x8, which run side by side as strips, a warp is 1 row of 32 lanes.", result.stderr)

        with self.subTest("from the code cache"):
            self.assertEqual(self.explain("treatments.cu").stderr, result.stderr)

    def test_a_kernel_of_two_processes_is_shown_once_and_by_its_ptx_without_line_information(self) -> None:
        self.copy("treatments.cu")
        self.succeeds(self.sw("nvcc", "treatments.cu", "-o", "program"))
        report = self.explain("sh", "-c", "./program & ./program; wait").stderr
        self.assertEqual(report.count("recursive(int*)"), 1)
        self.assertRegex(report, r"\n  PTX:\d+ .*\n +1 strided load\n")

    def test_it_says_when_there_is_nothing_to_explain(self) -> None:
        self.assertIn("no kernel was launched", self.succeeds(self.explain("true")).stderr)
        self.refuses(self.explain("--engine", "interp", "true"), 2, "the interpreter compiles nothing")
        self.refuses(self.explain("--json", "out.json", "true"), 2, "--json")
