import { CircleAlert, RefreshCw } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { call, type LogLine, type Problem, type Rows } from "../api";
import { stepCounts } from "../canvas/marks";
import { numberText, t } from "../i18n";
import { dialectOf, drawingOf } from "../model/drawing";
import { baseName } from "../model/paths";
import { Alert, IconButton, Tabs } from "../shell/controls";
import type { Tab } from "../state/documents";
import { type LiveRun, useAnswer } from "../state/requests";
import { useMay } from "../state/session";
import { CountsTable } from "./CountsTable";
import { LogView } from "./LogView";
import { RowsGrid } from "./RowsGrid";
import { Timeline } from "./Timeline";

type View = "rows" | "rejected" | "problems" | "counts" | "log";

/** What the preview calls the selected step or hop. */
function streamOf({ root, selection }: Tab): { step: string; to: string; hasRejects: boolean } {
  const { steps, hops } = drawingOf(root);
  const id = selection.length === 1 ? selection[0] : undefined;
  const [step, hop] = [steps.find((one) => one.id === id), hops.find((one) => one.id === id)];
  // A graph's writer has no output, so it shows what it gets.
  const edge = hop ?? (hops.some(({ from }) => from === id) ? undefined : hops.find(({ to }) => to === id));
  if (edge?.ports) return { step: `${edge.from}:${String(edge.ports[0])}`, to: "", hasRejects: false };
  if (hop) return { step: hop.kind === "error" ? `${hop.from}#error` : hop.from, to: hop.to, hasRejects: false };
  return { step: step?.name ?? "", to: "", hasRejects: hops.some(({ from, kind }) => from === id && kind === "error") };
}

function Preview({ tab: { path, meaning, parameters }, step, to }: { tab: Tab; step: string; to: string }): ReactNode {
  const ask = useCallback(
    (signal: AbortSignal) => call<Rows>("POST", "preview", { path, root: meaning, parameters, step, to }, signal),
    [path, meaning, parameters, step, to],
  );
  const { data, error, isLoading, reload } = useAnswer(ask, { delay: 500 });
  const failure = data?.errors.find(({ where }) => step.startsWith(where)) ?? data?.errors[0];
  const count = numberText(data?.rows.length ?? 0);
  return (
    <div className="preview" aria-busy={isLoading}>
      <span className="summary">
        {data && (data.has_more ? t("The first {0} rows", count) : t("Rows: {0}", count))}
        <IconButton icon={RefreshCw} label={t("Refresh")} onClick={reload} />
      </span>
      <Alert text={error || (failure && [failure.where, failure.option, failure.message].filter(Boolean).join(": "))} />
      {data && data.fields.length > 0 && <RowsGrid rows={data} />}
    </div>
  );
}

interface Props {
  tab: Tab;
  problems: Problem[];
  checkError: string;
  live: LiveRun;
  jumpTo: (step: string) => void;
}

export function ResultPanel({ tab, problems, checkError, live, jumpTo }: Props): ReactNode {
  const hasRows = useMay("editor") && dialectOf(tab.root).kind !== "job";
  const [chosen, setView] = useState<View>("rows");
  const { step, to, hasRejects } = streamOf(tab);
  const hasFailed = live.run?.status === "failed";
  useEffect(() => {
    if (tab.run !== undefined) setView(hasFailed ? "log" : "counts");
  }, [tab.run, hasFailed]);
  useEffect(() => {
    if (step) setView((view) => (view === "counts" && hasRows ? "rows" : view));
  }, [step, hasRows]);
  const offered: [View, ReactNode, boolean][] = [
    ["rows", t("Rows"), hasRows],
    ["rejected", t("Rejected rows"), hasRows && hasRejects],
    [
      "problems",
      <>
        {t("Problems")}
        {problems.length > 0 && <span className="count">{problems.length}</span>}
      </>,
      true,
    ],
    ["counts", t("Run"), !!live.run],
    ["log", t("Log"), !!live.run],
  ];
  const tabs = offered.flatMap(([name, label, isOffered]): [View, ReactNode][] => (isOffered ? [[name, label]] : []));
  const view = tabs.some(([name]) => name === chosen) ? chosen : (tabs[0]?.[0] ?? chosen);
  const jumpOf = ([, , subject, text]: LogLine): (() => void) | undefined => {
    const { steps } = drawingOf(tab.root);
    const found =
      steps.find(({ name }) => text.includes(`step "${name}"`)) ??
      steps.find(({ name }) => name === subject || name === subject.replace(/\.\d+$/, ""));
    return found && (() => jumpTo(found.name));
  };
  const stream = view === "rejected" ? `${step}#error` : step;
  return (
    <section className="results" aria-label={t("Results")}>
      <Tabs tabs={tabs} value={view} onChange={setView} />
      {(view === "rows" || view === "rejected") &&
        (step ? (
          <Preview key={`${stream}\n${to}`} tab={tab} step={stream} to={to} />
        ) : (
          <p className="empty">{t("Click a step or a hop to see its rows.")}</p>
        ))}
      {view === "problems" && (
        <div className="problems scrolls">
          <Alert text={checkError} />
          {problems.length === 0 && !checkError && <p className="empty">{t("No problems.")}</p>}
          {problems.map(({ where, option, message, document = tab.path }, index) => (
            <button key={index} type="button" onClick={() => jumpTo(where)}>
              <CircleAlert size={15} />
              {!document.endsWith(tab.path) && <small>{baseName(document)}</small>}
              <b>{where}</b>
              <span>{option ? `${option}: ${message}` : message}</span>
            </button>
          ))}
        </div>
      )}
      {view === "counts" &&
        (live.run?.kind === "job" ? (
          <Timeline entries={live.entries} end={live.run.ended ?? Date.now()} />
        ) : (
          <CountsTable steps={stepCounts(live)} />
        ))}
      {view === "log" && <LogView lines={live.log} jumpOf={jumpOf} />}
    </section>
  );
}
