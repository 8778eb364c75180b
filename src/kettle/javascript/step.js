// The Modified JavaScript Value step. The code that moves one row's values is generated, so that the engine sees
// plain variables and one type at each place.
const rhino = require("rhino");
const { constants, stepFunctions } = require("functions/all");
const { RowMeta, stepObject } = require("kettle_objects");
const { javaValueOf } = require("java/objects");
const { Row, Value } = require("value");
const { Reader, Writer } = require("wire");

const capacity = 4096;

// Ends the run even if the step has an error hop.
class Fatal {
  constructor(message) {
    this.message = message;
  }
}

// What the generated code and the functions for scripts share.
class Step {
  constructor(program, hasErrorHop, copy) {
    this.program = program;
    this.hasErrorHop = hasErrorHop;
    this.copy = copy;
    this.inputMeta = new RowMeta(program.inputFields);
    this.outputMeta = new RowMeta(program.outputFields);
    this.writers = program.written.map(() => new Writer(capacity));
    this.sources = new Int32Array(capacity);
    this.readers = [];
    this.index = 0; // Of the current row in its batch.
    this.rowsBefore = 0;
    this.pending = 0; // Rows in the writers.
    this.emitted = 0;
    this.rejected = 0;
    this.column = 0; // The writer at work, for an error.
    this.row = null;
    this.hasStatus = null;
    this.hasStarted = false;
    this.isStopped = false;
  }

  get linesRead() {
    return this.rowsBefore + this.index + 1;
  }

  get linesWritten() {
    return this.emitted + this.pending;
  }

  commit() {
    this.sources[this.pending++] = this.index;
    if (this.pending === capacity) this.flush();
  }

  flush() {
    const rows = this.pending;
    if (rows > 0)
      host.emit(
        rows,
        this.sources,
        this.writers.map((writer) => writer.finish(rows)),
      );
    this.emitted += rows;
    this.pending = 0;
  }

  putRow(values) {
    this.program.written.forEach(({ type, name }, i) => {
      try {
        this.writers[i][type](this.pending, values[i] ?? null);
      } catch (error) {
        throw new Error(`putRow: field "${name}": ${error.message}`);
      }
    });
    this.commit();
  }

  reject(message, field = "") {
    this.rejected++;
    host.reject(this.index, message, field);
  }

  // Kettle looks for trans_Status only if the first row has set it.
  status() {
    this.hasStatus ??= "trans_Status" in globalThis;
    return this.hasStatus ? this.readStatus() | 0 : constants.CONTINUE_TRANSFORMATION;
  }

  skip(status) {
    if (status === constants.ERROR_TRANSFORMATION)
      throw new Fatal("the script set trans_Status to ERROR_TRANSFORMATION");
    this.isStopped ||= status === constants.ABORT_TRANSFORMATION;
  }

  wholeRow() {
    const { inputFields, isCompatible } = this.program;
    const values = inputFields.map((field, i) => {
      const value = this.readers[i][field.type](this.index);
      return isCompatible ? Value.of(field, value) : javaValueOf(value, field.type);
    });
    this.row = values;
    return isCompatible ? new Row(values) : values;
  }

  // A variable that no statement has set yet. Kettle writes a Java object's name into a text field.
  missing({ variable, type }) {
    if (type === "string") return null;
    throw new Error(`the script has not set the variable ${variable}`);
  }

  startScript() {
    this.hasStarted = true;
    try {
      this.start.call(undefined);
    } catch (error) {
      throw new Fatal(rhino.describe(error));
    }
  }

  run(columns, hasFailed, rowsBefore) {
    this.readers = columns.map((column) => new Reader(column));
    this.rowsBefore = rowsBefore;
    for (let from = 0; from < hasFailed.length; from = this.index + 1) {
      try {
        this.runRows(from, hasFailed);
        break;
      } catch (error) {
        this.fail(error);
        if (!this.hasErrorHop) break;
      }
    }
    this.flush();
    return !this.isStopped;
  }

  fail(error) {
    if (error instanceof Fatal) throw `row ${this.linesRead}: ${error.message}`;
    const field = this.column < 0 ? "" : `field "${this.program.written[this.column].name}": `;
    this.reject(`row ${this.linesRead}: ${field}${rhino.describe(error)}`);
  }
}

function variableText(name, declared) {
  return declared.includes(name) ? name : `$global[${JSON.stringify(name)}]`;
}

function bindingCode({ fields, declared, isCompatible, seesWholeRows }) {
  const lines = seesWholeRows ? ["$global.row = $step.wholeRow();"] : [];
  fields.forEach(({ name, type, column, isObject, mayChange }, i) => {
    const reader = `$step.readers[${seesWholeRows ? column : i}]`;
    let value = `${reader}.${type === "decimal" ? "number" : type}($index)`;
    if (isCompatible || mayChange) {
      const created = isCompatible ? `$Value.of($step.program.fields[${i}], ${reader}.${type}($index))` : value;
      lines.push(`const $value${column} = ${seesWholeRows ? `$step.row[${column}]` : created};`);
      value = `$value${column}`;
    } else if (isObject && type in boxes) {
      value = `$boxes.${type}(${value})`;
    }
    lines.push(`${variableText(name, declared)} = ${value};`);
  });
  return lines.join("\n");
}

function writingCode({ written, declared, isCompatible, seesWholeRows }) {
  const lines = written.map(({ variable, type, column }, i) => {
    let value = seesWholeRows ? `$step.row[${column}] ?? null` : `$value${column}`;
    if (variable === undefined) {
      if (isCompatible) value = `(${value}).$stored("${type}")`;
    } else {
      value = variableText(variable, declared);
      const isSet = `${JSON.stringify(variable)} in $global`;
      if (value !== variable) value = `${isSet} ? ${value} : $step.missing($step.program.written[${i}])`;
    }
    return `$step.column = ${i}; $step.writers[${i}].${type}($step.pending, ${value});`;
  });
  return lines.join("\n");
}

const boxNumber = (value) => (typeof value === "number" ? new Number(value) : value);
const boxes = {
  string: (value) => (value === null ? null : new String(value)),
  boolean: (value) => (value === null ? null : new Boolean(value)),
  integer: boxNumber,
  number: boxNumber,
  decimal: boxNumber,
};

function rowLoop(program) {
  const hasStatus = program.names?.includes("trans_Status") ?? true;
  return `(function ($step, $script, $boxes, $Value) {
    $step.readStatus = () => trans_Status;
    return function ($from, $hasFailed) {
      for (let $index = $from; $index < $hasFailed.length && !$step.isStopped; $index++) {
        $step.index = $index;
        $step.column = -1;
        if ($hasFailed[$index] !== 0) continue;
        ${bindingCode(program)}
        if (!$step.hasStarted) $step.startScript();
        $script();
        const $status = ${hasStatus ? "$step.status()" : 0};
        if ($status !== 0) {
          $step.skip($status);
          continue;
        }
        ${writingCode(program)}
        $step.commit();
      }
    };
  })`;
}

let step = null;

function prepare(text, hasErrorHop, copy) {
  const program = JSON.parse(text);
  step = new Step(program, hasErrorHop, copy);
  rhino.install(program);
  const globals = { ...constants, ...stepFunctions(step), rowMeta: step.inputMeta, _step_: stepObject(step) };
  globals._TransformationName_ = host.describeRun(0).name;
  const wanted = Object.keys(globals).filter((name) => program.names?.includes(name) ?? true);
  host.evaluate(`var ${["$global", ...wanted, ...program.declared]};`, "");
  for (const name of wanted) globalThis[name] = globals[name];
  const [script, start, end] = program.scripts.map(rhino.prepare);
  Object.assign(step, { start, end, runRows: host.evaluate(rowLoop(program), "")(step, script, boxes, Value) });
}

function end() {
  try {
    step.end.call(undefined);
  } catch (error) {
    throw rhino.describe(error);
  }
  step.flush();
}

return { prepare, run: (...parameters) => step.run(...parameters), end };
