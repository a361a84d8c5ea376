"""A program in any language, as a function. docs/check.md describes the protocol."""

import contextlib
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from itertools import chain
from threading import Thread
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.checking.processes import death
from pit_ref.checking.puzzle import Fault
from pit_ref.checking.tasks import Task
from pit_ref.errors import InputError

LONGEST_LINE = 1 << 22  # Characters
_RESULT_FORMS = {
    "graph": "pairs of nodes",
    "marks": "triples of two nodes and a mark",
    "answer": "true or false",
}


class CommandLine(NamedTuple):
    text: str

    @property
    def words(self) -> list[str]:
        try:
            words = shlex.split(self.text, posix=os.name == "posix")
        except ValueError as error:
            raise InputError(f"cannot read the command {self.text!r}: {error}") from None
        if not words:
            raise InputError("the command is empty")
        return words


class CommandFailed(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.detail)
        self.fault = fault


class Program:
    """One process, which is set one puzzle after another. `offers` lists its tasks."""

    def __init__(self, words: list[str], task: Task) -> None:
        self.task = task
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        try:
            self._process: Any = subprocess.Popen(
                words, encoding="utf-8", errors="replace", **pipes
            )
            _, self.offers = self._receive("tasks")
        except OSError as error:
            raise InputError(f"cannot run {words[0]}: {error.strerror}") from None
        except CommandFailed as failure:
            raise InputError(f"before the command printed `tasks`, {failure}") from None

    def __call__(self, *values: Any) -> Any:
        arguments = dict(zip(self.task.parameters, values, strict=True))
        names = list(values[0])  # A list's items, a graph's nodes or a frame's columns
        word = {name: str(name) for name in names}
        if not all(re.fullmatch("[A-Za-z][A-Za-z0-9]*", each) for each in word.values()):
            word = {name: f"V{v}" for v, name in enumerate(names)}
        name = dict(zip(word.values(), names, strict=True))

        lines = [["nodes", *name], *_lines(arguments, word), ["run", self.task.name]]
        # From a thread, since the program may print while a long table is still on its way.
        sender = Thread(target=self._send, args=["\n".join(map(" ".join, lines))], daemon=True)
        sender.start()
        while True:
            keyword, rest = self._receive("ask", "graph", "marks", "answer", "error")
            sender.join()
            nodes = [name.get(each, each) for each in rest]
            if keyword != "ask":
                return _result(keyword, rest, nodes, names)
            if "independent" not in arguments or len(nodes) < 2:
                detail = "it sent a question without two nodes, or in a task that has no questions"
                raise CommandFailed(Fault("protocol", f"{detail}: ask {' '.join(rest):.200}"))
            answer = False
            with contextlib.suppress(ValueError):  # `Answers` has recorded the bad question.
                answer = arguments["independent"](nodes[0], nodes[1], nodes[2:])
            self._send("true" if answer else "false")

    def _send(self, text: str) -> None:
        with contextlib.suppress(OSError):  # Its end shows when its next line is read.
            print(text, file=self._process.stdin, flush=True)

    def _receive(self, *keywords: str) -> tuple[str, list[str]]:
        """The next line that starts with one of these words. Other lines are mere printing."""
        while line := self._process.stdout.readline(LONGEST_LINE):
            keyword, *rest = line.split() or [""]
            if keyword in keywords:
                return keyword, rest
            print(line, end="")
        raise CommandFailed(death(self._process.wait()))


def _lines(arguments: dict[str, Any], word: dict[Any, str]) -> Iterator[list[str]]:
    def line(keyword: str, names: Any) -> list[str]:
        return [keyword, *(word[name] for name in names)]

    for parameter, value in arguments.items():
        match parameter:
            case "dag" | "cpdag":
                yield line("arcs", chain(*value.edges))
            case "knowledge":
                yield from (line("tier", tier) for tier in value.tiers)
                yield line("forbidden", chain(*value.forbidden))
                yield line("required", chain(*value.required))
            case "frame":
                yield from (
                    ["column", *map(repr, column)] for column in value.to_numpy().T.tolist()
                )
            case "x" | "y":
                yield line(parameter, [value])
            case "given":
                yield line(parameter, (name for name in word if name in value))


def _result(keyword: str, words: list[str], nodes: list[Any], names: list[Any]) -> Any:
    if keyword == "error":
        raise CommandFailed(Fault("exception", f"it reported: {' '.join(words):.1000}"))
    if keyword == "answer" and words in (["true"], ["false"]):
        return words == ["true"]
    if keyword == "graph" and len(nodes) % 2 == 0:
        graph = nx.empty_graph(names, nx.DiGraph)
        graph.add_edges_from(zip(nodes[::2], nodes[1::2], strict=True))
        return graph
    if keyword == "marks" and len(nodes) % 3 == 0:
        return dict(zip(zip(nodes[::3], nodes[1::3], strict=True), words[2::3], strict=True))
    detail = f"`{keyword}` takes {_RESULT_FORMS[keyword]}, but it sent"
    raise CommandFailed(Fault("protocol", f"{detail}: {' '.join([keyword, *words]):.200}"))
