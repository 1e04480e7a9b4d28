import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { debounceTime, Subject } from 'rxjs';
import { codeOf } from '../../node/code-digest.js';
import type { Failure } from '../protocol/protocol.js';
import { viewCandidates, viewFileOf, type ModelFiles } from './model-files.js';
import { buildFailureOf } from './source-place.js';

/** Polling sees a file that an editor replaces, and works on any file system, as `fs.watch` does not. */
const POLL_MS = 50;
/** An editor may empty a file before it writes it, or save several at once. */
const SETTLE_MS = 30;

/** Watches a model's file, its view, and all that they import or declare, but for packages. */
export class SourceWatcher {
  readonly #changes = new Subject<void>();
  readonly change$ = this.#changes.pipe(debounceTime(SETTLE_MS));
  /** esbuild's first error in the last `scan`. It gives the lines of syntax errors, which Node does not. */
  buildFailure: Promise<Failure | undefined> = Promise.resolve(undefined);
  readonly #watched = new Map<string, (now: Stats, before: Stats) => void>();
  #isBroken = false;
  #closed = false;

  constructor(private readonly files: ModelFiles) {
    this.add([files.model, ...viewCandidates(files).map(String)]);
    this.scan();
  }

  /** Takes addresses, and leaves out those that are not of files. */
  add(addresses: readonly string[]): void {
    for (const href of addresses) if (href.startsWith('file:')) this.#watch(fileURLToPath(href));
  }

  /** Looks for the files that are imported now. */
  scan(): void {
    this.buildFailure = this.#findImports();
  }

  close(): void {
    this.#closed = true;
    this.#changes.complete();
    for (const [path, listener] of this.#watched) unwatchFile(path, listener);
  }

  async #findImports(): Promise<Failure | undefined> {
    try {
      for (const entry of [new URL(this.files.model), viewFileOf(this.files)])
        if (entry) for (const path of Object.keys((await codeOf(entry)).files)) this.#watch(path);
      this.#isBroken = false;
      return undefined;
    } catch (error) {
      this.#isBroken = true;
      const failure = buildFailureOf(error);
      if (!failure?.place) return failure;
      const path = resolve(failure.place.file);
      this.#watch(path);
      // The remedy may be a file that does not exist yet, which changes a folder on the way to it.
      const [, missing = '.'] = /^Could not resolve "(\..*)"/.exec(failure.message) ?? [];
      let folder = dirname(path);
      for (const name of ['.', ...dirname(missing).split('/')])
        this.#watch((folder = resolve(folder, name)), () => this.#isBroken);
      return failure;
    }
  }

  #watch(path: string, matters = (): boolean => true): void {
    if (this.#closed || this.#watched.has(path)) return;
    const listener = (now: Stats, before: Stats): void => {
      // Node also calls it at once for a file that is missing.
      if (now.mtimeMs + before.mtimeMs > 0 && matters()) this.#changes.next();
    };
    this.#watched.set(path, listener);
    watchFile(path, { interval: POLL_MS, persistent: false }, listener);
  }
}
