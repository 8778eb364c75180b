import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../i18n";
import { blankField, choicesOf } from "../model/declarations";
import type { Hop } from "../model/dialect";
import { replace } from "../model/drawing";
import { addMetadata, metadataOf } from "../model/graph";
import { all, type El, get, set } from "../model/xml";
import { Button, Row, Select, TextInput } from "../shell/controls";
import { edit, type Tab } from "../state/documents";
import { RecordForm } from "./RecordForm";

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
            choices={["", ...choicesOf(root, "Metadata")]}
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
