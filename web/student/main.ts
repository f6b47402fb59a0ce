/** The lesson in a classroom. */

import { type LessonData, readData } from "../lesson/data";
import { saveButton } from "../lesson/keeping";
import { mountLesson, workBar } from "../lesson/lesson";
import { ask, type Failure, repeat } from "../shared/api";
import { fill, h } from "../shared/dom";
import { translator } from "../shared/words";
import { ClassWork } from "./class_work";
import { joinForm } from "./join";
import { finishForOthers, forget, type Standing, signIns } from "./outbox";
import { seatBar } from "./seat";

const RETRY_MS = 3000;

const data = readData<LessonData>();
const tr = translator(data.words);

function showJoin(notice = "", ...extra: HTMLElement[]): void {
  document.body.classList.remove("fc-joined");
  for (const host of document.querySelectorAll("main .fc-widget")) fill(host);
  fill(workBar(), joinForm(tr, notice, start), ...extra);
}

async function start(): Promise<void> {
  const { current = "", [current]: token } = signIns.saved.fields;
  if (!token) return showJoin();
  try {
    const { fields, ...standing } = await ask<Standing & { fields: Record<string, string> }>(
      "GET",
      "/api/work",
      { token },
    );
    showLesson(new ClassWork(token, standing, fields, tr));
  } catch (error) {
    const failure = error as Failure;
    if (failure.code === "signed-out") return signedOut(failure.message);
    fill(
      workBar(),
      h("p", { role: "status" }, failure.message || tr("Waiting for the teacher's laptop…")),
    );
    setTimeout(start, RETRY_MS);
  }
}

function signedOut(notice: string, ...extra: HTMLElement[]): void {
  forget("current");
  showJoin(notice, ...extra);
}

function showLesson(work: ClassWork): void {
  document.body.classList.add("fc-joined");
  fill(
    workBar(),
    seatBar(work, tr, () => mountLesson(data, work), showJoin),
  );
  mountLesson(data, work);
  work.onChange(() => {
    if (work.failure?.code === "signed-out") {
      work.stop();
      signedOut(work.failure.message, ...(work.outbox.isEmpty ? [] : [saveButton(work, tr)]));
    }
  });
  addEventListener("storage", () => {
    // Signing out in one tab signs out the others.
    signIns.change((saved) => saved);
    if (work.isActive && signIns.saved.fields.current !== work.known.student) {
      work.stop();
      showJoin();
    }
  });
}

start();
repeat(finishForOthers, RETRY_MS);
