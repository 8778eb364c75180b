// SimpleDateFormat and DecimalFormat. The host has them whole; date masks of digits only are quicker here.
const { Slots, remembering } = require("slots");
const { daysInMonth, isPlain, millisOfDay, packedDate, wallOf, zoneOf } = require("zones");

const dateSlots = new Slots();
const numberSlots = new Slots();
const tokens = ["yyyy", "MM", "dd", "HH", "mm", "ss", "SSS"];
const twoDigits = Array.from({ length: 100 }, (_, value) => `${value}`.padStart(2, "0"));
const shortPatterns = {
  en: "M/d/yy h:mm a",
  de: "dd.MM.yy HH:mm",
  fr: "dd/MM/yy HH:mm",
  ja: "yy/MM/dd H:mm",
  zh: "yy-M-d ah:mm",
};

// Each part is a token's number or a literal. Null unless the mask is only those.
function digitLayout(pattern) {
  const parts = (pattern.match(/([A-Za-z])\1*|[^A-Za-z]/g) ?? []).map((part) =>
    tokens.includes(part) ? tokens.indexOf(part) : part,
  );
  return parts.every((part) => typeof part === "number" || /^[-/.:_ ,]$/.test(part)) ? parts : null;
}

class DateMask {
  constructor(pattern, locale, zone, isLenient) {
    this.pattern = pattern;
    this.key = [pattern, locale, zone, isLenient].join("\0");
    this.fill = (slot) => host.setDateMask(slot, pattern, locale, zone, isLenient);
    this.zone = zoneOf(zone);
    this.layout = digitLayout(pattern);
    this.values = new Int32Array(tokens.length);
    dateSlots.get(this.key, this.fill);
  }

  format(time) {
    const { layout, values } = this;
    if (layout === null || !isPlain(time)) return host.writeDate(dateSlots.get(this.key, this.fill), time);
    const wall = this.zone.wall(time);
    const date = packedDate(wall);
    const millis = millisOfDay(wall);
    values[1] = (date >> 5) & 15;
    values[2] = date & 31;
    values[3] = millis / 3600000;
    values[4] = ((millis / 60000) | 0) % 60;
    values[5] = ((millis / 1000) | 0) % 60;
    let text = "";
    for (let i = 0; i < layout.length; i++) {
      const part = layout[i];
      if (typeof part === "string") text += part;
      else if (part === 0) text += date >> 9;
      else text += part === 6 ? `${millis % 1000}`.padStart(3, "0") : twoDigits[values[part]];
    }
    return text;
  }

  // NaN unless the text is exactly what format() would write.
  parseDigits(text) {
    const { layout, values } = this;
    if (layout === null || text.length !== this.pattern.length) return NaN;
    values[0] = 1970;
    values[1] = values[2] = 1;
    values[3] = values[4] = values[5] = values[6] = 0;
    for (let i = 0, at = 0; i < layout.length; i++) {
      const part = layout[i];
      if (typeof part === "string") {
        if (text[at++] !== part) return NaN;
        continue;
      }
      let value = 0;
      for (const end = at + tokens[part].length; at < end; at++) {
        const digit = text.charCodeAt(at) - 48;
        if (digit < 0 || digit > 9) return NaN;
        value = value * 10 + digit;
      }
      values[part] = value;
    }
    const isDate =
      values[1] >= 1 && values[1] <= 12 && values[2] >= 1 && values[2] <= daysInMonth(values[0], values[1]);
    if (!isDate || values[3] > 23 || values[4] > 59 || values[5] > 59) return NaN;
    const millis = ((values[3] * 60 + values[4]) * 60 + values[5]) * 1000 + values[6];
    return this.zone.fromPlainWall(wallOf(values[0], values[1], values[2]) + millis);
  }

  parse(text) {
    const quick = this.parseDigits(text);
    const time = quick === quick ? quick : host.readDate(dateSlots.get(this.key, this.fill), text);
    if (time === null) throw new Error(`${JSON.stringify(text)} is not a date of the form ${this.pattern}`);
    return time;
  }
}

class NumberMask {
  constructor(...options) {
    this.pattern = options[0];
    this.key = options.join("\0");
    this.fill = (slot) => host.setNumberMask(slot, ...options);
  }

  get slot() {
    return numberSlots.get(this.key, this.fill);
  }

  format(number) {
    return host.writeNumber(this.slot, number);
  }

  parse(text) {
    const number = host.readNumber(this.slot, text);
    if (number === null)
      throw new Error(`${JSON.stringify(text)} is not a number${this.pattern && ` of the form ${this.pattern}`}`);
    return number;
  }
}

const usualDateMasks = remembering((pattern) => new DateMask(pattern, "", "", true));
const dateMasks = remembering((key) => new DateMask(...JSON.parse(key)));

// An empty locale or zone is the run's.
function dateMask(pattern, locale = "", zone = "", isLenient = true) {
  if (locale === "" && zone === "" && isLenient) return usualDateMasks(pattern);
  return dateMasks(JSON.stringify([pattern, locale, zone, isLenient]));
}

function numberMask(pattern = "", locale = "", decimal = "", group = "", currency = "") {
  return new NumberMask(pattern, locale, decimal, group, currency);
}

// What SimpleDateFormat uses when it is given no mask.
function shortPattern() {
  return (
    shortPatterns[host.locale.slice(0, 2)] ??
    host.refuse(`a date without a mask is not supported in the locale ${host.locale}`)
  );
}

return { dateMask, numberMask, shortPattern };
