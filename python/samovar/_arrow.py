"""What needs pyarrow, which takes longer to import than a small run takes."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

import pyarrow
import pyarrow.ipc

if TYPE_CHECKING:
    from samovar._run import Source

MOST_ROWS = 65_536
WITHOUT_VIEWS = {pyarrow.string_view(): pyarrow.large_string(), pyarrow.binary_view(): pyarrow.large_binary()}
FORMATS = {"bool": "b", "int8": "c", "int16": "s", "int32": "i", "int64": "l", "float": "f", "double": "g"}
FORMATS |= {"string": "u", "binary": "z", "date32[day]": "tdD"}


def format_of(wanted: pyarrow.DataType) -> str:
    """As the C Data Interface spells it."""
    if isinstance(wanted, pyarrow.Decimal128Type):
        return f"d:{wanted.precision},{wanted.scale}"
    if isinstance(wanted, pyarrow.TimestampType):
        return f"ts{wanted.unit[0]}:{wanted.tz or ''}"
    if str(wanted) not in FORMATS:
        raise TypeError(f"a field cannot be read as {wanted}; take decimal128, timestamp, {', '.join(FORMATS)}")
    return FORMATS[str(wanted)]


def batches_of(source: Source) -> Iterable[pyarrow.RecordBatch]:
    if hasattr(source, "__arrow_c_stream__"):
        reader = pyarrow.RecordBatchReader.from_stream(source)
        # The engine needs the schema even if there are no rows, and may need it before they are made.
        empty = pyarrow.RecordBatch.from_arrays([pyarrow.nulls(0, f.type) for f in reader.schema], schema=reader.schema)
        return itertools.chain([empty], reader)
    if isinstance(source, Iterable) and not isinstance(source, str | bytes | dict):
        return source
    raise TypeError(f"an input must be a data frame, an Arrow table or record batches, not {type(source).__name__}")


def write_batches(batches: Iterable[pyarrow.RecordBatch], pipe: BinaryIO) -> None:
    """Only a stream that is complete gets its end marker, without which the engine fails the run."""
    writer = None
    for given in batches:
        if not isinstance(given, pyarrow.RecordBatch):
            raise TypeError(f"an input must yield record batches, not {type(given).__name__}")
        # pandas adds an unnamed index, such as the one that a filter leaves, as a column.
        batch = given.select([i for i, name in enumerate(given.schema.names) if not name.startswith("__index_level_")])
        # Each slice of a column of views would carry the text of all rows.
        schema = pyarrow.schema([field.with_type(WITHOUT_VIEWS.get(field.type, field.type)) for field in batch.schema])
        has_inner_views = any(type.num_fields and "_view" in str(type) for type in schema.types)
        step = max(batch.num_rows, 1) if has_inner_views else MOST_ROWS
        writer = writer or pyarrow.ipc.new_stream(pipe, schema)
        for first in range(0, max(batch.num_rows, 1), step):
            part = batch.slice(first, step)
            writer.write_batch(part if schema == batch.schema else part.cast(schema))
        pipe.flush()
    if writer is None:
        raise ValueError("an input yielded no record batch, so its columns are unknown")
    writer.close()
