/** Each cell has a shape as well as a colour: errors are angular, and right calls are round. */

import { svg } from "../shared/dom";
import type { Cells } from "./data";

export type CellName = Exclude<keyof Cells, "amounts">;

export function shape(cell: CellName, radius: number): string {
  const r = (factor: number) => (radius * factor).toFixed(1);
  if (cell === "fn") return `m${r(-1)} ${r(-1)}l${r(2)} ${r(2)}m0 ${r(-2)}l${r(-2)} ${r(2)}`;
  if (cell === "fp") return `m0 ${r(-1.25)}l${r(1.2)} ${r(2.1)}h${r(-2.4)}z`;
  const arc = `a${r(1)} ${r(1)} 0 1 0`;
  return `m${r(-1)} 0${arc} ${r(2)} 0${arc} ${r(-2)} 0`;
}

export function icon(cell: CellName): SVGElement {
  return svg(
    "svg",
    { viewBox: "-7 -7 14 14", class: "fc-icon", "aria-hidden": "true" },
    svg("path", { d: `M0 0${shape(cell, 4.5)}`, class: `fc-mark fc-${cell}` }),
  );
}
