"""A correlation or covariance matrix gives what its rows give."""

import numpy as np
import pandas as pd
import pytest

import pit_ref
from pit_ref import InputError
from pit_ref.tables.formats import read_file
from pit_ref.tables.matrices import as_correlations

a, b, c, d = np.random.default_rng(0).normal(size=(4, 300))
FRAME = pd.DataFrame({"A": a, "B": 50 * b, "C": a + b + 2 * c, "D": a + b + 2 * c + 4 * d})
R = FRAME.corr()
LOWER = R.where(np.tri(4, dtype=bool))


def ragged(separator, labels=False):
    rows = ([name] * labels + list(map(str, row.dropna())) for name, row in LOWER.iterrows())
    return "".join(separator.join(row) + "\n" for row in (list(R), *rows))


@pytest.mark.parametrize("matrix", [R, FRAME.cov(), LOWER, LOWER.T, R.reset_index()])
def test_a_matrix_gives_the_result_of_its_rows(matrix):
    ours, expected = pit_ref.learn(matrix, rows=300), pit_ref.learn(FRAME, test="fisher-z")
    assert ours.directed_edges == expected.directed_edges == [("A", "C"), ("B", "C"), ("C", "D")]
    assert dict(ours.p_values) == pytest.approx(dict(expected.p_values), rel=1e-6, abs=0)
    assert ours.settings["rows"] == 300


def test_the_number_of_rows_decides_what_shows():
    weak = [[1, 0.01], [0.01, 1]]
    assert [len(pit_ref.learn(weak, rows=n).undirected_edges) for n in (100, 10**9)] == [0, 1]


def test_a_constant_is_set_aside_and_a_copy_takes_no_edge():
    result = pit_ref.learn(FRAME.assign(K=1.0, twice=2 * FRAME.C).corr(), rows=300, drop="D")
    assert result.nodes == ["A", "B", "C", "twice"]
    assert {("A", "C"), ("B", "C")} <= set(result.directed_edges)
    assert any("no variance: K" in note for note in result.notes)


FILES = {
    "pandas": R.to_csv() + "\n\n",
    "no labels": R.to_csv(index=False),
    "rows in another order": R[::-1].to_csv(),
    "decimal commas": R.to_csv(sep=";", decimal=","),
    "no diagonal": R.where(np.tri(4, k=-1, dtype=bool)).to_csv(),
    "Tetrad": "300\n" + ragged(" "),
    "Tetrad, with tabs": "/covariance\n300\n" + ragged("\t") + "\n",
    "Tetrad, square": "300\n" + R.to_csv(sep="\t", index=False),
    "labelled triangle": ragged(",", labels=True),
    "Parquet": R.to_parquet(),
}


@pytest.mark.parametrize("form", FILES)
def test_each_file_gives_the_same_matrix(tmp_path, form):
    path, content = tmp_path / "matrix", FILES[form]
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    raw = read_file(path)
    assert raw.stated_rows == (300 if "Tetrad" in form else None)
    given = as_correlations(raw, 300)
    assert given.names == tuple(R)
    np.testing.assert_allclose(given.matrix, R)
    with pytest.raises(InputError, match="--rows N"):
        pit_ref.learn(read_file(path))


@pytest.mark.parametrize("matrix", [R, R.to_numpy(), FRAME.cov()])
def test_a_matrix_is_not_taken_for_observations(matrix):
    with pytest.raises(InputError, match="give the number of rows"):
        pit_ref.learn(matrix)


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        (FRAME, {}, "has 300 rows and 4 columns"),
        (R, {"rows": 2.5}, "whole number of at least 5"),
        (R, {"test": "copula"}, "only the test fisher-z"),
        (R, {"counts": "A"}, "counts: not an option for a matrix"),
        ([[1, 0.5], [0.2, 1]], {}, "two different values for 0 and 1"),
        ([[1, 2], [2, 1]], {}, "a correlation beyond 1"),
        ([[1, 0], [0, -1]], {}, "gives 1 a negative variance"),
        ([[None, 0.5], [0.5, 1]], {}, "no value for 0 and 0"),
        ([[np.inf, 0.5], [0.5, 1]], {}, "infinite"),
        ([[1, None], [None, 1]], {}, "no value for 0 and 1"),
        ([[1, "0.5**"], [0.5, 1]], {}, "row 0, column 1: '0.5"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], {}, "not positive semidefinite"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, options, cause):
    with pytest.raises(InputError, match=cause):
        pit_ref.learn(matrix, **{"rows": 100, **options})
