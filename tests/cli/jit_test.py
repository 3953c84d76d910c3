"""What the JIT shows of itself: its names for perf, and its IR."""

import re
from pathlib import Path

from .fixture import CommandTest, Result


class JitTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.copy("mapped.cu")

    def run_with(self, **variables: str) -> Result:
        self.env |= {f"SOFTWARP_{name}": value for name, value in variables.items()}
        return self.sw("--engine", "jit", "mapped.cu")

    def perf_map(self, result: Result) -> Path:
        path = Path(f"/tmp/perf-{self.succeeds(result).stdout.split()[0]}.map")
        self.addCleanup(path.unlink, missing_ok=True)
        return path

    def test_the_perf_map_is_written_on_request_and_names_executable_memory(self) -> None:
        self.assertFalse(self.perf_map(self.run_with()).exists())
        self.refuses(self.run_with(PERF_MAP="yes"), 2, "SOFTWARP_PERF_MAP must be 0 or 1")
        for form in "fast", "general":  # the first is in the cache by now
            result = self.run_with(PERF_MAP="1", JIT_FORM=form)
            anonymous = re.findall(r"^(\w+)-(\w+) r-xp \w+ 00:00 0 *$", result.stdout, re.MULTILINE)
            lines = self.perf_map(result).read_text().splitlines()
            self.assertTrue(lines)
            for start, size, name in (line.split(" ", 2) for line in lines):
                self.assertTrue(name.startswith(f"void shapes::scale<float>(float*, int) [{form} "), name)
                first, end = int(start, 16), int(start, 16) + int(size, 16)
                self.assertTrue(any(int(low, 16) <= first < end <= int(high, 16) for low, high in anonymous))

    def test_cached_code_is_dumped_too(self) -> None:
        fresh = self.succeeds(self.run_with(JIT_DUMP="1")).stderr
        self.assertIn("define ", fresh)
        self.assertEqual(self.succeeds(self.run_with()).stderr, fresh)
        self.assertEqual(self.succeeds(self.run_with(JIT_DUMP="0")).stderr, "")
