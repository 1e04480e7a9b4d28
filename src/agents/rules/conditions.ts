/** Turns the conditions of a rule into steps. */
import { checkKeys, fail, show, suggest } from '../../base/errors.js';
import { check, type FieldSpec } from '../../world/fields.js';
import { isRecord, refusePromise } from '../../base/plain.js';
import { Comparison, isConstant, isPlaceholder } from './comparisons.js';
import type { Clause } from './rule-builder.js';
import type { FactBase } from './fact-base.js';
import type { Registers } from './registers.js';
import type { FactRelation, FactSlot } from './relation.js';
import { OPS, RuleStep, type Check } from './step.js';

/** What the clauses of one rule are compiled against. */
export interface RuleSite {
  readonly base: FactBase;
  readonly registers: Registers;
}

type Callback = (...args: unknown[]) => unknown;
type Term = readonly [FactSlot, unknown];

export function condition({ verb, args }: Clause, site: RuleSite): RuleStep {
  if (verb === 'when' || verb === 'unless') return pattern(verb, args, site);
  const { base, registers } = site;
  const { values, where } = registers;
  const find = helper(args.at(-1), verb, site);
  let passes = find;
  if (verb === 'bind') {
    if (!registers.isFree(args[0]))
      fail(`${where}: bind() needs a new variable, such as "?way", not ${show(args[0])}.`);
    const place = registers.bind(args[0]);
    passes = () => (values[place] = find()) !== undefined;
  }
  // A helper runs as a check on the fact `self`, which is always there, so it needs no other sort of step.
  const call = { op: OPS.call, slot: undefined, place: values.push(passes) - 1 };
  return new RuleStep(base.self, [call], false, values);
}

/** The step for a type and its patterns. Only `when` may bind variables. */
export function pattern(
  verb: string,
  [type, ...patterns]: Clause['args'],
  site: RuleSite,
): RuleStep {
  const { registers } = site;
  const relation = relationOf(type, site);
  const checks = patterns
    .flatMap((written) => termsOf(written, relation, registers.where))
    // A comparison may use what this pattern binds, and a function costs the most, so it goes last.
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .map((term): Check => {
      const [slot, written] = term;
      if (verb !== 'when' || !registers.isFree(written)) return checkOf(term, relation, site);
      return { op: OPS.bind, slot, place: registers.bind(written) };
    });
  return new RuleStep(relation, checks, verb === 'unless', registers.values);
}

export function relationOf(type: unknown, { base, registers }: RuleSite): FactRelation {
  return (
    base.relations.get(type as string) ??
    fail(
      `${registers.where} names the fact ${show(type)}, which is not declared. ` +
        suggest(String(type), base.relations.keys()),
    )
  );
}

/** A call of the user's function with the agent and the variables that are bound so far. */
export function helper(
  written: unknown,
  verb: string,
  { base, registers }: RuleSite,
): () => unknown {
  if (typeof written !== 'function')
    fail(`${registers.where}: ${verb}() needs a function of (self, variables).`);
  const scope = registers.scope();
  return () => settled((written as Callback)(base.agent, scope));
}

/** Throws unless `value` is one that `spec` allows. */
export function checkValue(spec: FieldSpec, value: unknown, what: string): void {
  check(spec, value, what);
  const like = spec.choices ? value : (spec.default ?? value);
  if (typeof value !== typeof like)
    fail(`${what} must be like its example, ${show(like)}, not ${show(value)}.`);
}

function termsOf(written: unknown, { type }: FactRelation, where: string): Term[] {
  const each = (slot: FactSlot, terms: unknown): Term[] =>
    [terms].flat().map((term) => [slot, term]);
  if (!type.slots && !type.value)
    fail(`${where}: "${type.name}" is a flag, which takes no pattern. Use when() or unless().`);
  if (!type.slots || !isRecord(written)) return each(undefined, written);
  checkKeys(written, Object.keys(type.slots), `${where}: the fact "${type.name}"`);
  return Object.entries(written).flatMap(([slot, terms]) => each(slot, terms));
}

const rank = (term: unknown): number =>
  typeof term === 'function' ? 3 : term instanceof Comparison ? 2 : +isPlaceholder(term);

function checkOf([slot, term]: Term, { type }: FactRelation, { base, registers }: RuleSite): Check {
  if (typeof term === 'function') {
    const scope = registers.scope();
    const call = (part: unknown): unknown => settled((term as Callback)(part, scope, base.agent));
    return { op: OPS.call, slot, place: registers.values.push(call) - 1 };
  }
  const { relationship, operand } =
    term instanceof Comparison
      ? (term as Comparison)
      : { relationship: 'equal' as const, operand: term };
  const what = `${registers.where}: "${type.name}${slot === undefined ? '' : `.${slot}`}"`;
  const spec = slot === undefined ? type.value : type.slots?.[slot];
  const orders = relationship !== 'equal' && relationship !== 'not';
  if (orders && typeof spec?.default !== 'number')
    fail(`${what} is not a number, so ${relationship}() cannot compare it. Use a function.`);
  if (!isPlaceholder(operand)) {
    if (!spec) fail(`${what} has slots. Match it with a record of them, not ${show(operand)}.`);
    if (!isConstant(operand))
      fail(`${what} is matched as a whole. Bind it to a variable, and look inside it in test().`);
    checkValue(orders ? { type: 'number', default: 0 } : spec, operand, what);
  }
  return { op: OPS[relationship], slot, place: registers.of(operand) };
}

function settled(result: unknown): unknown {
  if (typeof result === 'object') refusePromise(result);
  return result;
}
