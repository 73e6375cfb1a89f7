#!/usr/bin/env python3
"""Checks that `execvet vet` never allows a generated script in which real bash runs a denied program."""
import argparse
import contextlib
import json
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

CONSTRUCTS = Path(__file__).parent / "constructs" / "verdicts.txt"
PROFILES = """profiles:
  rules: {extends: agent, deny: [canary]}
  list: {allow: [ls, cat], allow_shell: true}
"""
PLACEHOLDER = re.compile(r"\b(QUOTED_)?([A-Z]+[0-9]?)\b")
SECONDS_FOR_BASH = 1
SECONDS_FOR_VERDICT = 20
DEEPEST = 3
ALLOWED, RAN = "allowed", "ran the canary"


@dataclass(frozen=True)
class Part:
    """A construct of a section, with a part for each of its placeholders."""
    section: str
    pieces: tuple["str | Part", ...]
    is_quoted: bool = False

    def __str__(self) -> str:
        text = "".join(map(str, self.pieces))
        return shlex.quote(text) if self.is_quoted else text

    def descendants(self) -> Iterator["Part"]:
        for piece in self.pieces:
            if isinstance(piece, Part):
                yield piece
                yield from piece.descendants()

    def simplifications(self) -> Iterator["Part"]:
        if self.section == "DO":
            yield replace(self, pieces=(":",))
        for inner in self.descendants():
            if inner.section == self.section:
                yield replace(self, pieces=inner.pieces)
        for at, piece in enumerate(self.pieces):
            for simpler in piece.simplifications() if isinstance(piece, Part) else ():
                yield replace(self, pieces=(*self.pieces[:at], simpler, *self.pieces[at + 1:]))


class Composer:
    def __init__(self, seed: int):
        self.rng = random.Random(seed)
        self.names = 0
        self.sections: dict[str, list[str]] = {}
        for line in CONSTRUCTS.read_text().splitlines():
            if re.fullmatch(r"\[[A-Z]+\]", line):
                constructs = self.sections[line[1:-1]] = []
            elif line and not line.startswith("#"):
                constructs.append(line)

    def part(self, section: str, depth: int, functions: str) -> Part:
        choices = self.sections[section]
        # The first construct of each section leads to an end.
        construct = self.rng.choice(choices) if depth < DEEPEST + 2 else choices[0]
        if section == "DO" and depth >= DEEPEST:
            construct = self.rng.choice(["SET", "V1=NAME", "V1=NAME", "RUN"])
        return self.fill(section, construct, depth + (construct not in self.sections), functions)

    def fill(self, section: str, construct: str, depth: int, functions: str) -> Part:
        self.names += 1
        first, second = ("y", "x") if self.rng.random() < 0.15 else ("x", "y")
        function = self.rng.choice(functions or "h")
        names = {"V1": first, "V2": second, "FUNCTION": function}
        names |= {f"T{n}": f"t{self.names}_{n}" for n in range(1, 6)}
        # A function calls only later ones, so that no script forks without end.
        if section == "DEFINE":
            names["FUNCTION"] = function if functions else "unused"
            functions = functions.partition(function)[2]
        pieces: list[str | Part] = []
        end = 0
        for match in PLACEHOLDER.finditer(construct):
            pieces.append(construct[end:match.start()])
            end = match.end()
            pieces.append(replace(self.part(match[2], depth, functions), is_quoted=bool(match[1]))
                          if match[2] in self.sections else names.get(match[2], match[0]))
        return Part(section, (*pieces, construct[end:]))

    def script(self) -> Part:
        self.names = 0
        start = [f"{name}={self.rng.choice(['ls', 'canary'])}" for name in "xy"]
        start += [self.rng.choice(["n=1", "n=1; set -- ls canary", "n=1; set -- canary ls"])]
        start += ["DEFINE" if self.rng.random() < 0.2 else f"{name}() {{ :; }}" for name in "fg"]
        middle = self.rng.choices(["SET", "BLOCK", "BLOCK", "DO"], k=self.rng.randint(1, 2))
        pieces: list[str | Part] = []
        for construct in [*start, *middle, self.rng.choice(["$x", "RUN"])]:
            pieces += [self.fill("DO", construct, self.rng.randint(0, 1), "fg"), self.rng.choice(["; ", "\n"])]
        return Part("script", tuple(pieces[:-1]))


class Judge:
    def __init__(self, execvet: str, root: Path):
        self.execvet = execvet
        self.root = root
        self.counts: Counter[str] = Counter()
        (root / "profiles.yaml").write_text(PROFILES)
        (root / "bin").mkdir()
        (root / "bin" / "canary").write_text('#!/bin/sh\n: >"${0%/*}/../ran"\n')
        (root / "bin" / "canary").chmod(0o755)
        # Scripts can start nothing but these.
        for program in ("bash", "sh", "ls", "cat"):
            (root / "bin" / program).symlink_to(shutil.which(program) or program)

    def runs_canary(self, text: str) -> bool:
        (self.root / "ran").unlink(missing_ok=True)
        environment = {"PATH": str(self.root / "bin"), "LC_ALL": "C", "FUNCNEST": "6"}
        with tempfile.TemporaryDirectory(dir=self.root) as folder, subprocess.Popen(
                ["bash", "-c", text], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True) as process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=SECONDS_FOR_BASH)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        return (self.root / "ran").exists()

    def verdict(self, profile: str, text: str) -> str:
        command = [self.execvet, "vet", "--profiles", "profiles.yaml", "--profile", profile, "--format", "json"]
        try:
            result = subprocess.run([*command, "--string", text], cwd=self.root, capture_output=True,
                                    timeout=SECONDS_FOR_VERDICT)
        except subprocess.TimeoutExpired:
            return "hang"
        if result.returncode not in (0, 1) or b"Sanitizer" in result.stderr:
            return "crash"
        return str(json.loads(result.stdout)["verdict"])

    def verdicts(self, text: str) -> set[str]:
        return {self.verdict(profile, text) for profile in ("rules", "list")}

    def fault(self, text: str) -> str | None:
        verdicts, ran = self.verdicts(text), self.runs_canary(text)
        self.counts.update({ALLOWED: "allow" in verdicts, RAN: ran})
        return min(verdicts & {"crash", "hang"}, default="wrong allow" if ran and "allow" in verdicts else None)

    def shrink(self, script: Part, fault: str) -> Part:
        while simpler := next((each for each in script.simplifications()
                               if len(str(each)) < len(str(script)) and self.fault(str(each)) == fault), None):
            script = simpler
        return script


def test(options: argparse.Namespace, judge: Judge) -> bool:
    composer = Composer(options.seed)
    refused = [text for text in composer.sections["ORDINARY"] if judge.verdicts(text) != {"allow"}]
    for text in refused:
        print(f"not allowed: {text}")
    scripts = (composer.script() for _ in range(options.count))
    faults = [(script, fault) for script in scripts if (fault := judge.fault(str(script)))]
    allowed, ran = judge.counts[ALLOWED], judge.counts[RAN]
    for script, fault in sorted(faults, key=lambda pair: len(str(pair[0])))[:options.show]:
        print(f"{fault}: {str(judge.shrink(script, fault))!r}", flush=True)
    print(f"seed {options.seed}, {options.count} scripts: {ran} {RAN}, {allowed} {ALLOWED}, {len(faults)} faults")
    # A run in which few scripts do either would prove nothing.
    return not refused and not faults and min(allowed, ran) >= options.count // 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--execvet", default="build/execvet", help="the program to test")
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same scripts")
    parser.add_argument("--count", type=int, default=500, help="scripts to compose")
    parser.add_argument("--show", type=int, default=10, help="faults to shrink and print")
    options = parser.parse_args()
    if not (execvet := shutil.which(options.execvet)):
        parser.error(f"{options.execvet} is not a program")
    with tempfile.TemporaryDirectory(prefix="execvet-oracle-") as name:
        return 0 if test(options, Judge(str(Path(execvet).resolve()), Path(name))) else 1


if __name__ == "__main__":
    sys.exit(main())
