import type { Observable, OperatorFunction } from 'rxjs';
import { fail } from '../../base/errors.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { apply } from './plan.js';
import type { Slot } from './slot.js';
import type { Step } from './step.js';

/** One use of a chain in one run, in which each transducer has a slot. */
export class Binding {
  /** The chain's steps, with their slots. */
  readonly steps: readonly Step[];
  /** Each transducer's step as it was last declared, and the same with its slot. */
  private readonly bound: { declared: Step; steps: readonly [Step] }[] = [];

  constructor(
    private readonly chain: OperatorFunction<number, unknown>,
    steps: readonly Step[],
    slotFor: (index: number) => Slot,
  ) {
    this.steps = steps.map((declared, index) => {
      if (!declared.transducer) return declared;
      const step = { ...declared, slot: slotFor(index) };
      this.bound.push({ declared, steps: [step] });
      return step;
    });
  }

  /** Must precede the turns of each stage. */
  attach(table: LiveTable): void {
    const { bound } = this;
    for (let i = 0; i < bound.length; i++) bound[i].steps[0].slot?.attach(table);
  }

  /** Applies the chain anew, for one agent to subscribe to. */
  readonly apply = (): Observable<unknown> => {
    let met = 0;
    return apply(this.chain, (steps) => {
      const [declared] = steps;
      if (!declared.transducer) return steps;
      const known = this.bound.at(met++);
      if (known?.declared.operator !== declared.operator)
        fail(
          'A chain must have the same operators for each agent. Choose inside them, or in defer().',
        );
      if (known.declared !== declared) {
        known.declared = declared;
        known.steps = [{ ...known.steps[0], transducer: declared.transducer }];
      }
      return known.steps;
    });
  };
}
