// From whatever a script holds to a field's type. Each function gives null for null, and throws if the value does
// not fit. An object can offer `$as(type)`, which gives a simpler value.
const { BigDecimal } = require("java/big_decimal");
const { JavaDate } = require("java/date");
const { LongNumber, integerOf } = require("java/numbers");
const { JavaString } = require("java/string");
const { dateMask } = require("masks");

// The years 1 to 9999, with a day to spare for zones.
const [firstTime, lastTime] = [-62135856000000, 253402387200000];

function unfit(value, what) {
  return new Error(`${JSON.stringify(`${value}`.slice(0, 100))} is not ${what}`);
}

function simplified(value, type) {
  if (typeof value !== "object" || value === null || value instanceof LongNumber) return value;
  if (value instanceof String || value instanceof Number || value instanceof Boolean) return value.valueOf();
  return typeof value.$as === "function" ? value.$as(type) : value;
}

function toText(value) {
  return value === null ? null : value instanceof JavaString ? value.value : `${value}`;
}

function toNumber(given) {
  const value = simplified(given, "number");
  if (value == null) return null;
  if (typeof value === "number" || value instanceof LongNumber) return +value;
  const number = typeof value === "boolean" ? null : host.readDouble(`${value}`);
  if (number === null) throw unfit(value, "a number");
  return number;
}

// A number, or a LongNumber beyond 53 bits.
function toInteger(given) {
  const value = simplified(given, "integer");
  if (value == null || value instanceof LongNumber) return value ?? null;
  if (typeof value === "number" && !(Math.abs(value) >= 2 ** 63)) return Math.trunc(value) || 0;
  const text = `${value}`.trim();
  if (!/^[+-]?\d{1,30}$/.test(text) || typeof value === "number") throw unfit(value, "an integer");
  return integerOf(BigInt(text));
}

// A number stands for its exact binary value.
function toDecimal(given) {
  const value = simplified(given, "decimal");
  if (value == null || value instanceof BigDecimal) return value ?? null;
  if (typeof value !== "number") return BigDecimal.parse(`${value}`.trim());
  if (!Number.isFinite(value)) throw unfit(value, "a decimal number");
  return value;
}

function toBoolean(given) {
  const value = simplified(given, "boolean");
  if (value != null && typeof value !== "boolean") throw unfit(value, "true or false");
  return value ?? null;
}

// Milliseconds. A date that is not valid is an error, where Kettle gives 1970.
function toTime(given) {
  if (given instanceof JavaDate && given.time >= firstTime && given.time <= lastTime) return given.time;
  const value = simplified(given, "date");
  if (value == null) return null;
  let time = value instanceof JavaDate || value instanceof Date ? value.getTime() : Math.round(value);
  if (typeof value === "string" && value !== "" && Number.isNaN(time))
    time = dateMask("yyyy/MM/dd HH:mm:ss.SSS").parse(value);
  if (value === "" || !(time >= firstTime && time <= lastTime)) throw unfit(value, "a date");
  return time;
}

function toBytes(given) {
  const value = simplified(given, "binary");
  if (value == null || value instanceof Int8Array) return value ?? null;
  if (!Array.isArray(value)) throw unfit(value, "an array of bytes");
  return Int8Array.from(value);
}

return { toBoolean, toBytes, toDecimal, toInteger, toNumber, toText, toTime };
