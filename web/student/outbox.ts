/** What a student has written that the server does not have yet. It outlives reloads and sign-out. */

import { Shelf } from "../lesson/shelf";
import type { Answer, Saved } from "../lesson/work";
import { ask, type Failure } from "../shared/api";

export interface Standing {
  student: string;
  seat: number;
  pin: string;
  name: string;
  paused: boolean;
  section: string | null;
  /** Rises each time that the teacher sends everyone to a section. */
  summons: number;
  off: string[];
  answers: Answer[];
  marks: Record<string, { score: number | null; comment: string }>;
  modelAnswers: Record<string, string>;
}

const ANSWERS_AT_ONCE = 20;

export class Outbox extends Shelf {
  constructor(student: string) {
    super(`fourcell-outbox:${student}`);
  }

  get isEmpty(): boolean {
    return !this.saved.answers.length && !Object.keys(this.saved.fields).length;
  }

  /** Sends one load, and forgets it only once the server has said that it is on disk. */
  async deliver(
    token: string,
    delivered: (load: Saved, standing: Standing) => void = () => {},
  ): Promise<void> {
    this.change((saved) => saved);
    const { fields, answers } = this.saved;
    // Apart, so that a draft which is refused can never hold up an answer.
    const load = answers.length
      ? { fields: {}, answers: answers.slice(0, ANSWERS_AT_ONCE) }
      : { fields, answers };
    const standing = await ask<Standing>("POST", "/api/sync", { body: load, token });
    const arrived = new Set(standing.answers.map((answer) => answer.id));
    this.change((now) => ({
      fields: Object.fromEntries(
        Object.entries(now.fields).filter(
          ([key, value]) => (load.fields as Saved["fields"])[key] !== value,
        ),
      ),
      answers: now.answers.filter((answer) => !arrived.has(answer.id)),
    }));
    delivered(load, standing);
  }
}

/** This device's sign-ins, as a token for each student. Only the one under "current" is shown. */
export const signIns = new Shelf("fourcell-sign-ins");

export function forget(key: string): void {
  signIns.change(({ fields: { [key]: _, ...rest } }) => ({ fields: rest, answers: [] }));
}

/** Delivers what those who signed out left behind, and then ends their sign-ins. */
export async function finishForOthers(): Promise<void> {
  signIns.change((saved) => saved);
  const { current, ...tokens } = signIns.saved.fields;
  for (const [student, token] of Object.entries(tokens)) {
    if (student === current) continue;
    const outbox = new Outbox(student);
    try {
      while (!outbox.isEmpty) await outbox.deliver(token);
      await ask("POST", "/api/leave", { token });
    } catch (failure) {
      // After a PIN reset the token is useless. The outbox then waits for that student's next join.
      if ((failure as Failure).code !== "signed-out") continue;
    }
    if (outbox.isEmpty) outbox.clear();
    if (signIns.saved.fields[student] === token) forget(student);
  }
}
