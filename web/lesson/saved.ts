/** The format of saved work, in a file or in the browser. docs/lesson.md describes it. */

import { type Answer, MAX_ANSWER, MAX_FIELD, type Saved } from "./work";

const FORMAT = "fourcell-work";
const VERSION = 1;
export const MAX_FILE_BYTES = 2_000_000;

export function written(saved: Saved): string {
  return JSON.stringify({ format: FORMAT, version: VERSION, ...saved }, null, 1);
}

const isText = (value: unknown, most: number) => typeof value === "string" && value.length <= most;

function isAnswer(answer: Partial<Answer> | null): boolean {
  return (
    [answer?.id, answer?.question, answer?.at].every((part) => isText(part, 64)) &&
    isText(answer?.text, MAX_ANSWER)
  );
}

export function parsed(text: string): Saved | "foreign" | "newer" {
  try {
    const { format, version, fields, answers } = JSON.parse(text);
    if (format === FORMAT && version > VERSION) return "newer";
    const hasFields =
      fields.constructor === Object &&
      Object.values(fields).every((value) => isText(value, MAX_FIELD));
    const isWhole =
      format === FORMAT && version === VERSION && hasFields && answers.every(isAnswer);
    return isWhole ? { fields, answers } : "foreign";
  } catch {
    return "foreign";
  }
}

export const nothing = (): Saved => ({ fields: {}, answers: [] });

/** The later one's fields win, and every answer is kept once. */
export function merged(earlier: Saved, later: Saved): Saved {
  const answers = new Map(
    [...earlier.answers, ...later.answers].map((answer) => [answer.id, answer]),
  );
  return { fields: { ...earlier.fields, ...later.fields }, answers: [...answers.values()] };
}

/** randomUUID needs a secure context, which a classroom's page is not. */
export function randomId(): string {
  return [...crypto.getRandomValues(new Uint8Array(12))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
}

export function newAnswer(question: string, text: string): Answer {
  return { id: randomId(), question, text, at: new Date().toISOString() };
}
