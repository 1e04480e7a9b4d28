import { checkKeys } from '../base/errors.js';
import { jsonHeader, readVersionedJson, type JsonFormat } from '../base/files/versions.js';
import { mapValues } from '../base/map-values.js';
import { readPlaybook, type Playbook } from './playbook.js';

const FORMAT: JsonFormat = {
  name: 'playbook',
  tag: 'pincer-playbook',
  version: 1,
  defaultVersion: 1,
  origin: 'savePlaybook() and pincer search write one.',
};

/** A playbook, such as one that `search` found, as text. */
export function savePlaybook({ strategies, start }: Playbook): string {
  const checked = readPlaybook({ strategies, start }, 'the playbook');
  const written = mapValues(checked.strategies, ({ policies, ...rest }) =>
    rest.shares ? rest : { policies, ...rest },
  );
  return JSON.stringify(
    { ...jsonHeader(FORMAT), start: checked.start, strategies: written },
    null,
    2,
  );
}

/** Reads and checks a playbook. Spread it into the options of `team()`, or give it as the parameter `team.NAME`. */
export function loadPlaybook(text: string): Playbook {
  const saved = readVersionedJson(FORMAT, text);
  checkKeys(saved, ['format', 'version', 'strategies', 'start'], 'A playbook');
  return readPlaybook(
    { strategies: saved.strategies, start: saved.start } as Playbook,
    'the playbook',
  );
}
