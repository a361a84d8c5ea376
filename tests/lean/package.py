"""The Lean package, as the tests use it: built, audited, run, or copied with a planted fault."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import networkx as nx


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
        """What the executable model does on each DAG."""
        lines = "".join(f"{_line(dag)}\n" for dag in dags)
        output = self.run("lake", "--quiet", "exe", "model", algorithm, stdin=lines)
        return map(json.loads, output.splitlines())

    def copied(self, folder):
        """A copy that keeps what has been built, so that an edit rebuilds little."""
        return Package(shutil.copytree(self.folder, folder))

    def edit(self, file, old, new):
        path = self.folder / file
        source = path.read_text(encoding="utf-8")
        assert source.count(old) == 1
        path.write_text(source.replace(old, new), encoding="utf-8")


def _line(dag):
    return " ".join(
        [
            *map(str, nx.topological_sort(dag.to_networkx())),
            "|",
            *(f"{a}>{b}" for a, b in dag.edges),
        ]
    )
