/** Learned numbers as versioned JSON text, with a digest that stands in for checking each of them. */
import { fail } from '../base/errors.js';
import { jsonHeader, readVersionedJson, type JsonFormat } from '../base/files/versions.js';
import { digest } from '../base/hash.js';
import { isRecord } from '../base/plain.js';

/** The text of a file that holds `data`. Its digest ignores spacing and the order of keys. */
export function sealed(format: JsonFormat, data: object): string {
  const learned: unknown = JSON.parse(JSON.stringify(data));
  return JSON.stringify({ ...jsonHeader(format), digest: digest(learned), learned });
}

/** The data in such a text. Throws if a value has changed. */
export function unsealed(format: JsonFormat, text: string): Record<string, unknown> {
  const { digest: expected, learned } = readVersionedJson(format, text);
  if (!isRecord(learned) || digest(learned) !== expected)
    fail('It has changed since it was saved. Use the original, or learn it again.');
  return learned;
}
