"""What the JIT shows of itself: its names for perf, its IR, its vectors, and when it takes over."""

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

    def test_the_chosen_vectors_have_their_own_cache_entry(self) -> None:
        self.refuses(self.run_with(VECTORS="mmx"), 2, "SOFTWARP_VECTORS must be")
        for count, vectors in enumerate(("native", "baseline"), 1):
            self.succeeds(self.run_with(VECTORS=vectors))
            self.assertEqual(len(list((self.cache / "code").iterdir())), count)

    def engine_of_long_block(self, form: str) -> str:
        self.copy("patient.cu")
        self.env |= {"SOFTWARP_PERF_MAP": "1", "SOFTWARP_STATS": "1"}
        result = self.sw("patient.cu", "--", form)
        self.perf_map(result)
        self.assertEqual(result.stdout.split()[1:], ["32", "right"])
        return str(re.findall(r"engine=(\w+)", result.stderr)[0])

    def test_a_long_block_that_has_changed_nothing_starts_again_compiled(self) -> None:
        self.assertEqual(self.engine_of_long_block("fast"), "mixed")

    def test_any_other_goes_on_in_the_general_form_and_next_time_begins_compiled(self) -> None:
        self.assertEqual(self.engine_of_long_block("general"), "mixed")
        self.assertEqual(self.engine_of_long_block("fast"), "fast")
