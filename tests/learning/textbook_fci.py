"""Zhang's rules as printed, on explicit paths: slow, and sharing nothing with the package."""

from itertools import pairwise, permutations


class Textbook:
    """`mark[a, b]` is the mark at b."""

    def __init__(self, nodes, edges, sepsets):
        self.nodes, self.sepsets = nodes, sepsets
        self.mark = {pair: "o" for a, b in edges for pair in ((a, b), (b, a))}
        self.every_path = [(v,) for v in nodes]
        for path in self.every_path:
            onward = (v for v in nodes if v not in path and (path[-1], v) in self.mark)
            self.every_path += [(*path, v) for v in onward]

    def orient(self, rules):
        if 0 in rules:
            for a, b, c in self.paths(3):
                if (a, c) not in self.mark and b not in self.sepsets[a, c]:
                    self.mark[a, b] = ">"
        before = None
        while before != self.mark:
            before = dict(self.mark)
            for number in sorted(set(rules) - {0}):
                getattr(self, f"rule_{number}")()
        return self.mark

    def paths(self, *lengths):
        return [path for path in self.every_path if len(path) in lengths]

    def edge(self, a, b):
        return self.mark.get((b, a), " ") + self.mark.get((a, b), " ")

    def direct(self, a, b):
        self.mark[b, a], self.mark[a, b] = "-", ">"

    def uncovered_and_potentially_directed(self):
        return [
            path
            for path in self.paths(*range(2, len(self.nodes) + 1))
            if all(self.mark[b, a] != ">" and self.mark[a, b] != "-" for a, b in pairwise(path))
            and not any(ends in self.mark for ends in zip(path, path[2:], strict=False))
        ]

    def rule_1(self):
        for a, b, c in self.paths(3):
            if self.mark[a, b] + self.mark[c, b] == ">o" and (a, c) not in self.mark:
                self.direct(b, c)

    def rule_2(self):
        for a, b, c in self.paths(3):
            into = self.mark[a, b] == self.mark[b, c] == ">"
            if into and "->" in (self.edge(a, b), self.edge(b, c)) and self.edge(a, c)[1] == "o":
                self.mark[a, c] = ">"

    def rule_3(self):
        for a, b, c, d in self.paths(4):
            marks = [self.mark.get(pair) for pair in ((a, b), (c, b), (a, d), (c, d), (d, b))]
            if marks == [*">>ooo"] and (a, c) not in self.mark:
                self.mark[d, b] = ">"

    def rule_4(self):
        for *path, c in self.paths(*range(4, len(self.nodes) + 1)):
            d, *_, a, b = path
            triples = zip(path, path[1:], path[2:], strict=False)
            if (self.mark[c, b], self.edge(d, c)) == ("o", "  ") and all(
                self.mark[u, v] == self.mark[w, v] == ">" and self.edge(v, c) == "->"
                for u, v, w in triples
            ):
                if b in self.sepsets[d, c]:
                    self.direct(b, c)
                else:
                    self.mark[a, b] = self.mark[b, c] = self.mark[c, b] = ">"

    def rule_8(self):
        for a, b, c in self.paths(3):
            if (self.edge(a, b), self.edge(b, c), self.edge(a, c)) == ("->", "->", "o>"):
                self.direct(a, c)

    def rule_9(self):
        for a, b, *_, c in (p for p in self.uncovered_and_potentially_directed() if len(p) > 2):
            if self.edge(a, c) == "o>" and (b, c) not in self.mark:
                self.direct(a, c)

    def rule_10(self):
        for one, other in permutations(self.uncovered_and_potentially_directed(), 2):
            firsts_apart = one[1] != other[1] and (one[1], other[1]) not in self.mark
            if one[0] == other[0] and one[-1] != other[-1] and firsts_apart:
                for c in self.nodes:
                    edges = [self.edge(v, c) for v in (one[0], one[-1], other[-1])]
                    if edges == ["o>", "->", "->"]:
                        self.direct(one[0], c)
