import { type ReactNode, useState } from "react";
import { address, call, type Parameters } from "../api";
import { SecretInput } from "../forms/ValueInput";
import { t, timeText } from "../i18n";
import { stemOf } from "../model/paths";
import { Button, Check, Dialog, Row, Select, TextInput } from "../shell/controls";
import { showDialog } from "../shell/questions";
import { useGet } from "../state/requests";
import { isDocument, useSession } from "../state/session";
import { EngineRow, ParameterRows, type Summary, TableFileRow } from "./startRun";

type TextKey =
  | "cron"
  | "zone"
  | "file"
  | "file_parameter"
  | "after"
  | "after_status"
  | "table_file"
  | "engine"
  | "overlap"
  | "missed"
  | "mail"
  | "webhook";
type NumberKey = "every" | "retries" | "retry_delay" | "time_limit";

export interface Schedule extends Partial<Record<TextKey, string> & Record<NumberKey, number>> {
  name: string;
  document: string;
  parameters?: Parameters;
  paused?: boolean;
  replaces_start?: boolean;
}

export const schedulePath = (name: string): string => `schedules/${encodeURIComponent(name)}`;

const triggers = {
  cron: ["cron", "zone"],
  every: ["every"],
  file: ["file", "file_parameter"],
  after: ["after", "after_status"],
};
const triggerNames = ["cron", "every", "file", "after"] as const;

function ScheduleDialog({ old, onClose }: { old: Schedule; onClose: () => void }): ReactNode {
  const documents = useSession((state) => state.files)
    .filter(isDocument)
    .map(({ path }) => path);
  const zone = old.name ? {} : { zone: new Intl.DateTimeFormat().resolvedOptions().timeZone };
  const [schedule, setSchedule] = useState<Schedule>({ cron: "0 2 * * *", every: 3600, ...zone, ...old });
  const [trigger, setTrigger] = useState<keyof typeof triggers>(triggerNames.find((name) => name in old) ?? "cron");
  const summary = useGet<Summary>(
    schedule.document ? address("document/summary", { path: schedule.document }) : undefined,
  ).data;
  const times = useGet<number[]>(
    trigger === "cron" ? address("cron", { cron: schedule.cron, zone: schedule.zone }) : undefined,
    { delay: 200 },
  );
  const change = (changes: Partial<Schedule>): void => setSchedule({ ...schedule, ...changes });
  const text = (key: TextKey | "document", fallback = "") => ({
    value: schedule[key] ?? fallback,
    onChange: (value: string): void => change({ [key]: value }),
  });
  const number = (key: NumberKey) => ({
    type: "number",
    min: 0,
    value: schedule[key] ?? "",
    onChange: (value: string): void => change({ [key]: value ? Number(value) : undefined }),
  });
  const name = schedule.name || stemOf(schedule.document);
  const save = async (): Promise<void> => {
    const known = await call<{ schedule: Schedule }[]>("GET", "schedules");
    if (!old.name && known.some((one) => one.schedule.name === name))
      throw new Error(t("There is a schedule called {0} already.", name));
    const unused = triggerNames.filter((other) => other !== trigger).flatMap((other) => triggers[other]);
    await call(
      "PUT",
      schedulePath(name),
      Object.fromEntries(
        Object.entries({ ...schedule, name }).filter(([key, value]) => value !== "" && !unused.includes(key)),
      ),
    );
  };
  const adopted = summary?.start_schedule;
  return (
    <Dialog
      title={t("Schedule")}
      isWide
      onClose={onClose}
      isReady={schedule.document !== ""}
      action={[t("Save"), save]}
    >
      <div className="columns">
        <Row label={t("Document")}>
          <Select choices={["", ...documents]} {...text("document")} />
        </Row>
        <Row label={t("Name")}>
          <TextInput
            value={schedule.name}
            placeholder={name}
            disabled={old.name !== ""}
            onChange={(value) => change({ name: value })}
          />
        </Row>
      </div>
      {adopted && !schedule.replaces_start && (
        <p className="question">
          {t("This job's START entry has a schedule of its own.")}{" "}
          <Button
            onClick={() => {
              change({ ...adopted, replaces_start: true });
              setTrigger(adopted.cron ? "cron" : "every");
            }}
          >
            {t("Adopt it")}
          </Button>
        </p>
      )}
      <div className="columns">
        <Row label={t("When")}>
          <Select
            value={trigger}
            choices={[
              ["cron", t("At set times")],
              ["every", t("At an interval")],
              ["file", t("When a file arrives")],
              ["after", t("After another run")],
            ]}
            onChange={(value) => setTrigger(value as typeof trigger)}
          />
        </Row>
        {trigger === "cron" && (
          <Row label={t("Cron expression")} hint={t("minute hour day month weekday")} error={times.error || undefined}>
            <TextInput
              suggestions={["0 2 * * *", "*/15 * * * *", "0 8 * * MON-FRI", "0 0 1 * *", "0 23 L * *"]}
              {...text("cron")}
            />
          </Row>
        )}
        {trigger === "cron" && (
          <Row label={t("Time zone")}>
            <TextInput suggestions={Intl.supportedValuesOf("timeZone")} {...text("zone")} />
          </Row>
        )}
        {trigger === "every" && (
          <Row label={t("Seconds between runs")}>
            <TextInput {...number("every")} />
          </Row>
        )}
        {trigger === "file" && (
          <Row label={t("File pattern")}>
            <TextInput placeholder="inbox/*.csv" {...text("file")} />
          </Row>
        )}
        {trigger === "file" && (
          <Row label={t("Parameter for the file")}>
            <TextInput placeholder="FILE" {...text("file_parameter")} />
          </Row>
        )}
        {trigger === "after" && (
          <Row label={t("After")}>
            <Select choices={["", ...documents]} {...text("after")} />
          </Row>
        )}
        {trigger === "after" && (
          <Row label={t("Status")}>
            <Select
              choices={[
                ["succeeded", t("succeeded")],
                ["failed", t("failed")],
                ["any", t("Any status")],
              ]}
              {...text("after_status", "succeeded")}
            />
          </Row>
        )}
      </div>
      {times.data && (
        <p className="about">
          {t("Next, in this computer's time: {0}", times.data.slice(0, 3).map(timeText).join(" · "))}
        </p>
      )}
      <div className="columns">
        <ParameterRows
          declared={summary?.parameters ?? {}}
          values={schedule.parameters ?? {}}
          onChange={(parameters) => change({ parameters })}
        />
      </div>
      <div className="columns">
        <Row label={t("Mail on failure")}>
          <TextInput placeholder="etl@example.com" {...text("mail")} />
        </Row>
        <Row label={t("Webhook on failure")}>
          <SecretInput {...text("webhook")} />
        </Row>
      </div>
      <EngineRow {...text("engine", "local")} />
      <details className="more">
        <summary>{t("More options")}</summary>
        <TableFileRow {...text("table_file")} />
        <div className="columns">
          <Row label={t("If the last run is still going")}>
            <Select
              choices={[
                ["skip", t("Skip this one")],
                ["wait", t("Wait for it")],
                ["allow", t("Run beside it")],
              ]}
              {...text("overlap", "skip")}
            />
          </Row>
          <Row label={t("Times missed while the server was down")}>
            <Select
              choices={[
                ["once", t("Run once")],
                ["skip", t("Skip them")],
                ["all", t("Run each")],
              ]}
              {...text("missed", "once")}
            />
          </Row>
        </div>
        <div className="columns">
          <Row label={t("Retries")}>
            <TextInput placeholder="0" {...number("retries")} />
          </Row>
          <Row label={t("Seconds before the first retry")}>
            <TextInput placeholder="60" {...number("retry_delay")} />
          </Row>
          <Row label={t("Time limit in seconds")}>
            <TextInput {...number("time_limit")} />
          </Row>
        </div>
        <Check
          label={t("Ignore the schedule of the job's START entry")}
          value={!!schedule.replaces_start}
          onChange={(flag) => change({ replaces_start: flag })}
        />
      </details>
    </Dialog>
  );
}

/** A schedule without a name is a new one. */
export const showScheduleForm = (old: Schedule): Promise<void> =>
  showDialog((close) => <ScheduleDialog old={old} onClose={close} />);
