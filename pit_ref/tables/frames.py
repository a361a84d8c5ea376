"""Raw columns from pandas, Polars, Arrow and NumPy, each imported only for its own data."""

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.tables.raw import (
    DATES,
    Labelled,
    RawColumn,
    RawTable,
    Unusable,
    require_size,
)

_NESTED = Unusable("neither numbers nor text")


def raw_table(data: Any) -> RawTable:
    if isinstance(data, RawTable):
        return data
    if hasattr(data, "iloc") and data.ndim == 2:
        return _from_pandas(data)
    if hasattr(data, "get_columns"):  # Polars
        require_size(*data.shape)
        return RawTable(data.columns, list(map(_from_polars, data.get_columns())), len(data))
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        return _from_arrow_table(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if isinstance(data, np.ndarray | list | tuple):
        return _from_rows(data)
    raise InputError(
        "expected a pandas or Polars frame, a 2-D array, an Oracle or a CustomTest, "
        f"not {type(data).__name__}"
    )


def _from_rows(rows: Any) -> RawTable:
    if not isinstance(rows, np.ndarray):
        rows = np.array(rows, dtype=object)
    if rows.ndim != 2:
        raise InputError(f"expected rows of equal length in 2 dimensions, not shape {rows.shape}")
    require_size(*rows.shape)
    columns = rows.T if np.ma.isMaskedArray(rows) else np.asarray(rows).T
    return RawTable(range(rows.shape[1]), [from_array(c) for c in columns], len(rows))


def _from_mapping(columns: Mapping[Any, Any]) -> RawTable:
    if any(hasattr(column, "iloc") for column in columns.values()):
        import pandas as pd

        try:
            return _from_pandas(pd.DataFrame(dict(columns)))  # It aligns Series by their indexes.
        except ValueError as error:
            raise InputError(f"the columns cannot be aligned by their indexes: {error}") from None
    arrays = [c if isinstance(c, np.ndarray) else np.array(c, object) for c in columns.values()]
    for name, array in zip(columns, arrays, strict=True):
        if array.ndim != 1 or array.shape != arrays[0].shape:
            raise InputError(f"column {name!r} has shape {array.shape}: expected one value a row")
    n_rows = len(arrays[0]) if arrays else 0
    require_size(n_rows, len(arrays))
    return RawTable(list(columns), [from_array(array) for array in arrays], n_rows)


def _from_pandas(frame: Any) -> RawTable:
    require_size(*frame.shape)
    first, *others = frame.dtypes.tolist() or [None]
    if isinstance(first, np.dtype) and first.kind in "iuf" and all(d == first for d in others):
        columns = list(frame.to_numpy().T)  # Views, without a Series for each
    else:
        columns = [_from_series(series) for _, series in frame.items()]
    return RawTable(frame.columns.tolist(), columns, len(frame))


def _from_series(series: Any) -> RawColumn:
    dtype, values = series.dtype, series.array
    if hasattr(dtype, "categories"):
        labels = [str(category) for category in dtype.categories.tolist()]
        return Labelled(values.codes, labels, declared=True, ordered=bool(dtype.ordered))
    if dtype.kind in "mM" or str(dtype).startswith("period"):
        return DATES
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return from_array(series.to_numpy())
    if dtype.kind in "iufb":
        return values.to_numpy(dtype=np.float64, na_value=np.nan)
    if getattr(dtype, "storage", None) == "pyarrow":
        return _from_arrow(values.__arrow_array__())
    try:
        codes, distinct = values.factorize()
    except TypeError:
        return _NESTED
    return _from_objects(codes, distinct.tolist())


def from_array(values: np.ndarray) -> RawColumn:
    kind = values.dtype.kind
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan) if kind in "iufb" else values
    if kind in "iuf":
        return values
    if kind == "b":
        return values.astype(np.int8)
    if kind in "mM":
        return DATES
    if kind in "cV":
        return _NESTED
    positions: dict[Any, int] = {}
    try:
        codes = [positions.setdefault(value, len(positions)) for value in values.tolist()]
    except TypeError:
        return _NESTED
    return _from_objects(np.array(codes, np.int32), list(positions))


def _from_objects(codes: np.ndarray, distinct: list[Any]) -> RawColumn:
    if distinct and all(isinstance(v, datetime.timedelta | None) for v in distinct):
        return DATES if any(distinct) else Labelled(codes, [""] * len(distinct))
    return Labelled(codes, [_label(value) for value in distinct])


def _label(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def _from_polars(series: Any) -> RawColumn:
    if str(series.dtype) == "Object":
        return from_array(series.to_numpy())
    if str(series.dtype).endswith("Int128"):  # Arrow has no such type.
        series = series.cast(float)
    return _NESTED if series.dtype.is_nested() else _from_arrow(series.to_arrow())


def _from_arrow_table(data: Any) -> RawTable:
    import pyarrow as pa

    table = pa.table(data)
    require_size(*table.shape)
    # Parquet keeps only categories of text as such. pandas records which other columns were.
    described = (table.schema.pandas_metadata or {}).get("columns", [])
    ordered = {
        column["field_name"]: column["metadata"]["ordered"]
        for column in described
        if column["pandas_type"] == "categorical"
    }
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        cells = _from_arrow(column)
        if name in ordered and isinstance(cells, np.ndarray):
            distinct, codes = np.unique(cells, return_inverse=True)
            codes[np.isnan(cells)] = -1
            cells = Labelled(codes, list(map(str, distinct.tolist())), True, ordered[name])
        columns.append(cells)
    return RawTable(table.column_names, columns, len(table))


def _from_arrow(column: Any) -> RawColumn:
    import pyarrow as pa

    column = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    kind = column.type
    if isinstance(kind, pa.BaseExtensionType):  # Such as a UUID
        is_period = kind.extension_name == "pandas.period"
        return DATES if is_period else _from_arrow(column.cast(kind.storage_type))
    if pa.types.is_temporal(kind):
        return DATES
    if pa.types.is_nested(kind):
        return _NESTED
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return column.to_numpy()
    if pa.types.is_boolean(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return column.cast("float64").to_numpy()
    try:
        encoded = column.dictionary_encode().combine_chunks()
    except pa.ArrowNotImplementedError:
        return _NESTED
    labels = [_label(value) for value in encoded.dictionary.to_pylist()]
    codes = encoded.indices
    if codes.null_count:
        codes = codes.cast("int32").fill_null(-1)
    declared = pa.types.is_dictionary(kind)
    return Labelled(codes.to_numpy(), labels, declared, ordered=declared and kind.ordered)
