import { Hash, type LucideIcon, Plus, Search, Table2, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { t } from "../i18n";
import {
  blankDeclaration,
  choicesOf,
  declarations,
  type Declared,
  declaredTypes,
  fileAttribute,
  nameOf,
} from "../model/declarations";
import { replace } from "../model/drawing";
import { metadataOf } from "../model/graph";
import { connectionKey } from "../model/options";
import { add, all, type El, get, make, same, set, setAll, uniqueName } from "../model/xml";
import { Button, Dialog, Row, Select, TextInput } from "../shell/controls";
import { showDialog } from "../shell/questions";
import { edit, type Tab } from "../state/documents";
import { Surroundings, useFileNames, useSurroundings } from "./context";
import { type Column, columnAt, EditableTable } from "./EditableTable";
import { OptionForm } from "./OptionForm";
import { choiceAt, fieldTypes, RecordForm } from "./RecordForm";

function looks(): Record<Declared, { all: string; one: string; fresh: string; icon: LucideIcon }> {
  return {
    Metadata: { all: t("Metadata"), one: t("Metadata"), fresh: t("New metadata"), icon: Table2 },
    LookupTable: { all: t("Lookup tables"), one: t("Lookup table"), fresh: t("New lookup table"), icon: Search },
    Sequence: { all: t("Sequences"), one: t("Sequence"), fresh: t("New sequence"), icon: Hash },
  };
}

interface FormProps {
  tab: Tab;
  tag: Declared;
  el: El;
  onChange: (el: El) => void;
}

function TypedForm({ tab: { path, root }, tag, el, onChange }: FormProps): ReactNode {
  const [types, empty, files] = [declaredTypes(tag), useSurroundings(), useFileNames(path)];
  const value = (name: string) => ({
    value: get(el, name),
    onChange: (text: string): void => onChange(set(el, name, text)),
  });
  if (get(el, fileAttribute[tag]))
    return (
      <Row label={t("File")}>
        <TextInput suggestions={files} {...value(fileAttribute[tag])} />
      </Row>
    );
  const record = metadataOf(root, get(el, "@metadata"));
  const context = {
    ...empty,
    files,
    fieldNames: record ? all(record, "Record/Field").map((field) => get(field, "@name")) : [],
    connections: all(root, "Global/Connection").map(connectionKey),
    declared: { metadata: choicesOf(root, "Metadata") },
  };
  return (
    <Surroundings value={context}>
      <div className="columns">
        <Row label={t("Name")}>
          <TextInput {...value("@name")} />
        </Row>
        <Row label={t("Type")}>
          <Select choices={Object.keys(types)} {...value("@type")} />
        </Row>
      </div>
      <OptionForm
        el={el}
        options={Object.entries(types).find(([type]) => same(type, get(el, "@type")))?.[1] ?? []}
        onChange={onChange}
      />
    </Surroundings>
  );
}

type Use = (root: El, id: string) => El;

function DeclarationDialog({
  tab,
  tag,
  old,
  onAdd,
  onClose,
}: {
  tab: Tab;
  tag: Declared;
  old: El | undefined;
  onAdd: Use | undefined;
  onClose: () => void;
}): ReactNode {
  const [el, setEl] = useState(old ?? blankDeclaration(tab.root, tag));
  const where = `Global/${tag}`;
  const keep = (root: El): El => {
    const changed = old ? replace(root, where, old, el) : add(root, where, el);
    return onAdd?.(changed, get(el, "@id")) ?? changed;
  };
  return (
    <Dialog title={looks()[tag].one} isWide onClose={onClose} action={[t("OK"), () => edit(tab.path, keep)]}>
      {tag === "Metadata" ? (
        <RecordForm el={el} onChange={setEl} />
      ) : (
        <TypedForm tab={tab} tag={tag} el={el} onChange={setEl} />
      )}
      {old && (
        <div className="buttons">
          <Button
            icon={Trash2}
            onClick={() => {
              edit(tab.path, (root) => replace(root, where, old, null));
              onClose();
            }}
          >
            {t("Remove")}
          </Button>
        </div>
      )}
    </Dialog>
  );
}

/** Without `old` it adds one, and `onAdd` may put that to use. */
export function editDeclaration(tab: Tab, tag: Declared, old?: El, onAdd?: Use): void {
  void showDialog((close) => <DeclarationDialog tab={tab} tag={tag} old={old} onAdd={onAdd} onClose={close} />);
}

function Table({
  tab: { path, root },
  label,
  where,
  columns,
  blank,
  isOwn = () => true,
}: {
  tab: Tab;
  label: string;
  where: string;
  columns: Column<El>[];
  blank: El;
  /** Which of the elements there are this table's. */
  isOwn?: (el: El) => boolean;
}): ReactNode {
  const change = (rows: El[]) => (old: El) => {
    const before = all(old, where);
    const last = before.findLastIndex(isOwn);
    const waiting = [...rows];
    // The order of parameters and of their files decides which definition counts.
    const kept = before.flatMap((el, index) => (isOwn(el) ? waiting.splice(0, index === last ? Infinity : 1) : [el]));
    return setAll(old, where, [...kept, ...waiting]);
  };
  return (
    <EditableTable
      label={label}
      columns={columns}
      rows={all(root, where).filter(isOwn)}
      blank={blank}
      onChange={(rows) => edit(path, change(rows), { group: label })}
    />
  );
}

/** Clover 3.5 brought <GraphParameters> in place of <Property>. A graph keeps the form that it has. */
export function GraphParameters({ tab }: { tab: Tab }): ReactNode {
  const older = all(tab.root, "Global/Property");
  const isNewer = all(tab.root, "Global/GraphParameters").length > 0 && older.length === 0;
  const ids = older.map((el) => get(el, "@id"));
  const property = make("Property", { "@id": uniqueName("GraphParameter", ids, "") });
  const isFile = (el: El): boolean => el.attributes?.fileURL !== undefined;
  const file: Column<El> = {
    ...columnAt("@fileURL", t("File of parameters")),
    set: (row, fileURL) => ({ ...row, attributes: { ...row.attributes, fileURL } }),
  };
  return (
    <>
      <Table
        tab={tab}
        label={t("Parameters")}
        where={isNewer ? "Global/GraphParameters/GraphParameter" : "Global/Property"}
        columns={[columnAt("@name", t("Name")), columnAt("@value", t("Default"))]}
        blank={isNewer ? { name: "GraphParameter" } : property}
        isOwn={(el) => !isFile(el)}
      />
      <small>{t("Files of parameters, such as workspace.prm.")}</small>
      <Table
        tab={tab}
        label={t("File of parameters")}
        where={isNewer ? "Global/GraphParameters/GraphParameterFile" : "Global/Property"}
        columns={[file]}
        blank={file.set(isNewer ? { name: "GraphParameterFile" } : property, "")}
        isOwn={isFile}
      />
    </>
  );
}

/** What a graph declares beside its parameters and connections. */
export function GraphSettings({ tab }: { tab: Tab }): ReactNode {
  return (
    <>
      {(["Metadata", "LookupTable", "Sequence"] as const).map((tag) => (
        <section className="section" key={tag}>
          <h3>{looks()[tag].all}</h3>
          <div className="buttons">
            {declarations(tab.root, tag).map((el, index) => (
              <Button key={index} icon={looks()[tag].icon} onClick={() => editDeclaration(tab, tag, el)}>
                {nameOf(el)}
              </Button>
            ))}
            <Button className="quiet" icon={Plus} onClick={() => editDeclaration(tab, tag)}>
              {looks()[tag].fresh}
            </Button>
          </div>
        </section>
      ))}
      <section className="section">
        <h3>{t("Dictionary")}</h3>
        <small>{t("Scripts read and set these as dictionary.NAME.")}</small>
        <Table
          tab={tab}
          label={t("Dictionary")}
          where="Global/Dictionary/Entry"
          columns={[
            columnAt("@name", t("Name")),
            choiceAt("@type", t("Type"), [...fieldTypes, "list", "map"]),
            columnAt("@dictval.value", t("Value")),
            choiceAt("@contentType", t("Type of items"), ["", ...fieldTypes]),
          ]}
          blank={make("Entry", { "@type": "string", "@input": "true", "@output": "true" })}
        />
      </section>
    </>
  );
}
