import { ArrowUp, Plus, X } from "lucide-react";
import Papa from "papaparse";
import type { ClipboardEvent, KeyboardEvent, ReactNode } from "react";
import type { Option } from "../api";
import { t } from "../i18n";
import { optionLabel } from "../i18n/labels";
import { type El, get, isYes, set, yesNo } from "../model/xml";
import { Button, IconButton } from "../shell/controls";
import { ValueInput } from "./ValueInput";

export interface Column<Row> {
  option: Option;
  label?: string;
  get: (row: Row) => string;
  set: (row: Row, text: string) => Row;
}

/** For a part of a document that no step declares. */
export function columnAt(path: string, label: string, more: Partial<Option> = {}): Column<El> {
  return {
    option: { name: label, doc: "", kind: "text", tags: [path.replace("@", "")], ...more },
    label,
    get: (row) => get(row, path),
    set: (row, text) => set(row, path, text),
  };
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  blank: Row;
  onChange: (rows: Row[]) => void;
  /** More buttons. */
  children?: ReactNode;
}

/** Enter goes to the cell below. */
function moveDown(event: KeyboardEvent<HTMLTableCellElement>): void {
  if (event.key !== "Enter" || event.nativeEvent.isComposing || event.target instanceof HTMLTextAreaElement) return;
  event.preventDefault();
  event.currentTarget.parentElement?.nextElementSibling?.children[event.currentTarget.cellIndex]
    ?.querySelector<HTMLElement>("input, select")
    ?.focus();
}

export function EditableTable<Row>({ label, columns, rows, blank, onChange, children }: Props<Row>): ReactNode {
  const labelled = (column: Column<Row>): string => column.label ?? optionLabel(column.option.name);
  const paste = (event: ClipboardEvent, top: number, left: number): void => {
    const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const pasted = Papa.parse<string[]>(text, { delimiter: "\t" }).data.map((cells, index) =>
      cells.reduce(
        (row, cell, offset) => {
          const column = columns[left + offset];
          if (column?.option.kind === "flag") return cell ? column.set(row, yesNo(isYes(cell))) : row;
          return column?.set(row, cell) ?? row;
        },
        rows[top + index] ?? blank,
      ),
    );
    onChange(rows.toSpliced(top, pasted.length, ...pasted));
  };
  return (
    <div className="editable" role="group" aria-label={label}>
      {rows.length > 0 && (
        <div className="scrolls">
          <table>
            <thead>
              <tr>
                {columns.map((column, left) => (
                  <th key={left} title={t(column.option.doc)}>
                    {labelled(column)}
                  </th>
                ))}
                <th />
              </tr>
            </thead>
            <tbody>
              {rows.map((row, top) => (
                <tr key={top}>
                  {columns.map((column, left) => (
                    <td
                      key={left}
                      className={column.option.kind}
                      onPaste={(event) => paste(event, top, left)}
                      onKeyDown={moveDown}
                    >
                      <ValueInput
                        option={column.option}
                        aria-label={`${labelled(column)} ${String(top + 1)}`}
                        value={column.get(row)}
                        onChange={(text) => onChange(rows.with(top, column.set(row, text)))}
                      />
                    </td>
                  ))}
                  <td className="tools">
                    <IconButton
                      icon={ArrowUp}
                      label={t("Move up")}
                      disabled={top === 0}
                      onClick={() => onChange(rows.toSpliced(top, 1).toSpliced(top - 1, 0, row))}
                    />
                    <IconButton icon={X} label={t("Remove")} onClick={() => onChange(rows.toSpliced(top, 1))} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <div className="buttons">
        <Button className="quiet" icon={Plus} onClick={() => onChange([...rows, blank])}>
          {t("Add")}
        </Button>
        {children}
      </div>
    </div>
  );
}
