import { merged, newAnswer } from "../lesson/saved";
import type { Answer, Saved, Work } from "../lesson/work";
import { type Failure, repeat } from "../shared/api";
import type { Translate } from "../shared/words";
import { Outbox, type Standing } from "./outbox";

const POLL_MS = 2000;
const DRAFT_MS = 600;

/** Work that the classroom's server keeps. */
export class ClassWork implements Work {
  readonly outbox: Outbox;
  /** Why the last delivery failed, if it did. */
  failure: Failure | null = null;
  isActive = true;
  private readonly listeners: (() => void)[] = [];
  private readonly syncSoon: (inMs?: number) => void;

  constructor(
    private readonly token: string,
    public known: Standing,
    private fields: Saved["fields"],
    private readonly tr: Translate,
  ) {
    this.outbox = new Outbox(known.student);
    this.syncSoon = repeat(() => this.sync(), POLL_MS);
  }

  stop(): void {
    this.isActive = false;
    this.listeners.length = 0;
  }

  async sync(): Promise<void> {
    if (!this.isActive) return;
    try {
      await this.outbox.deliver(this.token, (load, standing) => {
        this.fields = { ...this.fields, ...load.fields };
        this.known = standing;
      });
      this.failure = null;
      if (!this.outbox.isEmpty) this.syncSoon(this.outbox.saved.answers.length ? 0 : DRAFT_MS);
    } catch (failure) {
      this.failure = failure as Failure;
    }
    this.changed();
  }

  get(key: string) {
    return this.outbox.saved.fields[key] ?? this.fields[key] ?? "";
  }

  set(key: string, value: string) {
    if (value === this.get(key) || !this.isActive) return;
    this.outbox.add({ fields: { [key]: value }, answers: [] });
    this.syncSoon(DRAFT_MS);
  }

  answers(question: string) {
    return this.everything().answers.filter((answer) => answer.question === question);
  }

  send(question: string, text: string) {
    this.load({ fields: {}, answers: [newAnswer(question, text)] });
  }

  statusOf({ id }: Answer) {
    if (this.known.answers.some((answer) => answer.id === id)) return `✓ ${this.tr("delivered")}`;
    return this.failure ? this.tr("waiting to be sent") : this.tr("sending…");
  }

  modelAnswer(question: string) {
    return this.known.modelAnswers[question] ?? null;
  }

  standing(question: string) {
    const { score = null, comment = "" } = this.known.marks[question] ?? {};
    const lines = [score === null ? "" : this.tr("Score: {score}", { score }), comment];
    return { isOn: !this.known.off.includes(question), mark: lines.filter(Boolean).join("\n") };
  }

  everything(): Saved {
    const all = merged({ fields: this.fields, answers: this.known.answers }, this.outbox.saved);
    return { ...all, fields: { ...all.fields, seat: String(this.known.seat) } };
  }

  load(saved: Saved) {
    this.outbox.add(saved);
    this.syncSoon();
    this.changed();
  }

  onChange(listener: () => void) {
    this.listeners.push(listener);
  }

  private changed() {
    for (const listener of this.listeners) listener();
  }
}
