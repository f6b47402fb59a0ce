import { merged, nothing, parsed, written } from "./saved";
import type { Saved } from "./work";

/** Work in the browser's storage. Where that is blocked or full, it lasts as long as the page. */
export class Shelf {
  private held = nothing();
  isKept = true;

  constructor(readonly key: string) {
    this.change((saved) => saved);
  }

  get saved(): Saved {
    return this.held;
  }

  add(more: Saved): void {
    this.change((saved) => merged(saved, more));
  }

  /** Starts from what is stored now, since another tab may have written. */
  change(edit: (saved: Saved) => Saved): void {
    let stored: Saved | string = "blocked";
    try {
      const text = localStorage.getItem(this.key);
      stored = text === null ? nothing() : parsed(text);
    } catch {
      // It stays "blocked".
    }
    this.held = edit(typeof stored === "string" || !this.isKept ? this.held : stored);
    // What cannot be read here may be a newer release's, so it is never written over.
    this.isKept =
      typeof stored !== "string" &&
      this.tries(() => localStorage.setItem(this.key, written(this.held)));
  }

  clear(): void {
    this.held = nothing();
    this.tries(() => localStorage.removeItem(this.key));
  }

  private tries(action: () => void): boolean {
    try {
      action();
      return true;
    } catch {
      return false;
    }
  }
}
