import { checkKeys } from '../../base/errors.js';
import { mapValues } from '../../base/map-values.js';
import { parse, VERSION } from '../saved-text.js';
import { readPlaybook, type Playbook } from './playbook.js';

/** A playbook, such as one that `search` found, as text. */
export function savePlaybook({ strategies, start }: Playbook): string {
  const checked = readPlaybook({ strategies, start }, 'the playbook');
  const written = mapValues(checked.strategies, ({ policies, ...rest }) =>
    rest.shares ? rest : { policies, ...rest },
  );
  return JSON.stringify(
    { format: 'pincer-playbook', version: VERSION, start: checked.start, strategies: written },
    null,
    2,
  );
}

/** Reads and checks a playbook. Spread it into the options of `team()`, or give it as the parameter `team.NAME`. */
export function loadPlaybook(text: string): Playbook {
  const saved = parse(text, 'pincer-playbook');
  checkKeys(saved, ['format', 'version', 'strategies', 'start'], 'A playbook');
  return readPlaybook(
    { strategies: saved.strategies, start: saved.start } as Playbook,
    'the playbook',
  );
}
