// What Rhino does to a value on its way out of Java and into it.
const { JavaNumber, LongNumber } = require("java/numbers");
const { JavaString } = require("java/string");

// `type` is that of the field which it is from, if any.
function javaValueOf(value, type) {
  if (typeof value === "string") return new JavaString(value);
  return typeof value === "number" || value instanceof LongNumber ? new JavaNumber(value, type !== "integer") : value;
}

function plainValueOf(value) {
  if (typeof value !== "object" || value === null || value instanceof LongNumber) return value;
  if (value instanceof JavaString || value instanceof JavaNumber) return value.value;
  return value instanceof String || value instanceof Number || value instanceof Boolean ? value.valueOf() : value;
}

return { javaValueOf, plainValueOf };
