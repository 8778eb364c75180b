const { JavaDate, knownZone, timeOf } = require("java/date");
const { dateMask, shortPattern } = require("masks");
const { Field, Unit, day, unitMillis, zoneOf } = require("zones");

const zone = zoneOf();
const workingDay = -1;
const units = new Map(
  Object.entries({
    y: Unit.year,
    m: Unit.month,
    d: Unit.day,
    w: Unit.week,
    wd: workingDay,
    hh: Unit.hour,
    mi: Unit.minute,
    ss: Unit.second,
  }),
);
const dayFields = new Map(Object.entries({ m: Field.day, w: Field.weekday, wm: Field.weekdayInMonth }));

function maskOf(pattern, language, zoneId) {
  if (language === undefined) return dateMask(pattern === undefined ? shortPattern() : `${pattern}`);
  return dateMask(`${pattern}`, `${language}`.toLowerCase(), zoneId === undefined ? "" : knownZone(`${zoneId}`));
}

// Names are seldom in capitals, and lowering them costs more than the rest of a function.
function unitOf(name) {
  return units.get(name) ?? units.get(`${name}`.toLowerCase());
}

function isWeekday(time) {
  return zone.get(time, Field.weekday) % 7 > 1;
}

function addWorkingDays(start, count) {
  let time = start;
  for (let left = count; left > 0; left -= isWeekday(time) ? 1 : 0) time = zone.add(time, 1, Unit.day);
  return time;
}

function dateAdd(date, unitName, amount) {
  if (date == null || unitName == null || amount == null) return null;
  const unit = unitOf(unitName);
  const count = Math.trunc(amount) || 0;
  if (unit === workingDay) return new JavaDate(addWorkingDays(timeOf(date), count));
  return new JavaDate(unit === undefined ? timeOf(date) : zone.add(timeOf(date), count, unit));
}

// Those among the days from `end` towards `start`, which is itself left out.
function workingDaysBetween(start, end) {
  const days = Math.ceil(Math.abs(end - start) / day);
  const step = end < start ? 1 : 6;
  let count = Math.floor(days / 7) * 5;
  let weekday = (Math.floor(end / day) + 7000004) % 7;
  for (let left = days % 7; left > 0; left--, weekday = (weekday + step) % 7) count += weekday % 6 === 0 ? 0 : 1;
  return count;
}

function dateDiff(first, second, unitName) {
  if (first == null || second == null || unitName == null) return NaN;
  const from = timeOf(first);
  const to = timeOf(second);
  const unit = unitOf(unitName) ?? Unit.day;
  if (unit === workingDay) return workingDaysBetween(zone.wall(from), zone.wall(to));
  if (unit < Unit.month) return Math.trunc((zone.wall(to) - zone.wall(from)) / unitMillis[unit]) || 0;
  const years = zone.get(to, Field.year) - zone.get(from, Field.year);
  return unit === Unit.year ? years : 12 * years + zone.get(to, Field.month) - zone.get(from, Field.month);
}

// `start` is the first day of the fiscal year, as "01.07.".
function getFiscalDate(date, start) {
  if (date == null || start == null) return null;
  const year = zone.get(timeOf(date), Field.year);
  const days = Math.trunc((timeOf(date) - dateMask("dd.MM.yyyy").parse(`${start}${year}`)) / day);
  return new JavaDate(zone.add(zone.timeOf(year + 1, 0, 1), days, Unit.day));
}

return {
  dateAdd,
  dateDiff,
  getFiscalDate,
  date2str: (date, pattern, language, zoneId) =>
    date == null || pattern === null || language === null
      ? null
      : maskOf(pattern, language, zoneId).format(timeOf(date)),
  str2date: (text, pattern, language, zoneId) =>
    text == null || pattern === null || language === null
      ? null
      : new JavaDate(maskOf(pattern, language, zoneId).parse(`${text}`)),
  year: (date) => (date == null ? NaN : zone.get(timeOf(date), Field.year)),
  month: (date) => (date == null ? NaN : zone.get(timeOf(date), Field.month) - 1),
  quarter: (date) => (date == null ? NaN : Math.ceil(zone.get(timeOf(date), Field.month) / 3)),
  week: (date) => (date == null ? NaN : zone.get(timeOf(date), Field.week)),
  getDayNumber: (date, kind) =>
    date == null ? NaN : zone.get(timeOf(date), dayFields.get(`${kind}`.toLowerCase()) ?? Field.dayOfYear),
  isWorkingDay: (date) => (date == null ? null : isWeekday(timeOf(date))),
  getNextWorkingDay: (date) => (date == null ? null : new JavaDate(addWorkingDays(timeOf(date), 1))),
  truncDate: (date, level) => (date == null ? null : new JavaDate(zone.truncate(timeOf(date), Math.trunc(level)))),
  isDate: (value) => (value == null ? value : value instanceof JavaDate || value instanceof Date),
};
