import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';

const MAIN = resolve('dist/src/cli/main.js');

/** Starts `pincer view`. It gives the address, or rejects with what the command said. */
export const pincerView = async (...args) => (await startViewer(...args)).url;

/** The same, with a way to stop the command before the test ends. */
export async function startViewer(...args) {
  const child = spawn(process.execPath, [MAIN, 'view', ...args]);
  onTestFinished(() => void child.kill());
  const refusal = text(child.stderr).then((message) => Promise.reject(new Error(message)));
  const [line] = await Promise.race([once(child.stdout, 'data'), refusal]);
  return { url: String(line).trim(), stop: () => (child.kill(), once(child, 'exit')) };
}

/** What any other command prints. It rejects with what the command said. */
export const pincer = async (...args) =>
  (await promisify(execFile)(process.execPath, [MAIN, ...args])).stdout;

/** Writes `files` into a new folder, and returns the path of a name in it. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'pincer-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return (name) => join(folder, name);
}
