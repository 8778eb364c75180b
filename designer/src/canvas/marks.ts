import type { Problem, StepCounts } from "../api";
import type { Drawing, Hop } from "../model/dialect";
import type { LiveRun } from "../state/requests";

/** What the check and the last run say of the steps, by name, and of the hops, by id. */
export interface Marks {
  problems: Map<string, string>;
  states: Map<string, "running" | "true" | "false">;
  rows: Map<string, number>;
  slowest: string;
}

export const stepCounts = ({ run }: LiveRun): StepCounts[] => run?.report?.steps ?? run?.progress?.steps ?? [];

function rowsOn(hop: Hop, hops: Hop[], counts: StepCounts[]): number | undefined {
  const copies = counts.filter(({ name }) => name === hop.to);
  const entering = hops.filter(({ to, isOff }) => to === hop.to && !isOff);
  const sum = (steps: StepCounts[], rows: (step: StepCounts) => number): number | undefined =>
    steps.length > 0 ? steps.reduce((total, step) => total + rows(step), 0) : undefined;
  if (hop.isOff) return undefined;
  if (entering.length === 1) return sum(copies, (step) => step.read);
  // Each copy of a step before it has a port of its own.
  if (!hop.ports && copies[0]?.in.length !== entering.length)
    return sum(
      counts.filter(({ name }) => name === hop.from),
      (step) => step.written,
    );
  return sum(
    copies,
    (step) => step.in.find(({ port }) => port === (hop.ports?.[1] ?? entering.indexOf(hop)))?.rows ?? 0,
  );
}

export function marksOf({ hops }: Drawing, problems: Problem[], live: LiveRun): Marks {
  const counts = stepCounts(live);
  const noticeable = 0.05;
  const slowest = counts.toSorted((a, b) => b.busy_seconds - a.busy_seconds)[0];
  const entries = live.entries.filter(({ depth }) => depth === 0);
  return {
    problems: new Map([...(live.run?.report?.errors ?? []), ...problems].map(({ where, message }) => [where, message])),
    states: new Map(
      entries.map(({ name, result }) => [
        name,
        result === undefined ? (live.run?.ended ? "false" : "running") : result ? "true" : "false",
      ]),
    ),
    rows: new Map(
      (counts.length > 0 ? hops : []).flatMap((hop) => {
        const rows = rowsOn(hop, hops, counts);
        return rows === undefined ? [] : [[hop.id, rows]];
      }),
    ),
    slowest: slowest && counts.length > 1 && slowest.busy_seconds > noticeable ? slowest.name : "",
  };
}
