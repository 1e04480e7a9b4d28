import type { Kind } from '../../world/kind.js';
import type { Store } from '../../world/storage/store.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { Slot } from '../chain/slot.js';
import type { Transducer } from '../chain/transducer.js';
import type { Behaviour } from '../kind.js';

/** One use of a transducer in a model. */
export interface SlotUse {
  readonly kind: Kind<unknown>;
  readonly transducer: Transducer;
  readonly slot: Slot;
}

/** An operator, or the timing of a behaviour, that keeps state under a name. */
export interface StatefulOperator {
  readonly behaviour: Behaviour;
  readonly name: string;
  readonly operator: string;
  readonly setting: number | string | undefined;
  /** How many of the behaviour's steps come before it. */
  readonly index: number;
}

/**
 * The slots of all a model's transducers. Each is named after its operator, and a kind's second use of
 * one operator is `#2`.
 */
export class Slots {
  readonly uses: SlotUse[] = [];
  readonly stateful: StatefulOperator[] = [];
  private readonly counts = new Map<string, number>();

  constructor(private readonly store: Store<LiveTable>) {}

  add(behaviour: Behaviour, index: number): Slot {
    const { kind, steps } = behaviour;
    const step = steps[index];
    const transducer = step.transducer as Transducer;
    const { layout, listens, busy, setting } = transducer;
    const label = listens ? `events of ${listens.toSorted().join()}` : step.operator;
    // The last number says whether a completion waits for the transducer.
    const numbers = [...(layout?.numbers ?? []), ...(busy ? ['ending'] : [])];
    const name = layout
      ? this.name({ behaviour, operator: step.operator, setting, index }, label)
      : label;
    const slot = new Slot(name, this.uses.length, { ...layout, numbers });
    this.uses.push({ kind, transducer, slot });
    return slot;
  }

  /** Names a kind's next use of an operator that keeps state. */
  name(operatorUse: Omit<StatefulOperator, 'name'>, label = operatorUse.operator): string {
    const key = `${operatorUse.behaviour.kind.name} ${label}`;
    const count = (this.counts.get(key) ?? 0) + 1;
    const name = count > 1 ? `${label}#${count}` : label;
    this.counts.set(key, count);
    this.stateful.push({ ...operatorUse, name });
    return name;
  }

  /** A use's slot, with its columns found. */
  attached({ kind, slot }: SlotUse): Slot {
    return slot.attach(this.store.table(kind));
  }
}
