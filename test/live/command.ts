import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Starts `pincer view`. It gives the address, or rejects with what the command said. */
export async function pincerView(...args) {
  const child = spawn(process.execPath, [resolve('dist/src/cli/main.js'), 'view', ...args]);
  onTestFinished(() => void child.kill());
  const refusal = text(child.stderr).then((message) => Promise.reject(new Error(message)));
  const [line] = await Promise.race([once(child.stdout, 'data'), refusal]);
  return String(line).trim();
}

/** Writes `files` into a new folder, and returns the path of a name in it. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'pincer-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return (name) => join(folder, name);
}
