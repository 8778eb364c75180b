const { BigDecimal, Rounding } = require("java/big_decimal");
const { Locale, TimeZone } = require("java/calendar");
const { JavaDate, timeOf } = require("java/date");
const { JavaNumber, bigIntegerOf } = require("java/numbers");
const { javaString } = require("java/string");
const { dateMask, numberMask, shortPattern } = require("masks");

class SimpleDateFormat {
  constructor(pattern = shortPattern(), locale = "") {
    this.locale = `${locale}`;
    this.timeZone = new TimeZone("");
    this.isLenient = true;
    this.applyPattern(pattern);
  }

  applyPattern(pattern = this.mask.pattern) {
    this.mask = dateMask(`${pattern}`, this.locale, this.timeZone.id, this.isLenient);
  }

  toPattern() {
    return javaString(this.mask.pattern);
  }

  getTimeZone() {
    return this.timeZone;
  }

  setTimeZone(timeZone) {
    this.timeZone = timeZone;
    this.applyPattern();
  }

  setLenient(isLenient) {
    this.isLenient = Boolean(isLenient);
    this.applyPattern();
  }

  format(date) {
    return javaString(
      this.mask.format(typeof date === "number" || date instanceof Number ? Math.trunc(date) : timeOf(date)),
    );
  }

  parse(text) {
    return new JavaDate(this.mask.parse(`${text}`));
  }
}

function characterOf(given) {
  return typeof given === "number" ? String.fromCharCode(given) : `${given}`;
}

class DecimalFormatSymbols {
  constructor(locale = "") {
    this.options = [`${locale}`, "", ""];
  }

  setDecimalSeparator(character) {
    this.options[1] = characterOf(character);
  }

  setGroupingSeparator(character) {
    this.options[2] = characterOf(character);
  }
}

class DecimalFormat {
  constructor(pattern = "", symbols = new DecimalFormatSymbols()) {
    this.mask = numberMask(`${pattern}`, ...symbols.options);
    this.options = [...symbols.options];
  }

  applyPattern(pattern) {
    this.mask = numberMask(`${pattern}`, ...this.options);
  }

  setDecimalFormatSymbols(symbols) {
    this.options = [...symbols.options];
    this.applyPattern(this.mask.pattern);
  }

  format(value) {
    return javaString(
      value instanceof BigDecimal ? host.writeDecimal(this.mask.slot, value.text) : this.mask.format(+value),
    );
  }

  parse(text) {
    const number = this.mask.parse(`${text}`);
    return new JavaNumber(number, !Number.isSafeInteger(number));
  }
}
for (const name of [
  "RoundingMode",
  "GroupingUsed",
  "MaximumFractionDigits",
  "MinimumFractionDigits",
  "MinimumIntegerDigits",
]) {
  DecimalFormat.prototype[`set${name}`] = () => host.refuse(`DecimalFormat.set${name} is not supported`);
}

function formatOne(value, flags, precision, letter, locale) {
  if (letter === "b") return `${value != null && value !== false}`;
  if (value == null || letter === "s")
    return (typeof value === "number" ? host.writeDouble(value) : `${value}`).slice(0, precision);
  if (letter === "c") return characterOf(value);
  if (letter === "x" || letter === "o") return bigIntegerOf(value).toString(letter === "x" ? 16 : 8);
  if (letter !== "d" && letter !== "f") return host.refuse(`String.format with %${letter} is not supported`);
  const places = letter === "d" ? 0 : Number(precision ?? 6);
  const pattern = `${flags.includes(",") ? "#,##0" : "0"}${places > 0 ? "." : ""}${"0".repeat(places)}`;
  const rounded = BigDecimal.parse(`${value}`).setScale(places, Rounding.HALF_UP);
  const text = host.writeDecimal(numberMask(pattern, locale).slot, rounded.text);
  return (rounded.signum() < 0 ? "" : (/[+ ]/.exec(flags)?.[0] ?? "")) + text;
}

// String.format
function format(...given) {
  const locale = given[0] instanceof Locale ? `${given.shift()}` : "";
  const [pattern, ...values] = given.flat();
  let next = 0;
  return `${pattern}`.replace(
    /%(?:(\d+)\$)?([-+ 0,]*)(\d*)(?:\.(\d+))?(.)/g,
    (whole, position, flags, width, precision, letter) => {
      if (letter === "%" || letter === "n") return letter === "n" ? "\n" : "%";
      const index = position ? position - 1 : next++;
      if (index >= values.length) throw new Error(`String.format has no value for ${whole}`);
      const plain = formatOne(values[index], flags, precision, letter.toLowerCase(), locale);
      const text = letter < "a" ? plain.toUpperCase() : plain;
      if (flags.includes("0"))
        return text.replace(/^[-+ ]?/, (sign) => sign + "0".repeat(Math.max(width - text.length, 0)));
      return flags.includes("-") ? text.padEnd(width) : text.padStart(width);
    },
  );
}

const generalFormat = (locale) => new DecimalFormat("", new DecimalFormatSymbols(locale));
const normalForms = { NFC: "NFC", NFD: "NFD", NFKC: "NFKC", NFKD: "NFKD" };
const classes = {
  "java.text.SimpleDateFormat": { $type: SimpleDateFormat, $new: (...given) => new SimpleDateFormat(...given) },
  "java.text.DecimalFormat": { $type: DecimalFormat, $new: (...given) => new DecimalFormat(...given) },
  "java.text.DecimalFormatSymbols": { $new: (locale) => new DecimalFormatSymbols(locale) },
  "java.text.NumberFormat": { getInstance: generalFormat, getNumberInstance: generalFormat },
  "java.text.Normalizer": { Form: normalForms, normalize: (text, form) => javaString(`${text}`.normalize(form)) },
};

return { classes, format };
