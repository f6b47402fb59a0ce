/** The three activities at the board. Each is checked against the counted cells. */

import type { Cells } from "../board/data";
import { metric } from "../board/metrics";
import { winners } from "../board/thresholds";
import { h } from "../shared/dom";
import { percent } from "../shared/format";
import { type Checked, checked, choices, isShare, record } from "./checked";
import type { Lesson } from "./data";

const CELLS = ["tp", "fp", "fn", "tn"] as const;
const THRESHOLDS = [55, 65, 78];
const MOST_MISSED = 3;

const share = (name: string, cells: Cells) => metric(name, cells, { fn: 1, fp: 1 });
const feedback = () => h("p", { class: "fc-feedback", role: "status" });
const row = (fields: Checked[]) =>
  h("div", { class: "fc-answers" }, ...fields.map((field) => field.element));
const isTried = (fields: Checked[]) => fields.some((field) => !Number.isNaN(field.value()));

function cellsAt(lesson: Lesson, field: Checked): Cells | null {
  return Number.isNaN(field.value()) ? null : lesson.screening.typed(String(field.value())).cells;
}

export function readThree(lesson: Lesson): HTMLElement {
  const { tr, work } = lesson;
  const check = () => {
    const states = parts.map((part) => part.check());
    record(
      lesson,
      "activity-1",
      parts.some((part) => isTried(part.fields)),
      states.every(Boolean),
    );
  };
  const parts = THRESHOLDS.map((threshold) => {
    const { cells } = lesson.screening.typed(String(threshold));
    const key = (name: string) => `activity-1.${threshold}.${name}`;
    const counts = CELLS.map(
      (cell) => [checked(lesson, key(cell), cell.toUpperCase(), check), cells[cell]] as const,
    );
    const shares = Object.entries({ accuracy: tr("Accuracy (%)"), recall: tr("Recall (%)") }).map(
      ([name, label]) => [checked(lesson, key(name), label, check), share(name, cells)] as const,
    );
    const fields = [...counts, ...shares].map(([field]) => field);
    const thought = feedback();
    const usable = choices(
      key("usable"),
      [
        ["yes", tr("Yes")],
        ["no", tr("No")],
      ],
      work.get(key("usable")),
      (value) => {
        work.set(key("usable"), value);
        check();
      },
    );
    const question = h("fieldset", {}, h("legend", {}, tr("Could a clinic use it?")), usable);
    return {
      fields,
      element: h(
        "fieldset",
        { class: "fc-part" },
        h("legend", {}, tr("Threshold {threshold}", { threshold })),
        row(fields),
        question,
        thought,
      ),
      check() {
        const right = [
          ...counts.map(([field, count]) => field.judge(field.value() === count)),
          ...shares.map(([field, value]) => field.judge(isShare(field.value(), value))),
        ].every(Boolean);
        const isJudged = Boolean(work.get(key("usable")));
        thought.textContent = !isJudged
          ? ""
          : cells.fn < cells.tp / 2
            ? tr(
                "It finds most of the ill, so a clinic could use it, if it can give the well people it flags a second test.",
              )
            : tr(
                "It sends half or more of the ill home as well. However accurate it looks, a clinic could hardly use it.",
              );
        return right && isJudged;
      },
    };
  });
  check();
  return h("div", { class: "fc-card" }, ...parts.map((part) => part.element));
}

export function comeDown(lesson: Lesson): HTMLElement {
  const { tr } = lesson;
  const best = winners(lesson.screening.candidates, (c) =>
    c.fn <= MOST_MISSED ? -c.fp : Number.NaN,
  )[0]?.cells as Cells;
  const said = feedback();
  const check = () => {
    const cells = cellsAt(lesson, threshold);
    const isBest = cells?.fp === best.fp && cells.fn === best.fn;
    const right = [
      threshold.judge(isBest),
      alarms.judge(alarms.value() === best.fp),
      accuracy.judge(isShare(accuracy.value(), share("accuracy", best))),
    ];
    if (!cells) said.textContent = "";
    else if (isBest)
      said.textContent = tr(
        "Yes: here {fn} are missed, and no threshold does that with fewer false alarms.",
        { fn: cells.fn },
      );
    else if (cells.fn > MOST_MISSED)
      said.textContent = tr("That misses {fn}. Come down further.", { fn: cells.fn });
    else
      said.textContent = tr(
        "That meets the limit, but you went too far down: it has {fp} false alarms.",
        { fp: cells.fp },
      );
    record(lesson, "activity-2", isTried(fields), right.every(Boolean));
  };
  const threshold = checked(lesson, "activity-2.threshold", tr("Threshold"), check);
  const alarms = checked(lesson, "activity-2.fp", "FP", check);
  const accuracy = checked(lesson, "activity-2.accuracy", tr("Accuracy (%)"), check);
  const fields = [threshold, alarms, accuracy];
  check();
  return h("div", { class: "fc-card" }, row(fields), said);
}

export function findPair(lesson: Lesson): HTMLElement {
  const { tr } = lesson;
  const said = feedback();
  const check = () => {
    const [a, b] = fields.map((field) => cellsAt(lesson, field));
    const isRight =
      a && b ? (share("accuracy", a) - share("accuracy", b)) * (a.fn - b.fn) > 0 : null;
    const figures = fields.map((field) => {
      field.judge(isRight);
      const cells = cellsAt(lesson, field);
      const values = cells && {
        threshold: field.value(),
        accuracy: percent(share("accuracy", cells)),
        fn: cells.fn,
      };
      return values ? tr("At {threshold}: accuracy {accuracy}, {fn} missed.", values) : "";
    });
    const verdict = isRight
      ? tr("The more accurate one misses more!")
      : tr("Here the more accurate one does not miss more. Try another pair.");
    said.textContent = [...figures, isRight === null ? "" : verdict].join(" ").trim();
    record(lesson, "activity-3", isTried(fields), isRight === true);
  };
  const fields = [
    checked(lesson, "activity-3.first", tr("One threshold"), check),
    checked(lesson, "activity-3.second", tr("Another threshold"), check),
  ];
  check();
  return h("div", { class: "fc-card" }, row(fields), said);
}
