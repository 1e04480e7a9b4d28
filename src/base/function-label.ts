const MAX_LENGTH = 90;

/** What a person knows a function by: its name, or else the code of its body. */
export const labelOf = (callback: (...args: never[]) => unknown): string =>
  callback.name || codeLabel(String(callback));

/** A piece of code on one short line. An arrow function loses its parameters. */
export function codeLabel(code: string): string {
  const line = code
    .replace(/^\s*(\([^()]*\)|[\w$]+)\s*=>/, '')
    .replace(/\bvoid 0\b/g, 'undefined') // As a compiler writes it.
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
}
