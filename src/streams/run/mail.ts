import { fail } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import { currentId } from '../../world/internal.js';
import type { Store } from '../../world/storage/store.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import type { Told } from '../operators/events.js';
import type { Slots, SlotUse } from './slots.js';

/** The events told in the present stage. At its end each joins the queue of every operator that listens for it. */
export class Mail {
  private readonly told: { id: number; listeners: readonly SlotUse[]; event: Told }[] = [];
  /** By the type of event, and then by the name of the kind. */
  private listeners: Map<string, Map<string, SlotUse[]>> | undefined = undefined;

  constructor(
    private readonly store: Store<LiveTable>,
    private readonly slots: Slots,
  ) {}

  tell(id: number, type: string, data: unknown): boolean {
    const { store } = this;
    if (id < 0 || id >= store.nextId)
      fail(`There has never been an agent ${id} to tell "${type}".`);
    for (const table of store.tables) {
      const row = table.rowOf(id);
      if (row < 0) continue;
      const { name } = table.kind;
      const listeners =
        (this.listeners ??= this.index()).get(type)?.get(name) ??
        fail(`No chain of "${name}" hears "${type}". Give it one with on() or mergeOn().`);
      // In a simultaneous stage, others see an agent as it was when the stage began.
      if (table.sequential && table.dead[row]) return false;
      const from = currentId();
      const event: Told = store.event(type, immutable(data));
      const signed = from === undefined ? event : Object.assign(event, { from });
      this.told.push({ id, listeners, event: Object.freeze(signed) });
      return true;
    }
    return false;
  }

  deliver(): void {
    if (this.told.length === 0) return;
    for (const { id, listeners, event } of this.told.splice(0))
      for (const use of listeners) {
        const slot = this.slots.attached(use);
        const row = slot.table.rowOf(id);
        if (row >= 0) use.transducer.enqueue?.(slot, row, event);
      }
  }

  /** Forgets what a refused command told. */
  discard(): void {
    this.told.length = 0;
  }

  private index(): Map<string, Map<string, SlotUse[]>> {
    const byType = new Map<string, Map<string, SlotUse[]>>();
    for (const use of this.slots.uses)
      for (const type of use.transducer.listens ?? []) {
        const byKind = byType.get(type) ?? new Map<string, SlotUse[]>();
        byKind.set(use.kind.name, [...(byKind.get(use.kind.name) ?? []), use]);
        byType.set(type, byKind);
      }
    return byType;
  }
}
