/** The versioned JSON text in which a team's knowledge is saved. */
import { fail, messageOf, show } from '../base/errors.js';
import { digest } from '../base/hash.js';
import { isRecord } from '../base/plain.js';

export const VERSION = 1;

export function parse(text: string, format?: string, newest = VERSION): Record<string, unknown> {
  if (typeof text !== 'string') fail(`Give the text that was saved, not ${show(text)}.`);
  const value = parseJson(text.replace(/^\uFEFF/, ''));
  if (!isRecord(value)) fail(`It must hold a JSON object, not ${show(value)}.`);
  if (value.format !== format)
    fail(`Its format is ${show(value.format ?? 'a library')}, not ${show(format ?? 'a library')}.`);
  if (newest < 2 && value.version === 2 && 'trees' in value)
    fail('This library was learned, and has no tables. Read it with loadMatcher(text).');
  if ((value.version ?? VERSION) !== VERSION && value.version !== newest)
    fail(
      `Its version is ${show(value.version)}, but this Pincer reads version ${VERSION}${format ? '' : ', and version 2 if it was learned'}.`,
    );
  return value;
}

/** Learned numbers as text. A digest stands in for checking each, and ignores the order of keys. */
export function sealed(format: string, data: object): string {
  const learned: unknown = JSON.parse(JSON.stringify(data));
  return JSON.stringify({ format, version: VERSION, digest: digest(learned), learned });
}

export function unsealed(format: string, text: string): Record<string, unknown> {
  const { digest: expected, learned } = parse(text, format);
  if (!isRecord(learned) || digest(learned) !== expected)
    fail('It has changed since it was saved. Use the original, or learn it again.');
  return learned;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error).replace(/\s+/g, ' ');
    const at = /position (\d+)/.exec(message)?.[1];
    const line = at && ` at line ${text.slice(0, +at).split('\n').length}`;
    return fail(`It is not valid JSON${line ?? ''}: ${message}.`);
  }
}
