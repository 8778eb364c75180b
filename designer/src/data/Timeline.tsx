import type { ReactNode } from "react";
import type { Entry } from "../api";
import { durationText, t } from "../i18n";

/** When each entry of a job ran, with those of its child jobs set in. */
export function Timeline({ entries, end }: { entries: Entry[]; end: number }): ReactNode {
  const most = 1000;
  const shown = entries.slice(-most);
  const start = shown[0]?.start ?? end;
  const share = (time: number): string => `${String((100 * time) / Math.max(end - start, 1))}%`;
  return (
    <div className="timeline scrolls">
      {entries.length > most && <p className="empty">{t("The last {0} entries", most)}</p>}
      {shown.map((entry) => {
        const time = (entry.end ?? end) - entry.start;
        return (
          <div key={entry.id} title={entry.document}>
            <span style={{ paddingLeft: 14 * entry.depth }}>{entry.name}</span>
            <span className="track">
              <span
                data-status={entry.result === undefined ? "running" : entry.result ? "succeeded" : "failed"}
                style={{ left: share(entry.start - start), width: share(time) }}
              />
            </span>
            <span className="number">{durationText(time)}</span>
          </div>
        );
      })}
    </div>
  );
}
