import type { ReactNode } from "react";
import type { Run } from "../api";
import { durationText, numberText, t, timeText } from "../i18n";

export const runLink = (id: number): string => `#run/${String(id)}`;
export const runsLink = (document: string): string => `#runs/${encodeURIComponent(document)}`;
export const durationOf = ({ started, ended }: Run): number | undefined =>
  started === null ? undefined : (ended ?? Math.max(Date.now(), started)) - started;

export function RunStatus({ run, hasTime }: { run: Run; hasTime?: boolean }): ReactNode {
  const time = hasTime ? durationOf(run) : undefined;
  return (
    <a className="status" data-status={run.status} href={runLink(run.id)}>
      {t(run.status)}
      {time !== undefined && ` · ${durationText(time)}`}
    </a>
  );
}

export function RunsTable({ runs }: { runs: Run[] }): ReactNode {
  if (runs.length === 0) return <p className="empty">{t("No runs.")}</p>;
  return (
    <table className="list">
      <thead>
        <tr>
          <th>{t("Status")}</th>
          <th>{t("Document")}</th>
          <th>{t("Started")}</th>
          <th className="number">{t("Duration")}</th>
          <th className="number">{t("Rows")}</th>
          <th>{t("Started by")}</th>
          <th>{t("Cause")}</th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => {
          const time = durationOf(run);
          return (
            <tr key={run.id}>
              <td>
                <RunStatus run={run} />
              </td>
              <td>
                <a href={runsLink(run.document)}>{run.document}</a>
                {run.kind === "sweep" && <small> · {t("Sweep")}</small>}
              </td>
              <td>
                <a href={runLink(run.id)}>{timeText(run.started ?? run.queued)}</a>
              </td>
              <td className="number">{time !== undefined && durationText(time)}</td>
              <td className="number">{run.row_count !== null && numberText(run.row_count)}</td>
              <td>{run.account ?? run.schedule}</td>
              <td className="cause" title={run.error ?? undefined}>
                {run.error}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
