// Calendars. A call to the host costs as much as a whole row may, so Gregorian dates away from a change of the
// clocks are computed here, and the host does the rest.
const { Slots, remembering } = require("slots");

// As DateField and DateUnit in the host. Months count from 1.
const Field = {
  era: 0,
  year: 1,
  month: 3,
  week: 4,
  weekOfMonth: 5,
  dayOfYear: 6,
  day: 7,
  weekday: 8,
  weekdayInMonth: 9,
  half: 10,
  hourOfHalf: 11,
  hour: 12,
  minute: 13,
  second: 14,
  millisecond: 15,
};
const Unit = { millisecond: 0, second: 1, minute: 2, hour: 3, day: 4, week: 5, month: 6, year: 7 };

const day = 86400000;
const unitMillis = [1, 1000, 60000, 3600000, day, 7 * day];
const [firstPlain, lastPlain] = [Date.UTC(1600, 0), Date.UTC(9999, 0)];
// No zone changes its offset and changes it back within this time.
const span = 4 * day;
const keptSpans = 8192;
const slots = new Slots();

function isPlain(time) {
  return time >= firstPlain && time < lastPlain;
}

// The year times 512, plus the month times 32, plus the day.
function packedDate(wall) {
  const days = (Math.floor(wall / day) + 719468) | 0;
  const century = ((4 * days + 3) / 146097) | 0;
  const ofCentury = (4 * days + 3 - century * 146097) | 3;
  const year = (ofCentury / 1461) | 0;
  const fromMarch = (ofCentury - year * 1461) >> 2;
  const month = (2141 * fromMarch + 197913) >> 16;
  const date = ((((2141 * fromMarch + 197913) & 65535) / 2141) | 0) + 1;
  return ((100 * century + year + (month > 12 ? 1 : 0)) << 9) | ((month > 12 ? month - 12 : month) << 5) | date;
}

function wallOf(year, month, date) {
  const years = month < 3 ? year - 1 : year;
  const century = (years / 100) | 0;
  const months = month < 3 ? month + 12 : month;
  return (((1461 * years) >> 2) - century + (century >> 2) + ((979 * months - 2919) >> 5) + date - 719469) * day;
}

function millisOfDay(wall) {
  return (wall - Math.floor(wall / day) * day) | 0;
}

function isLeap(year) {
  return year % 4 === 0 && (year < 1582 || year % 100 !== 0 || year % 400 === 0);
}

function daysInMonth(year, month) {
  return month === 2 ? (isLeap(year) ? 29 : 28) : 30 + ((month + (month >> 3)) & 1);
}

class Zone {
  constructor(id, locale) {
    this.key = `${id}|${locale}`;
    this.fill = (slot) => host.setCalendar(slot, id, locale);
    this.spans = new Float64Array(keptSpans).fill(NaN);
    this.offsets = new Float64Array(keptSpans);
  }

  get slot() {
    return slots.get(this.key, this.fill);
  }

  offset(time) {
    const number = Math.floor(time / span);
    const at = number & (keptSpans - 1);
    if (this.spans[at] !== number) {
      const first = host.zoneOffset(this.slot, number * span);
      this.offsets[at] = first === host.zoneOffset(this.slot, (number + 1) * span) ? first : NaN;
      this.spans[at] = number;
    }
    const offset = this.offsets[at];
    return offset === offset ? offset : host.zoneOffset(this.slot, time);
  }

  wall(time) {
    return time + this.offset(time);
  }

  // NaN near a change of the clocks.
  fromPlainWall(wall) {
    const offset = this.offset(wall - day);
    return isPlain(wall) && offset === this.offset(wall + day) ? wall - offset : NaN;
  }

  fromWall(wall) {
    const time = this.fromPlainWall(wall);
    return time === time ? time : host.fromWall(this.slot, wall);
  }

  get(time, field) {
    if (isPlain(time)) {
      const wall = this.wall(time);
      if (field === Field.year) return packedDate(wall) >> 9;
      if (field === Field.month) return (packedDate(wall) >> 5) & 15;
      if (field === Field.day) return packedDate(wall) & 31;
      if (field === Field.weekday) return (((Math.floor(wall / day) + 700004) | 0) % 7) + 1;
      if (field === Field.hour) return (millisOfDay(wall) / 3600000) | 0;
      if (field === Field.minute) return ((millisOfDay(wall) / 60000) | 0) % 60;
      if (field === Field.second) return ((millisOfDay(wall) / 1000) | 0) % 60;
    }
    return host.dateField(this.slot, time, field);
  }

  // `changes` has each field and then its value. Values out of range roll over.
  set(time, changes) {
    return host.withDateFields(this.slot, time, Int32Array.from(changes));
  }

  // From a year, a month from 0, a day and so on, as Java's constructors take them.
  timeOf(year, month, date, hour = 0, minute = 0, second = 0) {
    const { year: y, month: m, day: d, hour: h, minute: n, second: s, millisecond } = Field;
    return this.set(0, [y, year, m, Number(month) + 1, d, date, h, hour, n, minute, s, second, millisecond, 0]);
  }

  add(time, amount, unit) {
    if (unit < Unit.day) return time + amount * unitMillis[unit];
    const result = isPlain(time) ? this.fromPlainWall(addToWall(this.wall(time), amount, unit)) : NaN;
    return result === result ? result : host.addToDate(this.slot, time, amount, unit);
  }

  // Clears the milliseconds at level 0, then the seconds, minutes and hours, the day at 4 and the month at 5.
  truncate(time, level) {
    if (!(level >= 0 && level <= 5)) throw new Error(`the level ${level} is not from 0 to 5`);
    if (level <= 3) {
      const wall = this.wall(time);
      const result = this.fromPlainWall(wall - (millisOfDay(wall) % unitMillis[level + 1]));
      if (result === result) return result;
    }
    const { millisecond, second, minute, hour, day: date, month } = Field;
    return this.set(time, [millisecond, 0, second, 0, minute, 0, hour, 0, date, 1, month, 1].slice(0, 2 * level + 2));
  }

  lastDayOfMonth(time) {
    return daysInMonth(this.get(time, Field.year), this.get(time, Field.month));
  }
}

function addToWall(wall, amount, unit) {
  if (unit < Unit.month) return wall + amount * unitMillis[unit];
  const date = packedDate(wall);
  const months = (date >> 9) * 12 + ((date >> 5) & 15) - 1 + (unit === Unit.year ? 12 * amount : amount);
  const year = Math.floor(months / 12);
  const month = months - 12 * year + 1;
  return year > 0 && year < 9999
    ? wallOf(year, month, Math.min(date & 31, daysInMonth(year, month))) + millisOfDay(wall)
    : NaN;
}

const own = new Zone("", "");
const others = remembering((key) => new Zone(...key.split("|")));

// An empty id or locale is the run's.
function zoneOf(id = "", locale = "") {
  return id === "" && locale === "" ? own : others(`${id}|${locale}`);
}

return { Field, Unit, day, daysInMonth, isLeap, isPlain, millisOfDay, packedDate, unitMillis, wallOf, zoneOf };
