/** English stands in the source. A page brings the words of any other language with it. */

export type Words = Readonly<Record<string, string>>;
export type Translate = (text: string, values?: Record<string, string | number>) => string;

export function translator(words: Words): Translate {
  return (text, values = {}) =>
    (words[text] ?? text).replace(/\{(\w+)\}/g, (field, name) => String(values[name] ?? field));
}
