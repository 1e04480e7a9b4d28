/** Keeps a run a function of its seed, by refusing the process's own chance and time. */
import nodeCrypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { fail } from '../base/errors.js';
import { usersPlace } from './users-place.js';

const CHANCE = 'Draw from self.random or world.random, or from the stream that the model is given.';
const TIME = 'Use world.time or world.tick. To time a piece of code, use console.time().';

/** Each owner's name in a message, the owner, its unseeded functions, and what to use instead. */
const SOURCES: [string, object, string[], string][] = [
  ['Math', Math, ['random'], CHANCE],
  ['crypto', crypto, ['getRandomValues', 'randomUUID'], CHANCE],
  ['crypto', nodeCrypto, ['randomBytes', 'randomFillSync', 'randomInt', 'randomUUID'], CHANCE],
  ['Date', Date, ['now'], TIME],
  ['performance', performance, ['now'], TIME],
  ['process.hrtime', process.hrtime, ['bigint'], TIME],
  ['process', process, ['hrtime', 'uptime'], TIME],
];

/** The wall clock in milliseconds, for Pincer's own use inside `seededOnly`. */
export const wallClock: () => number = Date.now;

// The functions that are guarded belong to the whole process, so this state does too.
let guarding = false;
let importing = false;
let watching = false;

/**
 * Calls `work`, in which `Math.random()`, the wall clock and their like throw a `PincerError`.
 *
 * @example seededOnly(() => run(model, { seed }).finish())
 */
export function seededOnly<T>(work: () => T): T {
  watchSources();
  const outer = { guarding, Date };
  guarding = true;
  globalThis.Date = GuardedDate;
  try {
    return work();
  } finally {
    guarding = outer.guarding;
    globalThis.Date = outer.Date;
  }
}

/**
 * Awaits the import of a model, whose own files may not call `Math.random()` meanwhile. Packages
 * may, since many name things at random as they load.
 */
export async function seededImport<T>(load: () => Promise<T>): Promise<T> {
  importing = true;
  try {
    return await load();
  } finally {
    importing = false;
  }
}

/**
 * Wraps the unseeded functions, which work as ever outside `seededOnly`. The loader calls it before
 * a model is imported, since libraries such as lodash and d3 keep the `Math.random` that they find.
 */
export function watchSources(): void {
  if (watching) return;
  watching = true;
  for (const [label, owner, names, remedy] of SOURCES)
    for (const name of names) {
      const functions = owner as Record<string, () => unknown>;
      functions[name] = new Proxy(functions[name], {
        apply(original, self, args): unknown {
          refuse(`${label}.${name}()`, remedy);
          return Reflect.apply(original, self, args);
        },
      });
    }
  syncBuiltinESMExports();
}

/** A `Date` that refuses to read the clock, and still makes any date that it is given. */
const GuardedDate = new Proxy(Date, {
  apply: (original) => (refuse('Date()', TIME), original()),
  construct(original, args, target): object {
    if (args.length === 0) refuse('new Date()', TIME);
    return Reflect.construct(original, args, target) as object;
  },
});

function refuse(call: string, remedy: string): void {
  if (!guarding && !(importing && call === 'Math.random()' && usersPlace(new Error()))) return;
  // Node's own code, such as console.time(), may read the clock. Above the caller lie the error's
  // name, this function and the proxy's trap.
  if (/[ (]node:/.test(new Error().stack?.split('\n')[3] ?? '')) return;
  fail(`${call} differs from run to run, so the seed would not repeat it. ${remedy}`);
}
