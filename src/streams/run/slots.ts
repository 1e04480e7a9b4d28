import type { Kind } from '../../world/kind.js';
import type { Store } from '../../world/storage/store.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { OPERATOR_MEMORY, Slot } from '../chain/slot.js';
import type { Step } from '../chain/step.js';
import type { Transducer } from '../chain/transducer.js';

/** One use of a transducer in a model. */
export interface Use {
  readonly kind: Kind<unknown>;
  readonly transducer: Transducer;
  readonly slot: Slot;
}

/**
 * The slots of all a model's transducers. Each is named after its operator, and a kind's second use of
 * one operator is `#2`. So a name lasts while other operators are added or removed.
 */
export class Slots {
  readonly uses: Use[] = [];
  private readonly counts = new Map<string, number>();

  constructor(private readonly store: Store<LiveTable>) {}

  add(kind: Kind<unknown>, step: Step): Slot {
    const transducer = step.transducer as Transducer;
    const { layout, listens, busy } = transducer;
    const label = listens ? `events of ${listens.toSorted().join()}` : step.operator;
    // The last number says whether a completion waits for the transducer.
    const numbers = [...(layout?.numbers ?? []), ...(busy ? ['ending'] : [])];
    const name = this.name(kind, label, layout !== undefined);
    const slot = new Slot(name, this.uses.length, { ...layout, numbers });
    this.uses.push({ kind, transducer, slot });
    return slot;
  }

  /** The name of a kind's next use of an operator. One that keeps nothing is not counted. */
  name(kind: Kind<unknown>, label: string, keeps = true): string {
    const key = `${kind.name} ${label}`;
    const count = (this.counts.get(key) ?? 0) + +keeps;
    this.counts.set(key, count);
    return count > 1 ? `${label}#${count}` : label;
  }

  /** A use's slot, with its columns found. */
  attached({ kind, slot }: Use): Slot {
    return slot.attach(this.store.table(kind));
  }

  /** Drops the state of each operator that a kind used more or less often when it was saved, since nothing tells which use was which. */
  dropStale(): void {
    for (const { kind, memories, count } of this.store.tables) {
      const stored = memories.seal(count);
      const saved = new Map<string, number>();
      const labels = stored.map(({ name }) => {
        const [, label, place = '1'] = NAME.exec(name) ?? [];
        if (label) saved.set(label, Math.max(saved.get(label) ?? 0, Number(place)));
        return label;
      });
      const fits = (label: string | undefined): boolean =>
        !label || saved.get(label) === this.counts.get(`${kind.name} ${label}`);
      if (!labels.every(fits)) memories.load(stored.filter((_, i) => fits(labels[i])));
    }
  }
}

const NAME = new RegExp(`^${OPERATOR_MEMORY}(.*?)(?:#(\\d+))?\\.\\w+$`);
