// Compatibility mode, in which a field is a Value of Kettle 2. Its functions change it and return it.
const { toTime } = require("conversions");
const { addTypeTests, typeNumbers } = require("kettle_objects");
const { BigDecimal, Rounding } = require("java/big_decimal");
const { JavaDate } = require("java/date");
const { JavaNumber, LongNumber, integerOf } = require("java/numbers");
const { plainValueOf } = require("java/objects");
const { JavaString, compareTexts, javaString } = require("java/string");
const { dateMask, numberMask, shortPattern } = require("masks");
const { trim, ltrim, rtrim, initCap } = require("functions/text");
const { Field, Unit, zoneOf } = require("zones");

const datePattern = "yyyy/MM/dd HH:mm:ss.SSS";

// For each type of result, how to get it from a Value that is not null. A date is held as its milliseconds.
const readers = {
  string({ type, data }) {
    if (type === "string") return data;
    if (type === "number") return host.writeDouble(data);
    if (type === "date") return dateMask(datePattern).format(data);
    return type === "boolean" ? (data ? "Y" : "N") : type === "binary" ? host.decode(data, "") : data.toString();
  },
  number: ({ type, data }) => (type === "string" ? (host.readDouble(data) ?? 0) : +data),
  integer({ type, data }) {
    if (type === "string") return /^\s*[+-]?\d{1,18}$/.test(data) ? integerOf(BigInt(data.trim())) : 0;
    return type === "integer" ? data : type === "decimal" ? data.longValue() : Math.round(data) || 0;
  },
  decimal: (value) =>
    value.type === "decimal"
      ? value.data
      : BigDecimal.parse(value.type === "date" ? `${value.data}` : readers.string(value)),
  boolean: ({ type, data }) => (type === "string" ? /^(?:y|yes|true|1)$/i.test(data) : +data !== 0),
  date({ type, data }) {
    try {
      return type === "string" ? dateMask(datePattern).parse(data) : Math.trunc(data);
    } catch {
      return null;
    }
  },
  binary: ({ type, data }) => (type === "binary" ? data : null),
};

function valueOf(given) {
  return given instanceof Value ? given : new Value("tmp", "string", null).setValue(given);
}

function numberOf(given) {
  return given instanceof Value ? given.getNumber() : Number(given);
}

function textOf(given) {
  return given instanceof Value ? given.$read("string") : given == null ? null : `${given}`;
}

class Value {
  // `data` is null for a null.
  constructor(name, type, data, length = -1, precision = -1) {
    this.name = name;
    this.type = type;
    this.data = data;
    this.size = length;
    this.precision = precision;
  }

  static of({ name, type, length, precision }, value) {
    if (value instanceof JavaDate) return new Value(name, "date", value.time, length, precision);
    return new Value(name, type, value === "" && host.emptyIsNull ? null : value, length, precision);
  }

  $read(type) {
    return this.data === null || this.type === type ? this.data : readers[type](this);
  }

  // What goes back into its own field.
  $stored(type) {
    return this.$read(type === "timestamp" ? "date" : type);
  }

  // What goes into a new field.
  $as(type) {
    return this.$read(type) ?? (type === "number" || type === "integer" ? 0 : null);
  }

  $set(type, data) {
    if (type !== this.type) this.size = this.precision = -1;
    this.type = type;
    this.data = data;
    return this;
  }

  $require(name, isFit, kind) {
    if (!isFit) throw new Error(`${name}() needs ${kind}, and "${this.name}" is a ${this.getTypeDesc()}`);
  }

  setValue(given) {
    if (typeof given === "string") return this.$set("string", given);
    if (typeof given === "number") return this.$set("number", given);
    if (given instanceof Value) return this.$set(given.type, given.data);
    if (given instanceof LongNumber || given instanceof JavaNumber)
      return this.$set(given.isFloating ? "number" : "integer", plainValueOf(given));
    const value = plainValueOf(given);
    if (value == null) return this.setNull();
    if (value instanceof JavaDate || value instanceof Date) return this.$set("date", toTime(value));
    if (typeof value !== "object") return this.$set(typeof value, value);
    if (value instanceof BigDecimal) return this.$set("decimal", value);
    return value instanceof Int8Array ? this.$set("binary", value) : this.$set("string", `${value}`);
  }

  Clone() {
    return new Value(this.name, this.type, this.data, this.size, this.precision);
  }

  getString() {
    return this.data === null ? null : new JavaString(this.$read("string"));
  }

  getNumber() {
    return this.$read("number") ?? 0;
  }

  getInteger() {
    return this.$read("integer") ?? 0;
  }

  getBigNumber() {
    return this.$read("decimal");
  }

  getBoolean() {
    return this.$read("boolean") ?? false;
  }

  getDate() {
    const time = this.$read("date");
    return time === null ? null : new JavaDate(time);
  }

  getBytes() {
    return this.$read("binary");
  }

  getStringLength() {
    return this.$read("string")?.length ?? 0;
  }

  getLength() {
    return this.size;
  }

  getPrecision() {
    return this.precision;
  }

  setLength(length, precision = this.precision) {
    Object.assign(this, { size: Number(length), precision: Number(precision) });
  }

  setPrecision(precision) {
    this.precision = Number(precision);
  }

  setName(name) {
    this.name = `${name}`;
  }

  setType(number) {
    const type = Object.keys(typeNumbers).find((name) => typeNumbers[name] === Number(number));
    this.$set(type, this.$read(type));
  }

  isNull() {
    return this.data === null;
  }

  isEmpty() {
    return false;
  }

  setNull(isNull = true) {
    if (isNull) this.data = null;
    return this;
  }

  // Padded to the field's length.
  toString(isPadded = true) {
    const { type, data, precision } = this;
    const size = isPadded ? this.size : -1;
    if (type === "string" && size > 0)
      return (data ?? "").padEnd(Math.min(size, 16384)).slice(0, Math.min(size, 16384));
    if (data === null) return type === "number" || type === "integer" ? " ".repeat(Math.max(size, 0)) : "";
    const sign = data < 0 ? "" : " ";
    if (type === "integer")
      return this.size > 0 && !isPadded
        ? `${data}`
        : `${data < 0 ? "-" : sign}${`${data}`.replace("-", "").padStart(size, "0")}`;
    if (type !== "number" || !isPadded) return type === "boolean" ? `${data}` : readers.string(this);
    if (size < 1) return sign + numberMask("0.0########").format(data);
    const digits =
      precision < 0
        ? `${"0".repeat(size)}.00`
        : "0".repeat(Math.max(size - precision, 0)) +
          (precision > 0 ? `.${"0".repeat(precision)}` : data < 0 ? "" : ".");
    return sign + numberMask(digits).format(data);
  }

  compare(given, ignoresCase = true) {
    const other = valueOf(given);
    const [isNull, isOtherNull] = [this, other].map(({ data }) => data === null || data === "");
    if (isNull || isOtherNull) return isOtherNull - isNull;
    if (this.type === "decimal") return this.data.compareTo(other.getBigNumber());
    if (this.type !== "string") return Math.sign(this.getNumber() - other.getNumber());
    const [a, b] = [this.data, other.$read("string")].map((text) => rtrim(ignoresCase ? text.toLowerCase() : text));
    return compareTexts(a, b);
  }

  equals(other) {
    return this.compare(other) === 0;
  }

  isEqualTo(given) {
    const other = valueOf(given);
    return other.type === "string"
      ? this.getString().equalsIgnoreCase(other.data)
      : this.getNumber() === other.getNumber();
  }

  $calculate(name, given, onDecimals, onNumbers, type = this.type) {
    const other = valueOf(given);
    this.$require(name, this.isNumeric(), "a number");
    if (type === "decimal") return this.$set(type, onDecimals(this.getBigNumber(), other.getBigNumber()));
    if (type === "number") return this.$set(type, onNumbers(this.getNumber(), other.getNumber()));
    return this.$set(type, integerOf(onNumbers(BigInt(`${this.getInteger()}`), BigInt(`${other.getInteger()}`))));
  }

  plus(given) {
    if (this.type === "string") return this.$set("string", `${this.data}${textOf(given)}`);
    if (this.type === "boolean") return this.bool_or(given);
    return this.type === "date"
      ? this
      : this.$calculate(
          "plus",
          given,
          (a, b) => a.add(b),
          (a, b) => a + b,
        );
  }

  minus(given) {
    return this.isNull()
      ? this
      : this.$calculate(
          "minus",
          given,
          (a, b) => a.subtract(b),
          (a, b) => a - b,
        );
  }

  divide(given) {
    if (this.isNull() || valueOf(given).isNull()) return this.setNull();
    return this.$calculate(
      "divide",
      given,
      (a, b) => a.divide(b, Rounding.HALF_UP),
      (a, b) => a / b,
    );
  }

  multiply(given) {
    const other = valueOf(given);
    if (this.isNull() || other.isNull()) return this.setNull();
    const [text, count] = this.type === "string" ? [this, other] : [other, this];
    if (text.type === "string" && count.isNumeric()) return this.$set("string", text.data.repeat(count.getInteger()));
    const type = ["decimal", "number"].find((wider) => this.type === wider || other.type === wider);
    return this.$calculate(
      "multiply",
      other,
      (a, b) => a.multiply(b),
      (a, b) => a * b,
      type,
    );
  }

  abs() {
    return this.getNumber() < 0 ? this.multiply(new Value("tmp", "integer", -1)) : this;
  }

  sign() {
    return this.isNull()
      ? this
      : this.$set(
          this.type,
          this.type === "decimal" ? BigDecimal.parse(`${this.data.signum()}`) : Math.sign(this.data),
        );
  }

  round(places) {
    if (this.isNull()) return this;
    this.$require("round", this.isNumeric(), "a number");
    if (places === undefined) return this.$set("number", Math.round(this.getNumber()));
    const rounded = this.getBigNumber().setScale(places, Rounding.HALF_EVEN);
    return this.type === "decimal" ? this.$set("decimal", rounded) : this.$set("number", rounded.doubleValue());
  }

  trunc(level) {
    if (this.isNull() || this.type === "integer") return this;
    if (this.type === "date") return this.$set("date", zoneOf().truncate(this.data, Math.trunc(level ?? 3)));
    this.$require("trunc", this.isNumeric(), "a number or a date");
    if (this.type === "decimal") return this.$set("decimal", this.data.setScale(level ?? 0, Rounding.FLOOR));
    return this.$set("number", Math.floor(this.data * 10 ** (level ?? 0)) / 10 ** (level ?? 0));
  }

  length() {
    this.$require("length", this.isNull() || this.type === "string", "a text");
    return this.$set(this.isNull() ? "integer" : "number", this.data?.length ?? 0);
  }

  lpad(length, filler) {
    return this.$pad(length, (text, size) => (`${textOf(filler) ?? " "}`.repeat(size) + text).slice(-size));
  }

  rpad(length, filler) {
    return this.$pad(length, (text, size) => text.padEnd(size, textOf(filler) ?? " ").slice(0, size));
  }

  $pad(length, pad) {
    const size = Math.trunc(numberOf(length));
    const text = this.$read("string");
    this.$set("string", text === null || size <= 0 ? text : pad(text, size)).size = size;
    return this;
  }

  startsWith(start) {
    return this.$set(
      "boolean",
      this.isNull() || textOf(start) === null ? null : this.$read("string").startsWith(textOf(start)),
    );
  }

  nvl(other) {
    return this.isNull() ? this.setValue(other) : this;
  }

  v_if([first, second = null]) {
    this.$require("v_if", this.type === "boolean", "a Boolean");
    return this.setValue(this.getBoolean() ? first : second);
  }

  v_decode(choices) {
    const at = choices.findIndex((choice, i) => i % 2 === 0 && i + 1 < choices.length && this.equals(choice));
    return this.setValue(at < 0 ? choices.at(-1) : choices[at + 1]);
  }
}
addTypeTests(Value.prototype);

const symbols = (given) => given.map((symbol) => textOf(symbol) ?? "");
const hexOfUnits = (digits) => (text) =>
  text
    .split("")
    .map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0").slice(-digits))
    .join("")
    .toUpperCase();
const unitsOfHex = (digits) => (text) => {
  if (/[^\da-f]/i.test(text)) throw new Error(`${JSON.stringify(text)} is not hexadecimal`);
  const whole = text.padStart(Math.ceil(text.length / digits) * digits, "0");
  return whole.replace(new RegExp(`.{${digits}}`, "g"), (hex) => String.fromCharCode(Number.parseInt(hex, 16)));
};

// Defines functions that turn a value of one type into one of another, and leave a null null. A text can be had from
// any type.
function defineFunctions(from, to, functions) {
  for (const [name, change] of Object.entries(functions)) {
    Value.prototype[name] = function (...given) {
      if (this.data === null) return from === to && to !== "string" ? this : this.$set(to, null);
      if (from !== "string")
        this.$require(name, from === "number" ? this.isNumeric() : this.type === from, `a ${from}`);
      return this.$set(to, change(this.$read(from), ...given));
    };
  }
}

defineFunctions("string", "string", {
  trim,
  ltrim,
  rtrim,
  initcap: initCap,
  upper: (text) => text.toUpperCase(),
  lower: (text) => text.toLowerCase(),
  replace: (text, from, to) => (textOf(from) ? text.split(textOf(from)).join(textOf(to)) : text),
  substr(text, from, to = -1) {
    if (numberOf(from) < 0) return text;
    return new JavaString(text).substring(numberOf(from), numberOf(to) < 0 ? text.length : numberOf(to)).value;
  },
  leftstr: (text, length) => (text === "" ? null : text.slice(0, numberOf(length))),
  rightstr: (text, length) => (text === "" ? null : text.slice(Math.max(text.length - numberOf(length), 0))),
  byteToHexEncode: hexOfUnits(2),
  charToHexEncode: hexOfUnits(4),
  hexToByteDecode: unitsOfHex(2),
  hexToCharDecode: unitsOfHex(4),
});
defineFunctions("string", "date", {
  str2dat: (text, pattern) => dateMask(textOf(pattern) ?? shortPattern()).parse(text),
});
defineFunctions("string", "number", {
  str2num: (text, pattern, ...more) => numberMask(textOf(pattern) ?? "", "", ...symbols(more)).parse(text),
});
defineFunctions("number", "string", {
  num2str: (number, pattern, ...more) => numberMask(textOf(pattern) ?? "", "", ...symbols(more)).format(number),
});
defineFunctions("number", "date", { num2dat: (number) => Math.round(number) });
defineFunctions("number", "number", {
  ...Object.fromEntries(
    "acos asin atan ceil cos exp floor log sin sqrt tan".split(" ").map((name) => [name, Math[name]]),
  ),
  atan2: (number, other) => Math.atan2(number, numberOf(other)),
  power: (number, exponent) => number ** numberOf(exponent),
  mod: (number, divisor) => number - numberOf(divisor) * Math.floor(number / numberOf(divisor)),
});
defineFunctions("date", "string", {
  dat2str: (time, pattern) => dateMask(textOf(pattern) ?? shortPattern()).format(time),
});
defineFunctions("date", "integer", { dat2num: (time) => time });
defineFunctions("date", "date", {
  add_days: (time, days) => zoneOf().add(time, Math.trunc(numberOf(days)), Unit.day),
  add_months: (time, months) => zoneOf().add(time, Math.trunc(numberOf(months)), Unit.month),
  first_day: (time) => zoneOf().set(time, [Field.day, 1]),
  last_day: (time) => zoneOf().set(time, [Field.day, zoneOf().lastDayOfMonth(time)]),
});

const bits = (combine) => (a, b) => integerOf(combine(BigInt(`${a.getInteger()}`), BigInt(`${b.getInteger()}`)));
// These also give a result for a null.
const results = {
  boolean: {
    equal: (a, b) => a.compare(b) === 0,
    different: (a, b) => a.compare(b) !== 0,
    greater: (a, b) => a.compare(b) > 0,
    greater_equal: (a, b) => a.compare(b) >= 0,
    smaller: (a, b) => a.compare(b) < 0,
    smaller_equal: (a, b) => a.compare(b) <= 0,
    like: (a, b) => a.getString().contains(b.getString()),
    bool_and: (a, b) => a.getBoolean() && b.getBoolean(),
    bool_or: (a, b) => a.getBoolean() || b.getBoolean(),
    bool_xor: (a, b) => a.getBoolean() !== b.getBoolean(),
    bool_not: (a) => !a.getBoolean(),
  },
  integer: { and: bits((a, b) => a & b), or: bits((a, b) => a | b), xor: bits((a, b) => a ^ b) },
  number: { e: () => Math.E, pi: () => Math.PI },
  date: { sysdate: () => Date.now() },
};
for (const [type, functions] of Object.entries(results)) {
  for (const [name, result] of Object.entries(functions)) {
    Value.prototype[name] = function (other) {
      return this.$set(type, result(this, valueOf(other)));
    };
  }
}

// The variable `row`.
class Row {
  constructor(values) {
    this.values = values;
  }

  size() {
    return this.values.length;
  }

  getValue(index) {
    return this.values[index];
  }

  searchValueIndex(name) {
    return this.values.findIndex((value) => value.name.toLowerCase() === `${name}`.toLowerCase());
  }

  searchValue(name) {
    return this.values[this.searchValueIndex(name)] ?? null;
  }

  getFieldNames() {
    return this.values.map(({ name }) => javaString(name));
  }

  toString() {
    return `[${this.values.map((value) => `${value.name}=${value}`).join(", ")}]`;
  }
}

for (const getter of ["getString", "getNumber", "getInteger", "getBoolean", "getDate"]) {
  Row.prototype[getter] = function (name, fallback) {
    const value = this.searchValue(name);
    return value === null ? fallback : value[getter]();
  };
}

return { Row, Value };
