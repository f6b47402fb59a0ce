import { merged, newAnswer, nothing } from "../lesson/saved";
import type { Answer, Saved, Work } from "../lesson/work";
import { ask, type Failure, repeat } from "../shared/api";
import type { Translate } from "../shared/words";
import { type Outbox, outboxOf, type Standing } from "./outbox";

const POLL_MS = 2000;
const DRAFT_MS = 600;

/** Work that the classroom's server keeps. */
export class ClassWork implements Work {
  readonly outbox: Outbox;
  /** Why the last delivery failed, if it did. */
  failure: Failure | null = null;
  isActive = true;
  private syncing: Promise<void> | null = null;
  private readonly listeners: (() => void)[] = [];
  private readonly syncSoon: (inMs?: number) => void;

  constructor(
    private readonly token: string,
    public known: Standing,
    private fields: Saved["fields"],
    private readonly tr: Translate,
  ) {
    this.outbox = outboxOf(known.student);
    this.outbox.refused = nothing();
    this.outbox.giveWayTo(fields);
    this.syncSoon = repeat(() => this.sync(), POLL_MS);
  }

  stop(): void {
    this.isActive = false;
    this.listeners.length = 0;
  }

  /** Never twice at once, or an older draft could overtake a newer one. */
  sync(): Promise<void> {
    this.syncing ??= this.deliver().finally(() => {
      this.syncing = null;
    });
    return this.syncing;
  }

  /** A last try as the page closes. No reply can be heard, so the outbox keeps it all too. */
  flush(): void {
    if (!this.isActive) return;
    this.outbox.change((saved) => saved);
    if (!this.outbox.hasMoreToSend) return;
    this.outbox.versions.note(this.outbox.waiting.fields);
    const options = { body: this.outbox.waiting, token: this.token, keepalive: true };
    ask("POST", "/api/sync", options).catch(() => {});
  }

  private async deliver(): Promise<void> {
    if (!this.isActive) return;
    try {
      await this.outbox.deliver(this.token, (load, standing) => {
        this.fields = { ...this.fields, ...load.fields };
        this.known = standing;
      });
      this.failure = null;
      if (this.outbox.hasMoreToSend)
        this.syncSoon(this.outbox.waiting.answers.length ? 0 : DRAFT_MS);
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
    this.add({ fields: { [key]: value }, answers: [] });
    this.syncSoon(DRAFT_MS);
  }

  answers(question: string) {
    return this.everything().answers.filter((answer) => answer.question === question);
  }

  send(question: string, text: string) {
    this.load({ fields: {}, answers: [newAnswer(question, text)] });
  }

  statusOf(answer: Answer) {
    if (this.known.answers.some(({ id }) => id === answer.id)) return `✓ ${this.tr("delivered")}`;
    if (this.outbox.isRefused(answer)) return this.tr("not accepted: save your work");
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
    this.add(saved);
    this.syncSoon();
    this.changed();
  }

  onChange(listener: () => void) {
    this.listeners.push(listener);
  }

  private add(more: Saved) {
    this.outbox.change((saved) => saved);
    for (const key of Object.keys(more.fields)) {
      if (!(key in this.outbox.saved.fields)) this.outbox.versions.note({ [key]: this.get(key) });
    }
    // Here too, since another tab may be the one that delivers it.
    Object.assign(this.fields, more.fields);
    this.outbox.add(more);
  }

  private changed() {
    for (const listener of this.listeners) listener();
  }
}
