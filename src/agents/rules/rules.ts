import { checkKeys, fail, show, whole } from '../../base/errors.js';
import type { Values } from '../../world/fields.js';
import { checkName } from '../../world/kind.js';
import { memory } from '../../world/memory.js';
import { checkOptions, keyed } from '../../base/options.js';
import { aKind } from '../../streams/operators/decider.js';
import { madeOnce } from '../made-once.js';
import type { FactsOf, Readings, RuleBase, RulesOptions } from './types.js';
import { RuleBuilder } from './rule-builder.js';
import { defaultsOf, factType, selfType, slotsOf, type FactType } from './fact-type.js';
import type { Conditions, Flat, Rule, Vocabulary } from './language.js';
import { FactRelation } from './relation.js';
import { ruleBase } from './rule-base.js';

type None = Record<never, never>;
type Needs<R extends Rule> = R['types']['takes'] extends (input: infer In) => void ? In : never;

/** Begins a rule. Of the rules that match, the one with the highest salience (default 0) fires. */
type Begin<V extends Vocabulary> = <Name extends string>(
  name: Name,
  salience?: number,
) => Conditions<V, Name, None>;

const ORIGINS = ['sensed', 'derived', 'remembered'] as const;

/**
 * A way to decide by forward chaining. In each cycle the input becomes facts, and rules fire, the
 * most salient first, until one gives an action.
 *
 * @example
 * const shy = rules('shy', { sensed: { wolf }, derived: { afraid: false } }, (rule) => [
 *   rule('take-fright', 2).when('wolf', { distance: below(5) }).assert('afraid'),
 *   rule('flee', 1).when('afraid').decide('flee'),
 *   rule('graze').decide('graze'),
 * ]);
 */
export function rules<
  R extends Rule,
  F = object,
  Sensed extends object = None,
  Derived extends object = None,
  Remembered extends object = None,
  Params extends object = None,
>(
  name: string,
  options: RulesOptions<F, Sensed, Derived, Remembered, Params>,
  write: (
    rule: Begin<{
      fields: F;
      facts: FactsOf<Sensed & Derived & Remembered>;
      params: Values<Params>;
    }>,
  ) => readonly R[],
): RuleBase<
  F,
  (keyof Sensed extends never ? unknown : Flat<Readings<Sensed>>) & Needs<R>,
  R['types']['out'],
  R['types']['name'],
  Values<Params>,
  FactsOf<Sensed & Derived & Remembered>,
  FactsOf<Remembered>
>;
export function rules(
  name: string,
  options: RulesOptions<unknown, object, object, object, object>,
  write: (rule: never) => unknown,
): unknown {
  checkName(name, 'A rule base');
  const where = `Rule base "${name}"`;
  if (typeof write !== 'function')
    fail(`${where} needs its facts and then its rules: rules(name, { sensed }, (rule) => […]).`);
  checkOptions(options, where, {
    kind: aKind,
    sensed: keyed,
    derived: keyed,
    remembered: keyed,
    initially: keyed,
    params: keyed,
    limit: (limit, what) => whole(limit, what, 1, 1e8),
  });
  const { kind, remembered = {}, initially = {}, params = {}, limit = 10_000 } = options;
  checkKeys(initially, Object.keys(remembered), `${where}: "remembered"`);

  const types = [
    selfType(kind),
    ...ORIGINS.flatMap((origin) =>
      Object.entries(options[origin] ?? {}).map(([type, like]) => factType(type, origin, like)),
    ),
  ];
  refuseNamesakes(types, `${where} has two facts`);
  const written = writtenRules(write, where);
  const specs = slotsOf(params, `${where}: a parameter`);
  const memories = types
    .filter(({ origin }) => origin === 'remembered')
    .map((type) => memory(`${name}.${type.name}`, firstFacts(type, initially)));

  return ruleBase(
    {
      name,
      types,
      written,
      specs,
      memories,
      checkMadeOnce: memories.length > 0 ? madeOnce(where) : undefined,
      limit,
    },
    {
      salience: Object.fromEntries(written.map((builder) => [builder.name, builder.salience])),
      params: defaultsOf(specs),
    },
  );
}

function writtenRules(write: (rule: never) => unknown, where: string): RuleBuilder[] {
  const written = write(((name: string, salience = 0) => new RuleBuilder(name, salience)) as never);
  if (!Array.isArray(written)) fail(`${where} needs a list of rules, not ${show(written)}.`);
  for (const builder of written as unknown[])
    if (!(builder instanceof RuleBuilder))
      fail(`${where} lists ${show(builder)}. Begin each with rule().`);
  refuseNamesakes(written as RuleBuilder[], `${where} has two rules`);
  return written as RuleBuilder[];
}

function refuseNamesakes(named: readonly { name: string }[], what: string): void {
  const seen = new Set<string>();
  for (const { name } of named)
    if (seen.has(name)) fail(`${what} named "${name}". Rename one.`);
    else seen.add(name);
}

function firstFacts(type: FactType, initially: object): readonly unknown[] {
  const relation = new FactRelation(type);
  relation.load((initially as Record<string, unknown>)[type.name]);
  return relation.values();
}
