"""Sources in, a `Dataset` out."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reportgen.errors import InputError, suggestion
from reportgen.record import Column, Input, Task
from reportgen.settings.tables import TableOptions
from reportgen.tables.dataset import Dataset, Floats, Schema, Table, Variable
from reportgen.tables.fingerprint import file_sha256


def _read(source: Any) -> pd.DataFrame:
    return source.rename(columns=str) if isinstance(source, pd.DataFrame) else pd.read_csv(source)


def _variable(name: str, cells: pd.Series, classes: bool = False) -> Variable:
    if cells.dtype.kind in "iuf" and not classes:
        return Variable(name, "numeric")
    counts = cells.dropna().astype(str).value_counts()
    return Variable(name, "categorical", tuple(counts.index if classes else counts[counts >= 5].index[:100]))


def _encode(variable: Variable, frame: pd.DataFrame) -> Floats:
    if variable.name not in frame:
        return np.full(len(frame), np.nan)
    cells = frame[variable.name]
    if not variable.coded:
        return cells.to_numpy(float)
    codes = pd.Index(variable.labels).get_indexer(cells.astype(str))
    return np.where(cells.isna(), np.nan, np.where(codes < 0, len(variable.labels), codes))


def _table(source: Any, frame: pd.DataFrame, schema: Schema) -> Table:
    x = np.column_stack([_encode(feature, frame) for feature in schema.features])
    y = _encode(schema.target, frame)
    keep = y < schema.classes if schema.classes else ~np.isnan(y)
    if isinstance(source, pd.DataFrame):
        file, digest = None, hashlib.sha256(x.tobytes()).hexdigest()
    else:
        file, digest = Path(source).name, file_sha256(source)
    return Table(Input(file=file, sha256=digest, rows=len(frame), columns=frame.shape[1]), x[keep], y[keep])


def load_dataset(
    real: Any, synthetic: Mapping[str, Any], holdout: Any, metadata: Any, options: TableOptions
) -> Dataset:
    frame, name = _read(real), str(options.target)
    if name not in frame:
        raise InputError(f"The real table has no column {name!r}{suggestion(name, frame.columns)}")
    distinct = frame[name].nunique()
    few = frame[name].dtype.kind not in "iuf" or distinct <= 20
    task: Task = "binary" if distinct == 2 else "multiclass" if few else "regression"
    variables = {column: _variable(column, frame[column], few and column == name) for column in frame}
    columns = [Column(name=v.name, kind=v.kind, used=True) for v in variables.values()]
    target = variables.pop(name)
    schema = Schema(tuple(variables.values()), target, task)
    return Dataset(
        schema,
        columns,
        _table(real, frame, schema),
        None if holdout is None else _table(holdout, _read(holdout), schema),
        {key: _table(source, _read(source), schema) for key, source in synthetic.items()},
    )
