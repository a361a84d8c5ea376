import gzip
import sys

import pandas as pd
import pytest

import pit_ref
from pit_ref import InputError
from pit_ref.experiments.networks import bundled_networks, load_network

ALGORITHMS = ["pc", "pit", "bpit-printed", "opt-bpit-printed", "bpit", "opt-bpit"]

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
        ("remarks.bif", lambda text: f"// {{a}} variable\n/* {{b}} */\n{text}".encode()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(lawn, name, saved):
    other = lawn.with_name(name)
    other.write_bytes(saved(lawn.read_text()))
    assert load_network(other).sample(50).equals(load_network(lawn).sample(50))


def test_content_is_parsed_once_and_new_content_again(lawn, monkeypatch):
    first = load_network(lawn)
    monkeypatch.setitem(sys.modules, "pgmpy.readwrite", None)
    assert load_network(lawn).sample(50).equals(first.sample(50))
    lawn.write_text(lawn.read_text().replace("0.3, 0.7", "0.5, 0.5"))
    with pytest.raises(InputError, match=r"pip install 'pit-ref\[bench\]'"):
        load_network(lawn)


def test_a_damaged_cache_is_replaced(lawn):
    first = load_network(lawn)
    (cached,) = lawn.parent.glob("cache/*/*")
    cached.write_bytes(cached.read_bytes()[:100])
    assert load_network(lawn).sample(50).equals(first.sample(50))


def test_without_pgmpy_a_name_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pgmpy", None)
    with pytest.raises(InputError, match="pip install"):
        load_network("asia")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.3, 0.7", "0.3, 0.3", "sum to 1"),
        ("  (no, on) 0.2, 0.5, 0.3;\n", "", "each row of 'Wet'"),
        ("probability ( Hose ) {\n  table 0.4, 0.6;\n}\n", "", "'Hose' needs one"),
        ("Hose ) {\n  table 0.4, 0.6", "Hose | Wet ) {\n  table 1, 1, 1, 0, 0, 0", "cycle"),
        ("variable", "varible", "not a discrete network"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(lawn, old, new, cause):
    lawn.write_text(lawn.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_network(lawn)
