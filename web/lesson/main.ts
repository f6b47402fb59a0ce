/** The offline lesson. */

import { button, fill, h } from "../shared/dom";
import { field } from "../shared/field";
import { translator } from "../shared/words";
import { type LessonData, readData } from "./data";
import { loadButton, saveButton } from "./keeping";
import { mountLesson, workBar } from "./lesson";
import { LocalWork } from "./local";

const data = readData<LessonData>();
const tr = translator(data.words);
const work = new LocalWork(data.modelAnswers, tr);

const seat = field(tr("Seat number"), work.get("seat"), {
  name: "seat",
  accept(typed) {
    const text = typed.normalize("NFKC").trim();
    if (!/^([1-9]\d{0,2})?$/.test(text)) return tr("Type a number from 1 to 999.");
    work.set("seat", text);
  },
});
const status = h(
  "p",
  { class: "fc-hint", role: "status" },
  tr("What you type is kept on this device. To hand it in, save it as a file."),
);
const load = loadButton(work, tr, (message, isLoaded) => {
  status.textContent = message;
  if (!isLoaded) return;
  seat.show(work.get("seat"));
  mountLesson(data, work);
});
const clear = button(tr("Clear for the next student"), () => {
  if (!confirm(tr("Erase everything typed on this device? Save your work first if you need it.")))
    return;
  work.shelf.clear();
  location.reload();
});
// Clearing also clears another tab, and a page that the Back button wakes.
addEventListener("storage", ({ key, newValue }) => {
  if (key === work.shelf.key && newValue === null) location.reload();
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && work.shelf.isKept) location.reload();
});
const warning = h("p", { class: "fc-warning", role: "alert" });
const warn = () => {
  warning.textContent = work.shelf.isKept
    ? ""
    : tr("This browser is not keeping your work. Save it as a file before you leave.");
};
work.onChange(warn);
warn();

fill(
  workBar(),
  h("div", { class: "fc-work" }, seat.element, saveButton(work, tr), load, clear),
  status,
  warning,
);
mountLesson(data, work);
