/** What a student has written that the server does not have yet. It outlives reloads and sign-out. */

import { merged, nothing } from "../lesson/saved";
import { Shelf } from "../lesson/shelf";
import type { Answer, Saved } from "../lesson/work";
import { ask, type Failure, storable } from "../shared/api";
import { Versions } from "./versions";

export interface Standing {
  student: string;
  seat: number;
  pin: string;
  name: string;
  code: string;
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

/** Refusals of what was sent, which sending it again would not change. */
const REFUSALS = ["invalid", "too-large"];

/** The fields that hold a student's own writing, and not a setting. */
const WRITING = /^(draft\.\w+|note|code)$/;

const sizeOf = ({ fields, answers }: Saved) => answers.length + Object.keys(fields).length;

class Outbox extends Shelf {
  /** What the server will not take. It stays here to be saved, and holds nothing else up. */
  refused = nothing();
  /** After a refusal, things go one by one, to find which it was. */
  private isSifting = false;
  readonly versions = new Versions(`${this.key}:versions`);

  get isEmpty(): boolean {
    return !sizeOf(this.saved);
  }

  get hasMoreToSend(): boolean {
    return sizeOf(this.waiting) > 0;
  }

  get hasRefused(): boolean {
    return sizeOf(this.waiting) < sizeOf(this.saved);
  }

  isRefused({ id }: Answer): boolean {
    return this.refused.answers.some((answer) => answer.id === id);
  }

  get waiting(): Saved {
    const fields = Object.entries(this.saved.fields);
    return {
      fields: Object.fromEntries(fields.filter(([key, text]) => this.refused.fields[key] !== text)),
      answers: this.saved.answers.filter((answer) => !this.isRefused(answer)),
    };
  }

  /** Work left here must not replace what was written elsewhere since. It is kept beside that. */
  giveWayTo(theirs: Saved["fields"]): void {
    this.versions.change((saved) => saved);
    this.change(({ fields, answers }) => {
      const kept = Object.entries(fields).flatMap(([key, text]) => {
        const other = theirs[key];
        if (!other || !this.versions.isForeign(key, other)) return [[key, text]];
        return WRITING.test(key) && !other.includes(text) ? [[`earlier.${key}`, text]] : [];
      });
      return { fields: Object.fromEntries(kept), answers };
    });
  }

  private nextLoad(): Saved {
    this.change((saved) => saved);
    const { fields, answers } = this.waiting;
    this.isSifting &&= this.hasMoreToSend;
    if (answers.length)
      return { fields: {}, answers: answers.slice(0, this.isSifting ? 1 : ANSWERS_AT_ONCE) };
    return {
      fields: this.isSifting ? Object.fromEntries(Object.entries(fields).slice(0, 1)) : fields,
      answers,
    };
  }

  /** Sends one load, and forgets it only once the server has said that it is on disk. */
  async deliver(
    token: string,
    delivered: (load: Saved, standing: Standing) => void = () => {},
  ): Promise<void> {
    const load = this.nextLoad();
    if (Object.keys(load.fields).length) this.versions.note(load.fields);
    let standing: Standing;
    try {
      standing = await ask<Standing>("POST", "/api/sync", { body: load, token });
    } catch (failure) {
      if (!REFUSALS.includes((failure as Failure).code) || !sizeOf(load)) throw failure;
      if (sizeOf(load) === 1) this.refused = merged(this.refused, load);
      else this.isSifting = true;
      return;
    }
    const kept = new Map(standing.answers.map(({ id, text }) => [id, text]));
    // The teacher has deleted or corrected these, so their drafts must not bring the words back.
    const undone = load.answers.filter(({ id, text }) => kept.get(id) !== storable(text));
    const isSettled = ([key, value]: [string, string]) =>
      load.fields[key] === value ||
      undone.some(
        ({ question, text }) => key.endsWith(`draft.${question}`) && value.includes(text),
      );
    this.change((now) => ({
      fields: Object.fromEntries(Object.entries(now.fields).filter((field) => !isSettled(field))),
      answers: now.answers.filter(
        ({ id }) => !kept.has(id) && !load.answers.some((sent) => sent.id === id),
      ),
    }));
    this.versions.keepOnly(this.saved.fields);
    delivered(load, standing);
  }
}

export type { Outbox };

const outboxes = new Map<string, Outbox>();

/** Always the same one, since where the browser keeps nothing it holds the only copy. */
export function outboxOf(student: string): Outbox {
  const outbox = outboxes.get(student) ?? new Outbox(`fourcell-outbox:${student}`);
  outboxes.set(student, outbox);
  outbox.change((saved) => saved);
  return outbox;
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
    const outbox = outboxOf(student);
    try {
      if (outbox.hasMoreToSend)
        outbox.giveWayTo((await ask<Saved>("GET", "/api/work", { token })).fields);
      while (outbox.hasMoreToSend) await outbox.deliver(token);
      await ask("POST", "/api/leave", { token });
    } catch (failure) {
      // After a PIN reset the token is useless. The outbox then waits for that student's next join.
      if ((failure as Failure).code !== "signed-out") continue;
    }
    // That student may have come back meanwhile, in another tab.
    if (outboxOf(student).isEmpty) outbox.clear();
    signIns.change((saved) => saved);
    if (signIns.saved.fields[student] === token) forget(student);
  }
}
