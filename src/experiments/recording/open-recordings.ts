/** The recordings that are open, so that none loses its rows when the process ends. */
import { resolve } from 'node:path';
import { messageOf } from '../../base/errors.js';

interface Closable {
  close(): void;
}

/** By path. It belongs to the process, since two runs may name the same file. */
const open = new Map<string, Closable>();

/** Closes `recording` when the process ends, unless the returned function is called before. */
export function closeOnExit(file: string, recording: Closable): () => void {
  const path = resolve(file);
  if (open.size === 0) process.on('exit', closeAll);
  open.set(path, recording);
  return () => {
    open.delete(path);
    if (open.size === 0) process.off('exit', closeAll);
  };
}

/** Closes the recording that has `file` open, whose last rows would land in a new one's place. */
export function closeRecordingOf(file: string): void {
  open.get(resolve(file))?.close();
}

function closeAll(): void {
  for (const recording of [...open.values()])
    try {
      recording.close();
    } catch (error) {
      console.error(messageOf(error));
      process.exitCode ||= 1;
    }
}
