import gzip
import re
import sys

import pandas as pd
import pytest

import pit_ref
from pit_ref import InputError
from pit_ref.decoding import text_of
from pit_ref.experiments.networks import bundled_networks, load_network
from pit_ref.graphs.reading.bif import parse_bif

ALGORITHMS = ["pc", "pit", "bpit-printed", "opt-bpit-printed", "bpit", "opt-bpit"]
WET = "table 0 .1 .2 .9  .1 .7 .5 .1  .9 .2 .3 0;"

# From a separate transcription of the pseudocode. Earthquake's are also in the paper's Table 3.
ORACLE_TESTS = {
    "earthquake": [57, 31, 31, 31, 31, 31],
    "asia": [156, 134, 134, 134, 134, 134],
    "child": [2833, 1884, 1747, 1743, 1769, 1748],
    "alarm": [6235, 5791, 5651, 5642, 5657, 5643],
    "hailfinder": [1127867, 11828, 11503, 11494, 11503, 11494],
}


@pytest.mark.parametrize("name", ORACLE_TESTS)
def test_the_oracle_is_asked_the_known_number_of_questions(name):
    oracle = pit_ref.Oracle(load_network(name).dag)
    assert [pit_ref.learn(oracle, each).n_tests for each in ALGORITHMS] == ORACLE_TESTS[name]


def test_the_largest_networks_are_bundled():
    assert {"diabetes", "pigs", "link", "pathfinder", "munin"} <= set(bundled_networks())


def test_a_name_may_be_in_any_case():
    assert load_network("ASIA").name == "asia"


def test_samples_follow_the_tables(lawn):
    frame = load_network(lawn).sample(200_000, seed=1)
    assert list(frame) == ["Wet", "Rain", "Hose"]
    assert list(frame.Wet.cat.categories) == ["None", "NA", "soaked"]
    assert frame.notna().all().all()
    shares = pd.crosstab([frame.Rain, frame.Hose], frame.Wet, normalize="index")
    assert list(shares.loc["no", "on"]) == pytest.approx([0.2, 0.5, 0.3], abs=0.01)
    assert list(shares.loc["yes", "off"]) == pytest.approx([0.1, 0.7, 0.2], abs=0.01)
    assert shares.loc[("yes", "on"), "None"] == shares.loc[("no", "off"), "soaked"] == 0


def test_the_seed_decides_the_sample():
    network = load_network("asia")
    assert network.sample(100, 1).equals(network.sample(100, 1))
    assert not network.sample(100, 1).equals(network.sample(100, 2))


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.bif.gz", lambda text: gzip.compress(text.encode())),
        ("windows.BIF", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("ragged.bif", lambda text: text.replace("}\n", "}  \n").strip().encode()),
        ("one line.bif", lambda text: text.replace("\n", "").encode("utf-16")),
        ("default.bif", lambda text: text.replace("(no, on)", "default").encode()),
        ("no commas.bif", lambda text: text.replace(",", "").replace("|", "").encode()),
        ("quoted.bif", lambda text: re.sub("(Wet|yes)", r'"\1"', text).encode()),
        ("properties.bif", lambda text: text.replace("{\n", '{ property a = "};" ;').encode()),
        ("table.bif", lambda text: re.sub(r"(?s)\(yes, on.*;", WET, text).encode()),
        ("remarks.bif", lambda text: f"// {{a}} variable\n/* {{b}} */\n{text}".encode()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(lawn, name, saved):
    other = lawn.with_name(name)
    other.write_bytes(saved(lawn.read_text()))
    assert load_network(other).sample(50).equals(load_network(lawn).sample(50))


def test_a_name_may_look_like_a_keyword_or_another_name(lawn):
    text = lawn.read_text().replace("Wet", "table1").replace("Rain", "x").replace("Hose", "X")
    lawn.write_text(text.replace("yes", "default").replace("off", "shut off"))
    network = load_network(lawn)
    assert set(network.dag.edges) == {("x", "table1"), ("X", "table1")}
    assert set(network.sample(50).X) == {"on", "shut off"}


@pytest.mark.parametrize("name", ["asia", "child"])
def test_the_tables_are_those_that_pgmpy_reads(name):
    from pgmpy.readwrite import BIFReader

    with text_of(bundled_networks()[name]) as text:
        theirs = BIFReader(string=text)
        for ours in parse_bif(text):
            assert ours.states == theirs.variable_states[ours.name]
            assert ours.parents == theirs.variable_parents[ours.name]
            assert (ours.probabilities == theirs.variable_cpds[ours.name].T).all()


def test_without_pgmpy_a_name_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pgmpy", None)
    with pytest.raises(InputError, match="pip install"):
        load_network("asia")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.3, 0.7", "0.3, 0.3", "line 13: each row of 'Rain' must sum to 1"),
        ("0.3, 0.7", "0.3, 0.3, 0.4", "line 13: 'Rain' needs 2 numbers here, not 3"),
        ("0.3, 0.7;", "0.3, 0.7", "line 14: expected ';', but found '}'"),
        ("  (no, on) 0.2, 0.5, 0.3;\n", "", r"line 18: 'Wet' has no row for \(no, on\)"),
        ("(no, on)", "(yes, on)", "line 20: a row of 'Wet' is given twice"),
        ("(no, on)", "(no, up)", "line 20: 'up' is not a state of 'Hose'"),
        ("(no, on)", "(no)", "line 20: the row needs one state for each"),
        ("Rain, Hose )", "Rain, Sun )", "line 18: 'Sun' is not declared"),
        ("[ 3 ]", "[ 4 ]", "line 4: 'Wet' lists 3 states, not 4"),
        ("( Hose ) {", "( Wet ) {", "line 18: 'Wet' has a probability block already, at line 15"),
        ("probability ( Hose ) {\n  table 0.4, 0.6;\n}\n", "", "line 9: 'Hose' has no probab"),
        ("Hose ) {\n  table 0.4, 0.6", "Hose | Wet ) {\n  table 1, 1, 1, 0, 0, 0", "cycle"),
        ("variable", "varible", "line 3: expected .*'variable'.*, but found 'varible Wet"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(lawn, old, new, cause):
    lawn.write_text(lawn.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_network(lawn)
