const { LongNumber, integerOf } = require("java/numbers");
const { javaString } = require("java/string");

// Java's numbers for them, which are the host's but for the last.
const Rounding = { UP: 0, DOWN: 1, CEILING: 2, FLOOR: 3, HALF_UP: 4, HALF_DOWN: 5, HALF_EVEN: 6, UNNECESSARY: 7 };

function hostRounding(mode) {
  return mode === Rounding.UNNECESSARY ? 8 : mode;
}

class MathContext {
  constructor(digits, mode = Rounding.HALF_UP) {
    Object.assign(this, { digits, mode });
  }
}

class BigDecimal {
  // `text` is as Java's toString gives it.
  constructor(text) {
    this.text = text;
  }

  static parse(text) {
    return new BigDecimal(host.decimalOfText(text));
  }

  $apply(operation, other, digits = 0, mode = 0) {
    return new BigDecimal(host[operation](this.text, `${other}`, digits, hostRounding(mode)));
  }

  round(context) {
    return context?.digits > 0 ? this.$apply("decimalRound", 0, context.digits, context.mode) : this;
  }

  add(other, context) {
    return this.$apply("decimalAdd", other).round(context);
  }

  subtract(other, context) {
    return this.$apply("decimalSubtract", other).round(context);
  }

  multiply(other, context) {
    return this.$apply("decimalMultiply", other).round(context);
  }

  remainder(other) {
    return this.$apply("decimalRemainder", other);
  }

  // With a scale and a mode, a mode, a MathContext, or nothing.
  divide(other, ...how) {
    if (how[0]?.digits > 0) return this.$apply("decimalDivideToPrecision", other, how[0].digits, how[0].mode);
    if (how.length === 0 || how[0] instanceof MathContext) return this.$apply("decimalQuotient", other);
    return this.$apply("decimalDivide", other, how.length === 2 ? how[0] : this.scale(), how.at(-1));
  }

  pow(exponent) {
    return this.$apply("decimalPower", 0, exponent);
  }

  setScale(scale, mode = Rounding.UNNECESSARY) {
    return this.divide(1, scale, mode);
  }

  stripTrailingZeros() {
    return this.$apply("decimalStrip", 0);
  }

  movePointLeft(places) {
    const moved = this.multiply(`1E${-places}`);
    return moved.scale() < 0 ? moved.setScale(0) : moved;
  }

  movePointRight(places) {
    return this.movePointLeft(-places);
  }

  negate() {
    return this.multiply(-1);
  }

  abs() {
    return this.signum() < 0 ? this.negate() : this;
  }

  signum() {
    return this.text.startsWith("-") ? -1 : Number(/^[^E]*[1-9]/.test(this.text));
  }

  compareTo(other) {
    return this.subtract(other).signum();
  }

  equals(other) {
    return other instanceof BigDecimal && other.text === this.text;
  }

  min(other) {
    return this.compareTo(other) <= 0 ? this : other;
  }

  max(other) {
    return this.compareTo(other) >= 0 ? this : other;
  }

  scale() {
    return host.decimalScale(this.text);
  }

  precision() {
    return host.decimalPrecision(this.text);
  }

  doubleValue() {
    return Number(this.text);
  }

  longValue() {
    return integerOf(BigInt(`${this.setScale(0, Rounding.DOWN).toPlainString()}`));
  }

  intValue() {
    return this.longValue() | 0;
  }

  toPlainString() {
    return javaString(host.decimalPlain(this.text));
  }

  toString() {
    return this.text;
  }

  [Symbol.toPrimitive](hint) {
    return hint === "number" ? this.doubleValue() : this.text;
  }

  $as(type) {
    return type === "integer" ? this.longValue() : type === "number" ? this.doubleValue() : this;
  }
}

function isDouble(value) {
  return typeof value === "number" || (value instanceof Number && !(value instanceof LongNumber));
}

const classes = {
  "java.math.BigDecimal": {
    $type: BigDecimal,
    $new: (given, context) =>
      (isDouble(given) ? new BigDecimal(host.decimalOfDouble(+given)) : BigDecimal.parse(`${given}`)).round(context),
    ZERO: new BigDecimal("0"),
    ONE: new BigDecimal("1"),
    TEN: new BigDecimal("10"),
    ...Object.fromEntries(Object.entries(Rounding).map(([name, mode]) => [`ROUND_${name}`, mode])),
    valueOf(given, scale) {
      if (scale !== undefined) return BigDecimal.parse(`${given}E${-scale}`);
      return BigDecimal.parse(isDouble(given) ? host.writeDouble(+given) : `${given}`);
    },
  },
  "java.math.RoundingMode": Rounding,
  "java.math.MathContext": {
    $new: (digits, mode) => new MathContext(digits, mode),
    DECIMAL32: new MathContext(7, Rounding.HALF_EVEN),
    DECIMAL64: new MathContext(16, Rounding.HALF_EVEN),
    DECIMAL128: new MathContext(34, Rounding.HALF_EVEN),
    UNLIMITED: new MathContext(0),
  },
};

return { BigDecimal, Rounding, classes };
