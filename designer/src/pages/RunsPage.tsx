import { Pencil, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { address, type Run, statuses } from "../api";
import { durationText, numberText, t, timeText } from "../i18n";
import { Alert, Button, Select } from "../shell/controls";
import { open } from "../state/documents";
import { useGet } from "../state/requests";
import { attempt, useMay } from "../state/session";
import { durationOf, runLink, RunsTable } from "./runParts";
import { startRun } from "./startRun";

function Trend({
  title,
  runs,
  size,
  text,
}: {
  title: string;
  runs: Run[];
  size: (run: Run) => number;
  text: (size: number) => string;
}): ReactNode {
  const largest = Math.max(...runs.map(size));
  return (
    <figure className="trend">
      <figcaption>
        {title} <small>{t("up to {0}", text(largest))}</small>
      </figcaption>
      <div>
        {runs.map((run) => (
          <a
            key={run.id}
            href={runLink(run.id)}
            data-status={run.status}
            title={`${timeText(run.started)}: ${text(size(run))}`}
            style={{ height: `${String((100 * size(run)) / (largest || 1))}%` }}
          />
        ))}
      </div>
      <footer>
        <small>{timeText(runs[0]?.started ?? null)}</small>
        <small>{timeText(runs.at(-1)?.started ?? null)}</small>
      </footer>
    </figure>
  );
}

export function RunsPage({ document }: { document: string }): ReactNode {
  const pageSize = 100;
  const [status, setStatus] = useState("");
  const [before, setBefore] = useState<number>();
  const mayRun = useMay("operator");
  const { data: runs = [], error } = useGet<Run[]>(address("runs", { document, status, before, limit: pageSize }), {
    every: 2000,
  });
  const running = useGet<Run[]>(address("runs", { document, status: "running" }), { every: 1000 }).data ?? [];
  const ended = runs.filter((run) => run.started !== null && run.ended !== null).reverse();
  const start = async (): Promise<void> => {
    const started = await startRun(document);
    if (started) location.hash = runLink(started.run.id);
  };
  return (
    <>
      <header>
        <h1>{document || t("Runs")}</h1>
        {document && (
          <Button icon={Pencil} onClick={() => attempt(open(document))}>
            {t("Open")}
          </Button>
        )}
        {document && mayRun && (
          <Button className="primary" icon={Play} onClick={() => attempt(start())}>
            {t("Run")}
          </Button>
        )}
      </header>
      <Alert text={error} />
      {document && ended.length > 1 && (
        <div className="columns">
          <Trend title={t("Duration")} runs={ended} size={(run) => durationOf(run) ?? 0} text={durationText} />
          <Trend title={t("Rows")} runs={ended} size={(run) => run.row_count ?? 0} text={numberText} />
        </div>
      )}
      {running.length > 0 && (
        <>
          <h2>{t("Running now")}</h2>
          <RunsTable runs={running} />
        </>
      )}
      <header>
        <h2>{t("History")}</h2>
        <Select
          aria-label={t("Status")}
          value={status}
          choices={[["", t("Any status")], ...statuses.map((name) => [name, t(name)] as const)]}
          onChange={(name) => {
            setStatus(name);
            setBefore(undefined);
          }}
        />
      </header>
      <RunsTable runs={runs} />
      <div className="buttons">
        {before && <Button onClick={() => setBefore(undefined)}>{t("Newest")}</Button>}
        {runs.length === pageSize && <Button onClick={() => setBefore(runs.at(-1)?.id)}>{t("Older")}</Button>}
      </div>
    </>
  );
}
