import { ListPlus, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Option } from "../api";
import { t } from "../i18n";
import { optionLabel } from "../i18n/labels";
import {
  blankItem,
  everyOption,
  groupOf,
  itemsOf,
  languageOf,
  usesAttributes,
  valueOf,
  withGroup,
  withItems,
  withValue,
} from "../model/options";
import { all, type El, get, isYes, replaceChildren, same, yesNo } from "../model/xml";
import { Button, Check, IconButton, Row } from "../shell/controls";
import { CodeEditor } from "./CodeEditor";
import { ConditionBuilder } from "./ConditionBuilder";
import { useSurroundings } from "./context";
import { type Column, EditableTable } from "./EditableTable";
import { ValueInput } from "./ValueInput";

interface Props {
  el: El;
  onChange: (el: El) => void;
}

const title = (option: Option): string => optionLabel(option.name);
const isPlain = (option: Option): boolean => !option.list && option.kind !== "group";

function Section({ option, children }: { option: Option; children: ReactNode }): ReactNode {
  const error = useSurroundings().problems.find((problem) => problem.option === option.name)?.message;
  return (
    <section className={error ? "section invalid" : "section"}>
      <h3 className={option.required && "required"}>{title(option)}</h3>
      <small>{error ?? t(option.doc)}</small>
      {children}
    </section>
  );
}

function Single({ el, option, onChange }: Props & { option: Option }): ReactNode {
  const { type, problems } = useSurroundings();
  const [value, language] = [valueOf(el, option), languageOf(option, type)];
  const change = (text: string): void => onChange(withValue(el, option, text));
  if (option.kind === "flag") {
    const spell = usesAttributes(el) ? String : yesNo;
    return (
      <Check
        label={title(option)}
        hint={t(option.doc)}
        value={isYes(value || (option.default ?? ""))}
        onChange={(flag) => change(spell(flag))}
      />
    );
  }
  if (language)
    return (
      <Section option={option}>
        <CodeEditor label={title(option)} language={language} value={value} onChange={change} />
      </Section>
    );
  return (
    <Row
      label={title(option)}
      hint={t(option.doc)}
      isRequired={option.required}
      error={problems.find((problem) => problem.option === option.name)?.message}
    >
      <ValueInput option={option} value={value} onChange={change} />
    </Row>
  );
}

/** A group of lists whose items belong together by position, as a file's name and its mask do. */
function ParallelLists({ el, option, onChange }: Props & { option: Option }): ReactNode {
  const members = option.members ?? [];
  const lists = members.map((member) => itemsOf(el, member));
  const rows = (lists[0] ?? []).map((_, row) => lists.map((list) => list[row]?.text ?? ""));
  const columns = members.map((member, index): Column<string[]> => ({
    option: member,
    get: (row) => row[index] ?? "",
    set: (row, text) => row.with(index, text),
  }));
  const change = (changed: string[][]): void => {
    const items = changed.flatMap((row) =>
      members.map(({ tags }, index) => ({ name: tags[0], text: row[index] ?? "" })),
    );
    onChange(replaceChildren(el, (child) => lists.some((list) => list.includes(child)), items));
  };
  return (
    <EditableTable
      label={title(option)}
      columns={columns}
      rows={rows}
      blank={members.map(() => "")}
      onChange={change}
    />
  );
}

function columnsOf(option: Option, owner: El, type: string): Column<El>[] | undefined {
  if (!option.members) return [{ option, get: (row) => row.text ?? "", set: (row, text) => ({ ...row, text }) }];
  const members = everyOption(option.members);
  const [only] = members;
  // The rows of a data grid have a cell for each of the step's fields.
  if (members.length === 1 && only?.list && !only.members) {
    const names = all(owner, "fields/field").map((field) => get(field, "name"));
    const cells = (row: El): El[] => names.map((_, index) => itemsOf(row, only)[index] ?? { name: only.name });
    return names.map((label, index) => ({
      option: only,
      label,
      get: (row) => cells(row)[index]?.text ?? "",
      set: (row, text) => withItems(row, only, cells(row).with(index, { name: only.name, text })),
    }));
  }
  if (members.some((member) => !isPlain(member) || languageOf(member, type))) return undefined;
  return members.map((member) => ({
    option: member,
    get: (row) => valueOf(row, member),
    set: (row, text) => withValue(row, member, text),
  }));
}

function List({ el, option, onChange }: Props & { option: Option }): ReactNode {
  const { type, fields } = useSurroundings();
  const [items, columns, blank] = [itemsOf(el, option), columnsOf(option, el, type), blankItem(option)];
  const change = (changed: El[]): void => onChange(withItems(el, option, changed));
  if (!columns) {
    return (
      <>
        {items.map((item, index) => (
          <div className="card" key={index}>
            <IconButton icon={X} label={t("Remove")} onClick={() => change(items.toSpliced(index, 1))} />
            <OptionForm
              el={item}
              options={option.members ?? []}
              onChange={(changed) => change(items.with(index, changed))}
            />
          </div>
        ))}
        <Button className="quiet" icon={Plus} onClick={() => change([...items, blank])}>
          {t("Add")}
        </Button>
      </>
    );
  }
  const picker = columns.slice(0, /key/.test(option.tags[0]) ? 3 : 2).find((column) => column.option.kind === "field");
  const missing = picker ? fields.filter(({ name }) => !items.some((item) => same(picker.get(item), name))) : [];
  // A column of the table is usually called as the field is.
  const twins = columns.filter(
    (column) =>
      column === picker ||
      (/^(column_name|stream_name|rename)$/.test(column.option.tags[0]) && type !== "SelectValues") ||
      (picker?.option.tags[0] === "rename" && column.option.tags[0] === "name"),
  );
  const addAll = (): void =>
    change([...items, ...missing.map(({ name }) => twins.reduce((row, column) => column.set(row, name), blank))]);
  return (
    <EditableTable label={title(option)} columns={columns} rows={items} blank={blank} onChange={change}>
      {missing.length > 0 && (
        <Button className="quiet" icon={ListPlus} onClick={addAll}>
          {t("Add incoming fields")}
        </Button>
      )}
    </EditableTable>
  );
}

function Control({ el, option, onChange }: Props & { option: Option }): ReactNode {
  if (isPlain(option)) return <Single el={el} option={option} onChange={onChange} />;
  if (option.list)
    return (
      <Section option={option}>
        <List el={el} option={option} onChange={onChange} />
      </Section>
    );
  const members = option.members ?? [];
  const inner = { el: groupOf(el, option), onChange: (group: El): void => onChange(withGroup(el, option, group)) };
  const isParallel = members.length > 1 && members.every((member) => member.list && !member.members);
  return (
    <Section option={option}>
      {members.some((member) => member.recursive) ? (
        <ConditionBuilder {...inner} options={members} />
      ) : isParallel ? (
        <ParallelLists {...inner} option={option} />
      ) : (
        <OptionForm {...inner} options={members} />
      )}
    </Section>
  );
}

/** The form that follows from declared options. Of many, those that are seldom needed wait behind a fold. */
export function OptionForm({ el, options, onChange }: Props & { options: readonly Option[] }): ReactNode {
  const fewOptions = 9;
  // A list that looks inside the items of another only tells versions of Kettle apart.
  const isProbe = ({ list, tags }: Option): boolean =>
    !!list && options.some((other) => other.list && tags[0].startsWith(`${other.tags[0]}/`));
  const isUnusedOldForm = (option: Option): boolean =>
    !!option.list && /\bold(er|est) form\b/.test(option.doc) && itemsOf(el, option).length === 0;
  const shown = everyOption(options).filter((option) => !isProbe(option) && !isUnusedOldForm(option));
  const isMain = (option: Option, index: number): boolean =>
    shown.length <= fewOptions ||
    !!option.required ||
    option.kind === "step" ||
    (option.name === "charset" && shown[0]?.name === "fileURL") ||
    (usesAttributes(el) &&
      /^(transform|generate|normalize|denormalize|partitionSource|mapping|mask|joinType|sqlQuery|dbTable|leftOuterJoin|skipFirstLine|outputFieldNames|sheet|recordsNumber|url)$/.test(
        option.tags[0],
      )) ||
    (index < 2 && option.kind !== "flag" && option.kind !== "field") ||
    (!!option.list && /field|key|value|lookup|group|sheet|param|script/i.test(option.tags[0])) ||
    /^((lookup\/)?table|connection|header|separator|encoding|truncate|sql|filename|script|flag_field)$/.test(
      option.tags[0],
    );
  const controls = (wanted: boolean): ReactNode[] =>
    shown.map(
      (option, index) =>
        isMain(option, index) === wanted && <Control key={index} el={el} option={option} onChange={onChange} />,
    );
  return (
    <>
      {controls(true)}
      {!shown.every(isMain) && (
        <details className="more">
          <summary>{t("More options")}</summary>
          {controls(false)}
        </details>
      )}
    </>
  );
}
