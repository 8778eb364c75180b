import type { ReactNode } from "react";
import type { StepCounts } from "../api";
import { durationText, numberText, t } from "../i18n";

export function CountsTable({ steps }: { steps: StepCounts[] }): ReactNode {
  const counters = [
    ["read", t("Read")],
    ["written", t("Written")],
    ["input", t("Input")],
    ["output", t("Output")],
    ["updated", t("Updated")],
    ["rejected", t("Rejected")],
  ] as const;
  return (
    <div className="scrolls">
      <table className="list">
        <thead>
          <tr>
            <th>{t("Step")}</th>
            {counters.map(([key, label]) => (
              <th key={key} className="number">
                {label}
              </th>
            ))}
            <th className="number">{t("Own time")}</th>
          </tr>
        </thead>
        <tbody>
          {steps.map((step, index) => (
            <tr key={index}>
              <td>
                {step.name}
                {step.copy > 0 && `.${String(step.copy)}`}
              </td>
              {counters.map(([key]) => (
                <td key={key} className={step[key] === 0 ? "number null" : "number"}>
                  {numberText(step[key])}
                </td>
              ))}
              <td className="number">{durationText(1000 * step.busy_seconds)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
