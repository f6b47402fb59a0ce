/** Fields that keep what is typed, and say at once whether it is right. */

import { h, set, uniqueId } from "../shared/dom";
import { parseNumber } from "../shared/format";
import type { Lesson } from "./data";

export interface Checked {
  element: HTMLElement;
  /** NaN while it is empty or no number. */
  value(): number;
  /** Shows the verdict, or none while nothing is typed, and returns whether it is right. */
  judge(isRight: boolean | null): boolean;
}

export function checked(
  { work, tr }: Lesson,
  key: string,
  label: string,
  changed: () => void,
): Checked {
  const [id, verdictId] = [uniqueId(), uniqueId()];
  const verdict = h("span", { id: verdictId, class: "fc-verdict", "aria-live": "polite" });
  const input = h("input", {
    id,
    name: key,
    type: "text",
    inputmode: "decimal",
    autocomplete: "off",
    maxlength: 20,
    value: work.get(key),
    "aria-describedby": verdictId,
    oninput() {
      work.set(key, input.value);
      changed();
    },
  });
  return {
    element: h("div", { class: "fc-field" }, h("label", { for: id }, label), input, verdict),
    value: () => parseNumber(input.value.replace("%", "")),
    judge(isRight) {
      const shown = input.value.trim() ? isRight : null;
      verdict.textContent = shown === null ? "" : shown ? `✓ ${tr("Right")}` : `✗ ${tr("Not yet")}`;
      set(verdict, { "data-right": shown === null ? undefined : String(shown) });
      return shown === true;
    },
  };
}

/** To one decimal in per cent, as the board shows it, or as a plain fraction. */
export function isShare(typed: number, share: number): boolean {
  return (
    Math.abs(typed - share * 100) <= 0.0501 || (typed <= 1 && Math.abs(typed - share) <= 0.000501)
  );
}

/** Records progress for a teacher to see. Nothing is recorded until something has been tried. */
export function record({ work }: Lesson, name: string, isTried: boolean, isDone: boolean): void {
  const key = `done.${name}`;
  if (isTried || work.get(key)) work.set(key, isDone ? "yes" : "no");
}

export function choices(
  name: string,
  options: [value: string, ...label: (Node | string)[]][],
  chosen: string,
  pick: (value: string) => void,
) {
  const labels = options.map(([value, ...label]) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        autocomplete: "off",
        name,
        value,
        checked: value === chosen,
        onchange: () => pick(value),
      }),
      ...label,
    ),
  );
  return h("div", { class: "fc-choices" }, ...labels);
}
