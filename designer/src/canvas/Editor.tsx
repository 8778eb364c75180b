import { useReactFlow } from "@xyflow/react";
import {
  CalendarClock,
  FileUp,
  History,
  Play,
  Redo2,
  Save,
  Square,
  StickyNote,
  Undo2,
  WandSparkles,
} from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useRef } from "react";
import { call, type Field, type Problem } from "../api";
import { ResultPanel } from "../data/ResultPanel";
import { Inspector } from "../forms/Inspector";
import { t } from "../i18n";
import type { Point } from "../model/dialect";
import { addNote, drawingOf, move, tidyPlaces } from "../model/drawing";
import { lookOf } from "../model/stepLooks";
import { RunStatus, runsLink } from "../pages/runParts";
import { showScheduleForm } from "../pages/ScheduleForm";
import { startRun } from "../pages/startRun";
import { Button, IconButton, Splitter } from "../shell/controls";
import { edit, isDirty, noteRun, redo, save, select, type Tab, tabAt, undo } from "../state/documents";
import { useAnswer, useLiveRun } from "../state/requests";
import { attempt, refreshFiles, useMay } from "../state/session";
import { freePlace, insertStep, uploadAndInsert } from "./actions";
import { Canvas, fit } from "./Canvas";
import { marksOf } from "./marks";
import { addStepEvent } from "./Palette";
import { useShortcuts } from "./shortcuts";

interface Checked {
  problems: Problem[];
  fields: Record<string, Field[]>;
}

const noProblems: Problem[] = [];

export function Editor({ tab }: { tab: Tab }): ReactNode {
  const { path, root, meaning, parameters } = tab;
  const flow = useReactFlow();
  const stage = useRef<HTMLDivElement>(null);
  const upload = useRef<HTMLInputElement>(null);
  const [mayEdit, mayRun] = [useMay("editor"), useMay("operator")];
  const check = useCallback(
    (signal: AbortSignal) => call<Checked>("POST", "check", { path, root: meaning, parameters }, signal),
    [path, meaning, parameters],
  );
  const checked = useAnswer(mayEdit ? check : undefined, { delay: 250 });
  const all = checked.data?.problems ?? noProblems;
  // A job's check also covers its children, whose steps are not on this canvas.
  const problems = useMemo(() => all.filter(({ document = path }) => document.endsWith(path)), [all, path]);
  const live = useLiveRun(tab.run);
  const marks = useMemo(() => marksOf(drawingOf(meaning), problems, live), [meaning, problems, live]);
  const ended = live.run?.ended;
  useEffect(() => {
    if (ended) attempt(refreshFiles());
  }, [ended]);

  const run = useCallback(() => {
    const start = async (): Promise<void> => {
      const started = (await save(path)) && (await startRun(path, tabAt(path)?.parameters));
      if (started) noteRun(path, started.run.id, started.parameters);
    };
    attempt(start());
  }, [path]);
  useShortcuts(path, mayEdit, run);

  const openPlace = useCallback((): Point => {
    const box = stage.current?.getBoundingClientRect() ?? new DOMRect();
    return freePlace(
      tabAt(path)?.root ?? { name: "" },
      flow.screenToFlowPosition({ x: box.left + 70, y: box.top + 130 }),
    );
  }, [flow, path]);
  const reveal = useCallback(
    (place: Point): void => {
      const [{ x, y }, box] = [
        flow.flowToScreenPosition(place),
        stage.current?.querySelector(".canvas")?.getBoundingClientRect(),
      ];
      if (box && (x < box.left || x > box.right - 90 || y < box.top || y > box.bottom - 80))
        void flow.setCenter(place.x - 80, place.y, { zoom: flow.getZoom() });
    },
    [flow],
  );
  useEffect(() => {
    const add = (event: Event): void => {
      const [type, now] = [(event as CustomEvent<string>).detail, tabAt(path)];
      if (!now) return;
      const isSource = lookOf(type).category === "Input" || /^(TableInput|DB_INPUT_TABLE|SPECIAL)$/.test(type);
      const after =
        isSource || now.selection.length !== 1
          ? undefined
          : drawingOf(now.root).steps.find(({ id }) => id === now.selection[0]);
      const place = after ? freePlace(now.root, { x: after.x + 160, y: after.y }) : openPlace();
      insertStep(path, type, place, { after });
      reveal(place);
    };
    addEventListener(addStepEvent, add);
    return () => removeEventListener(addStepEvent, add);
  }, [path, openPlace, reveal]);

  const jumpTo = (name: string): void => {
    const step = drawingOf(root).steps.find((one) => one.name === name);
    if (!step) return;
    select(path, [step.id]);
    reveal(step);
  };
  const tidy = (): void => {
    edit(path, (old) => move(old, tidyPlaces(drawingOf(old))), { isCosmetic: true });
    requestAnimationFrame(() => void flow.fitView(fit));
  };
  const note = (): void => {
    edit(path, (old) => addNote(old, t("Note"), openPlace()), { isCosmetic: true });
    select(
      path,
      drawingOf(tabAt(path)?.root ?? root)
        .notes.slice(-1)
        .map(({ id }) => id),
    );
  };

  return (
    <div className="editor">
      <div className="stage" ref={stage}>
        <div className="toolbar" role="toolbar">
          {mayRun &&
            (live.run && !ended ? (
              <Button
                className="danger"
                icon={Square}
                onClick={() => attempt(call("POST", `runs/${String(tab.run)}/stop`))}
              >
                {t("Stop")}
              </Button>
            ) : (
              <Button className="primary" icon={Play} title="F9" onClick={run}>
                {t("Run")}
              </Button>
            ))}
          {mayEdit && (
            <>
              <Button icon={Save} disabled={!isDirty(tab)} onClick={() => attempt(save(path))}>
                {t("Save")}
              </Button>
              <hr />
              <IconButton icon={Undo2} label={t("Undo")} disabled={tab.past.length === 0} onClick={() => undo(path)} />
              <IconButton
                icon={Redo2}
                label={t("Redo")}
                disabled={tab.future.length === 0}
                onClick={() => redo(path)}
              />
              <hr />
              <IconButton icon={WandSparkles} label={t("Tidy up")} onClick={tidy} />
              <IconButton icon={StickyNote} label={t("Add a note")} onClick={note} />
              <IconButton
                icon={FileUp}
                label={t("Read a file of this computer")}
                onClick={() => upload.current?.click()}
              />
              <input
                ref={upload}
                type="file"
                hidden
                onChange={({ target }) => {
                  if (target.files?.[0]) attempt(uploadAndInsert(path, target.files[0], openPlace()));
                  target.value = "";
                }}
              />
              <hr />
              <IconButton
                icon={CalendarClock}
                label={t("Schedule")}
                onClick={() => attempt(save(path).then(() => showScheduleForm({ name: "", document: path })))}
              />
            </>
          )}
          <IconButton icon={History} label={t("History")} onClick={() => (location.hash = runsLink(path))} />
          <span className="spacer" />
          {live.run && <RunStatus run={live.run} hasTime />}
        </div>
        <Canvas tab={tab} marks={marks} />
        <Splitter name="results-height" edge="bottom" />
        <ResultPanel tab={tab} problems={all} checkError={checked.error} live={live} jumpTo={jumpTo} />
      </div>
      <Splitter name="inspector-width" edge="right" />
      <Inspector tab={tab} problems={problems} fields={checked.data?.fields} />
    </div>
  );
}
