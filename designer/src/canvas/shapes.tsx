import {
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  getBezierPath,
  getSmoothStepPath,
  Handle,
  type Node,
  type NodeProps,
  Position,
} from "@xyflow/react";
import { Check, CircleAlert, LoaderCircle, Snail, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { briefText, t } from "../i18n";
import type { HopKind } from "../model/dialect";
import { lookOf } from "../model/stepLooks";

export const stepSize = 44;

export type StepNode = Node<
  { title: string; type: string; isOff: boolean; problem: string; state: string; isSlowest: boolean; copies: string },
  "step"
>;
export type NoteNode = Node<{ text: string }, "note">;
export type HopEdge = Edge<{ kind: HopKind; isOff: boolean; rows: number | undefined; label: string }, "hop">;

export const hopLabel = (kind: HopKind): string =>
  ({
    main: t("Main output"),
    copy: t("Copy"),
    distribute: t("Distribute"),
    error: t("Error"),
    true: t("True"),
    false: t("False"),
    success: t("Success"),
    failure: t("Failure"),
    always: t("Always"),
  })[kind];

function StepShape({ data }: NodeProps<StepNode>): ReactNode {
  const { category, icon: Icon, title } = lookOf(data.type);
  const State = { running: LoaderCircle, true: Check, false: X }[data.state];
  return (
    <div className={data.isOff ? "step off" : "step"} data-category={category} title={data.problem || t(title)}>
      <Handle type="target" position={Position.Left} isConnectableStart={false} />
      <Icon size={22} strokeWidth={1.75} />
      <Handle type="source" position={Position.Right} />
      <span className="title">{data.title}</span>
      {State && (
        <State
          className={`mark ${data.state}`}
          size={18}
          role="img"
          aria-label={data.state === "running" ? t("running") : data.state === "true" ? t("succeeded") : t("failed")}
        />
      )}
      {data.problem && !State && <CircleAlert className="mark false" size={18} role="img" aria-label={data.problem} />}
      {data.isSlowest && (
        <span className="slowest">
          <Snail size={12} />
          {t("Slowest")}
        </span>
      )}
      {data.copies && <span className="copies">×{data.copies}</span>}
    </div>
  );
}

function NoteShape({ data }: NodeProps<NoteNode>): ReactNode {
  return <div className="note">{data.text}</div>;
}

function HopShape(props: EdgeProps<HopEdge>): ReactNode {
  const { data, selected, sourceX, sourceY, targetX, targetY } = props;
  const ends = {
    sourceX,
    sourceY,
    targetX: targetX - 6,
    targetY,
    sourcePosition: Position.Right,
    targetPosition: Position.Left,
  };
  const [path, x, y] =
    targetX > sourceX + 16 ? getBezierPath(ends) : getSmoothStepPath({ ...ends, borderRadius: 14, offset: 22 });
  if (!data) return null;
  const classes = `${data.kind}${data.isOff ? " off" : ""}${selected ? " chosen" : ""}`;
  const text = [data.label, data.rows === undefined ? "" : briefText(data.rows)].filter(Boolean).join(" · ");
  return (
    <g className={`hop ${classes}`}>
      <BaseEdge path={path} interactionWidth={18} />
      <path className="arrow" d={`M${String(targetX + 1)},${String(targetY)} l-9,-4.5 v9 z`} />
      {text && (
        <EdgeLabelRenderer>
          <span
            className={`hop-label ${classes}`}
            style={{ transform: `translate(-50%, -50%) translate(${String(x)}px, ${String(y)}px)` }}
          >
            {text}
          </span>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}

export const nodeTypes = { step: memo(StepShape), note: memo(NoteShape) };
export const edgeTypes = { hop: memo(HopShape) };
