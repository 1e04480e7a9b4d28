import { fail } from '../../base/errors.js';
import { condition } from './conditions.js';
import { action, effect, type Effect } from './consequences.js';
import { CONDITIONS, EFFECTS, ENDINGS, type Clause, type RuleBuilder } from './rule-builder.js';
import type { FactBase } from './fact-base.js';
import { RuleMatcher } from './matcher.js';
import { Registers } from './registers.js';

const MAX_CONDITIONS = 200;

/** A rule, checked and ready to run on one fact base. */
export class Production {
  readonly name: string;
  readonly matcher: RuleMatcher;
  readonly effects: readonly Effect[];
  readonly action: (() => unknown) | undefined;
  /** The cycle in which it last fired, and its place among that cycle's firings. */
  firedIn = 0;
  firedAt = 0;

  constructor(
    readonly builder: RuleBuilder,
    base: FactBase,
    params: Readonly<Record<string, unknown>>,
    baseName: string,
  ) {
    const where = `Rule "${builder.name}" of "${baseName}"`;
    const site = { base, registers: new Registers(where, [], params) };
    const those = (verbs: string[]): Clause[] =>
      builder.clauses.filter(({ verb }) => verbs.includes(verb));
    const steps = those(CONDITIONS).map((clause) => condition(clause, site));
    if (steps.length > MAX_CONDITIONS)
      fail(`${where} has over ${MAX_CONDITIONS} conditions. Split it, with a derived fact.`);
    this.name = builder.name;
    this.matcher = new RuleMatcher(steps);
    this.effects = those(EFFECTS).map((clause) => effect(clause, steps, site));
    this.action = those(ENDINGS).map((clause) => action(clause, site))[0];
    if (!this.action && this.effects.length === 0)
      fail(`${where} does nothing. End it with assert, retract, modify, decide or delegate.`);
  }
}
