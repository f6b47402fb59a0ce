/** Finds the runtime that pack.mjs made, in the page or on its server, and unpacks it. */

import type { Files } from "./protocol";

const NEWLINE = 10;

async function packed(): Promise<Blob> {
  // The element is the last and largest thing in the page, so it may still be arriving.
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  const element = document.getElementById("fc-python");
  if (element?.dataset.src) {
    const response = await fetch(element.dataset.src);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.blob();
  }
  const text = element?.textContent?.trimEnd() ?? "";
  const letters = atob(text.slice(text.lastIndexOf("\n") + 1));
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Blob([bytes]);
}

export async function unpack(): Promise<Files> {
  const stream = (await packed()).stream().pipeThrough(new DecompressionStream("gzip"));
  const whole = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = whole.indexOf(NEWLINE) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(whole.subarray(0, at)));
  const files: Files = {};
  for (const [name, size] of index) {
    files[name] = whole.subarray(at, at + size);
    at += size;
  }
  return files;
}
