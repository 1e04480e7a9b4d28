import { bisect } from '../../base/bisect.js';
import { COPY, immutable } from '../../base/plain.js';

/** What one agent said with `share`, as its listeners hear it. */
export interface Message<T> {
  /** The speaker's id. */
  readonly from: number;
  /** The tick in which it was said. */
  readonly tick: number;
  /** What was said, as frozen plain data. */
  readonly value: T;
}

/** A message, and the tick in which it arrives. */
interface Delivery {
  readonly due: number;
  readonly message: Message<unknown>;
}

/**
 * A speaker's messages. It is a memory, so it is in the snapshot, and it is stored as a list of deliveries.
 *
 * It never changes, but is a window on a list that later outboxes append to. So posting costs the
 * same however many messages are under way.
 */
export class Outbox {
  private constructor(
    private readonly deliveries: Delivery[],
    private readonly start: number,
    private readonly end: number,
    /** Whether the deliveries arrive in their order. Only two delays on one channel can upset that. */
    private readonly ordered: boolean,
  ) {}

  /** The outbox that a cell of its column stands for. */
  static of(cell: unknown): Outbox {
    return cell instanceof Outbox ? cell : Outbox.holding([...(cell as Delivery[])]);
  }

  private static holding(deliveries: Delivery[]): Outbox {
    const ordered = deliveries.every(({ due }, i) => i === 0 || deliveries[i - 1].due <= due);
    return new Outbox(deliveries, 0, deliveries.length, ordered);
  }

  /**
   * With one more delivery, and without those that arrived before it was written. If it is delayed,
   * the latest of those stays, since a sequential listener still wants it.
   */
  post(message: Message<unknown>, due: number): Outbox {
    const { deliveries, end } = this;
    const { tick } = message;
    const delivery = { due, message };
    if (!this.ordered || (end > 0 && deliveries[end - 1].due > due)) {
      const kept = this.list().filter(
        (old, i, all) => old.due >= tick || (due > tick && !(all[i + 1]?.due < tick)),
      );
      return Outbox.holding([...kept, delivery]);
    }
    const start = Math.max(this.start, this.firstAfter(tick - 1) - +(due > tick));
    if (start === end) return new Outbox([delivery], 0, 1, true);
    if (end === deliveries.length && 2 * start < end)
      return new Outbox(deliveries, start, deliveries.push(delivery), true);
    return new Outbox([...deliveries.slice(start, end), delivery], 0, end - start + 1, true);
  }

  /** Adds to `heard` the messages that arrive in this tick, or with `latest`, the last one to have arrived. */
  deliver(heard: Message<unknown>[], tick: number, latest: boolean): void {
    const { deliveries, ordered, start } = this;
    let end = ordered ? this.firstAfter(tick) : this.end;
    if (latest) {
      while (end > start && deliveries[end - 1].due > tick) end--;
      if (end > start) heard.push(deliveries[end - 1].message);
    } else
      for (let i = ordered ? this.firstAfter(tick - 1) : start; i < end; i++)
        if (deliveries[i].due === tick) heard.push(deliveries[i].message);
  }

  [COPY](): readonly Delivery[] {
    return immutable(this.list());
  }

  private list(): Delivery[] {
    return this.deliveries.slice(this.start, this.end);
  }

  /** The place of the first delivery that is due after `tick`. */
  private firstAfter(tick: number): number {
    return bisect(this.start, this.end, (i) => this.deliveries[i].due > tick);
  }
}
