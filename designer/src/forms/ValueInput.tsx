import type { ReactNode } from "react";
import type { Option } from "../api";
import { t } from "../i18n";
import { isSecret } from "../model/options";
import { isYes, same, yesNo } from "../model/xml";
import { Select, TextInput } from "../shell/controls";
import { type FormContext, useSurroundings } from "./context";

export const encodings = [
  "UTF-8",
  "GBK",
  "GB18030",
  "Big5",
  "windows-31j",
  "EUC-JP",
  "EUC-KR",
  "windows-1252",
  "UTF-16",
];
export const masks = [
  "yyyy-MM-dd",
  "yyyy/MM/dd",
  "yyyyMMdd",
  "dd/MM/yyyy",
  "MM/dd/yyyy",
  "yyyy-MM-dd HH:mm:ss",
  "0",
  "0.00",
  "#,##0.00",
];

interface Props {
  value: string;
  onChange: (text: string) => void;
  "aria-label"?: string;
}

/** The server never sends a stored password, only a sealed stand-in, which stays until something is typed. */
export function SecretInput({ value, ...rest }: Props): ReactNode {
  const isSealed = value.includes("${secret:");
  return (
    <TextInput
      type={isSealed || !value.startsWith("${") ? "password" : "text"}
      autoComplete="new-password"
      placeholder={isSealed ? t("Unchanged") : ""}
      value={isSealed ? "" : value}
      {...rest}
    />
  );
}

function suggestionsFor({ kind, tags: [path] }: Option, context: FormContext): string[] | undefined {
  const tag = path.replace(/.*\//, "");
  if (kind === "field") return context.fieldNames ?? context.fields.map(({ name }) => name);
  if (kind === "path" || /^(fileURL|filename)$/.test(tag)) return context.files;
  if (/^(encoding|charset)$/.test(tag)) return encodings;
  if (/^(format|mask|conversion_mask)$/.test(tag)) return masks;
  if (/^(table|dbTable)$/.test(tag)) return context.tables;
  return tag.endsWith("Key") ? context.fields.map(({ name }) => name) : undefined;
}

/** The control for an option with one value. */
export function ValueInput({ option, value, onChange, ...rest }: Props & { option: Option }): ReactNode {
  const context = useSurroundings();
  const given = value || (option.default ?? "");
  if (option.kind === "flag")
    return (
      <input
        type="checkbox"
        checked={isYes(given)}
        onChange={({ target }) => onChange(yesNo(target.checked))}
        {...rest}
      />
    );
  if (option.choices) {
    const chosen = option.choices.find((words) => words.some((word) => same(word, given)))?.[0] ?? given;
    return <Select value={chosen} choices={option.choices.map(([word]) => word)} onChange={onChange} {...rest} />;
  }
  const declared = context.declared?.[option.tags[0]];
  if (declared) return <Select value={value} choices={["", ...declared]} onChange={onChange} {...rest} />;
  if (option.kind === "step")
    return <Select value={value} choices={["", ...context.steps]} onChange={onChange} {...rest} />;
  if (/^(connection|dbConnection)$/.test(option.tags[0]))
    return <Select value={value} choices={["", ...context.connections]} onChange={onChange} {...rest} />;
  if (isSecret(option.tags[0]) && option.kind === "text")
    return <SecretInput value={value} onChange={onChange} {...rest} />;
  // An input would drop the line breaks.
  if (/[\r\n]/.test(value))
    return <textarea value={value} onChange={({ target }) => onChange(target.value)} {...rest} />;
  const isUnset = option.kind === "integer" && value === "-1" && option.default === "-1";
  return (
    <TextInput
      value={isUnset ? "" : value}
      placeholder={option.default === "-1" ? "" : option.default}
      suggestions={suggestionsFor(option, context)}
      onChange={onChange}
      {...rest}
    />
  );
}
