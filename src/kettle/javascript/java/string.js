const { patternOf } = require("patterns");

const hexDigits = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function hexOf(bytes) {
  let hex = "";
  for (const byte of bytes) hex += hexDigits[byte & 255];
  return hex;
}

function bytesOfHex(hex) {
  if (hex.length % 2 === 1 || /[^\da-f]/i.test(hex)) throw new Error(`${JSON.stringify(hex)} is not hexadecimal`);
  return new Int8Array(hex.length / 2).map((_, i) => Number.parseInt(hex.substr(2 * i, 2), 16));
}

function compareTexts(a, b) {
  for (let i = 0; i < a.length && i < b.length; i++) {
    if (a[i] !== b[i]) return a.charCodeAt(i) - b.charCodeAt(i);
  }
  return a.length - b.length;
}

// Where Java takes either a text or a character, which is a number in a script.
function partOf(given) {
  return typeof given === "number" ? String.fromCharCode(given) : `${given}`;
}

function requireRange(text, from, to) {
  if (!(from >= 0 && from <= to && to <= text.length))
    throw new Error(`${JSON.stringify(text)} has no part from ${from} to ${to}`);
}

// Where it has no method of Java's, JavaScript's applies.
class JavaString {
  // Declared, because the engine is slow to add a property to what inherits from a string.
  value = "";

  constructor(value) {
    this.value = value;
  }

  toString() {
    return this.value;
  }

  valueOf() {
    return this.value;
  }

  $as() {
    return this.value;
  }

  toJSON() {
    return this.value;
  }

  length() {
    return this.value.length;
  }

  isEmpty() {
    return this.value === "";
  }

  charAt(index) {
    requireRange(this.value, Number(index), Number(index) + 1);
    return this.value.charCodeAt(index);
  }

  substring(from, to = this.value.length) {
    requireRange(this.value, Number(from), Number(to));
    return new JavaString(this.value.slice(from, to));
  }

  indexOf(part, from) {
    return this.value.indexOf(partOf(part), from);
  }

  lastIndexOf(part, from) {
    return this.value.lastIndexOf(partOf(part), from);
  }

  contains(part) {
    return this.value.includes(`${part}`);
  }

  equals(other) {
    return (typeof other === "string" || other instanceof String) && this.value === `${other}`;
  }

  equalsIgnoreCase(other) {
    return other != null && this.value.toLowerCase() === `${other}`.toLowerCase();
  }

  compareTo(other) {
    return compareTexts(this.value, `${other}`);
  }

  compareToIgnoreCase(other) {
    return compareTexts(this.value.toLowerCase(), `${other}`.toLowerCase());
  }

  hashCode() {
    let hash = 0;
    for (let i = 0; i < this.value.length; i++) hash = (Math.imul(hash, 31) + this.value.charCodeAt(i)) | 0;
    return hash;
  }

  concat(other) {
    return new JavaString(`${this.value}${other}`);
  }

  toUpperCase() {
    return new JavaString(this.value.toUpperCase());
  }

  toLowerCase() {
    return new JavaString(this.value.toLowerCase());
  }

  trim() {
    const text = this.value;
    let from = 0;
    let to = text.length;
    while (from < to && text.charCodeAt(from) <= 32) from++;
    while (from < to && text.charCodeAt(to - 1) <= 32) to--;
    return new JavaString(text.slice(from, to));
  }

  // Rhino cannot pass JavaScript's patterns to Java. They do here what their author meant.
  replace(from, to) {
    if (from instanceof RegExp) return new JavaString(this.value.replace(from, to));
    return new JavaString(this.value.replaceAll(partOf(from), partOf(to).replaceAll("$", "$$$$")));
  }

  replaceAll(pattern, replacement) {
    return new JavaString(patternOf(`${pattern}`).replace(this.value, `${replacement}`));
  }

  replaceFirst(pattern, replacement) {
    return new JavaString(patternOf(`${pattern}`).replace(this.value, `${replacement}`, false));
  }

  matches(pattern) {
    return patternOf(`${pattern}`).matches(this.value);
  }

  split(pattern, limit) {
    return patternOf(`${pattern}`).split(this.value, limit).map(javaString);
  }

  getBytes(charset = "") {
    return host.encode(this.value, `${charset}`);
  }

  toCharArray() {
    return Array.from(this.value.split(""), (unit) => unit.charCodeAt(0));
  }
}
Object.setPrototypeOf(JavaString.prototype, String.prototype);

function javaString(text) {
  return text === null ? null : new JavaString(`${text}`);
}

// From a text, from bytes with perhaps a range and an encoding, or from characters.
function newString(given = "", ...rest) {
  if (!(given instanceof Int8Array)) return javaString(Array.isArray(given) ? given.map(partOf).join("") : given);
  const bytes = rest.length >= 2 ? given.subarray(rest[0], Number(rest[0]) + Number(rest[1])) : given;
  return new JavaString(host.decode(bytes, rest.length % 2 === 1 ? `${rest.at(-1)}` : ""));
}

// A number that a script passes is a double.
function textOf(value) {
  return typeof value === "number" || (value instanceof Number && !value.digits)
    ? host.writeDouble(+value)
    : `${value}`;
}

class StringBuilder {
  constructor(text = "") {
    this.value = typeof text === "number" ? "" : `${text}`;
  }

  append(value) {
    this.value += textOf(value);
    return this;
  }

  replace(from, to, text) {
    requireRange(this.value, Number(from), Math.min(to, this.value.length));
    this.value = `${this.value.slice(0, from)}${text}${this.value.slice(to)}`;
    return this;
  }

  insert(at, value) {
    return this.replace(at, at, textOf(value));
  }

  delete(from, to) {
    return this.replace(from, to, "");
  }

  deleteCharAt(at) {
    return this.replace(at, Number(at) + 1, "");
  }

  setLength(length) {
    this.value = this.value.slice(0, length).padEnd(length, "\0");
  }

  reverse() {
    this.value = [...this.value].reverse().join("");
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.value;
  }

  toString() {
    return new JavaString(this.value);
  }
}
for (const name of ["length", "charAt", "substring", "indexOf", "lastIndexOf"]) {
  Object.defineProperty(StringBuilder.prototype, name, { value: JavaString.prototype[name] });
}

const builderClass = { $type: StringBuilder, $new: (text) => new StringBuilder(text) };
const classes = {
  "java.lang.String": {
    $type: JavaString,
    $new: newString,
    valueOf: (value) => (Array.isArray(value) ? newString(value) : new JavaString(textOf(value))),
    join: (separator, ...parts) => new JavaString(parts.flatMap((part) => part?.toArray?.() ?? part).join(separator)),
    format: (...given) => new JavaString(require("java/formats").format(...given)),
  },
  "java.lang.StringBuilder": builderClass,
  "java.lang.StringBuffer": builderClass,
};

return { JavaString, bytesOfHex, classes, compareTexts, hexOf, javaString };
