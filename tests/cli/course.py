"""A fresh copy of the course for each test."""

import re
from pathlib import Path

from .fixture import PATIENCE_SECONDS, CommandTest, Result

SOLUTIONS = Path(__file__).resolve().parent / "solutions"
SOURCE = SOLUTIONS.parents[2] / "lessons"
LESSONS = sorted(path.name for path in SOURCE.iterdir() if path.is_dir())


def solution(lesson: str) -> str:
    return (SOLUTIONS / f"{lesson}.cu").read_text()


def starting_point(lesson: str) -> str:
    return (SOURCE / lesson / "exercise.cu").read_text()


def edited(text: str, *changes: tuple[str, str]) -> str:
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text


class CourseTest(CommandTest):
    """Commands run in the course's folder."""

    def setUp(self) -> None:
        super().setUp()
        self.home = self.folder
        self.scratch = self.home / "tmp"
        self.scratch.mkdir()
        self.env["TMPDIR"] = str(self.scratch)
        self.copied = self.succeeds(self.learn())
        self.folder = self.course = self.home / "softwarp-course"

    def learn(self, *arguments: str | Path) -> Result:
        return self.execute(self.softwarp, "learn", *arguments)

    def mark(self, lesson: str, exercise: str) -> Result:
        self.write(f"{lesson}/exercise.cu", exercise)
        return self.learn("check", f"--time-limit={PATIENCE_SECONDS}", lesson)

    def misses(self, result: Result, goals: list[str], *phrases: str) -> None:
        """It failed by these goals and no others, said these things, and left nothing behind."""
        missed = re.findall(r"^  FAIL  (.+?)  ", result.stdout, re.MULTILINE)
        self.assertEqual((result.returncode, missed, result.stderr), (1, goals, ""), result.stdout)
        for phrase in phrases:
            self.assertIn(phrase, " ".join(result.stdout.split()))
        self.assertNotIn(str(self.scratch), " ".join(result.stdout.split()))
        self.assertEqual(list(self.scratch.iterdir()), [])
