import { fail } from '../../base/errors.js';
import type { RuleBuilder } from './rule-builder.js';
import { FactBase } from './fact-base.js';
import type { FactType } from './fact-type.js';
import { InputReader } from './input-reader.js';
import type { RuleMatcher } from './matcher.js';
import { Production } from './production.js';
import type { Fact, FactRelation } from './relation.js';
import { RulePrefilter } from './prefilter.js';
import type { CycleRecorder } from './why.js';
import { DRIVEN } from './consequences.js';

/** A rule base as data. */
export interface Program {
  readonly name: string;
  readonly types: readonly FactType[];
  readonly written: readonly RuleBuilder[];
  readonly limit: number;
}

/** Every salience and parameter. */
export interface FullProfile {
  readonly salience: Readonly<Record<string, number | 'off'>>;
  readonly params: Readonly<Record<string, unknown>>;
}

/** A step that a change to one type of fact concerns. */
interface Listener {
  readonly matcher: RuleMatcher;
  readonly rank: number;
  readonly at: number;
  readonly negated: boolean;
}

/** Runs the cycles of one rule base, for one agent after another. */
export class Interpreter {
  readonly base: FactBase;
  /** The caller loads these before a cycle, and stores them after it. */
  readonly remembered: readonly FactRelation[];
  readonly #inputReader: InputReader;
  readonly #derived: readonly FactRelation[];
  /** The highest salience first, and then as they were written. */
  readonly #rules: readonly Production[];
  readonly #prefilter: RulePrefilter;
  readonly #listeners = new Map<FactRelation, Listener[]>();
  /** No rule before this one has a match left. */
  #rank = 0;
  /** Whether the last cycle left the matchers or the derived facts other than as new. */
  #used = false;
  #cycles = 0;
  #recorder: CycleRecorder | undefined;

  constructor(
    private readonly program: Program,
    { salience, params }: FullProfile,
  ) {
    const { name, types, written } = program;
    const base = (this.base = new FactBase(types, (fact) => this.#notice(fact)));
    const relations = [...base.relations.values()];
    this.#inputReader = new InputReader(
      name,
      relations.filter(({ type }) => type.origin === 'sensed'),
    );
    this.#derived = relations.filter(({ type }) => type.origin === 'derived');
    this.remembered = relations.filter(({ type }) => type.origin === 'remembered');
    this.#rules = written
      .map((builder) => new Production(builder, base, params, name))
      .filter((rule) => salience[rule.name] !== 'off')
      .sort((a, b) => (salience[b.name] as number) - (salience[a.name] as number));
    this.#prefilter = new RulePrefilter(this.#rules.map(({ matcher }) => matcher.steps));

    for (const relation of relations) this.#listeners.set(relation, []);
    this.#rules.forEach(({ matcher }, rank) =>
      matcher.steps.forEach(({ relation, negated }, at) => {
        // The search that is noticed last runs first.
        this.#listeners.get(relation)?.unshift({ matcher, rank, at, negated });
        if (negated && base.retractable.has(relation)) matcher.guardAgainstRepeats();
      }),
    );
  }

  /** Fires rules until one gives an action, which it returns, or until none matches. */
  cycle(agent: unknown, input: unknown, recorder: CycleRecorder | undefined): unknown {
    const rules = this.#rules;
    this.#begin(agent, input);
    this.#recorder = recorder;
    let fired = 0;
    for (this.#rank = 0; (this.#rank = this.#prefilter.next(this.#rank)) >= 0;) {
      const rule = rules[this.#rank];
      const { matcher, effects, action } = rule;
      if (!matcher.next(this.#cycles)) {
        this.#rank++;
        continue;
      }
      const decision = action?.();
      if (decision === undefined) {
        this.#used = true;
        matcher.keepPlace();
        if (action) continue;
      }
      if (++fired > this.program.limit) this.#refuseLoop();
      rule.firedAt = fired;
      rule.firedIn = this.#cycles;
      recorder?.fire(rule);
      if (recorder && decision !== undefined) recorder.passOver(rules.slice(0, this.#rank));
      for (let i = 0; i < effects.length; i++) effects[i](matcher.matched);
      if (decision !== undefined) return decision === DRIVEN ? undefined : decision;
    }
    recorder?.passOver(rules);
    return undefined;
  }

  #begin(agent: unknown, input: unknown): void {
    this.#cycles++;
    this.base.begin(agent, input);
    if (this.#used) {
      this.#used = false;
      for (const { matcher } of this.#rules) matcher.reset();
      for (const relation of this.#derived) relation.load(undefined);
    }
    this.#inputReader.read(input);
  }

  #notice(fact: Fact): void {
    this.#used = true;
    this.#recorder?.change(fact);
    for (const { matcher, rank, at, negated } of this.#listeners.get(fact.relation) ?? []) {
      if (negated === fact.alive) continue;
      matcher.notice(fact, at, this.base.time);
      this.#rank = Math.min(this.#rank, rank);
    }
  }

  #refuseLoop(): never {
    const { name, limit } = this.program;
    const looping = this.#rules
      .filter(({ firedIn, firedAt }) => firedIn === this.#cycles && firedAt > limit / 2)
      .map((rule) => `"${rule.name}"`);
    return fail(
      `The rules of "${name}" fired ${limit} times in one cycle, and these were still firing: ` +
        `${looping.join(', ')}. Give one a condition that ends the loop, or raise "limit".`,
    );
  }
}
