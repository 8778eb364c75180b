import type { ReactNode } from "react";
import { t } from "../i18n";
import { blankField } from "../model/declarations";
import { all, type El, get, isYes, set, setAll, uniqueName } from "../model/xml";
import { Check, Row, Select, TextInput } from "../shell/controls";
import { type Column, columnAt, EditableTable } from "./EditableTable";

export const fieldTypes = ["string", "integer", "long", "number", "decimal", "date", "boolean", "byte", "cbyte"];
const fillings = [
  "global_row_count",
  "source_row_count",
  "source_name",
  "source_timestamp",
  "source_size",
  "row_timestamp",
  "sheet_name",
  "default_value",
  "ErrCode",
  "ErrText",
];

export const choiceAt = (path: string, label: string, words: string[], usual = ""): Column<El> =>
  columnAt(path, label, { kind: "choice", choices: words.map((word) => [word]), default: usual });

/** Only those that the record's layout and its fields' types give a meaning. */
function fieldColumns(layout: string, fields: El[]): Column<El>[] {
  const has = (tag: string): boolean => fields.some((field) => get(field, tag));
  const integer = { kind: "integer" } as const;
  return [
    columnAt("@name", t("Name")),
    choiceAt("@type", t("Type"), fieldTypes),
    ...(layout === "delimited" ? [] : [columnAt("@size", t("Width"), integer)]),
    columnAt("@format", t("Format")),
    ...(fields.some((field) => get(field, "@type") === "decimal")
      ? [columnAt("@length", t("Length"), integer), columnAt("@scale", t("Scale"), integer)]
      : []),
    ...(layout === "fixed" && !has("@delimiter") ? [] : [columnAt("@delimiter", t("Separator"))]),
    choiceAt("@nullable", t("Nullable"), ["true", "false"], "true"),
    columnAt("@default", t("Default")),
    columnAt("@locale", t("Locale")),
    columnAt("@label", t("Label")),
    choiceAt("@containerType", t("Container"), ["single", "list", "map"], "single"),
    choiceAt("@auto_filling", t("Filled with"), ["", ...fillings]),
  ];
}

/** The fields of a graph's <Metadata>, and how they stand in a file. */
export function RecordForm({ el, onChange }: { el: El; onChange: (el: El) => void }): ReactNode {
  const value = (tag: string) => ({
    value: get(el, `Record/@${tag}`),
    onChange: (text: string): void => onChange(set(el, `Record/@${tag}`, text)),
  });
  const text = (tag: string, label: string, suggestions?: string[]): ReactNode => (
    <Row label={label}>
      <TextInput suggestions={suggestions} {...value(tag)} />
    </Row>
  );
  if (get(el, "@fileURL"))
    return (
      <Row label={t("File")}>
        <TextInput value={get(el, "@fileURL")} onChange={(url) => onChange(set(el, "@fileURL", url))} />
      </Row>
    );
  const [layout, fields] = [value("type").value, all(el, "Record/Field")];
  const names = fields.map((field) => get(field, "@name"));
  return (
    <>
      <div className="columns">
        {text("name", t("Name"))}
        <Row label={t("Type")}>
          <Select choices={["delimited", "fixed", "mixed"]} {...value("type")} />
        </Row>
      </div>
      <div className="columns">
        {layout !== "fixed" && text("fieldDelimiter", t("Separator"), [",", ";", "|", "\\t"])}
        {text("recordDelimiter", t("End of record"), ["\\n", "\\r\\n"])}
      </div>
      <EditableTable
        label={t("Fields")}
        columns={fieldColumns(layout, fields)}
        rows={fields}
        blank={set(blankField, "@name", uniqueName("field", names, ""))}
        onChange={(rows) => onChange(setAll(el, "Record/Field", rows))}
      />
      <details className="more">
        <summary>{t("More options")}</summary>
        <div className="columns">
          {text("skipSourceRows", t("Header lines"))}
          {text("nullValue", t("Text for null"))}
        </div>
        <div className="columns">
          {text("locale", t("Locale"))}
          {text("timeZone", t("Time zone"))}
        </div>
        <Check
          label={t("Fields may be in quotes")}
          value={isYes(value("quotedStrings").value)}
          onChange={(flag) => value("quotedStrings").onChange(String(flag))}
        />
      </details>
    </>
  );
}
