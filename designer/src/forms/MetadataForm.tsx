import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../i18n";
import type { Hop } from "../model/dialect";
import { replace } from "../model/drawing";
import { addMetadata, metadataOf } from "../model/graph";
import { all, type El, get, make, set, setAll } from "../model/xml";
import { Button, Row, Select, TextInput } from "../shell/controls";
import { edit, type Tab } from "../state/documents";
import { columnAt, EditableTable } from "./EditableTable";

const fieldTypes = ["string", "integer", "long", "number", "decimal", "date", "boolean", "byte", "cbyte"];
const blankField = make("Field", { "@name": "field", "@type": "string" });

function RecordForm({ el, onChange }: { el: El; onChange: (el: El) => void }): ReactNode {
  const value = (tag: string) => ({
    value: get(el, `Record/@${tag}`),
    onChange: (text: string): void => onChange(set(el, `Record/@${tag}`, text)),
  });
  if (get(el, "@fileURL"))
    return (
      <Row label={t("File")}>
        <TextInput value={get(el, "@fileURL")} onChange={(text) => onChange(set(el, "@fileURL", text))} />
      </Row>
    );
  const columns = [
    columnAt("@name", t("Name")),
    columnAt("@type", t("Type"), { kind: "choice", choices: fieldTypes.map((type) => [type]) }),
    columnAt("@format", t("Format")),
    columnAt("@delimiter", t("Separator")),
    columnAt("@size", t("Width"), { kind: "integer" }),
    columnAt("@length", t("Length"), { kind: "integer" }),
    columnAt("@scale", t("Scale"), { kind: "integer" }),
    columnAt("@nullable", t("Nullable"), { kind: "choice", choices: [["true"], ["false"]], default: "true" }),
    columnAt("@default", t("Default")),
    columnAt("@locale", t("Locale")),
  ];
  return (
    <>
      <div className="columns">
        <Row label={t("Name")}>
          <TextInput {...value("name")} />
        </Row>
        <Row label={t("Type")}>
          <Select choices={["delimited", "fixed", "mixed"]} {...value("type")} />
        </Row>
      </div>
      <div className="columns">
        <Row label={t("Separator")}>
          <TextInput {...value("fieldDelimiter")} />
        </Row>
        <Row label={t("End of record")}>
          <TextInput suggestions={["\\n", "\\r\\n"]} {...value("recordDelimiter")} />
        </Row>
      </div>
      <EditableTable
        label={t("Fields")}
        columns={columns}
        rows={all(el, "Record/Field")}
        blank={blankField}
        onChange={(rows) => onChange(setAll(el, "Record/Field", rows))}
      />
    </>
  );
}

/** A graph's edge: its ports, and the record that it carries. */
export function MetadataForm({ tab: { path, root }, hop }: { tab: Tab; hop: Hop }): ReactNode {
  const withText = (from: El, tag: string, text: string): El =>
    replace(from, "Phase/Edge", hop.el, set(hop.el, tag, text));
  const metadata = metadataOf(root, get(hop.el, "@metadata"));
  const port = (tag: string, node: string, number = 0) => ({
    type: "number",
    min: 0,
    value: number,
    onChange: (text: string): void => edit(path, (old) => withText(old, tag, `${node}:${text || "0"}`)),
  });
  const addNew = (): void => {
    const [changed, id] = addMetadata(root, metadata ? all(metadata, "Record/Field") : [blankField]);
    edit(path, () => withText(changed, "@metadata", id));
  };
  const choices = all(root, "Global/Metadata").map(
    (el) => [get(el, "@id"), get(el, "Record/@name") || get(el, "@id")] as const,
  );
  return (
    <>
      <div className="columns">
        <Row label={t("From port")}>
          <TextInput {...port("@fromNode", hop.from, hop.ports?.[0])} />
        </Row>
        <Row label={t("To port")}>
          <TextInput {...port("@toNode", hop.to, hop.ports?.[1])} />
        </Row>
      </div>
      <div className="columns">
        <Row label={t("Metadata")}>
          <Select
            value={get(hop.el, "@metadata")}
            choices={["", ...choices]}
            onChange={(id) => edit(path, (old) => withText(old, "@metadata", id))}
          />
        </Row>
        <Button icon={Plus} onClick={addNew}>
          {t("New metadata")}
        </Button>
      </div>
      {metadata && (
        <RecordForm
          el={metadata}
          onChange={(el) => edit(path, (old) => replace(old, "Global/Metadata", metadata, el), { group: hop.id })}
        />
      )}
    </>
  );
}
