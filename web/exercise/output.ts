/** What the program prints, always as text. */

import { type Child, fill, h } from "../shared/dom";

const HANGUL = /([가-힣]+)/;

/** Few fonts make Hangul exactly two columns wide, as a console does and a table's head needs. */
function aligned(line: string): Child[] {
  if (line.length > 200 || !/\S {2}/.test(line)) return [line];
  return line.split(HANGUL).map((part, at) => {
    if (at % 2 === 0) return part;
    const span = h("span", {}, part);
    span.style.width = `${2 * part.length}ch`;
    return span;
  });
}

export function createOutput(label: string, placeholder: string) {
  const text = h("pre", {
    class: "fc-ex-output",
    tabindex: 0,
    role: "group",
    "aria-label": label,
    "data-placeholder": placeholder,
  });
  let waiting = "";

  function flush(): void {
    if (!waiting) return;
    const lines = waiting.split(/^/m);
    waiting = "";
    text.append(fill(h("samp"), ...lines.flatMap(aligned)));
  }

  return {
    element: h("div", { class: "fc-ex-result" }, h("p", { class: "fc-ex-summary" }, label), text),
    flush,
    /** Gathered for a frame, so that a flood does not lay the page out for each line. */
    add(more: string): void {
      if (!waiting) requestAnimationFrame(flush);
      waiting += more;
    },
    clear(): void {
      waiting = "";
      fill(text);
    },
  };
}
