import type { BuildFailure } from 'esbuild';
import { readText } from '../../node/read-text.js';
import { usersPlace } from '../../node/users-place.js';
import type { Failure, SourcePlace } from '../protocol/protocol.js';
import { shortPath } from './exhibit.js';

const MAX_LINE = 300;

/** The line of the user's own code that threw, or that made a call which Pincer refused. */
export function placeOf(error: unknown): SourcePlace | undefined {
  const place = error instanceof Error ? usersPlace(error) : undefined;
  const [, path, line, column] = /^(.*):(\d+):(\d+)$/.exec(place ?? '') ?? [];
  return path ? placeAt(path, Number(line), Number(column)) : undefined;
}

/** The first thing that esbuild has against some code, if that is what `error` tells. */
export function buildFailureOf(error: unknown): Failure | undefined {
  const [{ text = '', location = null } = {}] = (error as Partial<BuildFailure>).errors ?? [];
  if (!location) return undefined;
  return { message: text, place: placeAt(location.file, location.line, location.column + 1) };
}

/** A failure in the words of a terminal. */
export const describe = ({ message, place }: Failure): string =>
  place ? `${message}\n  in ${place.file}:${place.line}:${place.column}` : message;

function placeAt(path: string, line: number, column: number): SourcePlace {
  const place = { file: shortPath(path), line, column };
  try {
    return { ...place, text: readText(path).split(/\r?\n/)[line - 1].slice(0, MAX_LINE) };
  } catch {
    return { ...place, text: '' }; // The file has gone or shrunk since it was loaded.
  }
}
