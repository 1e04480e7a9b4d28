import { fail, show } from '../../base/errors.js';
import { refusePromise } from '../../base/plain.js';
import type { Space } from '../../world/space/space.js';
import type { World } from '../../world/agent.js';
import { namesIn, policyOf, type Assignation } from './assignation.js';
import type { Families, Family, Party, Primitive } from './family.js';
import { parseCall } from './interaction.js';
import { match } from './names.js';
import { TurnLedger } from './operative.js';
import { perceiver, type Perceiver, type Metric } from './perception.js';
import type { PolicyData } from './policy.js';

/** What an assignation is bound to. */
export interface LineContext {
  /** The matrix's name. */
  readonly name: string;
  readonly families: Families;
  readonly metric: Metric;
  readonly space: Space;
}

/** A line with its target: none if it is degenerate, and a list if its policy picks several. */
export interface Tuple<Target = Party | readonly Party[] | undefined> {
  readonly line: Line;
  readonly target: Target;
}

/** Stands among the failed tests for a target whose turn is used up. */
export const SPENT = 'target:operative';

interface BoundCall {
  readonly run: Primitive;
  readonly onTarget: boolean;
  /** The answer with which a test passes. */
  readonly wanted: boolean;
  /** Whether it cannot depend on the target. */
  readonly sourceOnly: boolean;
  readonly name: string;
}

/** An assignation, bound to its families' primitives. */
export class Line {
  readonly source: Family;
  readonly target: Family | undefined;
  readonly exclusive: boolean;
  readonly policy: PolicyData;
  /** The score or the filter that the policy calls. */
  readonly ranking: Primitive | undefined;
  /** Its one tuple, if it is degenerate. */
  readonly alone: Tuple<undefined> = { line: this, target: undefined };
  /** The leading tests that concern the source alone. If they fail, nobody is looked for. */
  readonly #sourceTests: BoundCall[];
  readonly #tests: BoundCall[];
  readonly #actions: BoundCall[];
  readonly #find: Perceiver | undefined;
  /** The targets' turns, if it uses them up. */
  readonly #ledger: TurnLedger | undefined;

  constructor(
    readonly assignation: Assignation,
    { families, metric, space }: LineContext,
  ) {
    const { interaction, distance } = assignation;
    const source = (this.source = families[assignation.source]);
    const target = (this.target =
      assignation.target === null ? undefined : families[assignation.target]);
    const { type, primitive } = (this.policy = policyOf(assignation));
    this.exclusive = interaction.exclusive;
    this.ranking =
      primitive && target ? primitiveOf(type === 'FILTER' ? source : target, primitive) : undefined;
    this.#find = target && perceiver({ source, target, distance, metric }, space);
    this.#ledger = target && this.exclusive ? new TurnLedger(target) : undefined;
    this.#actions = this.#bind(interaction.actions);
    const tests = [interaction.trigger, interaction.condition].flatMap((alternatives) =>
      anyOf(alternatives.map((calls) => this.#bind(calls))),
    );
    const first = target ? tests.findIndex(({ sourceOnly }) => !sourceOnly) : -1;
    this.#tests = first < 0 ? [] : tests.splice(first);
    this.#sourceTests = tests;
  }

  /** Whether the tests that need no target hold. The name of one that fails goes into `failed`. */
  ready(source: Party, input: unknown, failed?: Set<string>): boolean {
    return holds(this.#sourceTests, source, undefined, input, failed);
  }

  /** `found`, if there is one yet, with the tuples that a ready source can realize. */
  collect(
    source: Party,
    world: World,
    input: unknown,
    found: Tuple<Party>[] | undefined,
    failed?: Set<string>,
  ): Tuple<Party>[] | undefined {
    const near = (this.#find as Perceiver)(source, world);
    for (let i = 0; i < near.length; i++) {
      const target = near[i];
      if (this.#ledger?.isOperative(target, world) === false) {
        failed?.add(SPENT);
        continue;
      }
      if (!holds(this.#tests, source, target, input, failed)) continue;
      if (found) found.push({ line: this, target });
      else found = [{ line: this, target }];
    }
    return found;
  }

  perform(source: Party, target: Tuple['target'], world: World, input: unknown): void {
    if (this.#ledger) for (const one of listOf(target)) this.#ledger.spend(one, world);
    const actions = this.#actions;
    for (let i = 0; i < actions.length; i++) {
      const { run, onTarget } = actions[i];
      if (!onTarget) refusePromise(run(source, target, input));
      else for (const one of listOf(target)) refusePromise(run(one, source, input));
    }
  }

  #bind(calls: readonly string[]): BoundCall[] {
    return calls.flatMap((name) => {
      const { primitive, onTarget, negated } = parseCall(name);
      const family = onTarget ? this.target : this.source;
      if (!family) return [];
      const run = primitiveOf(family, primitive);
      return { run, onTarget, wanted: !negated, sourceOnly: !onTarget && run.length === 1, name };
    });
  }
}

export const listOf = (target: Tuple['target']): readonly Party[] =>
  Array.isArray(target) ? (target as Party[]) : target ? [target as Party] : [];

const primitiveOf = (family: Family, name: string): Primitive =>
  (family.primitives as Record<string, Primitive>)[match(name, namesIn(family)) as string];

/** The steps that all hold when one of the alternatives does. */
function anyOf(alternatives: BoundCall[][]): BoundCall[] {
  if (alternatives.length < 2) return alternatives.flat();
  const run: Primitive = (source, target, input) =>
    alternatives.some((steps) => holds(steps, source, target as Party | undefined, input));
  const sourceOnly = alternatives.flat().every((step) => step.sourceOnly);
  const name = alternatives
    .map((steps) => steps.map((step) => step.name).join(' and '))
    .join(', or ');
  return [{ run, onTarget: false, wanted: true, sourceOnly, name }];
}

function holds(
  steps: BoundCall[],
  source: Party,
  target: Party | undefined,
  input: unknown,
  failed?: Set<string>,
): boolean {
  for (let i = 0; i < steps.length; i++) {
    const { run, onTarget, wanted } = steps[i];
    const answer = onTarget ? run(target as Party, source, input) : run(source, target, input);
    if (answer === wanted) continue;
    failed?.add(steps[i].name);
    return typeof answer === 'boolean' ? false : notATest(steps[i].name, answer);
  }
  return true;
}

function notATest(name: string, answer: unknown): never {
  return fail(`"${name}" is used as a test, so it must return true or false, not ${show(answer)}.`);
}
