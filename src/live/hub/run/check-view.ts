import { fail, suggest } from '../../../base/errors.js';
import type { Run } from '../../../streams/run/run.js';
import { checkBounds, type ViewOptions } from '../../view/view.js';

/**
 * Refuses a view that misspells a command or a metric. Other parameters may bring others, so a name
 * that is like none of this run's is let through.
 */
export function checkView(view: ViewOptions, { definition, params }: Run): void {
  const { keys, charts = {}, study, bounds } = view;
  if (typeof bounds === 'function')
    checkBounds(bounds(params), 'What the "bounds" of view() gives');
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
