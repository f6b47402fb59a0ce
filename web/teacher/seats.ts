/** The live grid: seats against activities, blanks and questions. */

import { bodyRow, button, fill, h, headRow, scrolling } from "../shared/dom";
import { type Overview, page, type Seat, tr, type View } from "./data";
import { showStudent } from "./student";

function mark(state: "done" | "tried" | "", text = ""): HTMLElement {
  const [sign, label] = {
    done: ["✓", tr("done")],
    tried: ["…", tr("started")],
    "": ["·", tr("not started")],
  }[state];
  return h(
    "span",
    { class: `fc-state fc-${state || "none"}`, role: "img", "aria-label": `${label} ${text}` },
    text || sign,
  );
}

function row(seat: Seat, questions: string[]): HTMLElement {
  const tasks = page.tasks.map(([key]) =>
    mark(seat.done[key] === "yes" ? "done" : seat.done[key] ? "tried" : ""),
  );
  const answers = questions.map((id) => {
    if (!seat.answers.some((answer) => answer.question === id))
      return mark(seat.drafts.includes(id) ? "tried" : "");
    return mark("done", String(seat.marks[id]?.score ?? ""));
  });
  const open = button(String(seat.seat), () => showStudent(seat.id), {
    "aria-label": tr("Seat {seat}", { seat: seat.seat }),
    id: `seat-${seat.id}`,
  });
  return bodyRow([open, seat.isOnline ? tr("online") : tr("away"), ...tasks, ...answers]);
}

export function seats(): View {
  const body = h("table", { class: "fc-table fc-progress" });
  const hint = h("p", { class: "fc-hint" });
  const draw = (overview: Overview) => {
    const focused = document.activeElement?.id;
    const questions = page.questions.map(({ id }) => id).filter((id) => !overview.off.includes(id));
    const titles = [
      tr("Seat"),
      null,
      ...page.tasks.map(([, title]) => title),
      ...questions.map((id) => tr("Q{number}", { number: id.slice(1) })),
    ];
    fill(
      body,
      headRow(titles),
      h("tbody", {}, ...overview.seats.map((seat) => row(seat, questions))),
    );
    hint.textContent = overview.seats.length
      ? tr(
          "{tick} done, … started, a number is your score. Press a seat for its PIN, and to correct or delete its data.",
          { tick: "✓" },
        )
      : tr("Nobody has joined yet.");
    if (focused?.startsWith("seat-")) document.getElementById(focused)?.focus();
  };
  return { element: h("div", { class: "fc-card" }, scrolling(tr("Seats"), body), hint), draw };
}
