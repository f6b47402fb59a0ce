/** Which versions of a waiting draft this device has seen, to tell them from another device's. */

import { Shelf } from "../lesson/shelf";
import type { Saved } from "../lesson/work";
import { storable } from "../shared/api";

const MOST_VERSIONS = 5000;

/** FNV-1a. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (const letter of storable(text))
    hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619);
  return (hash >>> 0).toString(36);
}

export class Versions extends Shelf {
  note(texts: Saved["fields"]): void {
    this.change(({ fields }) => {
      const more = Object.entries(texts).map(([key, text]) => {
        const all = new Set([...(fields[key]?.split(" ") ?? []), digest(text)]);
        return [key, [...all].slice(-MOST_VERSIONS).join(" ")];
      });
      return { fields: { ...fields, ...Object.fromEntries(more) }, answers: [] };
    });
  }

  isForeign(key: string, text: string): boolean {
    return this.saved.fields[key]?.split(" ").includes(digest(text)) === false;
  }

  keepOnly(waiting: Saved["fields"]): void {
    this.change(({ fields }) => ({
      fields: Object.fromEntries(Object.entries(fields).filter(([key]) => key in waiting)),
      answers: [],
    }));
    if (!Object.keys(this.saved.fields).length) this.clear();
  }
}
