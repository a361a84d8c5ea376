"""The Lean package, as the tests use it: built, audited, run, or copied with a planted fault."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.harness.problem import Problem


class LeanError(Exception):
    pass


@dataclass(frozen=True)
class Package:
    folder: Path

    def run(self, *command, stdin=""):
        done = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True)
        if done.returncode:
            raise LeanError(done.stdout + done.stderr)
        return done.stdout

    def audit(self):
        """The full names of the final theorems, once they have been built and audited."""
        self.run("lake", "build")
        lines = self.run("lake", "env", "lean", "Audit.lean").splitlines()
        return {line.removeprefix("checked ") for line in lines}

    def model(self, algorithm, dags):
        """What the executable model does on each DAG. It works ahead while the caller compares."""
        command = "lake", "--quiet", "exe", "model", algorithm
        with tempfile.TemporaryFile("w+") as lines:
            lines.writelines(map(_line, dags))
            lines.seek(0)
            with subprocess.Popen(
                command, cwd=self.folder, stdin=lines, stdout=subprocess.PIPE
            ) as process:
                yield from map(json.loads, process.stdout)
        if process.returncode:
            raise LeanError(f"the model ended with status {process.returncode}")

    def copied(self, folder):
        """A copy that keeps what has been built, so that an edit rebuilds little."""
        return Package(shutil.copytree(self.folder, folder))

    def edit(self, file, old, new):
        path = self.folder / file
        source = path.read_text(encoding="utf-8")
        assert source.count(old) == 1
        path.write_text(source.replace(old, new), encoding="utf-8")


def _line(example):
    dag, knowledge, _ = Problem.of(example)
    lists = [dag.edges]
    if knowledge:
        possible, required = knowledge.on(range(dag.n))
        lists += [
            Dag(tuple(~sets & (1 << dag.n) - 1 for sets in possible)).edges,
            Dag(tuple(required)).edges,
        ]
    order = " ".join(map(str, nx.topological_sort(dag.to_networkx())))
    return " | ".join([order, *(" ".join(f"{a}>{b}" for a, b in each) for each in lists)]) + "\n"
