// The objects of Kettle's own that scripts get: the step, the transformation, the job, the result and row metadata.
const { toBoolean, toBytes, toDecimal, toInteger, toNumber, toTime } = require("conversions");
const { BigDecimal } = require("java/big_decimal");
const { JavaList } = require("java/collections");
const { JavaDate } = require("java/date");
const { javaValueOf, plainValueOf } = require("java/objects");
const { javaString } = require("java/string");
const { dateMask, numberMask } = require("masks");

// As LogLevel in the host.
const logLevels = { Error: 1, Minimal: 2, Basic: 3, Detailed: 4, Debug: 5, Rowlevel: 6 };
// By Kettle's number for each.
const typeNames = [
  "-",
  "Number",
  "String",
  "Date",
  "Boolean",
  "Integer",
  "BigNumber",
  "Serializable",
  "Binary",
  "Timestamp",
];
const typeNumbers = { number: 1, string: 2, date: 3, boolean: 4, integer: 5, decimal: 6, binary: 8, timestamp: 9 };

// Any other method is an error that a script cannot catch.
function strictly(name, methods) {
  const missing = (_, key) =>
    typeof key === "string" && !key.startsWith("$") && !(key in Object.prototype)
      ? host.refuse(`${name}.${key} is not supported`)
      : Object.prototype[key];
  return Object.setPrototypeOf(methods, new Proxy({}, { get: missing }));
}

// isString(), isNumeric() and the like, for a class whose objects have a `type`.
function addTypeTests(prototype) {
  for (const [type, number] of Object.entries(typeNumbers)) {
    prototype[`is${typeNames[number]}`] = function () {
      return this.type === type;
    };
  }
  Object.assign(prototype, {
    isNumeric() {
      return this.type === "number" || this.type === "integer" || this.type === "decimal";
    },
    getType() {
      return typeNumbers[this.type];
    },
    getTypeDesc() {
      return javaString(typeNames[typeNumbers[this.type]]);
    },
    getName() {
      return javaString(this.name);
    },
  });
}

class ValueMeta {
  constructor(field) {
    Object.assign(this, field);
  }

  getLength() {
    return this.length;
  }

  getPrecision() {
    return this.precision;
  }

  getConversionMask() {
    return javaString(this.mask || null);
  }

  isNull(value) {
    return value == null || (host.emptyIsNull && `${value}` === "");
  }

  getString(given) {
    const value = plainValueOf(given);
    if (value == null || this.type === "string") return javaString(value ?? null);
    if (this.type === "boolean") return javaString(this.length >= 3 ? `${value}` : value ? "Y" : "N");
    if (this.type === "binary") return javaString(host.decode(value, ""));
    if (!this.isNumeric()) return javaString(dateMask(this.mask).format(value.getTime()));
    const mask = numberMask(this.mask, "", this.decimal, this.group);
    return javaString(typeof value === "number" ? mask.format(value) : host.writeDecimal(mask.slot, `${value}`));
  }

  getInteger(value) {
    return javaValueOf(toInteger(this.type === "number" && value != null ? Math.round(value) : value), "integer");
  }

  getNumber(value) {
    return javaValueOf(toNumber(value), "number");
  }

  getBigNumber(value) {
    return value == null ? null : BigDecimal.parse(`${toDecimal(value)}`);
  }

  getBoolean(value) {
    return this.type === "string" && value != null ? /^(?:y|yes|true|1)$/i.test(value) : toBoolean(value);
  }

  getDate(value) {
    return value == null ? null : new JavaDate(toTime(value));
  }

  getBinary(value) {
    return toBytes(value);
  }

  toString() {
    return `${this.name} ${this.getTypeDesc()}`;
  }
}
addTypeTests(ValueMeta.prototype);

class RowMeta {
  constructor(fields) {
    this.fields = fields.map((field) => new ValueMeta(field));
  }

  size() {
    return this.fields.length;
  }

  getValueMeta(index) {
    return this.fields[index] ?? null;
  }

  getValueMetaList() {
    return new JavaList(this.fields);
  }

  indexOfValue(name) {
    return this.fields.findIndex((field) => field.name.toLowerCase() === `${name}`.toLowerCase());
  }

  searchValueMeta(name) {
    return this.getValueMeta(this.indexOfValue(name));
  }

  getFieldNames() {
    return this.fields.map((field) => field.getName());
  }

  isNull(row, index) {
    return this.fields[index].isNull(row[index]);
  }

  toString() {
    return this.fields.map((field) => `[${field}]`).join(", ");
  }
}

class RowMetaAndData {
  constructor(meta, values) {
    this.meta = meta;
    this.data = values.map((value, i) => javaValueOf(value, meta.fields[i].type));
  }

  getRowMeta() {
    return this.meta;
  }

  getData() {
    return this.data;
  }

  getValueMeta(index) {
    return this.meta.getValueMeta(index);
  }

  size() {
    return this.meta.size();
  }

  toString() {
    return `${this.meta.getString(this.data)}`;
  }
}

for (const getter of ["getString", "getInteger", "getNumber", "getBigNumber", "getBoolean", "getDate", "getBinary"]) {
  // A field is given by its position or its name.
  RowMeta.prototype[getter] = function (row, field, fallback) {
    if (field === undefined) return javaString(this.fields.map((meta, i) => `[${meta.getString(row[i])}]`).join(", "));
    const index = typeof field === "number" ? field : this.indexOfValue(field);
    if (index >= this.fields.length || (index < 0 && fallback === undefined))
      throw new Error(`the row has no field ${field}`);
    return (index < 0 ? null : this.fields[index][getter](row[index])) ?? javaValueOf(fallback ?? null);
  };
  // With a default, Java's result is a primitive.
  RowMetaAndData.prototype[getter] = function (field, fallback) {
    if (typeof field !== "number" && this.meta.indexOfValue(field) < 0)
      throw new Error(`the row has no field "${field}"`);
    const value = this.meta[getter](this.data, field, fallback);
    return fallback !== undefined && /Integer|getNumber/.test(getter) ? plainValueOf(value) : value;
  };
}

function logMethods() {
  const methods = {};
  for (const [name, level] of Object.entries(logLevels)) methods[`log${name}`] = (text) => host.log(level, `${text}`);
  return methods;
}

function variableMethods(get, set, expand) {
  return {
    getVariable: (name, fallback = null) => javaString(get(`${name}`) ?? fallback),
    setVariable: (name, value) => set(`${name}`, value == null ? "" : `${value}`),
    environmentSubstitute: (text) => javaString(text == null ? null : expand(`${text}`)),
  };
}

// `depth` is how many jobs it is above the script's own run.
function runMethods(depth) {
  const variables = variableMethods(
    (name) => host.runVariable(depth, name),
    (name, value) => host.setRunVariable(depth, name, value),
    (text) => host.expandInRun(depth, text),
  );
  return {
    ...variables,
    getParameterValue: variables.getVariable,
    setParameterValue: variables.setVariable,
    activateParameters() {},
    getName: () => javaString(host.describeRun(depth).name),
    getFilename: () => javaString(host.describeRun(depth).file),
    getBatchId: () => host.describeRun(depth).batchId,
    getParentJob: () => (host.describeRun(depth + 1) === null ? null : jobObject(depth + 1)),
    getLogChannel: () => strictly("LogChannel", logMethods()),
  };
}

function jobMethods(depth) {
  const methods = runMethods(depth);
  return { ...methods, getJobname: methods.getName, getJobMeta: () => strictly("JobMeta", runMethods(depth)) };
}

function jobObject(depth) {
  return strictly("Job", jobMethods(depth));
}

function entryObject() {
  const methods = {
    ...runMethods(0),
    ...logMethods(),
    getName: () => javaString(host.name),
    getParentJob: () => jobObject(0),
  };
  return strictly("_entry_", methods);
}

function stepMethods(step) {
  const stopAll = () => void (step.isStopped = true);
  const getTransMeta = () => strictly("TransMeta", runMethods(0));
  const variables = variableMethods(
    (name) => host.variable(name),
    (name, value) => host.setVariable(name, value),
    (text) => host.expand(text),
  );
  return {
    ...logMethods(),
    ...variables,
    getStepname: () => javaString(host.name),
    getCopy: () => step.copy,
    getLinesRead: () => step.linesRead,
    getLinesWritten: () => step.linesWritten,
    getLinesRejected: () => step.rejected,
    getLinesInput: () => 0,
    getLinesOutput: () => 0,
    getLinesUpdated: () => 0,
    getInputRowMeta: () => step.inputMeta,
    getOutputRowMeta: () => step.outputMeta,
    getTrans: () => strictly("Trans", { ...runMethods(0), getTransMeta, stopAll }),
    getTransMeta,
    putRow: (_meta, row) => step.putRow(row),
    putError: (_meta, _row, _count, description, field) => step.reject(`${description}`, `${field ?? ""}`),
    stopAll,
  };
}

function resultFile(path) {
  const name = {
    getBaseName: () => javaString(path.split("/").pop()),
    getPath: () => javaString(path),
    toString: () => `file://${path}`,
  };
  const file = strictly("FileObject", {
    getName: () => strictly("FileName", { ...name, getURI: () => javaString(`${name}`) }),
    toString: name.toString,
  });
  return strictly("ResultFile", { getFile: () => file, toString: name.toString });
}

const resultCounters = `Result ExitStatus EntryNr NrErrors NrLinesInput NrLinesOutput NrLinesRead NrLinesWritten
  NrLinesUpdated NrLinesRejected NrLinesDeleted NrFilesRetrieved`.split(/\s+/);

function resultMethods(state, rows) {
  const methods = {
    getRows: rows,
    getResultFilesList: () => new JavaList(host.resultFiles().map(resultFile)),
    isStopped: () => false,
  };
  methods.getResultFiles = () =>
    strictly("Map", {
      values: methods.getResultFilesList,
      size: () => host.resultFiles().length,
      isEmpty: () => host.resultFiles().length === 0,
    });
  for (const name of resultCounters) {
    methods[`get${name}`] = () => state[name];
    methods[`set${name}`] = (value) => void (state[name] = name === "Result" ? Boolean(value) : value | 0);
  }
  return methods;
}

return {
  RowMeta,
  RowMetaAndData,
  addTypeTests,
  entryObject,
  jobMethods,
  jobObject,
  logLevels,
  resultMethods,
  resultObject: (state, rows) => strictly("Result", resultMethods(state, rows)),
  stepMethods,
  stepObject: (step) => strictly("_step_", stepMethods(step)),
  typeNumbers,
};
