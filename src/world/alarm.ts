import { fail, inRange } from '../base/errors.js';
import type { Identified } from './agent.js';
import { checkName } from './kind.js';
import type { Table } from './storage/table.js';
import type { Timetable } from './storage/timetable.js';
import { endIn } from './turn/ends.js';
import type { LiveTable } from './turn/live-table.js';
import { activeTurn, running, type Turn } from './turn/turn.js';

/**
 * An event that each agent can have pending, at an exact time. When it is due, the behaviour that is
 * `on` it runs for that agent, in a `chronological` stage. It lives in the snapshot, and dies with the agent.
 *
 * @example
 * const recovery = alarm('recovery');
 * act((self) => recovery.set(self, self.random.gamma(4, 2)));
 * stages: [chronological(recover.on(recovery))]
 */
export function alarm(name: string): Alarm {
  checkName(name, 'An alarm');
  return new Alarm(name);
}

/** An alarm. In a simultaneous stage an agent uses only its own. That of an agent that has died is never set. */
export class Alarm {
  constructor(readonly name: string) {}

  /** Makes it due for an agent in so many seconds, in place of any time that it was set for. */
  set(agent: Identified, seconds: number): void {
    const turn = this.#turn();
    if (!(seconds >= 0) || typeof seconds !== 'number')
      inRange(seconds, `The delay of alarm "${this.name}"`, 0);
    const end = endIn(turn, agent);
    if (!end) return;
    // The parent of an agent that nobody else can see yet may set its alarms.
    if (end.row < end.table.visible) (end.table as LiveTable).writable(end.row);
    this.#timetable(turn, end.table).change(end.row, turn.store.now + seconds);
  }

  /** Takes back the time that it was set for, if any. */
  cancel(agent: Identified): void {
    this.set(agent, Infinity);
  }

  /** The time at which it is due for an agent, if it is set. */
  due(agent: Identified): number | undefined {
    const turn = this.#turn();
    const end = endIn(turn, agent);
    if (!end) return undefined;
    const { table, row } = end;
    if (row < table.visible) (table as LiveTable).writable(row);
    if (row !== table.actorRow) turn.reads?.agent(table, table.ids.data[row]);
    const due = this.#timetable(turn, table).dueAt(row);
    return due < Infinity ? due : undefined;
  }

  #turn(): Turn {
    return running.turn ?? activeTurn(`Alarm "${this.name}"`);
  }

  #timetable({ store }: Turn, { kind }: Table): Timetable {
    for (const timetable of store.timetables)
      if (timetable.alarm === this && timetable.kind === kind) return timetable;
    return fail(
      `No behaviour of "${kind.name}" waits for alarm "${this.name}". ` +
        'Add one to the stages: chronological(behaviour.on(alarm)).',
    );
  }
}
