"""Knowledge as people state it, in Python and in files."""

import pytest

from pit_ref import InputError, Knowledge
from pit_ref.graphs.reading.knowledge_files import read_knowledge

COLUMNS = ["Age", "sex", "blood pressure", "gene1", "gene2", "y"]
TIERS = [["Age", "sex"], ["gene1", "gene2"], ["y"]]
FORBIDDEN = {
    ("Age", "sex"),
    ("sex", "Age"),
    ("blood pressure", "gene1"),
    ("blood pressure", "gene2"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, columns=COLUMNS, **options):
        (tmp_path / "known.txt").write_text(text, "utf-8")
        return read_knowledge(tmp_path / "known.txt", columns, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "/knowledge\naddtemporal\n\n1* age sex\n3 y\n2 gene*\n4\n\nforbiddirect\n"
        "blood.pressure gene*\n\nrequiredirect\n// A remark\ngene1 y",
        "addtemporal\n0*  Age\n0 sex\n1 gene1 gene2\n2 y\nforbiddengroup\n"
        '"blood pressure"\ngene1 gene2\nrequiredgroup\ngene1\ny',
        "# A remark\ntier*: age, sex\ntier: gene*\ntier: y # Another\n"
        "forbid: blood pressure -> gene1, gene2\nrequire: gene1 -> y",
        "Tier 1: AGE sex\nTier 3: y\nTier 2: GENE*\nForbidden: age -- sex\n"
        'forbid gene*<-"blood pressure"\nrequired: gene1 → y;',
    ],
)
def test_each_format_gives_the_same_knowledge(read, text):
    knowledge = read(text)
    assert (knowledge.tiers, set(knowledge.forbidden)) == (TIERS, FORBIDDEN)
    assert knowledge.required == [("gene1", "y")]


def test_a_pattern_in_a_tier_takes_the_rest(read):
    assert read("tier: age\ntier: *\ntier: y").tiers == [["Age"], COLUMNS[1:-1], ["y"]]


def test_a_tier_with_a_dash_causes_only_the_next(read):
    assert read("addtemporal\n1- age\n2 sex\n3 y").forbidden == [("Age", "y")]


def test_a_pattern_makes_no_self_loop(read):
    assert read("forbid: gene* -> gene1").forbidden == [("gene2", "gene1")]


def test_without_columns_names_are_as_written(read):
    assert read("require: a -> b-c -> d", None).required == [("a", "b-c"), ("b-c", "d")]
    with pytest.raises(InputError, match="needs the data's columns"):
        read("tier: a*", None)


def test_letter_case_decides_between_columns_that_differ_only_in_it(read):
    assert read("require: xy -> XY", ["XY", "xy"]).required == [("xy", "XY")]
    with pytest.raises(InputError, match="no column is named 'Xy'"):
        read("tier: Xy", ["XY", "xy"])


def test_tiers_may_come_from_elsewhere(read):
    assert read("require: age -> y", tiers=[["age"], ["y"]]).tiers == [["Age"], ["y"]]
    with pytest.raises(InputError, match="--tier, line 1: y → Age is required"):
        read("require: y -> age", tiers=[["age"], ["y"]])
    with pytest.raises(InputError, match="tiers of its own"):
        read("tier: sex", tiers=[["age"]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tier: age\n\ntier: yy", "line 3: no column is named 'yy'; there are Age, sex"),
        ("tier: q*", r"line 1: no column is named 'q\*'"),
        ("tier: age, y\ntier: AGE", "line 1, line 2: 'Age' is in tiers 1 and 2"),
        ("tier: age\ntier: y\nrequire: y -> age", "line 1, line 2, line 3: y → Age is required"),
        ("forbid: * -> y\nrequire: sex -> y", "line 1, line 2: sex → y is both required and"),
        ("addtemporal\n1* age y\nrequiredirect\nage y", "line 2, line 4: Age → y is both"),
        ("require: age -> y\nrequire: y -> sex -> age", "line 1, line 2: .*y → sex → Age"),
        ("require: y -> Y", "line 1: .* cycle: y → y"),
        ("forbid: y -> y", "line 1: y → y is a self-loop"),
        ("require: age -- y", "line 1: a required edge needs one direction"),
        ("require: age -> y, sex -> gene1", "line 1: a list between two arrows"),
        ("forbid: age ->", "line 1: an arrow needs a name at each end"),
        ("age -> y", "line 1: cannot read"),
        ("tier: age < y", "line 1: cannot read"),
        ("/knowledge\naddtemporal\nage sex", "line 3: a tier starts with its number"),
        ("/knowledge\nforbiddirect\nage sex y", "line 3: expected a cause and an effect"),
        ("/knowledge\nforbidirect\nage sex", "line 2: expected one of"),
        ("forbiddengroup\nage\nrequiredirect", "line 2: a group's causes need"),
        ("# Nothing", "the file is empty"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, cause):
    with pytest.raises(InputError, match=f"known.txt: {cause}"):
        read(text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"tiers": ["age", "sex"]}, "a tier must be a list of names, not 'age'"),
        ({"tiers": "age"}, "tiers must be a list of lists"),
        ({"tiers": [[["a"]]]}, "no name"),
        ({"forbidden": ("ab", "cd")}, "an arrow must be a pair"),
        ({"required": [{"a", "b"}]}, "an arrow must be a pair"),
        ({"required": [("a", "b", "c")]}, "an arrow must be a pair"),
        ({"required": [("a", "b"), ("b", "a")]}, "cycle: . → . → ."),
    ],
)
def test_python_arguments_are_checked(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Knowledge(**arguments)


def test_knowledge_without_some_nodes_keeps_the_rest():
    knowledge = Knowledge([["a"], ["b"], ["c"]], [("a", "b"), ("a", "c")], [("b", "c")])
    rest = knowledge.without(["b"])
    assert (rest.names, rest.forbidden, rest.required) == (["a", "c"], [("a", "c")], [])
    assert rest.forbids("c", "a")
