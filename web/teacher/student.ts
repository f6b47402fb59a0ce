/** One student's PIN and data, to look up, correct or delete. */

import { button, fill, h } from "../shared/dom";
import { field } from "../shared/field";
import { alertBox, api, change, describe, type Seat, tr } from "./data";

type Detail = Seat & { pin: string; fields: Record<string, string> };

export function showStudent(id: string): void {
  const path = `/students/${id}`;
  const problem = h("p", { class: "fc-problem", role: "alert" });
  const dialog = h("dialog", {
    class: "fc-card fc-student",
    "aria-label": tr("A student's data"),
    onclose: () => dialog.remove(),
  });
  const apply = async (method: string, to: string, body?: unknown) =>
    (await change(method, path + to, body, problem)) && draw();

  function editor(
    label: string,
    text: string,
    save: (text: string) => unknown,
    remove: () => unknown,
  ): HTMLElement {
    const box = h("textarea", { rows: Math.min(8, 1 + text.split("\n").length) }, text);
    const erase = () => confirm(tr("Delete this text for good?")) && remove();
    return h(
      "div",
      { class: "fc-editor" },
      h("label", {}, h("small", {}, label), box),
      button(tr("Save"), () => save(box.value)),
      button(tr("Delete"), erase),
    );
  }

  async function draw(): Promise<void> {
    const student = await api<Detail>("GET", path);
    const move = () =>
      apply("PATCH", "", { seat: Number(seat.input.value.normalize("NFKC")) || 0 });
    const seat = field(tr("Seat number"), String(student.seat), {
      name: "seat",
      accept: () => undefined,
      after: button(tr("Move"), move),
    });
    const reset = () =>
      confirm(tr("Give this seat a new PIN? Its devices will be signed out.")) &&
      apply("POST", "/pin");
    const remove = async () => {
      if (!confirm(tr("Delete everything of seat {seat} for good?", { seat: student.seat })))
        return;
      if (await change("DELETE", path, undefined, problem)) dialog.close();
    };
    const answers = student.answers.map(({ id, question, text }) =>
      editor(
        tr("Q{number}", { number: question.slice(1) }),
        text,
        (text) => apply("PUT", `/answers/${id}`, { text }),
        () => apply("DELETE", `/answers/${id}`),
      ),
    );
    const typed = Object.entries(student.fields)
      .filter(([, text]) => text)
      .map(([key, text]) => {
        const write = (value: string) => apply("PATCH", "", { fields: { [key]: value } });
        return editor(key, text, write, () => write(""));
      });
    fill(
      dialog,
      h(
        "h2",
        {},
        tr("Seat {seat}", { seat: student.seat }),
        " · PIN ",
        h("b", { "data-pin": true }, student.pin),
      ),
      h(
        "div",
        { class: "fc-buttons" },
        button(tr("Close"), () => dialog.close()),
        button(tr("Reset the PIN"), reset),
        button(tr("Delete this student"), remove),
      ),
      problem,
      seat.element,
      ...answers,
      h("details", {}, h("summary", {}, tr("Drafts, code and everything else typed")), ...typed),
    );
  }

  draw().then(
    () => document.body.appendChild(dialog).showModal(),
    (error) => alertBox.replaceChildren(describe(error)),
  );
}
