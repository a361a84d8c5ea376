"""A textbook PC in small steps, and learners that each get one of those steps wrong."""

from itertools import combinations, count, islice, permutations

import networkx as nx


class Textbook:
    """An undirected edge is both arcs of `graph`."""

    @classmethod
    def learner(cls, nodes, independent):
        return cls(nodes, independent).run()

    def __init__(self, nodes, independent):
        self.nodes, self.independent = nodes, independent
        self.adjacent = {x: [y for y in nodes if y != x] for x in nodes}
        self.sepsets = {}

    def run(self):
        for level in self.levels():
            if not self.search_level(level):
                break
        self.graph = nx.DiGraph(self.adjacent)
        self.orient_colliders()
        self.propagate()
        return self.graph

    def levels(self):
        return count()

    def search_level(self, level):
        for x, y in self.pairs():
            if y in self.adjacent[x]:
                self.search_pair(x, y, level)
        return any(len(others) > level + 1 for others in self.adjacent.values())

    def pairs(self):
        return [(x, y) for x in self.nodes for y in self.adjacent[x]]

    def search_pair(self, x, y, level):
        for given in self.subsets(self.candidates(x, y), level):
            if self.ask(x, y, frozenset(given)):
                self.adjacent[x].remove(y)
                self.adjacent[y].remove(x)
                self.sepsets[x, y] = self.sepsets[y, x] = given
                return

    def candidates(self, x, y):
        return [z for z in self.adjacent[x] if z != y]

    def subsets(self, candidates, level):
        return combinations(candidates, level)

    def ask(self, x, y, given):
        return self.independent(x, y, given)

    def orient_colliders(self):
        for z in self.nodes:
            for x, y in combinations(self.adjacent[z], 2):
                if self.apart(x, y) and self.is_collider(x, z, y):
                    self.graph.remove_edges_from([(z, x), (z, y)])

    def is_collider(self, x, z, y):
        return z not in self.sepsets[x, y]

    def propagate(self):
        while self.sweep(self.rule_1, self.rule_2, self.rule_3):
            pass

    def sweep(self, *rules):
        changed = False
        for a, b in Textbook.pairs(self):
            if self.undirected(a, b) and any(rule(a, b) for rule in rules):
                self.graph.remove_edge(b, a)
                changed = True
        return changed

    def rule_1(self, a, b):
        return any(self.apart(c, b) for c in self.parents(a))

    def rule_2(self, a, b):
        return any(a in self.parents(c) for c in self.parents(b))

    def rule_3(self, a, b):
        return any(self.apart(c, d) for c, d in combinations(self.flanks(a, b), 2))

    def flanks(self, a, b):
        return [c for c in self.parents(b) if self.undirected(a, c)]

    def parents(self, b):
        return [a for a in self.graph.pred[b] if not self.graph.has_edge(b, a)]

    def undirected(self, a, b):
        return self.graph.has_edge(a, b) and self.graph.has_edge(b, a)

    def apart(self, a, b):
        return b not in self.adjacent[a]


class Stable(Textbook):
    def search_level(self, level):
        self.frozen = {x: list(others) for x, others in self.adjacent.items()}
        return super().search_level(level)

    def candidates(self, x, y):
        return [z for z in self.frozen[x] if z != y]


class Exhaustive(Textbook):
    """SGS: right, and exponential even on sparse DAGs."""

    def candidates(self, x, y):
        return [z for z in self.nodes if z not in (x, y)]

    def search_level(self, level):
        super().search_level(level)
        return level < len(self.nodes)


def variant(**steps):
    """The textbook learner with some steps replaced."""
    return type("Variant", (Textbook,), steps).learner


def afterwards(change):
    """The textbook learner, whose result is then changed in place."""

    def learner(nodes, independent):
        graph = Textbook.learner(nodes, independent)
        change(graph)
        return graph

    return learner


def cached(key):
    """Answers are remembered under a key that different questions may share."""

    def ask(self, x, y, given):
        return vars(self).setdefault(key(self, x, y, given), self.independent(x, y, given))

    return variant(ask=ask)


def in_a_word(bits):
    """Conditioning sets pass through an integer of this width."""

    def ask(self, x, y, given):
        return self.independent(x, y, given.intersection(self.nodes[:bits]))

    return variant(ask=ask)


def sweeps(most):
    def propagate(self):
        for _ in range(most):
            self.sweep(self.rule_1, self.rule_2, self.rule_3)

    return variant(propagate=propagate)


def one_rule_at_a_time(self):
    for rule in (self.rule_1, self.rule_2, self.rule_3):
        while self.sweep(rule):
            pass


def stop_at_a_barren_level(self, level):
    before = len(self.sepsets)
    return Textbook.search_level(self, level) and (level == 0 or len(self.sepsets) > before)


def short_paths_only(self, x, y):
    """PIT's candidates, from a search that gives up after three steps."""
    near = frontier = {y}
    for _ in range(3):
        frontier = {w for v in frontier for w in self.adjacent[v]} - near - {x}
        near = near | frontier
    return [z for z in self.adjacent[x] if z != y and z in near]


def one_member_of_the_class(graph):
    order = list(graph)
    graph.remove_edges_from([(b, a) for a, b in combinations(order, 2) if graph.has_edge(a, b)])


def close_a_cycle(graph):
    for a, b, c in permutations(graph, 3):
        if graph.subgraph((a, b, c)).size() == 6:
            graph.remove_edges_from([(b, a), (c, b), (a, c)])


def backward_chain_of_seven(graph):
    """Needs seven nodes in one order: five arrows in a row, each to the node before."""
    order = list(graph)
    steps = [(order[v + 1], order[v]) for v in range(min(5, len(order) - 1))]
    if len(order) >= 7 and all(graph.has_edge(a, b) and not graph.has_edge(b, a) for a, b in steps):
        graph.add_edge(order[0], order[1])


def never(*_):
    return False


# Each with the kinds of fault that it may be reported as.
FALSE_EDGE, MISSING, WRONG = {"false edge"}, {"missing arrow"}, {"wrong arrow"}
EDGES = {"false edge", "lost edge", "wrong arrow", "missing arrow"}

FAULTY = {
    "no conditioning": (variant(levels=lambda s: [0]), FALSE_EDGE),
    "level 0 skipped": (variant(levels=lambda s: count(1)), EDGES),
    "depth 3": (variant(levels=lambda s: range(4)), FALSE_EDGE),
    "depth 7": (variant(levels=lambda s: range(8)), FALSE_EDGE),
    "last level skipped": (variant(levels=lambda s: range(len(s.nodes) - 2)), FALSE_EDGE),
    "stops at a barren level": (variant(search_level=stop_at_a_barren_level), FALSE_EDGE),
    "one end only": (variant(pairs=lambda s: list(combinations(s.nodes, 2))), FALSE_EDGE),
    "common neighbours only": (
        variant(candidates=lambda s, x, y: [z for z in s.adjacent[x] if z in s.adjacent[y]]),
        FALSE_EDGE,
    ),
    "short paths only": (variant(candidates=short_paths_only), EDGES),
    "eight candidates at most": (
        variant(candidates=lambda s, x, y: Textbook.candidates(s, x, y)[:8]),
        FALSE_EDGE,
    ),
    "runs for subsets": (
        variant(subsets=lambda s, pool, m: [pool[i : i + m] for i in range(len(pool) - m + 1)]),
        FALSE_EDGE,
    ),
    "first subset only": (
        variant(subsets=lambda s, pool, m: islice(combinations(pool, m), 1)),
        FALSE_EDGE,
    ),
    "last two subsets only": (
        variant(subsets=lambda s, pool, m: list(combinations(pool, m))[-2:]),
        FALSE_EDGE,
    ),
    "later end only": (variant(pairs=lambda s: list(combinations(s.nodes[::-1], 2))), FALSE_EDGE),
    "32-bit sets": (in_a_word(32), FALSE_EDGE),
    "64-bit sets": (in_a_word(64), FALSE_EDGE),
    "cache by size of set": (cached(lambda s, x, y, z: (x, y, len(z))), EDGES),
    "cache by joined names": (cached(lambda s, x, y, z: f"{x}{y}{sorted(z)}"), EDGES),
    "cache by joined positions": (
        cached(lambda s, x, y, z: (f"{s.nodes.index(x)}{s.nodes.index(y)}", z)),
        EDGES,
    ),
    "cache ignores case": (cached(lambda s, x, y, z: (str(x).lower(), str(y).lower(), z)), EDGES),
    "name 0 is false": (
        variant(candidates=lambda s, x, y: [z for z in s.adjacent[x] if z and z != y]),
        FALSE_EDGE,
    ),
    "sepset searched as text": (
        variant(is_collider=lambda s, x, z, y: str(z) not in " ".join(map(str, s.sepsets[x, y]))),
        MISSING,
    ),
    "colliders need an empty set": (
        variant(is_collider=lambda s, x, z, y: not s.sepsets[x, y]),
        MISSING,
    ),
    "only a set's first member counts": (
        variant(is_collider=lambda s, x, z, y: z not in s.sepsets[x, y][:1]),
        EDGES,
    ),
    "no rule 1": (variant(rule_1=never), MISSING),
    "no rule 2": (variant(rule_2=never), MISSING),
    "no rule 3": (variant(rule_3=never), MISSING),
    "rule 1 unguarded": (variant(rule_1=lambda s, a, b: bool(s.parents(a))), {*WRONG, "cycle"}),
    "rule 3 unguarded": (variant(rule_3=lambda s, a, b: len(s.flanks(a, b)) > 1), WRONG),
    "rule 3 on two flanks only": (
        variant(rule_3=lambda s, a, b: len(f := s.flanks(a, b)) > 1 and s.apart(*f[:2])),
        MISSING,
    ),
    "one sweep": (sweeps(1), MISSING),
    "twelve sweeps": (sweeps(12), MISSING),
    "one rule at a time": (variant(propagate=one_rule_at_a_time), MISSING),
    "a DAG, not its class": (afterwards(one_member_of_the_class), WRONG),
    "closes a cycle": (afterwards(close_a_cycle), {"cycle"}),
    "loops": (afterwards(lambda g: g.add_edges_from((v, v) for v in g)), {"cycle"}),
    "seven nodes in one order": (afterwards(backward_chain_of_seven), MISSING),
    "drops isolated nodes": (
        afterwards(lambda g: g.remove_nodes_from(list(nx.isolates(g)))),
        {"lost node"},
    ),
    "returns positions": (
        lambda nodes, test: nx.convert_node_labels_to_integers(Textbook.learner(nodes, test)),
        {"unknown node"},
    ),
    "conditions on y": (
        variant(candidates=lambda s, x, y: s.adjacent[x]),
        {"ill-formed question"},
    ),
}
