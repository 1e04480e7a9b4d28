import { fail, show } from '../../base/errors.js';

/** One call in the writing of a rule. */
export interface Clause {
  readonly verb: string;
  readonly args: readonly unknown[];
}

export const CONDITIONS = ['when', 'unless', 'test', 'bind'];
export const EFFECTS = ['assert', 'retract', 'modify'];
export const ENDINGS = ['decide', 'delegate'];

/** A rule as it was written. Each verb gives a longer copy, so rules can share a beginning. */
export class RuleBuilder {
  constructor(
    readonly name: string,
    readonly salience: number,
    readonly clauses: readonly Clause[] = [],
  ) {
    if (typeof name !== 'string' || name === '')
      fail(`A rule needs a name as its first argument, not ${show(name)}.`);
  }

  static {
    for (const verb of [...CONDITIONS, ...EFFECTS, ...ENDINGS])
      Object.defineProperty(this.prototype, verb, {
        value(this: RuleBuilder, ...args: unknown[]): RuleBuilder {
          const last = this.clauses.at(-1)?.verb ?? 'when';
          if (ENDINGS.includes(last) || (EFFECTS.includes(last) && CONDITIONS.includes(verb)))
            fail(
              `Rule "${this.name}" has ${verb}() after ${last}(). ` +
                'Write its conditions, then its changes to facts, then at most one action.',
            );
          return new RuleBuilder(this.name, this.salience, [...this.clauses, { verb, args }]);
        },
      });
  }
}
