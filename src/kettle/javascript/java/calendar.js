const { JavaDate, knownZone, timeOf } = require("java/date");
const { javaString } = require("java/string");
const { Field, Unit, isLeap, zoneOf } = require("zones");

class Locale {
  constructor(language, country = "") {
    this.parts = [`${language}`.toLowerCase(), `${country}`.toUpperCase()];
  }

  getLanguage() {
    return javaString(this.parts[0]);
  }

  getCountry() {
    return javaString(this.parts[1]);
  }

  toString() {
    return this.parts.filter(Boolean).join("_");
  }
}

class TimeZone {
  // An empty id is the run's.
  constructor(id) {
    this.id = id;
  }

  getID() {
    return javaString(this.id || host.zoneId(zoneOf().slot));
  }

  getOffset(time) {
    return zoneOf(this.id).offset(Math.trunc(time));
  }

  getRawOffset() {
    return host.standardOffset(zoneOf(this.id).slot);
  }

  inDaylightTime(date) {
    return this.getOffset(timeOf(date)) > this.getRawOffset();
  }
}

// In the order of Java's numbers: each field's name, what it is here, and the unit that add() counts in.
const fields = [
  ["ERA", Field.era],
  ["YEAR", Field.year, Unit.year],
  ["MONTH", Field.month, Unit.month],
  ["WEEK_OF_YEAR", Field.week, Unit.week],
  ["WEEK_OF_MONTH", Field.weekOfMonth, Unit.week],
  ["DAY_OF_MONTH", Field.day, Unit.day],
  ["DAY_OF_YEAR", Field.dayOfYear, Unit.day],
  ["DAY_OF_WEEK", Field.weekday, Unit.day],
  ["DAY_OF_WEEK_IN_MONTH", Field.weekdayInMonth, Unit.week],
  ["AM_PM", Field.half],
  ["HOUR", Field.hourOfHalf, Unit.hour],
  ["HOUR_OF_DAY", Field.hour, Unit.hour],
  ["MINUTE", Field.minute, Unit.minute],
  ["SECOND", Field.second, Unit.second],
  ["MILLISECOND", Field.millisecond, Unit.millisecond],
];
const months = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER".split(" ");
const weekdays = "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY".split(" ");
const constants = Object.fromEntries([
  ...fields.map(([name], number) => [name, number]),
  ...months.map((name, number) => [name, number]),
  ...weekdays.map((name, number) => [name, number + 1]),
  ...Object.entries({ DATE: 5, AM: 0, PM: 1 }),
]);

function fieldOf(number) {
  return fields[number] ?? host.refuse(`the Calendar field ${number} is not supported`);
}

// As in Java, what set() changes takes effect together, when the time is next needed.
class Calendar {
  constructor(...given) {
    this.timeZone = given.find((value) => value instanceof TimeZone) ?? new TimeZone("");
    this.locale = `${given.find((value) => value instanceof Locale) ?? ""}`;
    this.time = given.length >= 3 ? this.zone.timeOf(...given) : Date.now();
    this.changes = [];
  }

  get zone() {
    return zoneOf(this.timeZone.id, this.locale);
  }

  getTimeInMillis() {
    if (this.changes.length > 0) this.setTimeInMillis(this.zone.set(this.time, this.changes));
    return this.time;
  }

  setTimeInMillis(time) {
    this.time = Math.trunc(time);
    this.changes = [];
  }

  getTime() {
    return new JavaDate(this.getTimeInMillis());
  }

  setTime(date) {
    this.setTimeInMillis(timeOf(date));
  }

  getTimeZone() {
    return this.timeZone;
  }

  setTimeZone(timeZone) {
    this.timeZone = timeZone;
  }

  get(number) {
    const [, field] = fieldOf(number);
    return this.zone.get(this.getTimeInMillis(), field) - (field === Field.month ? 1 : 0);
  }

  // A field and its value, or a year, a month, a day and perhaps a time.
  set(...given) {
    if (given.length > 2) {
      const { YEAR, MONTH, DATE, HOUR_OF_DAY, MINUTE, SECOND } = constants;
      given.forEach((value, i) => this.set([YEAR, MONTH, DATE, HOUR_OF_DAY, MINUTE, SECOND][i], value));
      return;
    }
    const [, field] = fieldOf(given[0]);
    this.changes.push(field, Number(given[1]) + (field === Field.month ? 1 : 0));
  }

  clear(number) {
    if (number === undefined) this.setTimeInMillis(this.zone.timeOf(1970, 0, 1));
    else this.set(number, this.getActualMinimum(number));
  }

  add(number, amount) {
    const [name, , unit] = fieldOf(number);
    if (unit === undefined) host.refuse(`adding to Calendar.${name} is not supported`);
    this.setTimeInMillis(this.zone.add(this.getTimeInMillis(), Math.trunc(amount), unit));
  }

  getActualMinimum(number) {
    return /YEAR|DAY_OF/.test(fieldOf(number)[0]) ? 1 : 0;
  }

  getActualMaximum(number) {
    const [name] = fieldOf(number);
    if (name === "DAY_OF_MONTH") return this.zone.lastDayOfMonth(this.getTimeInMillis());
    if (name === "DAY_OF_YEAR") return isLeap(this.get(constants.YEAR)) ? 366 : 365;
    const fixed = { MONTH: 11, DAY_OF_WEEK: 7, HOUR: 11, HOUR_OF_DAY: 23, MINUTE: 59, SECOND: 59, MILLISECOND: 999 };
    return fixed[name] ?? host.refuse(`the greatest Calendar.${name} is not supported`);
  }

  isLeapYear(year) {
    return isLeap(Number(year));
  }

  compareTo(other) {
    return Math.sign(this.getTimeInMillis() - other.getTimeInMillis());
  }

  before(other) {
    return other instanceof Calendar && this.compareTo(other) < 0;
  }

  after(other) {
    return other instanceof Calendar && this.compareTo(other) > 0;
  }

  equals(other) {
    return other instanceof Calendar && this.compareTo(other) === 0;
  }

  clone() {
    return Object.assign(new Calendar(), this, { changes: [...this.changes] });
  }
}
Object.assign(Calendar.prototype, constants);
for (const name of ["roll", "setFirstDayOfWeek", "setMinimalDaysInFirstWeek", "setLenient", "getDisplayName"]) {
  Calendar.prototype[name] = () => host.refuse(`Calendar.${name} is not supported`);
}

const locales = `US en_US UK en_GB CANADA en_CA ENGLISH en ROOT en GERMAN de GERMANY de_DE FRENCH fr FRANCE fr_FR ITALIAN it
  ITALY it_IT JAPANESE ja JAPAN ja_JP KOREAN ko KOREA ko_KR CHINESE zh CHINA zh_CN SIMPLIFIED_CHINESE zh_CN TAIWAN zh_TW`;
const localeOf = (id) => new Locale(...`${id}`.split(/[-_]/));
const calendarClass = { $type: Calendar, ...constants, getInstance: (...given) => new Calendar(...given) };

const classes = {
  "java.util.Calendar": calendarClass,
  "java.util.GregorianCalendar": { ...calendarClass, $new: calendarClass.getInstance },
  "java.util.TimeZone": {
    $type: TimeZone,
    getTimeZone: (id) => new TimeZone(knownZone(`${id}`)),
    getDefault: () => new TimeZone(""),
  },
  "java.util.Locale": {
    $type: Locale,
    $new: (language, country) => new Locale(language, country),
    ...Object.fromEntries([...locales.matchAll(/(\w+) (\w+)/g)].map(([, name, id]) => [name, localeOf(id)])),
    forLanguageTag: localeOf,
    getDefault: () => localeOf(host.locale),
  },
};

return { Locale, TimeZone, classes };
