import { ChevronsLeft, ChevronsRight, Database, Plus, Spline, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Field, Problem } from "../api";
import { connect } from "../canvas/actions";
import { hopLabel } from "../canvas/shapes";
import { removeSelection } from "../canvas/shortcuts";
import { t } from "../i18n";
import type { Hop, HopKind } from "../model/dialect";
import { canConnect, dialectOf, drawingOf, replace } from "../model/drawing";
import { connectionKey } from "../model/options";
import { baseName } from "../model/paths";
import { errorHandling } from "../model/transformation";
import { all, type El, get, make, set, setAll, yesNo } from "../model/xml";
import { Alert, Button, Check, IconButton, Row, Select, TextInput } from "../shell/controls";
import { edit, type Tab } from "../state/documents";
import { typesOf, useMay } from "../state/session";
import { editConnection } from "./connections";
import { columnAt, EditableTable } from "./EditableTable";
import { GraphParameters, GraphSettings } from "./GraphSettings";
import { MetadataForm } from "./MetadataForm";
import { StepForm } from "./StepForm";

/** The text at a tag of an element, which lies at `where` in the document. */
function bound(path: string, where: string, el: El, tag: string): { value: string; onChange: (text: string) => void } {
  return {
    value: get(el, tag),
    onChange: (text) =>
      edit(path, (root) => (where ? replace(root, where, el, set(el, tag, text)) : set(root, tag, text)), {
        group: tag,
      }),
  };
}

function HopForm({ tab: { path, root }, hop }: { tab: Tab; hop: Hop }): ReactNode {
  const dialect = dialectOf(root);
  const from = drawingOf(root).steps.find(({ id }) => id === hop.from);
  const kinds = new Set([hop.kind, ...(from ? dialect.hopKinds(from, typesOf(dialect.kind)) : [])]);
  const handling = hop.kind === "error" ? errorHandling(root, hop.from) : undefined;
  const errorTexts = {
    descriptions_valuename: t("Field for the message"),
    fields_valuename: t("Field for the names of the bad fields"),
    nr_valuename: t("Field for the number of errors"),
    codes_valuename: t("Field for the error code"),
    max_errors: t("Most rejected rows"),
  };
  return (
    <>
      <Row label={t("Kind")}>
        <Select
          value={hop.kind}
          choices={[...kinds].map((kind) => [kind, hopLabel(kind)] as const)}
          onChange={(kind) => edit(path, (old) => dialect.setHopKind(old, hop, kind as HopKind))}
        />
      </Row>
      <Check
        label={t("Enabled")}
        value={!hop.isOff}
        onChange={(flag) => bound(path, dialect.paths.hops, hop.el, "enabled").onChange(yesNo(flag))}
      />
      {handling &&
        Object.entries(errorTexts).map(([tag, label]) => (
          <Row key={tag} label={label}>
            <TextInput {...bound(path, "step_error_handling/error", handling, tag)} />
          </Row>
        ))}
    </>
  );
}

function DocumentForm({ tab, problems }: { tab: Tab; problems: Problem[] }): ReactNode {
  const { path, root } = tab;
  const { kind, paths, tags } = dialectOf(root);
  const description = bound(
    path,
    "",
    root,
    { transformation: "info/description", job: "description", graph: "@description" }[kind],
  );
  const columns = [
    columnAt(tags.name, t("Name")),
    columnAt(tags.parameterValue, t("Default")),
    columnAt("description", t("Description")),
  ];
  return (
    <>
      <h2>{baseName(path)}</h2>
      {problems
        .filter(({ where }) => !where)
        .map(({ message }, index) => (
          <Alert key={index} text={message} />
        ))}
      <Row label={t("Description")}>
        <textarea value={description.value} onChange={({ target }) => description.onChange(target.value)} />
      </Row>
      <section className="section">
        <h3>{t("Parameters")}</h3>
        <small>{t("Options can use them as ${NAME}. Each run may give other values.")}</small>
        {kind === "graph" ? (
          <GraphParameters tab={tab} />
        ) : (
          <EditableTable
            label={t("Parameters")}
            columns={columns}
            rows={all(root, paths.parameters)}
            blank={make("parameter", { name: "", default_value: "", description: "" })}
            onChange={(rows) => edit(path, (old) => setAll(old, paths.parameters, rows), { group: "parameters" })}
          />
        )}
      </section>
      <section className="section">
        <h3>{t("Connections")}</h3>
        <div className="buttons">
          {all(root, paths.connections).map((el, index) => (
            <Button key={index} icon={Database} onClick={() => editConnection(tab, el)}>
              {get(el, "@name") || connectionKey(el)}
            </Button>
          ))}
          <Button className="quiet" icon={Plus} onClick={() => editConnection(tab)}>
            {t("New connection")}
          </Button>
        </div>
      </section>
      {kind === "graph" && <GraphSettings tab={tab} />}
    </>
  );
}

/** The form of whatever is selected, or of the document. */
export function Inspector({
  tab,
  problems,
  fields,
}: {
  tab: Tab;
  problems: Problem[];
  fields: Record<string, Field[]> | undefined;
}): ReactNode {
  const { path, root } = tab;
  const { kind, paths, tags } = dialectOf(root);
  const { steps, hops, notes } = drawingOf(root);
  const selection = tab.selection.filter((id) =>
    [steps, hops, notes].some((items) => items.some((item) => item.id === id)),
  );
  const only = <T extends { id: string }>(items: T[]): T | undefined =>
    items.find(({ id }) => selection.length === 1 && id === selection[0]);
  const [step, hop, note] = [only(steps), only(hops), only(notes)];
  const titleOf = (id = ""): string => steps.find((one) => one.id === id)?.title ?? "";
  const [isWide, setWide] = useState(false);
  const [from = "", to = ""] = selection;
  const noteText = note && bound(path, paths.notes, note.el, tags.noteText);
  return (
    <aside className={isWide ? "inspector wide" : "inspector"} aria-label={t("Settings")}>
      <IconButton icon={isWide ? ChevronsRight : ChevronsLeft} label={t("Width")} onClick={() => setWide(!isWide)} />
      <fieldset disabled={!useMay("editor")}>
        {selection.length === 0 && <DocumentForm tab={tab} problems={problems} />}
        {step && <StepForm key={steps.indexOf(step)} tab={tab} step={step} problems={problems} fields={fields} />}
        {hop && (
          <h2>
            {titleOf(hop.from)} → {titleOf(hop.to)}
          </h2>
        )}
        {hop && (kind === "graph" ? <MetadataForm tab={tab} hop={hop} /> : <HopForm tab={tab} hop={hop} />)}
        {noteText && (
          <Row label={t("Note")}>
            <textarea rows={8} value={noteText.value} onChange={({ target }) => noteText.onChange(target.value)} />
          </Row>
        )}
        {selection.length > 1 && <h2>{t("{0} selected", selection.length)}</h2>}
        <div className="buttons last">
          {selection.length === 2 && titleOf(from) && titleOf(to) && canConnect(root, from, to) && (
            <Button icon={Spline} onClick={() => connect(path, from, to)}>
              {titleOf(from)} → {titleOf(to)}
            </Button>
          )}
          {selection.length > 0 && (
            <Button className="quiet" icon={Trash2} onClick={() => removeSelection(path)}>
              {t("Delete")}
            </Button>
          )}
        </div>
      </fieldset>
    </aside>
  );
}
