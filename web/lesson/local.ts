import type { Translate } from "../shared/words";
import { newAnswer } from "./saved";
import { Shelf } from "./shelf";
import type { Saved, Work } from "./work";

/** The offline lesson's work, which stays in this browser. */
export class LocalWork implements Work {
  readonly shelf = new Shelf("fourcell-lesson");
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly modelAnswers: Record<string, string>,
    private readonly tr: Translate,
  ) {}

  get(key: string) {
    return this.shelf.saved.fields[key] ?? "";
  }

  set(key: string, value: string) {
    if (value === this.get(key)) return;
    this.shelf.add({ fields: { [key]: value }, answers: [] });
    if (!this.shelf.isKept) this.changed();
  }

  answers(question: string) {
    const answers = this.shelf.saved.answers.filter((answer) => answer.question === question);
    return answers.sort((a, b) => a.at.localeCompare(b.at));
  }

  send(question: string, text: string) {
    this.load({ fields: {}, answers: [newAnswer(question, text)] });
  }

  statusOf() {
    return this.shelf.isKept ? this.tr("kept on this device") : this.tr("not kept: save your work");
  }

  modelAnswer(question: string) {
    return this.answers(question).length ? (this.modelAnswers[question] ?? null) : null;
  }

  standing() {
    return { isOn: true, mark: "" };
  }

  everything() {
    return this.shelf.saved;
  }

  load(saved: Saved) {
    this.shelf.add(saved);
    this.changed();
  }

  onChange(listener: () => void) {
    this.listeners.push(listener);
  }

  private changed() {
    for (const listener of this.listeners) listener();
  }
}
