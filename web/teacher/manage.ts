/** Which questions are on; importing and exporting; renaming and deleting the class. */

import type { Failure } from "../shared/api";
import { button, card, fill, h } from "../shared/dom";
import { field } from "../shared/field";
import { api, change, checkbox, describe, type Overview, page, tr, type View } from "./data";

async function importFile(path: string, file: File, seat = ""): Promise<string> {
  const query = new URLSearchParams({ name: file.name, ...(seat && { seat }) });
  try {
    if (file.size > 2_000_000)
      return tr("{name} is too large to be saved work. Nothing was changed.", { name: file.name });
    const done = await api<{ seat: number; answers: number; keptFields: number }>(
      "POST",
      `${path}/import?${query}`,
      file,
    );
    const kept = done.keptFields
      ? tr("Where its drafts differ from the server's ({count}), the server's were kept.", {
          count: done.keptFields,
        })
      : "";
    return `${tr("{name}: seat {seat}, new answers: {answers}.", { name: file.name, ...done })} ${kept}`;
  } catch (error) {
    const { code } = error as Failure;
    const typed = code === "seat-needed" && prompt(describe(error))?.normalize("NFKC").trim();
    if (typed) return importFile(path, file, typed);
    return code === "bad-file"
      ? describe(error)
      : `${file.name}: ${tr("not imported.")} ${code === "seat-needed" ? "" : describe(error)}`;
  }
}

export function manage(id: string): View {
  const path = `/classes/${id}`;
  let latest: Overview | undefined;
  const switches = page.questions.map((question) =>
    checkbox(tr("Q{number}", { number: question.id.slice(1) }), () => {
      const off = page.questions
        .filter((_, at) => !switches[at]?.input.checked)
        .map((one) => one.id);
      change("PATCH", path, { off });
    }),
  );

  const results = h("ul", { "aria-live": "polite" });
  const picker = h("input", { type: "file", multiple: true, accept: ".json", hidden: true });
  picker.addEventListener("change", async () => {
    fill(results);
    for (const file of [...(picker.files ?? [])])
      results.append(h("li", {}, await importFile(path, file)));
    picker.value = "";
  });

  const rename = () => change("PATCH", path, { name: name.input.value });
  const name = field(tr("Class name"), "", {
    name: "name",
    whenDone: true,
    accept: () => undefined,
    after: button(tr("Rename"), rename),
  });
  const remove = async () => {
    if (
      !confirm(
        tr("Delete {name} and all its students' work for good? Export it first if you need it.", {
          name: latest?.name ?? "",
        }),
      )
    )
      return;
    if (await change("DELETE", path)) location.hash = "";
  };

  return {
    element: h(
      "div",
      { class: "fc-stack" },
      card(
        tr("Questions that are on"),
        "questions",
        h("div", { class: "fc-controls" }, ...switches.map((one) => one.element)),
      ),
      card(
        tr("Files"),
        "files",
        h(
          "div",
          { class: "fc-controls" },
          h("a", { href: `/teacher/api${path}/export`, download: true }, tr("Export to Excel")),
          button(tr("Import saved work"), () => picker.click()),
          picker,
        ),
        results,
      ),
      card(
        tr("This class"),
        "class",
        name.element,
        h("div", { class: "fc-buttons" }, button(tr("Delete this class"), remove)),
      ),
    ),
    draw(overview) {
      if (!latest) name.show(overview.name);
      latest = overview;
      for (const [at, { input }] of switches.entries())
        input.checked = !overview.off.includes(page.questions[at]?.id ?? "");
    },
  };
}
