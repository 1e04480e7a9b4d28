/** A table of payoffs as versioned JSON text. */
import { fail, show } from '../../base/errors.js';
import { jsonHeader, readVersionedJson, type JsonFormat } from '../../base/files/versions.js';
import { isRecord } from '../../base/plain.js';

const FORMAT: JsonFormat = {
  name: 'table of payoffs',
  tag: 'pincer-payoffs',
  version: 1,
  defaultVersion: 1,
  origin: 'savePayoffs() writes one.',
};

/** For each of our strategies and each of theirs, a payoff or some statistics of it. */
export type PayoffRecord<Cell = number> = Readonly<Record<string, Readonly<Record<string, Cell>>>>;

/** A table of payoffs as text. */
export function savePayoffs(payoffs: PayoffRecord<number | object>): string {
  checkPayoffs(payoffs);
  return JSON.stringify({ ...jsonHeader(FORMAT), payoffs }, null, 2);
}

/** Reads and checks a table of payoffs. */
export function loadPayoffs<Cell = number>(text: string): PayoffRecord<Cell> {
  const { payoffs } = readVersionedJson(FORMAT, text);
  checkPayoffs(payoffs);
  return payoffs as PayoffRecord<Cell>;
}

function checkPayoffs(value: unknown, place = 'payoffs', depth = 0): void {
  if (depth >= 2 && Number.isFinite(value)) return;
  if (depth === 3 || !isRecord(value))
    fail(
      `${place} must be ${depth < 2 ? 'an object, by strategy' : 'a number'}, not ${show(value)}.`,
    );
  for (const [key, part] of Object.entries(value)) checkPayoffs(part, `${place}.${key}`, depth + 1);
}
