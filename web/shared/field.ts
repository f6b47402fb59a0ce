import { type Child, h, set, uniqueId } from "./dom";

export interface Field {
  element: HTMLElement;
  input: HTMLInputElement;
  /** Shows a value that came from elsewhere, and clears any message. */
  show(text: string): void;
  complain(message: string): void;
}

interface Options {
  name: string;
  /** Takes the typed text, and returns what is wrong with it, if anything. */
  accept(text: string): string | undefined;
  /** Whether to wait for Enter or for the focus to leave. */
  whenDone?: boolean;
  before?: Child;
  after?: Child;
}

/** A labelled text field, with a message beside it for a bad value. */
export function field(label: string, value: string, options: Options): Field {
  const [id, messageId] = [uniqueId(), uniqueId()];
  const message = h("span", { id: messageId, class: "fc-problem", role: "alert" });
  const input = h("input", {
    id,
    name: options.name,
    type: "text",
    // A phone's decimal keypad has no minus sign.
    inputmode: options.whenDone ? undefined : "decimal",
    autocomplete: "off",
    value,
    "aria-describedby": messageId,
  });
  const complain = (problem: string) => {
    message.textContent = problem;
    set(input, { "aria-invalid": problem ? "true" : undefined });
  };
  input.addEventListener(options.whenDone ? "change" : "input", () =>
    complain(options.accept(input.value) ?? ""),
  );
  const entry = h("span", { class: "fc-entry" }, options.before, input, options.after);
  return {
    element: h("div", { class: "fc-field" }, h("label", { for: id }, label), entry, message),
    input,
    complain,
    show(text) {
      input.value = text;
      complain("");
    },
  };
}
