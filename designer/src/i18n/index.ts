import ja from "./ja.json";
import zhCN from "./zh-CN.json";
import zhTW from "./zh-TW.json";

export const languages = { en: "English", "zh-CN": "简体中文", "zh-TW": "繁體中文", ja: "日本語" };
export type Language = keyof typeof languages;

const translations: Record<Language, Record<string, string | undefined>> = { en: {}, "zh-CN": zhCN, "zh-TW": zhTW, ja };

function preferred(): Language {
  const wanted = localStorage.getItem("samovar.language") ?? navigator.language;
  if (/^zh-(TW|HK|MO|Hant)/i.test(wanted)) return "zh-TW";
  return wanted.startsWith("zh") ? "zh-CN" : wanted.startsWith("ja") ? "ja" : "en";
}

export const language = preferred();

/** Unsaved work survives the reload. */
export function chooseLanguage(wanted: string): void {
  localStorage.setItem("samovar.language", wanted);
  location.reload();
}

/** The English text is the key. {0} and {1} stand for the values. */
export function t(text: string, ...values: (string | number)[]): string {
  const own = Object.hasOwn(translations[language], text) ? translations[language][text] : undefined;
  // The descriptions of steps are written for the manual.
  const plain = (own ?? text).replace(/\[([^\]]+)\]\([\w-]+\.md[^)]*\)|`/g, "$1");
  return plain.replace(/\{(\d)\}/g, (mark, index: string) => String(values[Number(index)] ?? mark));
}

const numbers = new Intl.NumberFormat(language);
const briefNumbers = new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 3 });
const times = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });

export const numberText = (value: number): string => numbers.format(value);
export const briefText = (value: number): string => (Math.abs(value) < 100_000 ? numbers : briefNumbers).format(value);
export const timeText = (time: number | null): string => (time === null ? "" : times.format(time));

export function durationText(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return t("{0} ms", Math.round(milliseconds));
  if (seconds < 60) return t("{0} s", (milliseconds / 1000).toFixed(1));
  return seconds < 3600
    ? t("{0} min {1} s", Math.floor(seconds / 60), seconds % 60)
    : t("{0} h {1} min", Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60);
}
