const { javaString } = require("java/string");
const { dateMask } = require("masks");
const { Field, zoneOf } = require("zones");

const zone = zoneOf();

// Of an argument that Java declares as a Date.
function timeOf(date) {
  if (date instanceof JavaDate) return date.time;
  const time = date instanceof Date ? date.getTime() : NaN;
  if (Number.isNaN(time)) throw new Error(`${JSON.stringify(`${date}`)} is not a date`);
  return time;
}

// Java takes an unknown zone for GMT.
function knownZone(id) {
  return id !== "" && host.isZone(id) ? id : "GMT";
}

class JavaDate {
  constructor(time) {
    this.time = time;
  }

  getTime() {
    return this.time;
  }

  setTime(time) {
    this.time = Math.trunc(time);
  }

  getTimezoneOffset() {
    return (this.time - zone.wall(this.time)) / 60000;
  }

  getYear() {
    return zone.get(this.time, Field.year) - 1900;
  }

  getMonth() {
    return zone.get(this.time, Field.month) - 1;
  }

  getDay() {
    return zone.get(this.time, Field.weekday) - 1;
  }

  setYear(year) {
    this.time = zone.set(this.time, [Field.year, Number(year) + 1900]);
  }

  setMonth(month) {
    this.time = zone.set(this.time, [Field.month, Number(month) + 1]);
  }

  before(other) {
    return this.time < timeOf(other);
  }

  after(other) {
    return this.time > timeOf(other);
  }

  compareTo(other) {
    return Math.sign(this.time - timeOf(other));
  }

  equals(other) {
    return other instanceof JavaDate && other.time === this.time;
  }

  clone() {
    return new JavaDate(this.time);
  }

  toGMTString() {
    return javaString(dateMask("d MMM yyyy HH:mm:ss 'GMT'", "en_US", "GMT").format(this.time));
  }

  toString() {
    return dateMask("EEE MMM dd HH:mm:ss zzz yyyy", "en_US").format(this.time);
  }

  // Rhino would compare and subtract the texts.
  [Symbol.toPrimitive](hint) {
    return hint === "number" ? this.time : this.toString();
  }
}

for (const [name, field] of Object.entries({
  Date: Field.day,
  Hours: Field.hour,
  Minutes: Field.minute,
  Seconds: Field.second,
})) {
  JavaDate.prototype[`get${name}`] = function () {
    return zone.get(this.time, field);
  };
  JavaDate.prototype[`set${name}`] = function (value) {
    this.time = zone.set(this.time, [field, value]);
  };
}

class JavaTimestamp extends JavaDate {
  // `finer` is the nanoseconds within its millisecond.
  constructor(time, finer = 0) {
    super(time);
    this.finer = finer;
  }

  static ofNanos(nanos) {
    const finer = ((nanos % 1000000n) + 1000000n) % 1000000n;
    return new JavaTimestamp(Number((nanos - finer) / 1000000n), Number(finer));
  }

  $nanos() {
    return BigInt(this.time) * 1000000n + BigInt(this.finer);
  }

  getNanos() {
    return (((this.time % 1000) + 1000) % 1000) * 1e6 + this.finer;
  }

  toString() {
    const fraction = `${this.getNanos()}`.padStart(9, "0").replace(/(?<=.)0+$/, "");
    return `${dateMask("yyyy-MM-dd HH:mm:ss").format(this.time)}.${fraction}`;
  }
}

function newDate(...given) {
  if (given.length >= 3) return new JavaDate(zone.timeOf(Number(given[0]) + 1900, ...given.slice(1)));
  const time = given.length === 0 ? Date.now() : Math.trunc(given[0]);
  return new JavaDate(Number.isNaN(time) ? timeOf(new globalThis.Date(`${given[0]}`)) : time);
}

function timestampOf(text) {
  const [whole, fraction = ""] = `${text}`.split(".");
  return JavaTimestamp.ofNanos(
    BigInt(dateMask("yyyy-MM-dd HH:mm:ss").parse(whole)) * 1000000n + BigInt(fraction.padEnd(9, "0")),
  );
}

const classes = {
  "java.util.Date": { $type: JavaDate, $new: newDate },
  "java.sql.Timestamp": {
    $type: JavaTimestamp,
    $new: (time) => new JavaTimestamp(Math.trunc(time)),
    valueOf: timestampOf,
  },
};

return { JavaDate, JavaTimestamp, classes, knownZone, timeOf };
