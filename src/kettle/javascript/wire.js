// A column crosses as `{tags, numbers, offsets, text}`. A row's tag says whether it is a number, null, or spelled out
// in `text` between two offsets. Spelled are strings, bytes (in hex), timestamps (in nanoseconds), decimals, and
// integers beyond 53 bits. Readers and writers have a method for each type.
const { toBoolean, toBytes, toDecimal, toInteger, toNumber, toText, toTime } = require("conversions");
const { BigDecimal } = require("java/big_decimal");
const { JavaDate, JavaTimestamp } = require("java/date");
const { LongNumber } = require("java/numbers");
const { bytesOfHex, hexOf } = require("java/string");

const numeric = 0;
const missing = 1;
const spelled = 2;

class Reader {
  constructor({ tags, numbers, offsets, text }) {
    this.tags = tags;
    this.numbers = numbers;
    this.offsets = offsets;
    this.text = text;
  }

  string(row) {
    return this.tags[row] === missing ? null : this.text.slice(this.offsets[row], this.offsets[row + 1]);
  }

  number(row) {
    return this.tags[row] === missing ? null : this.numbers[row];
  }

  integer(row) {
    return this.tags[row] === spelled ? new LongNumber(this.string(row)) : this.number(row);
  }

  decimal(row) {
    return this.tags[row] === missing ? null : new BigDecimal(this.string(row));
  }

  boolean(row) {
    return this.tags[row] === missing ? null : this.numbers[row] !== 0;
  }

  date(row) {
    return this.tags[row] === missing ? null : new JavaDate(this.numbers[row]);
  }

  timestamp(row) {
    return this.tags[row] === missing ? null : JavaTimestamp.ofNanos(BigInt(this.string(row)));
  }

  binary(row) {
    return this.tags[row] === missing ? null : bytesOfHex(this.string(row));
  }
}

// A row may be set again, as after an error in a later column.
class Writer {
  constructor(capacity) {
    this.tags = new Int8Array(capacity);
    this.numbers = new Float64Array(capacity);
    this.offsets = new Int32Array(capacity + 1);
    this.texts = new Array(capacity).fill("");
    this.hasText = false;
  }

  setNumber(row, number) {
    this.tags[row] = number === null ? missing : numeric;
    if (number !== null) this.numbers[row] = number;
  }

  setText(row, text) {
    this.tags[row] = text === null ? missing : spelled;
    if (text !== null) this.texts[row] = text;
    this.hasText = true;
  }

  // For a number, or an object whose text is exact.
  setExact(row, value) {
    if (value === null || typeof value === "number") this.setNumber(row, value);
    else this.setText(row, value.toString());
  }

  string(row, value) {
    this.setText(row, typeof value === "string" ? value : toText(value));
  }

  number(row, value) {
    this.setNumber(row, typeof value === "number" ? value : toNumber(value));
  }

  integer(row, value) {
    if (typeof value === "number" && Math.abs(value) < 2 ** 63) this.setNumber(row, value);
    else this.setExact(row, toInteger(value));
  }

  decimal(row, value) {
    this.setExact(row, toDecimal(value));
  }

  boolean(row, value) {
    const flag = typeof value === "boolean" ? value : toBoolean(value);
    this.setNumber(row, flag === null ? null : +flag);
  }

  date(row, value) {
    this.setNumber(row, toTime(value));
  }

  timestamp(row, value) {
    const time = toTime(value);
    this.setExact(row, value instanceof JavaTimestamp ? value.$nanos() : time);
  }

  binary(row, value) {
    const bytes = toBytes(value);
    this.setText(row, bytes && hexOf(bytes));
  }

  finish(rows) {
    const { tags, numbers, offsets, texts } = this;
    if (!this.hasText) return { tags, numbers, offsets, text: "" };
    let text = "";
    for (let row = 0; row < rows; row++) {
      if (tags[row] === spelled) text += texts[row];
      offsets[row + 1] = text.length;
    }
    return { tags, numbers, offsets, text };
  }
}

// The rows of a table from wire.hpp, as arrays.
function rowsOf({ fields, rows, columns }) {
  const readers = columns.map((column) => new Reader(column));
  return Array.from({ length: rows }, (_, row) => readers.map((reader, i) => reader[fields[i].type](row)));
}

return { Reader, Writer, rowsOf };
