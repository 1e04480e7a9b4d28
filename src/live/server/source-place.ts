import { resolve } from 'node:path';
import type { BuildFailure } from 'esbuild';
import { readText } from '../../node/read-text.js';
import { usersPlace } from '../../node/users-place.js';
import type { Failure, SourcePlace } from '../protocol/protocol.js';
import { shortPath } from './model-files.js';

const MAX_LINE = 300;
/** How Node begins the stack of an import that names nothing: the place, its line, and a caret. */
const QUOTED = /^(.+):(\d+)\n.*\n(\s*)\^/;

/** The line of the user's own code that threw, or that made a call which Pincer refused. */
export function placeOf(error: unknown): SourcePlace | undefined {
  if (!(error instanceof Error)) return undefined;
  const [, path, line, column] = /^(.*):(\d+):(\d+)$/.exec(usersPlace(error) ?? '') ?? [];
  if (path) return placeAt(path, Number(line), Number(column));
  const [, file, row, indent] =
    (error.name === 'SyntaxError' && QUOTED.exec(error.stack ?? '')) || [];
  return file ? placeAt(file, Number(row), indent.length + 1) : undefined;
}

/** esbuild's first error, if `error` is a failed build. */
export function buildFailureOf(error: unknown): Failure | undefined {
  const [{ text = '', location = null } = {}] = (error as Partial<BuildFailure>).errors ?? [];
  if (!location) return undefined;
  return {
    message: text,
    place: placeAt(resolve(location.file), location.line, location.column + 1),
  };
}

/** A failure in the words of a terminal. */
export const formatFailure = ({ message, place }: Failure): string =>
  place ? `${message}\n  in ${place.file}:${place.line}:${place.column}` : message;

function placeAt(path: string, line: number, column: number): SourcePlace {
  const place = { file: shortPath(path), line, column };
  try {
    return { ...place, text: readText(path).split(/\r?\n/)[line - 1].slice(0, MAX_LINE) };
  } catch {
    return { ...place, text: '' }; // The file has gone or shrunk since it was loaded.
  }
}
