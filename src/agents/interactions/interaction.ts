import { checkOptions } from '../../base/options.js';
import { checkKeys, fail, show, trueOrFalse } from '../../base/errors.js';
import { checkName } from '../../world/kind.js';
import { immutable, isRecord } from '../../base/plain.js';
import type { ListPolicy, Policy } from './policy.js';

/** A primitive's name, or several. `target:` runs one on the target, and `not:` negates a test. */
export type Calls = string | readonly string[];

/** Primitives that must all hold, or alternatives of which one must. */
export type Test = Calls | { readonly anyOf: readonly Calls[] };

export interface InteractionOptions<T, C, A> {
  /** Whether it needs a target that has not yet acted in this tick, and uses up its turn. */
  exclusive?: boolean;
  /** Why the source wants to. */
  trigger?: T;
  /** Whether it can. */
  condition?: C;
  /** What happens, from left to right. */
  actions?: A;
}

/** An interaction as plain data. A test is a list of alternatives, and holds if it has none. */
export interface InteractionData {
  readonly name: string;
  readonly exclusive: boolean;
  readonly trigger: readonly (readonly string[])[];
  readonly condition: readonly (readonly string[])[];
  readonly actions: readonly string[];
}

/** An interaction in a cell of the matrix. `Needs` names the primitives that it calls there. */
export interface Entry<Needs = string, Within = number | undefined> {
  readonly interaction: InteractionData;
  readonly priority: number;
  readonly within: Within;
  readonly policy?: string;
  /** Carries `Needs` for the type checker. It has no value. */
  readonly needs?: Needs;
}

/** Call it with a priority to place it in a matrix. The higher priority is preferred. */
export interface Interaction<Tests extends string, Actions extends string> {
  (priority: number): Entry<Exclude<Tests | Actions, OnTarget>, undefined>;
  <P extends Policy = 'random'>(
    priority: number,
    target: { within: number; policy?: P },
  ): Entry<NoInfer<Tests | Acting<Actions, P> | Picking<P>>, number>;
}

/**
 * Declares an interaction, apart from any agent, in terms of primitives that families supply.
 *
 * @example
 * const Eat = interaction('Eat', { trigger: 'hungry', actions: ['digest', 'target:die'] });
 */
export function interaction<
  const T extends Test = never,
  const C extends Test = never,
  const A extends Calls = never,
>(name: string, options: InteractionOptions<T, C, A>): Interaction<Names<T | C>, Names<A>>;
export function interaction(name: string, options: InteractionOptions<Test, Test, Calls>): unknown {
  checkName(name, 'An interaction');
  const what = `Interaction "${name}"`;
  if (typeof options !== 'object') fail(`${what} needs { trigger, condition, actions }.`);
  const below = undefined;
  checkOptions(options, what, {
    exclusive: trueOrFalse,
    trigger: below,
    condition: below,
    actions: below,
  });
  const { exclusive = false, trigger = [], condition = [], actions = [] } = options;
  const data: InteractionData = immutable({
    name,
    exclusive,
    trigger: alternatives(trigger, what),
    condition: alternatives(condition, what),
    actions: checked(actions, true, what),
  });
  return (priority: number, target: { within?: number; policy?: string } = {}): Entry => {
    if (typeof target !== 'object')
      fail(`Give ${name} its distance by name: ${name}(${priority}, { within: ${show(target)} }).`);
    checkOptions(target, `${name}(${priority}, …)`, { within: undefined, policy: undefined });
    return { interaction: data, priority, within: target.within, policy: target.policy };
  };
}

/** One use of a primitive, such as `not:target:hungry`. */
export interface Call {
  readonly primitive: string;
  readonly onTarget: boolean;
  readonly negated: boolean;
}

export function parseCall(text: string): Call {
  const [prefixes] = /^(?:not:(?:target:)?|target:(?:not:)?)?/i.exec(text) as RegExpExecArray;
  return {
    primitive: text.slice(prefixes.length),
    onTarget: /target/i.test(prefixes),
    negated: /not/i.test(prefixes),
  };
}

/** What is wrong with a call, if anything. */
export function faultOfCall(text: string, isAction: boolean): string | undefined {
  const { primitive, negated } = parseCall(text);
  if (!/^[^\s:]+$/.test(primitive))
    return `${show(text)} is not one primitive. Write a name, with target: or not: joined to its front.`;
  return isAction && negated
    ? `An action cannot be negated. Take not: off ${show(text)}.`
    : undefined;
}

function alternatives(test: Test, what: string): string[][] {
  if (!isRecord(test) || !Array.isArray(test.anyOf)) {
    const all = checked(test as Calls, false, what);
    return all.length > 0 ? [all] : [];
  }
  checkKeys(test, ['anyOf'], `${what}: a test`);
  if (test.anyOf.length === 0) fail(`${what} has an empty anyOf. List the alternatives.`);
  return (test.anyOf as Calls[]).map((calls) => checked(calls, false, what));
}

function checked(calls: Calls, areActions: boolean, what: string): string[] {
  return [calls].flat().map((call) => {
    if (typeof call !== 'string')
      fail(`${what} takes the names of primitives, not ${show(call)}. Give code to family().`);
    const fault = faultOfCall(call, areActions);
    return fault ? fail(`${what}: ${fault}`) : call;
  });
}

type OnTarget = `target:${string}`;

/** The primitives that a test or a list calls, without their `not:`. */
type Names<T> = T extends `not:${infer Name}`
  ? Name
  : T extends `target:not:${infer Name}`
    ? `target:${Name}`
    : T extends string
      ? T
      : T extends readonly (infer Part)[] | { anyOf: readonly (infer Part)[] }
        ? Names<Part>
        : never;

type Acting<Actions extends string, P> = P extends ListPolicy
  ? Extract<Actions, OnTarget> | `list:${Exclude<Actions, OnTarget>}`
  : Actions;

type Picking<P> = P extends `${'best' | 'all-best' | 'prorata'}:${infer Score}`
  ? `target:${Score}`
  : P extends `filter:${infer Filter}`
    ? `list:${Filter}`
    : never;
