// The JavaScript job entry.
const rhino = require("rhino");
const { RowMeta, RowMetaAndData, entryObject, jobObject, resultObject } = require("kettle_objects");
const { JavaList } = require("java/collections");
const { rowsOf } = require("wire");

const counters = {
  errors: "NrErrors",
  lines_input: "NrLinesInput",
  lines_output: "NrLinesOutput",
  lines_updated: "NrLinesUpdated",
  lines_rejected: "NrLinesRejected",
  lines_read: "NrLinesRead",
  lines_written: "NrLinesWritten",
  files_retrieved: "NrFilesRetrieved",
  exit_status: "ExitStatus",
  nr: "EntryNr",
};

function resultRows() {
  return host.resultTables().flatMap((table) => {
    const meta = new RowMeta(table.fields);
    return rowsOf(table).map((values) => new RowMetaAndData(meta, values));
  });
}

// A script may take rows out of the result.
function storeRows(original, now) {
  const kept = new Set(now);
  const left = original.filter((row) => kept.has(row));
  if (left.length !== now.length || left.some((row, i) => row !== now[i])) {
    host.refuse("adding rows to the result, or changing their order, is not supported");
  }
  if (left.length < original.length) host.keepResultRows(Int8Array.from(original, (row) => Number(kept.has(row))));
}

// `state` has the result's counters under the names of their getters, and gets their new values.
function evaluate(text, state) {
  const { source, names, jvmNames } = JSON.parse(text);
  let original = null;
  let list = null;
  const rows = () => (list ??= new JavaList((original = resultRows())));
  rhino.install({ names, jvmNames });
  for (const [name, key] of Object.entries(counters)) globalThis[name] = state[key];
  if (names?.includes("rows") ?? true) globalThis.rows = rows().toArray();
  Object.assign(globalThis, {
    is_windows: false,
    _entry_: entryObject(),
    parent_job: jobObject(0),
    previous_result: resultObject(state, rows),
  });
  let value;
  try {
    value = rhino.evaluate(source, "");
  } catch (error) {
    throw rhino.describe(error);
  }
  if (list !== null) storeRows(original, list.items);
  return Boolean(value);
}

return { evaluate };
