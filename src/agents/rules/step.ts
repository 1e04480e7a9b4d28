/** A condition in the form that runs: a type of fact, and checks on its slots. */
import { same } from './fact-type.js';
import { SCAN_UP_TO, type Fact, type FactRelation, type FactSlot } from './relation.js';

export const OPS = {
  bind: 0,
  equal: 1,
  not: 2,
  above: 3,
  below: 4,
  atLeast: 5,
  atMost: 6,
  call: 7,
} as const;

export interface Check {
  readonly op: (typeof OPS)[keyof typeof OPS];
  readonly slot: FactSlot;
  /** Where the operand is among the values, or where a variable's value goes. */
  readonly place: number;
}

export class RuleStep {
  /** The checks that an index can answer, since their operands are known before the step. */
  readonly #keys: readonly Check[];

  constructor(
    readonly relation: FactRelation,
    readonly checks: readonly Check[],
    readonly negated: boolean,
    readonly values: unknown[],
  ) {
    const binds = checks.filter(({ op }) => op === OPS.bind).map(({ place }) => place);
    this.#keys = checks.filter(({ op, place }) => op === OPS.equal && !binds.includes(place));
  }

  /** The shortest list at hand that includes every fact that fits. */
  candidates(): readonly Fact[] {
    const { facts } = this.relation;
    return facts.length <= SCAN_UP_TO ? facts : this.#narrow(facts);
  }

  /** Whether a fact's value passes the checks. It binds the step's variables on the way. */
  fits(value: unknown): boolean {
    const { checks, values, relation } = this;
    for (let i = 0; i < checks.length; i++) {
      const { op, slot, place } = checks[i];
      const part = relation.read(value, slot);
      if (op === OPS.bind) values[place] = part;
      else if (!holds(op, part, values[place])) return false;
    }
    return true;
  }

  fitsAny(): boolean {
    const facts = this.candidates();
    for (let i = facts.length - 1; i >= 0; i--) if (this.fits(facts[i].value)) return true;
    return false;
  }

  #narrow(all: readonly Fact[]): readonly Fact[] {
    let facts = all;
    for (const { slot, place } of this.#keys) {
      const fewer = this.relation.having(slot, this.values[place]);
      if (fewer.length < facts.length) facts = fewer;
      if (facts.length <= SCAN_UP_TO) break;
    }
    return facts;
  }
}

function holds(op: Check['op'], part: unknown, operand: unknown): boolean {
  switch (op) {
    case OPS.above:
      return (part as number) > (operand as number);
    case OPS.below:
      return (part as number) < (operand as number);
    case OPS.atLeast:
      return (part as number) >= (operand as number);
    case OPS.atMost:
      return (part as number) <= (operand as number);
    case OPS.equal:
      return same(part, operand);
    case OPS.not:
      return !same(part, operand);
    default:
      return (operand as (part: unknown) => boolean)(part);
  }
}
