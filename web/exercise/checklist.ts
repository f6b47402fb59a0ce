/** The six blanks, each with its verdict and hint. */

import type { Fields } from "../lesson/work";
import { button, fill, h, say, set } from "../shared/dom";
import type { Translate } from "../shared/words";
import { hint } from "./explain";
import { BLANKS, type Blank, type Checks, type Verdict } from "./protocol";

const CELLS = ["TP", "FP", "FN", "TN"];
const ARGUMENTS: Partial<Record<Blank, string[]>> = {
  flag: ["score", "threshold"],
  rescale: ["score", "lowest", "highest"],
  loss: ["FP", "FN", "miss_cost", "alarm_cost"],
};

function example(blank: Blank, { example }: Verdict, tr: Translate): HTMLElement | undefined {
  if (!example) return;
  const names = ARGUMENTS[blank] ?? CELLS;
  const given = example.case.map((value, at) => `${names[at]}=${value}`).join(", ");
  const { got, wanted } = example;
  return h(
    "small",
    {},
    tr("With {given}: yours gives {got}, and it should be {wanted}.", { given, got, wanted }),
  );
}

export function createChecklist(fields: Fields, tr: Translate, goTo: (number: number) => void) {
  const titles: Record<Blank, string> = {
    precision: tr("Precision"),
    recall: tr("Recall"),
    f1: "F1",
    flag: tr("Positive or not"),
    rescale: tr("Min-max scaling"),
    loss: tr("Total loss"),
  };
  const summary = h("p", { class: "fc-ex-summary", role: "status" });
  const note = h("p", { class: "fc-hint fc-ex-note" });
  const rows = BLANKS.map((blank, at) => {
    const [mark, words] = [h("span", { class: "fc-ex-mark", "aria-hidden": "true" }), h("div")];
    const title = button(`${at + 1}. ${titles[blank]}`, () => goTo(at + 1));
    return { blank, mark, words, item: h("li", { "data-blank": blank }, mark, title, words) };
  });

  function draw(verdictOf: (blank: Blank) => Verdict | undefined): void {
    let right = 0;
    for (const { blank, mark, words, item } of rows) {
      const verdict = verdictOf(blank);
      const code = verdict?.code ?? "unchecked";
      const state = code === "right" ? code : !verdict || code === "unfilled" ? "open" : "wrong";
      if (state === "right") right++;
      set(item, { "data-state": state, "data-code": code });
      say(mark, { right: "✓", wrong: "!", open: "" }[state]);
      fill(words, verdict && hint(verdict, tr), verdict && example(blank, verdict, tr));
    }
    say(
      summary,
      right === BLANKS.length
        ? tr("All six blanks are right!")
        : tr("{right} of 6 blanks right", { right }),
    );
  }

  function record(checks?: Checks): void {
    draw((blank) => checks?.blanks[blank]);
    for (const { blank, item } of rows) {
      fields.set(`done.blank.${blank}`, item.dataset.state === "right" ? "yes" : "no");
    }
    say(
      note,
      checks?.countsRight === false
        ? tr(
            "confusion no longer counts the cells rightly. Each pair is (actual, predicted), and the result is TP, FP, FN, TN.",
          )
        : "",
    );
  }

  draw((blank) => (fields.get(`done.blank.${blank}`) === "yes" ? { code: "right" } : undefined));
  say(
    note,
    tr("Press a name to go to its blank. Run checks all six, even if some are still empty."),
  );
  const list = h("ul", {}, ...rows.map((row) => row.item));
  return {
    element: h("div", { class: "fc-ex-checks" }, summary, list, note),
    /** With no checks, every blank is open again. */
    record,
    markStale: () => say(note, tr("The code has changed. Run it to check the blanks again.")),
  };
}
