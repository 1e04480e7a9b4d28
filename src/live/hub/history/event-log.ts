import type { WorldEvent } from '../../../world/storage/store.js';
import { isSwitch, MAX_SWITCHES } from '../../protocol/switches.js';

export const MAX_EVENTS = 200;

/** The teams' switches throughout a run, and the latest of its other events. */
export class EventLog {
  #switches: WorldEvent[] = [];
  #others: WorldEvent[] = [];

  add(events: readonly WorldEvent[]): void {
    if (events.length === 0) return;
    for (const event of events) (isSwitch(event) ? this.#switches : this.#others).push(event);
    if (this.#others.length > 2 * MAX_EVENTS) this.#others = this.#others.slice(-MAX_EVENTS);
    if (this.#switches.length > 2 * MAX_SWITCHES)
      this.#switches = this.#switches.slice(-MAX_SWITCHES);
  }

  /** In order of tick. */
  after(tick: number): WorldEvent[] {
    const later = (events: WorldEvent[], most: number): WorldEvent[] =>
      events.slice(events.findLastIndex((event) => event.tick <= tick) + 1).slice(-most);
    return [...later(this.#switches, MAX_SWITCHES), ...later(this.#others, MAX_EVENTS)].sort(
      (a, b) => a.tick - b.tick,
    );
  }
}
