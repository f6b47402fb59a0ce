/** Answers by question: to mark, or with seats hidden, to project. */

import { fill, h, say } from "../shared/dom";
import { parseNumber } from "../shared/format";
import {
  change,
  checkbox,
  lessonText,
  type Overview,
  page,
  type Seat,
  select,
  toggled,
  tr,
  type View,
} from "./data";

function marking(seat: Seat, question: string): HTMLElement {
  const mark = seat.marks[question];
  const score = h("input", {
    type: "text",
    name: "score",
    inputmode: "decimal",
    value: mark?.score ?? "",
  });
  const comment = h("input", {
    type: "text",
    name: "comment",
    maxlength: 2000,
    value: mark?.comment ?? "",
  });
  const status = h("small", { role: "status" });
  const save = async (event: Event) => {
    event.preventDefault();
    const value = score.value.trim() ? parseNumber(score.value) : null;
    if (value !== null && !(value >= 0 && value <= 1000))
      return say(status, tr("Type a score from 0 to 1,000."));
    if (
      await change(
        "PUT",
        `/students/${seat.id}/marks/${question}`,
        { score: value, comment: comment.value },
        status,
      )
    )
      say(status, tr("Saved."));
  };
  const labelled = (text: string, input: HTMLElement) =>
    h("label", {}, h("small", {}, text), input);
  return h(
    "form",
    { class: "fc-marking", onsubmit: save, onchange: save },
    labelled(tr("Score"), score),
    labelled(tr("Comment"), comment),
    h("button", {}, tr("Save")),
    status,
  );
}

export function answers(): View {
  let latest: Overview;
  // Cards stay as answers arrive, so that a comment is never lost while it is being typed.
  const cards = new Map<
    string,
    { element: HTMLElement; texts: HTMLElement; title: HTMLElement; drawn: string }
  >();
  const restart = () => {
    cards.clear();
    fill(list);
    draw(latest);
  };
  const question = select(
    tr("Question"),
    page.questions.map(({ id }) => [id, tr("Q{number}", { number: id.slice(1) })]),
    restart,
  );
  const hide = checkbox(tr("Hide seats and marks, to project"), restart);
  const open = checkbox(tr("Open the model answer to everyone"), (isOpen) =>
    change("PATCH", `/classes/${latest.id}`, {
      opened: toggled(latest.opened, question.input.value, isOpen),
    }),
  );
  const [prompt, count, list] = [
    h("div"),
    h("p", { class: "fc-hint" }),
    h("div", { class: "fc-stack" }),
  ];

  function drawSeat(seat: Seat, id: string): void {
    const own = seat.answers.filter((answer) => answer.question === id);
    let card = cards.get(seat.id);
    if (!card) {
      const [title, texts] = [h("h2"), h("div")];
      const element = hide.input.checked
        ? h("div", { class: "fc-card fc-large" }, texts)
        : h("div", { class: "fc-card" }, title, texts, marking(seat, id));
      card = { element, texts, title, drawn: "" };
      cards.set(seat.id, card);
      list.append(element);
    }
    // Hidden seats go by their answers' random ids, so that the order gives nobody away.
    card.element.style.order = String(
      hide.input.checked ? Number.parseInt(own[0]?.id.slice(-4) ?? "", 36) || 0 : seat.seat,
    );
    say(card.title, tr("Seat {seat}", { seat: seat.seat }));
    if (card.drawn === JSON.stringify(own)) return;
    card.drawn = JSON.stringify(own);
    fill(
      card.texts,
      ...own.map(({ text }, at) =>
        h(
          "p",
          { class: "fc-answer" },
          own.length > 1 && h("small", {}, at ? tr("Later") : tr("First")),
          text,
        ),
      ),
    );
  }

  function draw(overview: Overview): void {
    latest = overview;
    const id = question.input.value;
    const shown = page.questions.find((one) => one.id === id);
    if (shown && prompt.dataset.id !== id) {
      prompt.dataset.id = id;
      fill(
        prompt,
        lessonText(shown.prompt),
        h("details", {}, h("summary", {}, tr("Model answer")), lessonText(shown.modelAnswer)),
      );
    }
    open.input.checked = overview.opened.includes(id);
    const answered = overview.seats.filter((seat) =>
      seat.answers.some((answer) => answer.question === id),
    );
    say(
      count,
      tr("Answered: {count} of {all}.", { count: answered.length, all: overview.seats.length }),
    );
    for (const seat of answered) drawSeat(seat, id);
    for (const [seatId, { element }] of cards) {
      if (answered.some((seat) => seat.id === seatId)) continue;
      element.remove();
      cards.delete(seatId);
    }
  }

  const controls = h("div", { class: "fc-controls" }, question.element, hide.element, open.element);
  return {
    element: h(
      "div",
      { class: "fc-stack" },
      h("div", { class: "fc-card" }, controls, prompt, count),
      list,
    ),
    draw,
  };
}
