import type { Selection } from '../../../agents/interactions/reasons.js';
import type { Why } from '../../../agents/rules/why.js';
import { fixed } from '../../protocol/format.js';
import type { Reason } from '../../../streams/chain/trace.js';
import { bar, h, type Child } from '../dom.js';
import { branch, folded } from './tree.js';

const FOLDED_FROM = 4;

/** One decider's reason: its summary, which opens on its detail, and what can be shown at a glance. */
export function reason({ by, summary, detail }: Reason, nth: number): HTMLElement {
  const chain = by === 'rules' ? summary.split('; ') : [];
  const head = [
    h('span.chip', {}, by),
    ' ',
    chain.length > 1 ? `${chain.length} rules led to it` : summary,
  ];
  const parts = (detail ?? {}) as Record<string, object | undefined>;
  const own = by === 'interactions' || by === 'rules';
  const refused = (own ? refusals(parts) : []).map((text) => h('p.faint', {}, text));
  return h(
    'div.reason',
    {},
    detail ? branch(head, detail, `reason ${nth}`) : h('p', {}, head),
    chain.length > 1 &&
      h(
        'ol',
        {},
        chain.map((link) => h('li', {}, link)),
      ),
    levels(parts.activations ?? parts.chances ?? parts.weights),
    refused.length > FOLDED_FROM
      ? folded(`Why not ${refused.length} others`, refused, `refused ${nth}`)
      : refused,
  );
}

function levels(values: object | undefined): Child {
  const numbers = Object.entries(values ?? {}).filter(
    (entry): entry is [string, number] => typeof entry[1] === 'number',
  );
  const most = Math.max(1, ...numbers.map(([, level]) => Math.abs(level)));
  return numbers.map(([name, level]) =>
    bar(name, Math.abs(level) / most, fixed(level, 2), level < 0 ? 'orange' : 'blue'),
  );
}

/** What came before the choice and was not done, with the test that each failed. */
function refusals({ unrealizable = [], passedOver = [] }: Partial<Selection & Why>): string[] {
  return [
    ...unrealizable.map(
      ({ interaction, target, because }) =>
        `Not ${interaction}${target ? ` ${target}` : ''}: ${because}.`,
    ),
    ...passedOver.map(({ rule, because }) => `Not ${rule}: ${because}.`),
  ];
}
