/** Where a student's work is kept. The browser stands behind this, or else a classroom's server. */

/** Everything typed, by a key that never changes once released, since saved work holds it. */
export interface Fields {
  /** Empty where nothing was typed. */
  get(key: string): string;
  set(key: string, value: string): void;
}

export interface Answer {
  id: string;
  question: string;
  text: string;
  /** When it was sent, as an ISO date. */
  at: string;
}

/** What "Save my work" holds. */
export interface Saved {
  fields: Record<string, string>;
  answers: Answer[];
}

export interface Work extends Fields {
  /** Oldest first. */
  answers(question: string): Answer[];
  send(question: string, text: string): void;
  /** How far an answer has come, in words. */
  statusOf(answer: Answer): string;
  /** As HTML that fourcell wrote; null until it may be seen. */
  modelAnswer(question: string): string | null;
  /** Whether the question takes answers, and what a teacher has said of them. */
  standing(question: string): { isOn: boolean; mark: string };
  everything(): Saved;
  /** Adds saved work. Its fields win, and no answer is lost. */
  load(saved: Saved): void;
  /** Called when answers, marks or the keeping itself have changed. */
  onChange(listener: () => void): void;
}

export const MAX_ANSWER = 10_000;
export const MAX_FIELD = 60_000;
