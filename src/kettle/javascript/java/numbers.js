const { javaString } = require("java/string");

// An integer beyond 53 bits. It calculates as the nearest double, and keeps its digits when it is only passed on.
class LongNumber extends Number {
  constructor(digits) {
    super(digits);
    this.digits = digits;
  }

  toString(radix) {
    return BigInt(this.digits).toString(radix);
  }
}

function integerOf(big) {
  if (BigInt.asIntN(64, big) !== big) throw new Error(`${big} does not fit an integer`);
  return Number.isSafeInteger(Number(big)) ? Number(big) : new LongNumber(`${big}`);
}

// Long, Integer or Double. As in Rhino, `+` joins its text.
class JavaNumber {
  constructor(value, isFloating) {
    this.value = value;
    this.isFloating = isFloating;
  }

  [Symbol.toPrimitive](hint) {
    return hint === "number" ? +this.value : this.toString();
  }

  toString() {
    return this.isFloating ? host.writeDouble(this.value) : this.value.toString();
  }

  $as() {
    return this.value;
  }

  toJSON() {
    return +this.value;
  }

  doubleValue() {
    return +this.value;
  }

  floatValue() {
    return Math.fround(this.value);
  }

  longValue() {
    return this.isFloating ? Math.trunc(this.value) || 0 : this.value;
  }

  intValue() {
    return Number(BigInt.asIntN(32, BigInt(`${this.longValue()}`)));
  }

  isNaN() {
    return Number.isNaN(this.value);
  }

  compareTo(other) {
    return Math.sign(this.value - other);
  }

  equals(other) {
    return other != null && +this.value === +other;
  }
}

function bigIntegerOf(given, radix = 10) {
  if (typeof given === "number" || given instanceof Number) return BigInt(given.digits ?? Math.trunc(given));
  const [, sign, digits] = /^([+-]?)([\da-z]+)$/i.exec(given) ?? [];
  const values = [...(digits ?? "?")].map((digit) => Number.parseInt(digit, radix));
  if (values.some(Number.isNaN)) throw new Error(`${JSON.stringify(`${given}`)} is not an integer`);
  const size = values.reduce((sum, digit) => sum * BigInt(Number(radix)) + BigInt(digit), 0n);
  return sign === "-" ? -size : size;
}

function integerClass(bits, parser) {
  const parse = (given, radix) => {
    if (given === (given | 0) && bits >= 32) return given;
    const big = bigIntegerOf(given, radix);
    if (BigInt.asIntN(bits, big) !== big) throw new Error(`${given} does not fit ${bits} bits`);
    return integerOf(big);
  };
  const box = (given, radix) => new JavaNumber(parse(given, radix), false);
  const unsigned = (radix) => (value) => javaString(BigInt.asUintN(bits, bigIntegerOf(value)).toString(radix));
  return {
    $type: JavaNumber,
    $new: box,
    TYPE: bits,
    MAX_VALUE: integerOf(2n ** BigInt(bits - 1) - 1n),
    MIN_VALUE: integerOf(-(2n ** BigInt(bits - 1))),
    [parser]: parse,
    valueOf: box,
    toString: (value, radix = 10) => javaString(bigIntegerOf(value).toString(radix)),
    toHexString: unsigned(16),
    toOctalString: unsigned(8),
    toBinaryString: unsigned(2),
  };
}

function parseDouble(given) {
  const number = typeof given === "number" ? given : host.readDouble(`${given}`);
  if (number === null) throw new Error(`${JSON.stringify(`${given}`)} is not a number`);
  return number;
}

const boxDouble = (given) => new JavaNumber(parseDouble(given), true);
const parseBoolean = (given) => `${given}`.toLowerCase() === "true";
const mathNames =
  "E PI abs acos asin atan atan2 cbrt ceil cos exp floor hypot log log10 max min pow random round sin sqrt tan";
const characterTest = (pattern) => (given) =>
  pattern.test(typeof given === "number" ? String.fromCodePoint(given) : given);

const classes = {
  "java.lang.Byte": integerClass(8, "parseByte"),
  "java.lang.Short": integerClass(16, "parseShort"),
  "java.lang.Integer": integerClass(32, "parseInt"),
  "java.lang.Long": integerClass(64, "parseLong"),
  "java.lang.Double": {
    $type: JavaNumber,
    $new: boxDouble,
    MAX_VALUE: Number.MAX_VALUE,
    MIN_VALUE: Number.MIN_VALUE,
    NaN: NaN,
    parseDouble,
    valueOf: boxDouble,
    isNaN: (value) => Number.isNaN(+value),
    toString: (value) => javaString(host.writeDouble(+value)),
  },
  "java.lang.Boolean": {
    $new: (given) => new Boolean(parseBoolean(given)),
    TRUE: true,
    FALSE: false,
    parseBoolean,
    valueOf: parseBoolean,
  },
  "java.lang.Character": {
    isDigit: characterTest(/^\p{Nd}$/u),
    isLetter: characterTest(/^\p{L}$/u),
    isLetterOrDigit: characterTest(/^[\p{L}\p{Nd}]$/u),
    isUpperCase: characterTest(/^\p{Lu}$/u),
    isLowerCase: characterTest(/^\p{Ll}$/u),
  },
  "java.lang.Math": {
    ...Object.fromEntries(mathNames.split(" ").map((name) => [name, Math[name]])),
    signum: Math.sign,
    toRadians: (degrees) => (degrees / 180) * Math.PI,
    toDegrees: (radians) => (radians * 180) / Math.PI,
  },
};

return { JavaNumber, LongNumber, bigIntegerOf, classes, integerOf };
