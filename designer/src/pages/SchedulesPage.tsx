import { CirclePause, CirclePlay, Download, Pencil, Play, Plus, Trash2, Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { call, download, type Run } from "../api";
import { durationText, t, timeText } from "../i18n";
import { Alert, Button, IconButton } from "../shell/controls";
import { confirmed } from "../shell/questions";
import { useGet } from "../state/requests";
import { attempt, useMay } from "../state/session";
import { runsLink, RunStatus } from "./runParts";
import { type Schedule, schedulePath, showScheduleForm } from "./ScheduleForm";

function whenOf({ cron, zone, every, file, after }: Schedule): ReactNode {
  if (cron)
    return (
      <>
        <code>{cron}</code> <small>{zone}</small>
      </>
    );
  return every
    ? t("Every {0}", durationText(1000 * every))
    : file
      ? t("When {0} arrives", file)
      : t("After {0}", after ?? "");
}

export function SchedulesPage(): ReactNode {
  const { data, error, reload } = useGet<{ schedule: Schedule; next: number[]; last: Run | null }[]>("schedules", {
    every: 2000,
  });
  const [mayEdit, mayRun] = [useMay("editor"), useMay("operator")];
  const upload = useRef<HTMLInputElement>(null);
  const then = (work: () => Promise<unknown>) => (): void => attempt(work().then(reload));
  const remove = async (name: string): Promise<unknown> =>
    (await confirmed(t("Remove the schedule {0}?", name), t("Remove"))) && call("DELETE", schedulePath(name));
  return (
    <>
      <header>
        <h1>{t("Schedules")}</h1>
        <Button icon={Download} onClick={then(() => download("schedule-file", "schedules.json"))}>
          {t("Export")}
        </Button>
        {mayEdit && (
          <Button icon={Upload} onClick={() => upload.current?.click()}>
            {t("Import")}
          </Button>
        )}
        <input
          ref={upload}
          type="file"
          accept=".json"
          hidden
          onChange={({ target }) => {
            then(() => call("PUT", "schedule-file", target.files?.[0]).finally(() => (target.value = "")))();
          }}
        />
        {mayEdit && (
          <Button className="primary" icon={Plus} onClick={then(() => showScheduleForm({ name: "", document: "" }))}>
            {t("New schedule")}
          </Button>
        )}
      </header>
      <Alert text={error} />
      {data?.length === 0 && <p className="empty">{t("Nothing is scheduled.")}</p>}
      {!!data?.length && (
        <table className="list">
          <thead>
            <tr>
              <th>{t("Name")}</th>
              <th>{t("Document")}</th>
              <th>{t("When")}</th>
              <th>{t("Next")}</th>
              <th>{t("Last run")}</th>
              <th />
            </tr>
          </thead>
          <tbody>
            {data.map(({ schedule, next, last }) => {
              const { name, document, paused } = schedule;
              return (
                <tr key={name}>
                  <td>
                    <b>{name}</b>
                  </td>
                  <td>
                    <a href={runsLink(document)}>{document}</a>
                  </td>
                  <td>{whenOf(schedule)}</td>
                  <td title={next.map(timeText).join("\n")}>{paused ? t("Paused") : timeText(next[0] ?? null)}</td>
                  <td>
                    {last && (
                      <>
                        <RunStatus run={last} /> <small>{timeText(last.queued)}</small>
                      </>
                    )}
                  </td>
                  <td className="tools">
                    {mayRun && (
                      <IconButton
                        icon={Play}
                        label={t("Run now")}
                        onClick={then(() => call("POST", `${schedulePath(name)}/run`))}
                      />
                    )}
                    {mayEdit && (
                      <>
                        <IconButton
                          icon={paused ? CirclePlay : CirclePause}
                          label={paused ? t("Continue") : t("Pause")}
                          onClick={then(() => call("PUT", schedulePath(name), { ...schedule, paused: !paused }))}
                        />
                        <IconButton icon={Pencil} label={t("Edit")} onClick={then(() => showScheduleForm(schedule))} />
                        <IconButton icon={Trash2} label={t("Remove")} onClick={then(() => remove(name))} />
                      </>
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
    </>
  );
}
