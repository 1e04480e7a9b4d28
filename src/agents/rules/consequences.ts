/** Turns the right-hand side of a rule into functions. */
import { checkKeys, fail, show } from '../../base/errors.js';
import { immutable, isRecord } from '../../base/plain.js';
import { currentDecisions } from '../../world/internal.js';
import { Comparison, isConstant, isPlaceholder } from './comparisons.js';
import { checkValue, helper, pattern, relationOf, type RuleSite } from './conditions.js';
import type { Clause } from './rule-builder.js';
import { defaultsOf } from './fact-type.js';
import type { Fact, FactRelation } from './relation.js';
import { OPS, type RuleStep } from './step.js';

/** A change to the facts. It is given the fact that each step of its rule matched. */
export type Effect = (matched: readonly Fact[]) => void;

export function effect({ verb, args }: Clause, steps: readonly RuleStep[], site: RuleSite): Effect {
  const { base, registers } = site;
  const [subject, template] = args;
  const byType = verb === 'assert' || (verb === 'retract' && !isPlaceholder(subject));
  const at = byType ? -1 : stepOf(subject, verb, steps, site);
  const relation = byType ? relationOf(subject, site) : steps[at].relation;
  if (relation === base.self)
    fail(`${registers.where} cannot ${verb} "self". Decide on an action, and do it in act().`);

  if (verb === 'assert') {
    const make = maker(relation, template, site);
    return () => base.assert(relation, make());
  }
  base.retractable.add(relation);
  if (verb === 'modify') {
    const make = maker(relation, template, site);
    return (matched) => {
      const value = make(matched[at].value);
      if (matched[at].alive && relation.equal(value, matched[at].value)) return;
      base.retract(matched[at]);
      base.assert(relation, value);
    };
  }
  if (!byType) return (matched) => base.retract(matched[at]);
  const step = pattern(verb, args, site);
  return () => {
    const doomed = step.candidates().filter(({ value }) => step.fits(value));
    for (const fact of doomed.reverse()) base.retract(fact);
  };
}

/** Stands for an action that has been carried out, and so ends the cycle with no decision. */
export const DRIVEN = Symbol('driven');

/** What gives the rule's action, or `undefined` to decline. */
export function action({ verb, args: [written] }: Clause, site: RuleSite): () => unknown {
  const { base, registers } = site;
  if (verb === 'decide') return source(written, site);
  if (typeof written !== 'function')
    fail(`${registers.where}: delegate() needs a decider, not ${show(written)}.`);
  return () => {
    const decisions = currentDecisions();
    const moves = decisions?.moves;
    const decision = (written as (self: unknown, input: unknown) => unknown)(
      base.agent,
      base.input,
    );
    return decision === undefined && decisions?.moves !== moves ? DRIVEN : decision;
  };
}

/** The step whose whole fact `variable` stands for. */
function stepOf(
  variable: unknown,
  verb: string,
  steps: readonly RuleStep[],
  site: RuleSite,
): number {
  const bound = site.registers.of(variable);
  const standing = steps.flatMap(({ checks, negated }, at) =>
    checks.some(({ op, slot, place }) => op <= OPS.equal && !slot && place === bound) && !negated
      ? [at]
      : [],
  );
  if (standing.length !== 1)
    fail(
      `${site.registers.where}: ${verb}() needs a variable that stands for one whole fact, as in ` +
        `when("food", "?meal"). ${show(variable)} stands for ${standing.length}.`,
    );
  return standing[0];
}

/** What fills in the variables, parameters and helpers of a template. */
function source(template: unknown, site: RuleSite): () => unknown {
  const { registers } = site;
  if (template === undefined) fail(`${registers.where} has undefined where it needs a value.`);
  if (typeof template === 'function') return helper(template, 'decide', site);
  if (isPlaceholder(template) || isConstant(template)) {
    const place = registers.of(template);
    return () => registers.values[place];
  }
  if (template instanceof Comparison)
    fail(`${registers.where} has ${template.relationship}() where it needs a value.`);
  const keys = Object.keys(template as object);
  const parts = Object.values(template as object).map((part) => source(part, site));
  if (Array.isArray(template)) return () => parts.map((part) => part());
  return () => {
    const filled: Record<string, unknown> = { ...template };
    for (let i = 0; i < keys.length; i++) filled[keys[i]] = parts[i]();
    return filled;
  };
}

/** What makes a checked, frozen fact from a template. Missing slots come from the fact before. */
function maker(
  { type }: FactRelation,
  template: unknown,
  site: RuleSite,
): (before?: unknown) => unknown {
  const { name, slots, value: spec } = type;
  const what = `${site.registers.where}: the fact "${name}"`;
  if (!slots && !spec) {
    if (template !== undefined) fail(`${what} is a flag, which holds no value. Leave it out.`);
    return () => true;
  }
  const fill = source(template, site);
  const specs = Object.entries(slots ?? {}).map(([slot, spec]) => ({
    slot,
    spec,
    what: `${site.registers.where}: "${name}.${slot}"`,
  }));
  const defaults = defaultsOf(slots);
  const make = (before: unknown = defaults): unknown => {
    const given = fill() as Record<string, unknown>;
    if (spec) {
      checkValue(spec, given, what);
      return immutable(given);
    }
    if (typeof given !== 'object' || given === null)
      fail(`${what} needs a record of its slots, not ${show(given)}.`);
    const fact = { ...defaults };
    for (const { slot, spec, what } of specs) {
      const part = slot in given ? given[slot] : (before as typeof given)[slot];
      checkValue(spec, part, what);
      fact[slot] = immutable(part);
    }
    return Object.freeze(fact);
  };
  if (slots && isRecord(template)) {
    checkKeys(template, Object.keys(slots), what);
    for (const { slot, spec, what } of specs)
      if (slot in template && isConstant(template[slot])) checkValue(spec, template[slot], what);
  } else if (isConstant(template)) make();
  return make;
}
