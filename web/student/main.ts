/** The lesson in a classroom. */

import { type LessonData, readData } from "../lesson/data";
import { saveButton } from "../lesson/keeping";
import { mountLesson, workBar } from "../lesson/lesson";
import { ask, type Failure, repeat } from "../shared/api";
import { fill, h } from "../shared/dom";
import { translator } from "../shared/words";
import { ClassWork } from "./class_work";
import { codeInAddress, dropCode, joinForm } from "./join";
import { finishForOthers, forget, outboxOf, type Standing, signIns } from "./outbox";
import { seatBar } from "./seat";

const RETRY_MS = 3000;

const data = readData<LessonData>();
const tr = translator(data.words);

function showJoin(notice = "", code = codeInAddress(), ...extra: HTMLElement[]): void {
  document.body.classList.remove("fc-joined");
  for (const host of document.querySelectorAll("main .fc-widget")) fill(host);
  fill(workBar(), joinForm(tr, notice, code, start), ...extra);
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
    // Whoever forgot to sign out must not be handed to a student of another class.
    if (codeInAddress() && codeInAddress() !== standing.code) return showJoin();
    dropCode();
    showLesson(new ClassWork(token, standing, fields, tr));
  } catch (error) {
    const failure = error as Failure;
    if (failure.code === "signed-out") {
      const left = { get: () => "", everything: () => outboxOf(current).saved };
      return signedOut(current, failure.message, codeInAddress(), left);
    }
    fill(
      workBar(),
      h("p", { role: "status" }, failure.message || tr("Waiting for the teacher's laptop…")),
    );
    setTimeout(start, RETRY_MS);
  }
}

/** By the teacher, who reset the PIN or deleted the seat. What had not arrived can be saved. */
function signedOut(
  student: string,
  notice: string,
  code: string,
  work: Parameters<typeof saveButton>[0],
): void {
  if (isCurrent(student)) forget("current");
  showJoin(notice, code, ...(outboxOf(student).isEmpty ? [] : [saveButton(work, tr)]));
}

function isCurrent(student: string): boolean {
  signIns.change((saved) => saved);
  return signIns.saved.fields.current === student;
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
      signedOut(work.known.student, work.failure.message, work.known.code, work);
    }
  });
  // Signing out in one tab signs out the others, and a page that the Back button wakes.
  const check = () => {
    if (work.isActive && !isCurrent(work.known.student)) {
      work.stop();
      showJoin();
    }
  };
  addEventListener("storage", check);
  addEventListener("pageshow", check);
  addEventListener("pagehide", () => work.flush());
  // A tablet that is put to sleep stops its timers.
  document.addEventListener("visibilitychange", () => work.sync());
  check();
}

start();
repeat(finishForOthers, RETRY_MS);
