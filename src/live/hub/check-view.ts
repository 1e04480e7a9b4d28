import { fail, suggest } from '../../base/errors.js';
import type { Run } from '../../streams/run/run.js';
import type { ViewOptions } from '../view.js';

/**
 * Refuses a view that misspells a command or a metric. Other parameters may bring others, so a name
 * that is like none of this run's is let through.
 */
export function checkView({ keys, charts = {}, study }: ViewOptions, { definition }: Run): void {
  const check = (names: (string | undefined)[], what: string, known: object = {}): void => {
    const unnamed = Object.keys(known).filter((name) => !names.includes(name));
    for (const name of names) {
      if (name === undefined || Object.hasOwn(known, name)) continue;
      const remedy = suggest(name, unnamed);
      if (remedy.startsWith('Did'))
        fail(`The view names the ${what} "${name}", which the model lacks. ${remedy}`);
    }
  };
  check([keys], 'command', definition.commands);
  check(Object.keys(charts), 'metric', definition.metrics);
  check([study?.metric], 'metric', definition.metrics);
}
