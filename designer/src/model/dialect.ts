import type { Kind, StepType } from "../api";
import type { El } from "./xml";

export interface Point {
  x: number;
  y: number;
}

export interface Step extends Point {
  id: string;
  /** As problems, counters and logs call it. */
  name: string;
  title: string;
  type: string;
  isOff: boolean;
  el: El;
}

export type HopKind = "main" | "copy" | "distribute" | "error" | "true" | "false" | "success" | "failure" | "always";

export interface Hop {
  id: string;
  from: string;
  to: string;
  kind: HopKind;
  isOff: boolean;
  /** Of a graph's edge. */
  ports?: [from: number, to: number];
  el: El;
}

export interface Note extends Point {
  id: string;
  text: string;
  el: El;
}

export interface Drawing {
  steps: Step[];
  hops: Hop[];
  notes: Note[];
}

export type Types = (id: string) => StepType | undefined;

/** How one kind of document holds a drawing. Functions that take the root return the new root. */
export interface Dialect {
  kind: Kind;
  extension: string;
  paths: Record<"steps" | "hops" | "notes" | "parameters" | "connections", string>;
  /** Inside a step, a note, a parameter and a connection. */
  tags: Record<"x" | "y" | "noteX" | "noteY" | "noteText" | "name" | "parameterValue", string>;
  /** Canvas pixels for each of the document's: its own designer draws smaller steps. */
  scale: number;
  blank(name: string): El;
  blankNote: El;
  steps(root: El): Omit<Step, "x" | "y">[];
  hops(root: El, steps: Step[]): Hop[];
  /** A step that is called `title`, or the like if that is taken. `model` is one to copy. */
  newStep(type: string, title: string, others: Step[], model?: El): El;
  connect(root: El, from: Step, to: Step, model?: Hop): El;
  rename(root: El, step: Step, title: string, types: Types): El;
  /** Removes what else refers to a hop that goes. */
  forgetHop(root: El, hop: Hop): El;
  hopKinds(from: Step, types: Types): HopKind[];
  setHopKind(root: El, hop: Hop, kind: HopKind): El;
}
