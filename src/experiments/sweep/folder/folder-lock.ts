import { randomUUID } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { fail } from '../../../base/errors.js';

const HOST = encodeURIComponent(hostname());
const CLAIM = /^\.sweep-(\d+)@(.*)\.[^.]+\.lock$/;
const RENEW_MS = 2000;
const LAPSE_MS = 30_000;

/**
 * Keeps a folder to one sweep. Each sweep leaves a file of its own, and then looks for another's,
 * so two can never both go on. A file counts for nothing once its process is gone, which lets a
 * killed sweep resume at once, or once it is no longer renewed, which serves for other machines.
 */
export class FolderLock {
  readonly #file: string;
  readonly #timer: NodeJS.Timeout;
  #madeFolder: boolean;
  #lost = false;

  constructor(private readonly folder: string) {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      fail(`${folder} is a file, and a sweep needs a folder. Choose another name.`);
    this.#madeFolder = mkdirSync(folder, { recursive: true }) !== undefined;
    this.#file = join(folder, `.sweep-${process.pid}@${HOST}.${randomUUID()}.lock`);
    writeFileSync(this.#file, '');
    this.#timer = setInterval(() => this.#renew(), RENEW_MS).unref();
    for (const name of readdirSync(folder)) {
      const file = join(folder, name);
      const [, pid, host] = CLAIM.exec(name) ?? [];
      if (pid === undefined || file === this.#file) continue;
      if (isHeld(file, Number(pid), host)) {
        this.release();
        fail(
          `Another sweep is using ${folder} (process ${pid} on ${host}). ` +
            'Wait for it to end, or choose another folder.',
        );
      }
      rmSync(file, { force: true });
    }
  }

  /** Throws if the folder was taken over or deleted, as can happen to a suspended sweep. */
  check(): void {
    if (this.#lost)
      fail(`${this.folder} was deleted, or taken by another sweep. Sweep again to resume.`);
  }

  /** Also removes the folder, if it was made for a sweep that then wrote nothing. */
  release(): void {
    clearInterval(this.#timer);
    rmSync(this.#file, { force: true });
    try {
      if (this.#madeFolder) rmdirSync(this.folder);
    } catch {
      // It holds something.
    }
    this.#madeFolder = false;
  }

  #renew(): void {
    try {
      utimesSync(this.#file, new Date(), new Date());
    } catch (error) {
      this.#lost ||= (error as NodeJS.ErrnoException).code === 'ENOENT';
    }
  }
}

function isHeld(file: string, pid: number, host: string): boolean {
  const renewed = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - renewed > LAPSE_MS) return false;
  try {
    return host !== HOST || process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
