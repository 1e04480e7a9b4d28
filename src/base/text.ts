import { fail } from './errors.js';

/** The most bytes that a user's file may hold. */
export const MAX_FILE = 256e6;

const MARKS: Partial<Record<string, string>> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** UTF-8, or UTF-16 if a byte order mark says so, as Windows saves "Unicode". The mark is dropped. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const text = new TextDecoder(MARKS[bytes.subarray(0, 2).join()] ?? 'utf-8').decode(bytes);
  if (text.includes('\0')) fail(`${name} is not a text file. Save it as plain text, in UTF-8.`);
  return text;
}

export const megabytes = (bytes: number): string => `${+(bytes / 1e6).toPrecision(3)} MB`;
