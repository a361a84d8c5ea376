"""A textbook FCI in small steps, and learners that each get one of those steps wrong."""

from itertools import combinations, permutations, product

from tests.checking.learners import Textbook, never


class TextbookFci(Textbook):
    """`marks[a, b]` is the mark at b. The rules are those of Zhang (2008)."""

    def run(self):
        for level in self.levels():
            if not self.search_level(level):
                break
        self.start_marks()
        self.second_phase()
        self.start_marks()
        rules = self.rule_1, self.rule_2, self.rule_3, self.rule_4
        while self.sweep(*rules) or self.sweep(self.rule_8, self.rule_9, self.rule_10):
            pass
        return self.marks

    def start_marks(self):
        self.marks = dict.fromkeys(self.pairs(), "o")
        for b in self.nodes:
            for a, c in combinations(self.adjacent[b], 2):
                if self.apart(a, c) and self.is_collider(a, b, c):
                    self.marks[a, b] = self.marks[c, b] = ">"

    def second_phase(self):
        possible = {x: self.possible_d_sep(x) for x in self.nodes}
        self.candidates = lambda x, y: [z for z in possible[x] if z != y]
        for x, y in self.pairs():
            for level in self.second_levels(possible[x]):
                if y in self.adjacent[x]:
                    self.search_pair(x, y, level)

    def second_levels(self, possible):
        return range(len(possible))

    def possible_d_sep(self, x):
        steps = [(x, b) for b in self.adjacent[x]]
        for a, b in steps:
            onward = (c for c in self.adjacent[b] if c not in (a, x) and self.passes(a, b, c))
            steps += [(b, c) for c in onward if (b, c) not in steps]
        return list(dict.fromkeys(b for _, b in steps))

    def passes(self, a, b, c):
        return self.marks[a, b] == self.marks[c, b] == ">" or not self.apart(a, c)

    def sweep(self, *rules):
        """Each rule is asked about the circle at a, and gives new marks at a and at b."""
        before = dict(self.marks)
        for (a, b), rule in product(self.pairs(), rules):
            if self.marks[b, a] == "o" and (drawn := rule(a, b)):
                self.marks[b, a], self.marks[a, b] = drawn
        return self.marks != before

    def into(self, b):
        return [a for a in self.adjacent[b] if self.marks[a, b] == ">"]

    def parents(self, b):
        return [a for a in self.into(b) if self.marks[b, a] == "-"]

    def rule_1(self, a, b):
        return any(c != b and self.apart(c, b) for c in self.into(a)) and "->"

    def rule_2(self, a, b):
        return any(self.leads(b, c, a) for c in self.into(a)) and ">" + self.marks[a, b]

    def leads(self, a, b, c):
        return a in self.parents(b) or (a in self.into(b) and b in self.parents(c))

    def rule_3(self, a, b):
        flanks = [c for c in self.into(a) if self.marks.get((c, b)) == "o"]
        return any(self.apart(*two) for two in combinations(flanks, 2)) and ">" + self.marks[a, b]

    def rule_4(self, b, c):
        paths = [[a] for a in self.parents(c) if b in self.into(a)]
        for path in paths:
            for d in self.into(path[-1]):
                if d not in (b, c, *path) and self.apart(d, c) and self.is_short(path):
                    return self.discriminated(d, path[0], b, c)
                if d not in (b, *path) and self.continues(d, path[-1], c):
                    paths.append([*path, d])
        return None

    def continues(self, d, last, c):
        return d in self.parents(c) and last in self.into(d)

    def is_short(self, colliders):
        return True

    def discriminated(self, far, a, b, c):
        if b in self.sepsets[far, c]:
            return "->"
        self.marks[a, b] = ">"
        return ">>"

    def rule_8(self, a, c):
        return (
            self.marks[a, c] == ">" and any(a in self.parents(b) for b in self.parents(c)) and "->"
        )

    def rule_9(self, a, c):
        starts = (b for b in self.onward(a) if b != c and self.apart(b, c))
        return self.marks[a, c] == ">" and any(c in self.reached([a, b]) for b in starts) and "->"

    def rule_10(self, a, c):
        if self.marks[a, c] != ">":
            return None
        ends = {b: self.reached([a, b]) & set(self.parents(c)) for b in self.onward(a) if b != c}
        forks = (two for two in permutations(ends, 2) if self.is_fork(*two))
        return any(b != d for m, w in forks for b in ends[m] for d in ends[w]) and "->"

    def is_fork(self, m, w):
        return self.apart(m, w)

    def onward(self, a):
        return [b for b in self.adjacent[a] if self.marks[b, a] != ">" and self.marks[a, b] != "-"]

    def reached(self, path):
        """The ends of the uncovered, potentially directed paths that begin so."""
        further = (v for v in self.onward(path[-1]) if v not in path and self.extends(path, v))
        return {path[-1]}.union(*(self.reached([*path, v]) for v in further))

    def extends(self, path, v):
        return self.apart(path[-2], v)


def fci_with(**steps):
    return type("Variant", (TextbookFci,), steps).learner


def two_steps(self, x):
    far = (c for b in self.adjacent[x] for c in self.adjacent[b] if c != x and self.passes(x, b, c))
    return list(dict.fromkeys([*self.adjacent[x], *far]))


def forgets_its_sets(self):
    known = dict(self.sepsets)
    TextbookFci.second_phase(self)
    self.sepsets = dict.fromkeys(self.sepsets, ()) | known


def rule_3_on_any_flanks(self, a, b):
    flanks = [c for c in self.into(a) if self.marks.get((c, b)) == "o"]
    return len(flanks) > 1 and ">" + self.marks[a, b]


def rule_10_on_parents(self, a, c):
    near = [b for b in self.onward(a) if b in self.parents(c)]
    return (
        any(self.apart(*two) for two in combinations(near, 2)) and self.marks[a, c] == ">" and "->"
    )


def keeps_the_first_marks(self):
    if hasattr(self, "marks"):
        self.marks = {pair: self.marks[pair] for pair in self.pairs()}
    else:
        TextbookFci.start_marks(self)


MISSING_RULES = {
    0: fci_with(is_collider=never),
    **{rule: fci_with(**{f"rule_{rule}": never}) for rule in (1, 2, 3, 4, 8, 9, 10)},
}
FAULTY_FCI = {
    "every triple collides": fci_with(is_collider=lambda *_: True),
    "rule 1 on shielded triples": fci_with(rule_1=lambda s, a, b: set(s.into(a)) - {b} and "->"),
    "half of rule 2": fci_with(leads=lambda s, a, b, c: a in s.parents(b)),
    "other half of rule 2": fci_with(leads=lambda s, a, b, c: a in s.into(b) and b in s.parents(c)),
    "rule 3 on any flanks": fci_with(rule_3=rule_3_on_any_flanks),
    "rule 4 past non-colliders": fci_with(continues=lambda s, d, last, c: d in s.parents(c)),
    "rule 4 past non-parents": fci_with(
        continues=lambda s, d, last, c: last in s.into(d) and d in s.into(c)
    ),
    "rule 10 on parents alone": fci_with(rule_10=rule_10_on_parents),
    "rule 3 with a tail": fci_with(rule_3=lambda s, a, b: TextbookFci.rule_3(s, a, b) and ">-"),
    "rule 4 never collides": fci_with(discriminated=lambda *_: "->"),
    "rule 4 on one collider": fci_with(is_short=lambda s, colliders: len(colliders) < 2),
    "rule 4 on three colliders": fci_with(is_short=lambda s, colliders: len(colliders) < 4),
    "rule 8 past circles": fci_with(
        rule_8=lambda s, a, c: (
            s.marks[a, c] == ">" and any(a in s.into(b) for b in s.parents(c)) and "->"
        )
    ),
    "covered paths": fci_with(extends=lambda *_: True),
    "short paths": fci_with(extends=lambda s, path, v: len(path) < 4 and s.apart(path[-2], v)),
    "rule 10 on any fork": fci_with(is_fork=lambda *_: True),
    "no second phase": fci_with(second_phase=never),
    "second phase two steps deep": fci_with(possible_d_sep=two_steps),
    "second phase forgets its sets": fci_with(second_phase=forgets_its_sets),
    "second phase to three nodes": fci_with(second_levels=lambda s, possible: range(4)),
    "second phase without triangles": fci_with(
        passes=lambda s, a, b, c: s.marks[a, b] == s.marks[c, b] == ">"
    ),
    "marks kept from the first phase": fci_with(start_marks=keeps_the_first_marks),
}
