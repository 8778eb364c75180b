import { Background, Controls, type EdgeChange, type NodeChange, ReactFlow, useReactFlow } from "@xyflow/react";
import { type DragEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { t } from "../i18n";
import type { Point } from "../model/dialect";
import { canConnect, dialectOf, drawingOf, move } from "../model/drawing";
import { get } from "../model/xml";
import { fileType } from "../shell/FileTree";
import { edit, select, type Tab, tabAt } from "../state/documents";
import { attempt, typesOf, useMay } from "../state/session";
import { connect, insertFile, insertStep, openChild, uploadAndInsert } from "./actions";
import type { Marks } from "./marks";
import { stepType } from "./Palette";
import { edgeTypes, type HopEdge, hopLabel, nodeTypes, type NoteNode, type StepNode, stepSize } from "./shapes";

type AnyNode = StepNode | NoteNode;

export const fit = { maxZoom: 1, padding: "64px" } as const;
const grid: [number, number] = [10, 10];
const multiSelectKeys = ["Shift", "Control", "Meta"];

/** Keeps the objects that have not changed, so that a drag draws only what moves. */
function useStable<T extends { id: string }>(items: T[]): T[] {
  const known = useRef(new Map<string, [string, T]>());
  return useMemo(() => {
    const entries = items.map((item): [string, [string, T]] => {
      const [text, old] = [JSON.stringify(item), known.current.get(item.id)];
      return [item.id, old?.[0] === text ? old : [text, item]];
    });
    known.current = new Map(entries);
    return entries.map(([, [, item]]) => item);
  }, [items]);
}

export function Canvas({ tab: { path, root, selection }, marks }: { tab: Tab; marks: Marks }): ReactNode {
  const flow = useReactFlow();
  const mayEdit = useMay("editor");
  const drawing = drawingOf(root);
  const [dragged, setDragged] = useState<ReadonlyMap<string, Point>>(new Map());
  const [sizes, setSizes] = useState<ReadonlyMap<string, { width: number; height: number }>>(new Map());
  const [fitsAtFirst] = useState(drawing.steps.length > 1);

  const nodes = useStable(
    useMemo(() => {
      const types = typesOf(dialectOf(root).kind);
      const common = ({ id, x, y }: Point & { id: string }) => {
        const measured = sizes.get(id);
        return {
          id,
          position: dragged.get(id) ?? { x, y },
          selected: selection.includes(id),
          ...(measured && { measured }),
        };
      };
      const steps = drawing.steps.map((step): AnyNode => {
        const { name, title, isOff } = step;
        const copies = get(step.el, "copies").replace(/^1$/, "");
        const data = {
          title,
          type: types(step.type)?.ids[0] ?? step.type,
          isOff,
          copies,
          problem: marks.problems.get(name) ?? "",
          state: marks.states.get(name) ?? "",
          isSlowest: marks.slowest === name,
        };
        return { ...common(step), type: "step", width: stepSize, height: stepSize, ariaLabel: title, data };
      });
      return [
        ...drawing.notes.map((note): AnyNode => ({ ...common(note), type: "note", data: { text: note.text } })),
        ...steps,
      ];
    }, [root, drawing, dragged, sizes, selection, marks]),
  );
  const edges = useStable(
    useMemo(() => {
      const titles = new Map(drawing.steps.map(({ id, title }) => [id, title]));
      return drawing.hops.map(({ id, from, to, kind, isOff, ports }): HopEdge => {
        const label = ports?.some((port) => port > 0)
          ? ports.join(" → ")
          : kind === "main" || kind === "always"
            ? ""
            : hopLabel(kind);
        const ariaLabel = `${titles.get(from) ?? ""} → ${titles.get(to) ?? ""}`;
        return {
          id,
          source: from,
          target: to,
          type: "hop",
          selected: selection.includes(id),
          ariaLabel,
          data: { kind, isOff, label, rows: marks.rows.get(id) },
        };
      });
    }, [drawing, selection, marks]),
  );

  const apply = (changeset: Iterable<NodeChange<AnyNode> | EdgeChange<HopEdge>>): void => {
    const changes = [...changeset];
    const chosen = new Set(tabAt(path)?.selection);
    const places = new Map<string, Point>();
    for (const change of changes) {
      if (change.type === "select") chosen[change.selected ? "add" : "delete"](change.id);
      if (change.type === "position" && change.position) places.set(change.id, change.position);
    }
    const measured = changes.flatMap((change) =>
      change.type === "dimensions" && change.dimensions ? [[change.id, change.dimensions] as const] : [],
    );
    if (measured.length > 0) setSizes((old) => new Map([...old, ...measured]));
    if (changes.some(({ type }) => type === "select")) select(path, [...chosen]);
    if (places.size === 0) return;
    const isDragging = changes.some((change) => change.type === "position" && change.dragging);
    setDragged(isDragging ? places : new Map());
    if (!isDragging) edit(path, (old) => move(old, places), { isCosmetic: true, group: [...places.keys()].join() });
  };

  const drop = (event: DragEvent): void => {
    event.preventDefault();
    const place = flow.screenToFlowPosition({ x: event.clientX - stepSize / 2, y: event.clientY - stepSize / 2 });
    const [type, known, [file]] = [
      event.dataTransfer.getData(stepType),
      event.dataTransfer.getData(fileType),
      event.dataTransfer.files,
    ];
    if (!mayEdit) return;
    if (type) insertStep(path, type, place);
    else if (known) attempt(insertFile(path, known, place));
    else if (file) attempt(uploadAndInsert(path, file, place));
  };

  return (
    <div className="canvas" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <ReactFlow<AnyNode, HopEdge>
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={apply}
        onEdgesChange={apply}
        onConnect={({ source, target }) => connect(path, source, target)}
        isValidConnection={({ source, target }) => canConnect(root, source, target)}
        onNodeDoubleClick={(_, { id }) => openChild(path, id)}
        nodesDraggable={mayEdit}
        nodesConnectable={mayEdit}
        connectionRadius={56}
        deleteKeyCode={null}
        multiSelectionKeyCode={multiSelectKeys}
        zoomOnDoubleClick={false}
        snapToGrid
        snapGrid={grid}
        minZoom={0.15}
        fitView={fitsAtFirst}
        fitViewOptions={fit}
      >
        <Background gap={20} />
        <Controls showInteractive={false} fitViewOptions={fit} />
      </ReactFlow>
      {drawing.steps.length === 0 && (
        <p className="hint">{t("Drop a CSV or Excel file here, or add a step from the list on the left.")}</p>
      )}
    </div>
  );
}
