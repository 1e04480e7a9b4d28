import { fail } from '../../../../base/errors.js';
import type { PerAgent } from '../../../timed.js';
import { sortUnique } from './agenda.js';
import { Process } from './process.js';

/** The most events that one agent may expect in a tick, for one behaviour. */
export const MAX_EVENTS = 1e9;

/** A process that draws its own due times. It goes through the agents in order of id, so that the draws follow from the snapshot. */
export abstract class SampledProcess extends Process {
  protected readonly ids: number[] = [];

  /** Brings the due times up to date with the changes last collected, or with `everyone` as they are. */
  refresh(everyone: boolean): void {
    const { table, changes, ids } = this;
    if (everyone || changes.all || changes.own.all) {
      ids.length = 0;
      for (let row = 0; row < table.count; row++) if (table.dead[row] === 0) this.update(row);
      return;
    }
    for (let i = 0; i < changes.ids.length; i++) ids.push(changes.ids[i]);
    for (let i = 0; i < changes.own.ids.length; i++) ids.push(changes.own.ids[i]);
    if (ids.length > 1) sortUnique(ids);
    for (let i = 0; i < ids.length; i++) {
      const row = table.rowOf(ids[i]);
      if (row >= 0 && table.dead[row] === 0) this.update(row);
    }
    while (ids.length > 0) ids.pop();
  }

  override fire(row: number): boolean {
    this.due.putUnwatched(row, this.memory.spec.default as number);
    this.changes.own.note(row);
    return true;
  }

  protected abstract update(row: number): void;

  /** Sets a due time. No rate can read it, so it does not count as a change to the agent. */
  protected schedule(row: number, time: number): void {
    this.due.putUnwatched(row, time);
    this.enter(row, time);
  }

  protected valueFor(row: number, value: PerAgent<never>): number {
    if (typeof value === 'number') return value;
    return value(this.stage.runtime.open(this.table, row) as never);
  }
}

/** Throws for a rate or an interval at which a tick would never end. */
export const refuseFlood = (what: string): never =>
  fail(
    `${what} gives one agent over ${MAX_EVENTS} events in a tick. For an event at once, set an alarm for 0 seconds.`,
  );
