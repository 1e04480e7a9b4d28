import { relative } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { usersPlace } from '../node/users-place.js';
import { SimulationError } from '../streams/run/engine.js';

const REMEDIES: Partial<Record<string, string>> = {
  ENOSPC: 'Make room, and try again.',
  EACCES: 'Check its permissions, or choose another.',
};

/** Bad input gets its message alone. A stack trace is for what the user's own code threw. */
export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause: unknown = error instanceof SimulationError ? error.cause : error;
  if (!(cause instanceof Error)) return error.message;
  // By name, since an error of the loader's thread arrives without its class.
  if (cause.name === 'PincerError') return error.message + placeInModel(cause);
  if (cause === error && 'syscall' in cause) return refusal(cause as Error) + placeInModel(cause);
  const { code } = cause as NodeJS.ErrnoException;
  const ofImport = 'errors' in cause || /^ERR_.*(MODULE|IMPORT|PACKAGE|EXTENSION)/.test(`${code}`);
  if (ofImport) return error.message;
  return cause === error ? String(error.stack) : `${error.message}\n${String(cause.stack)}`;
}

/** What the operating system refused, in words. */
function refusal({ errno = 0, code = '', path, message }: NodeJS.ErrnoException): string {
  const reason = getSystemErrorMap().get(errno)?.[1];
  if (path === undefined || reason === undefined) return message;
  return `Cannot use ${path}: ${reason}. ${REMEDIES[code] ?? 'Check its name and folder.'}`;
}

/** The line of the user's own files that made a refused call, if one did. */
function placeInModel(error: Error): string {
  const place = usersPlace(error);
  return place ? `\n  in ${relative('.', place)}` : '';
}
