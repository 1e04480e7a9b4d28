/** What a long command needs of its process. */
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';

/** Prints a line, waits for a slow reader, and lets a closed pipe or a signal be noticed. */
export async function print(line: string): Promise<void> {
  await new Promise((written) => process.stdout.write(`${line}\n`, written));
  await setImmediate();
}

/** Aborts on Ctrl-C or a request to terminate. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const)
    process.once(name, () => {
      process.exitCode = 128 + constants.signals[name];
      controller.abort();
    });
  return controller.signal;
}
