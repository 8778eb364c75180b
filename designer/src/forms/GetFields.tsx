import { type ReactNode, useCallback, useState } from "react";
import { call, type Field, type Guess } from "../api";
import { t } from "../i18n";
import type { Layout } from "../model/reading";
import { Alert, Dialog, Row, Select } from "../shell/controls";
import { useAnswer } from "../state/requests";
import { encodings } from "./ValueInput";

const asText = (field: Field): Field => ({ ...field, type: "string", mask: "", decimal: "", group: "" });

function describe({ type, mask, decimal }: Field): string {
  if (type === "date" || type === "timestamp") return `${t(type)} ${mask}`;
  return decimal
    ? `${t(type)} ${(mask.includes(",") ? "1,234" : "1234") + (mask.includes(".") ? ".5" : "")}`.replace(
        /[.,]/g,
        (mark) => ((mark === ".") === (decimal === ".") ? "." : ","),
      )
    : t(type);
}

interface Props {
  request: { file: string; encoding?: string; sheet?: string };
  take: (layout: Layout) => void;
  onClose: () => void;
}

export function GetFields({ request, take, onClose }: Props): ReactNode {
  const [hints, setHints] = useState<Record<string, string>>({});
  const [choices, setChoices] = useState<Record<number, string>>({});
  const ask = useCallback(
    (signal: AbortSignal) => call<Guess>("POST", "fields", { ...request, ...hints }, signal),
    [request, hints],
  );
  const { data: guess, error, isLoading } = useAnswer(ask);
  const hint = (name: string) => (value: string) => {
    setHints({ ...hints, [name]: value });
    setChoices({});
  };
  const columns = (guess?.columns ?? []).map((readings, index) => {
    const offered = readings[0].type === "string" ? readings : [...readings, asText(readings[0])];
    const choice = choices[index] ?? (readings.length > 1 ? "" : "0");
    return { name: readings[0].name, offered, choice, field: choice ? offered[Number(choice)] : undefined };
  });
  const fields = columns.flatMap(({ field }) => field ?? []);
  const undecided = columns.filter(({ field }) => !field).map(({ name }) => name);
  return (
    <Dialog
      title={t("Get fields")}
      isWide
      onClose={onClose}
      isReady={!!guess && !isLoading && undecided.length === 0}
      action={[
        t("Use these fields"),
        () => {
          if (guess) take({ ...guess, fields });
        },
      ]}
    >
      <div className="columns">
        {guess?.sheets.length ? (
          <Row label={t("Sheet")}>
            <Select value={guess.sheet} choices={guess.sheets} onChange={hint("sheet")} />
          </Row>
        ) : (
          <>
            <Row label={t("Encoding")}>
              <Select
                value={hints.encoding ?? guess?.encoding ?? "UTF-8"}
                choices={encodings}
                onChange={hint("encoding")}
              />
            </Row>
            <Row label={t("Separator")}>
              <Select
                value={guess?.separator ?? ","}
                choices={[",", ";", ["\t", t("Tab")], "|"]}
                onChange={hint("separator")}
              />
            </Row>
          </>
        )}
        {guess && (
          <p>{guess.has_header ? t("The header is in line {0}.", guess.first_line + 1) : t("There is no header.")}</p>
        )}
      </div>
      <Alert text={error} />
      {undecided.length > 0 && (
        <p className="question">{t("The values do not tell how to read {0}. Choose below.", undecided.join(", "))}</p>
      )}
      {guess && (
        <div className="scrolls">
          <table className="list sample">
            <thead>
              <tr>
                {columns.map(({ name, offered, choice }, index) => (
                  <th key={index} className={choice ? undefined : "invalid"}>
                    {name}
                    <Select
                      aria-label={name}
                      value={choice}
                      choices={[
                        ...(choice ? [] : [["", t("Choose…")] as const]),
                        ...offered.map((field, number) => [String(number), describe(field)] as const),
                      ]}
                      onChange={(value) => setChoices({ ...choices, [index]: value })}
                    />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {guess.rows.slice(0, 8).map((row, top) => (
                <tr key={top}>
                  {row.map((cell, left) => (
                    <td key={left}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Dialog>
  );
}
