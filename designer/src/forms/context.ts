import { createContext, useContext } from "react";
import type { Field, Problem } from "../api";

/** What the form of a step knows of its surroundings. */
export interface FormContext {
  type: string;
  fields: Field[];
  steps: string[];
  connections: string[];
  /** The files of the served folder, as this document would name them. */
  files: string[];
  problems: Problem[];
  /** By table, once a connection has been asked. */
  tables: string[];
}

export const Surroundings = createContext<FormContext>({
  type: "",
  fields: [],
  steps: [],
  connections: [],
  files: [],
  problems: [],
  tables: [],
});
export const useSurroundings = (): FormContext => useContext(Surroundings);
