import type { Kind } from '../kind.js';

/** When each agent of a kind is next due for one behaviour of a chronological stage. */
export interface Timetable {
  readonly kind: Kind<unknown>;
  /** The alarm by which the model sets these times, if it does. */
  readonly alarm: { readonly name: string } | undefined;
  /** In seconds, or `Infinity` if nothing is pending. */
  dueAt(row: number): number;
  change(row: number, due: number): void;
  /** Forgets the waits that have no memory, so that another seed draws its own. */
  reseed?(): void;
}
