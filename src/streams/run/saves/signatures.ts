/** Finding each operator of a save again in a patched model. Operators have no names, so they go by what surrounds them. */
import { equal } from '../../../base/equal.js';
import { fail, suggest } from '../../../base/errors.js';
import { digest } from '../../../base/hash.js';
import { valuesIn } from '../../../world/storage/recast.js';
import type { PopulationData } from '../../../world/storage/table.js';
import { OPERATOR_MEMORY } from '../../chain/slot.js';
import type { StatefulOperator } from '../slots.js';

/** What one use of an operator is known by. */
export interface Signature {
  readonly kind: string;
  readonly slot: string;
  readonly operator: string;
  /** Its time or count, or the type of its seed. */
  readonly setting: unknown;
  /** The operators of its chain, and the events that they hear. */
  readonly chain: readonly string[];
  /** How many of the same operator come before it there. */
  readonly place: number;
  /** A digest of the properties and arithmetic in the chain's code, which a minifier leaves alone. */
  readonly code: string;
}

/** Where a migration sends an operator's state: by `KIND SLOT`, to a slot of that kind or with `null` nowhere. */
export type Moves = Record<string, string | null>;

/** Both hear events, and one can take over from the other. */
const nameOf = (operator: string): string => (operator === 'mergeOn' ? 'on' : operator);

/** The signature of each operator that keeps state. */
export const signaturesOf = (stateful: readonly StatefulOperator[]): Signature[] =>
  stateful.map(({ behaviour: { kind, source, steps }, name, operator, setting, index }) => ({
    kind: kind.name,
    slot: name,
    operator: nameOf(operator),
    setting,
    chain: steps.flatMap((step) => [
      nameOf(step.operator),
      ...(step.transducer?.listens?.toSorted() ?? []),
    ]),
    place: steps.slice(0, index).filter((step) => step.operator === operator).length,
    code: digest(
      [source, ...steps.map(({ run }) => run)].join().match(/\.[a-z_$][\w$]*|[-+*/<]/gi),
    ),
  }));

type Test = (a: Signature, b: Signature) => boolean;

const alikeIn =
  (...keys: (keyof Signature)[]): Test =>
  (a, b) =>
    keys.every((key) => equal(a[key], b[key]));

/** Whether one chain is the other with more in it. */
const related: Test = (a, b) => within(a.chain, b.chain) || within(b.chain, a.chain);

const within = (part: readonly string[], whole: readonly string[]): boolean =>
  whole.reduce((found, name) => found + +(name === part[found]), 0) === part.length;

const retuned: Test = (a, b) => typeof a.setting === 'number' && typeof b.setting === 'number';

/** When a saved operator is taken for a present one, from the surest case down. Each lists tests that must all hold. */
const CRITERIA: Test[][] = [
  [alikeIn('code', 'chain', 'place', 'setting')],
  [alikeIn('code', 'chain', 'place'), retuned],
  [alikeIn('chain', 'place', 'setting')],
  [related, alikeIn('setting')],
  [alikeIn('chain', 'place'), retuned],
  [related, retuned],
];

const keyOf = ({ kind, slot }: Pick<Signature, 'kind' | 'slot'>): string => `${kind} ${slot}`;

/** For each saved operator that is still there, today's slot. It throws where state might go astray. */
export function matchOperators(
  saved: readonly Signature[],
  present: readonly Signature[],
  populations: readonly PopulationData[],
  moves: Moves,
): (kind: string, slot: string) => string | undefined {
  const slots = new Map<string, string>();
  const [old, fresh] = [new Set(saved), new Set(present)];
  const pair = (before: Signature, now: Signature): void => {
    slots.set(keyOf(before), now.slot);
    old.delete(before);
    fresh.delete(now);
  };
  const candidates = (all: Set<Signature>, one: Signature, tests: Test[] = []): Signature[] =>
    [...all].filter((it) => [alikeIn('kind', 'operator'), ...tests].every((test) => test(it, one)));

  for (const [key, to] of Object.entries(moves)) {
    const before =
      saved.find((it) => keyOf(it) === key) ??
      fail(`The save has no operator "${key}". ${suggest(key, saved.map(keyOf))}`);
    const options = candidates(fresh, before);
    const now = options.find(({ slot }) => slot === to);
    if (now) pair(before, now);
    else if (to === null) old.delete(before);
    else
      fail(
        `The state of "${key}" cannot go to "${to}". ${suggest(
          to,
          options.map(({ slot }) => slot),
        )}`,
      );
  }
  for (const tests of CRITERIA)
    for (const before of old) {
      const options = candidates(fresh, before, tests);
      const lookalikes = options.length > 0 ? candidates(old, options[0], tests) : [];
      // Chains that nothing tells apart go in order, if there are as many as before.
      if (
        options.length === lookalikes.length &&
        (tests === CRITERIA[0] || lookalikes.length === 1)
      )
        lookalikes.forEach((lookalike, i) => pair(lookalike, options[i]));
    }
  for (const before of old) {
    const options = candidates(fresh, before);
    if (options.length > 0 && holdsState(before, populations)) refuse(before, options);
  }
  return (kind, slot) => slots.get(keyOf({ kind, slot }));
}

/** The slot and the part of it that a memory is, if it is an operator's. */
export function slotOf({ name }: { name: string }): [slot: string, part: string] | undefined {
  const dot = name.lastIndexOf('.');
  if (!name.startsWith(OPERATOR_MEMORY)) return undefined;
  return [name.slice(OPERATOR_MEMORY.length, dot), name.slice(dot + 1)];
}

const holdsState = ({ kind, slot }: Signature, populations: readonly PopulationData[]): boolean =>
  populations.some(
    (data) =>
      data.kind === kind &&
      data.memories
        .filter((memory) => slotOf(memory)?.[0] === slot)
        .some(({ spec, cells }) =>
          valuesIn(spec, cells, data.ids.length).some((value) => !equal(value, spec.default)),
        ),
  );

function refuse(before: Signature, options: readonly Signature[]): never {
  const listed = options.map(({ slot, chain }) => `'${slot}' (in ${chain.join(' ')})`);
  return fail(
    `The save has state for a ${before.operator} of "${before.kind}" (in ${before.chain.join(' ')}), and its chain has changed too much to tell where that belongs. ` +
      `In the migrate of loadGame(), set operators['${keyOf(before)}'] to ${listed.join(', ')} or null, which drops it.`,
  );
}
