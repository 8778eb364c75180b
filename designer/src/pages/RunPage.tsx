import { Download, Pencil, RotateCcw, SkipForward, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { address, call, download, type Parameters, type Run, statuses } from "../api";
import { stepCounts } from "../canvas/marks";
import { CountsTable } from "../data/CountsTable";
import { LogView } from "../data/LogView";
import { Timeline } from "../data/Timeline";
import { t, timeText } from "../i18n";
import { baseName } from "../model/paths";
import { Alert, Button } from "../shell/controls";
import { open } from "../state/documents";
import { useGet, useLiveRun } from "../state/requests";
import { attempt, useMay } from "../state/session";
import { runLink, runsLink, RunsTable, RunStatus } from "./runParts";

const shown = (parameters: Parameters): [string, string][] =>
  Object.entries(parameters).map(([name, value]) => [name, value.replace(/\$\{secret:[^}]*\}/g, "••••••")]);

function SweepGrid({ sweep }: { sweep: Run }): ReactNode {
  const answer = useGet<Run[]>(address("runs", { sweep: sweep.id, limit: 10_000 }), { every: sweep.ended ? 0 : 1000 });
  const rows = (answer.data ?? []).toSorted((a, b) => (a.position ?? 0) - (b.position ?? 0));
  // The parameter that tells the rows apart best.
  const variety = (name: string): number => new Set(rows.map(({ parameters }) => parameters[name])).size;
  const [key] = shown(rows[0]?.parameters ?? {})
    .filter(([, value]) => !value.includes("•"))
    .map(([name, value]) => ({ name, size: value.length }))
    .sort((a, b) => variety(b.name) - variety(a.name) || a.size - b.size);
  const failed = rows.filter(({ error }) => error);
  return (
    <>
      <div className="buttons">
        {statuses.map(
          (status) =>
            sweep.counts?.[status] && (
              <span key={status} className="status" data-status={status}>
                {t(status)} {sweep.counts[status]}
              </span>
            ),
        )}
      </div>
      <div className="sweep">
        {rows.map((row, index) => (
          <a
            key={row.id}
            href={runLink(row.id)}
            data-status={row.status}
            title={[t(row.status), ...shown(row.parameters).map((pair) => pair.join(" = "))].join("\n")}
          >
            {row.parameters[key?.name ?? ""] ?? index + 1}
          </a>
        ))}
      </div>
      {failed.length > 0 && <RunsTable runs={failed.slice(0, 200)} />}
    </>
  );
}

export function RunPage({ id }: { id: number }): ReactNode {
  const [round, setRound] = useState(0);
  const live = useLiveRun(id, round);
  const mayRun = useMay("operator");
  const { run } = live;
  if (!run) return <Alert text={live.error} />;
  const act = (action: string) => (): void => {
    attempt(
      call<Run>("POST", `runs/${String(id)}/${action}`).then((next) => {
        location.hash = runLink(next.id);
        setRound(round + 1);
      }),
    );
  };
  const [isSweep, isGood] = [run.kind === "sweep", run.status === "succeeded"];
  const mayRepeat = mayRun && run.ended !== null && run.started !== null && run.next_attempt === null;
  const facts: [string, ReactNode][] = [
    [t("Started"), timeText(run.started)],
    [t("Started by"), run.account],
    [t("Schedule"), run.schedule],
    [t("Attempt"), run.attempt > 1 && run.attempt],
    [t("Next attempt"), run.next_attempt && <a href={runLink(run.next_attempt)}>#{run.next_attempt}</a>],
    [t("Sweep"), run.sweep && <a href={runLink(run.sweep)}>#{run.sweep}</a>],
    ...shown(run.parameters),
  ];
  const [steps, files] = [stepCounts(live), run.report?.files_written ?? []];
  return (
    <>
      <header>
        <h1>
          <a href={runsLink(run.document)}>{run.document}</a> <small>#{id}</small> <RunStatus run={run} hasTime />
        </h1>
        <Button icon={Pencil} onClick={() => attempt(open(run.document))}>
          {t("Open")}
        </Button>
        {mayRun && !run.ended && (
          <Button className="danger" icon={Square} onClick={act("stop")}>
            {t("Stop")}
          </Button>
        )}
        {mayRepeat && !isGood && /\.kjb$/i.test(run.document) && (
          <Button icon={SkipForward} onClick={act("resume")}>
            {t("Resume")}
          </Button>
        )}
        {mayRepeat && !(isSweep && isGood) && (
          <Button className="primary" icon={RotateCcw} onClick={act("rerun")}>
            {isSweep ? t("Rerun failed") : t("Run again")}
          </Button>
        )}
      </header>
      <Alert text={run.error ?? live.error} />
      <dl>
        {facts.map(
          ([name, value], index) =>
            value && (
              <div key={index}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {isSweep && <SweepGrid sweep={run} />}
      {live.entries.length > 0 && (
        <>
          <h2>{t("Timeline")}</h2>
          <Timeline entries={live.entries} end={run.ended ?? Date.now()} />
        </>
      )}
      {steps.length > 0 && (
        <>
          <h2>{t("Steps")}</h2>
          <CountsTable steps={steps} />
        </>
      )}
      {files.length > 0 && <h2>{t("Files")}</h2>}
      <div className="buttons">
        {files.slice(0, 200).map((file, number) => (
          <Button
            key={file}
            icon={Download}
            title={file}
            disabled={!mayRun}
            onClick={() => attempt(download(`runs/${String(id)}/files/${String(number)}`, baseName(file)))}
          >
            {baseName(file)}
          </Button>
        ))}
      </div>
      {!isSweep && (
        <>
          <h2>{t("Log")}</h2>
          <LogView lines={live.log} />
        </>
      )}
    </>
  );
}
