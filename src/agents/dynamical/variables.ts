/** The `v` that typed functions read: a getter for each name, over a frame's registers. */
import { COPY } from '../../base/plain.js';
import type { Vector } from '../../base/vec.js';
import { fail, suggest } from '../../base/errors.js';
import type { Agent } from '../../world/agent.js';

import type { ScopeEntry, VariableScope } from './scope.js';

/** Every name's present value. `t` is the world's time, and `elapsed` the time in this mode. */
export type Variables<N extends string> = Readonly<Record<N | 't' | 'elapsed', number>>;

/** An agent of any kind. */
export type Self = Agent<Record<string, unknown>>;

/** What the getters read: the registers, and the agent that is loaded in them. */
interface Loaded {
  readonly registers: Float64Array;
  readonly self: Self;
}

interface VariableReader {
  readonly $frame: Loaded;
  readonly $registers: Float64Array;
}

/**
 * A cache of one class for each layout. A model that makes its dynamics anew for each run then still shows
 * its functions a single class, which keeps them fast.
 */
const classes = new Map<string, new (frame: Loaded) => VariableReader>();
const MAX_CLASSES = 100;
/** What `await`, JSON, `console.log` and test runners ask of any object. */
const PROBES = ['then', 'toJSON', 'href', '$$typeof', 'asymmetricMatch'];

export function variablesOf(frame: Loaded, { entries }: VariableScope): Variables<string> {
  const layout = JSON.stringify([...entries].map(([name, { slot, field }]) => [name, slot, field]));
  if (classes.size === MAX_CLASSES) classes.clear();
  const Class = classes.get(layout) ?? classOf(entries);
  classes.set(layout, Class);
  return Object.freeze(new Class(frame)) as unknown as Variables<string>;
}

export function readField(agent: Self, { field, axis }: ScopeEntry): number {
  const value = agent[field as string];
  return Number(axis ? (value as Vector)[axis] : value);
}

function classOf(entries: VariableScope['entries']): new (frame: Loaded) => VariableReader {
  class Values implements VariableReader {
    declare readonly $frame: Loaded;
    declare readonly $registers: Float64Array;

    constructor(frame: Loaded) {
      this.$frame = frame;
      this.$registers = frame.registers;
    }

    [COPY](this: Record<string, number>): object {
      return Object.freeze(Object.fromEntries([...entries.keys()].map((key) => [key, this[key]])));
    }
  }
  for (const [name, entry] of entries) {
    const { slot } = entry;
    const fromRegister = function (this: VariableReader): number {
      return this.$registers[slot];
    };
    const fromAgent = function (this: VariableReader): number {
      return readField(this.$frame.self, entry);
    };
    Object.defineProperty(Values.prototype, name, { get: slot < 0 ? fromAgent : fromRegister });
  }
  // Only a name that has no getter reaches the proxy. It throws, since `undefined` would silently make a guard false.
  const get = (object: object, name: string | symbol): unknown =>
    typeof name === 'symbol' || name in object || PROBES.includes(name)
      ? Reflect.get(object, name)
      : fail(`There is no variable "${name}". ${suggest(name, entries.keys())}`);
  Object.setPrototypeOf(Values.prototype, new Proxy({}, { get }));
  return Values;
}
