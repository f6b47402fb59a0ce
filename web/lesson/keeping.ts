/** Taking work away as a file, and bringing it back. */

import { button, download, h } from "../shared/dom";
import type { Translate } from "../shared/words";
import { MAX_FILE_BYTES, parsed, written } from "./saved";
import type { Work } from "./work";

export function saveButton(work: Pick<Work, "get" | "everything">, tr: Translate): HTMLElement {
  return button(tr("Save my work"), () => {
    const name = ["fourcell-work", work.get("seat").replace(/\D/g, "")].filter(Boolean).join("-");
    download(`${name}.json`, "application/json", written(work.everything()));
  });
}

export function loadButton(
  work: Work,
  tr: Translate,
  done: (message: string, isLoaded: boolean) => void,
): HTMLElement {
  const picker = h("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    const saved = file.size > MAX_FILE_BYTES ? "foreign" : parsed(await file.text());
    const name = { name: file.name };
    picker.value = "";
    if (saved === "newer")
      return done(tr("{name} was saved by a newer lesson. Open it there.", name), false);
    if (saved === "foreign")
      return done(tr("{name} is damaged, or is not saved work. Nothing was changed.", name), false);
    const replaces = Object.entries(saved.fields).some(
      ([key, value]) => work.get(key) && work.get(key) !== value,
    );
    if (replaces && !confirm(tr("This replaces some of what is typed on this page. Load it?")))
      return;
    work.load(saved);
    done(tr("Loaded {name}.", name), true);
  });
  return h(
    "span",
    {},
    button(tr("Load my work"), () => picker.click()),
    picker,
  );
}
