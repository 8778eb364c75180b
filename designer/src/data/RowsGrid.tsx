import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useMemo, useRef } from "react";
import type { Field, Rows } from "../api";
import { numberText, t } from "../i18n";
import { profileOf } from "./profile";

const rowHeight = 24;
const numberWidth = 48;
const isNumeric = ({ type }: Field): boolean => ["integer", "number", "decimal"].includes(type);

function Heading({ rows, column, field }: { rows: Rows["rows"]; column: number; field: Field }): ReactNode {
  const { nulls, distinct, bars } = useMemo(
    () =>
      profileOf(
        rows.map((row) => row[column]),
        field,
      ),
    [rows, column, field],
  );
  const tallest = Math.max(...bars.map(({ count }) => count));
  return (
    <>
      <b title={field.name}>
        {field.name} <i title={field.mask}>{t(field.type)}</i>
      </b>
      <span className="bars">
        {bars.map(({ label, count }, index) => (
          <span
            key={index}
            title={`${label}: ${numberText(count)}`}
            style={{ height: `${String((100 * count) / tallest)}%` }}
          />
        ))}
      </span>
      <small>
        {t("{0} distinct", numberText(distinct))}
        {nulls > 0 && ` · ${t("{0} null", numberText(nulls))}`}
      </small>
    </>
  );
}

export function RowsGrid({ rows: { fields, rows } }: { rows: Rows }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  // Chinese and Japanese characters take two places.
  const widthOf = (column: number): number => {
    const places = (text: string): number => text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0);
    return Math.min(
      Math.max(
        130,
        7.4 * places(fields[column]?.name ?? "") + 70,
        ...rows.slice(0, 100).map((row) => 7.4 * places(row[column] ?? "") + 24),
      ),
      380,
    );
  };
  const getScrollElement = (): HTMLElement | null => box.current;
  const down = useVirtualizer({ count: rows.length, getScrollElement, estimateSize: () => rowHeight, overscan: 12 });
  const getItemKey = useMemo(() => (column: number) => `${String(column)} ${fields[column]?.name ?? ""}`, [fields]);
  const across = useVirtualizer({
    horizontal: true,
    count: fields.length,
    getScrollElement,
    getItemKey,
    estimateSize: widthOf,
    paddingStart: numberWidth,
    overscan: 2,
  });
  const columns = across.getVirtualItems().flatMap(({ index, start, size }) => {
    const field = fields[index];
    return field ? [{ index, field, style: { left: start, width: size } }] : [];
  });
  return (
    <div className="grid" ref={box} role="table" aria-rowcount={rows.length} tabIndex={0}>
      <div className="head" role="row" style={{ width: across.getTotalSize() }}>
        {columns.map(({ index, field, style }) => (
          <div key={index} role="columnheader" style={style}>
            <Heading rows={rows} column={index} field={field} />
          </div>
        ))}
      </div>
      <div className="rows" style={{ height: down.getTotalSize(), width: across.getTotalSize() }}>
        {down.getVirtualItems().map(({ index: top, start }) => (
          <div key={top} role="row" style={{ top: start }}>
            <div className="number null" style={{ width: numberWidth }}>
              {top + 1}
            </div>
            {columns.map(({ index, field, style }) => {
              const text = rows[top]?.[index] ?? null;
              return (
                <div
                  key={index}
                  role="cell"
                  style={style}
                  title={text ?? undefined}
                  className={`${isNumeric(field) ? "number" : ""} ${text === null ? "null" : ""}`}
                >
                  {text ?? "null"}
                </div>
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}
