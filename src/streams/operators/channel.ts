/** Who hears what on one channel. */
import { bisect } from '../../base/bisect.js';
import { plainList } from '../../base/plain.js';
import type { Criteria } from '../../world/query/criteria.js';
import { select } from '../../world/query/select.js';
import type { ChangeLog } from '../../world/storage/change-log.js';
import type { Column } from '../../world/storage/column.js';
import type { Store } from '../../world/storage/store.js';
import type { Table } from '../../world/storage/table.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { Outbox, type Message } from './outbox.js';

type Heard = readonly Message<unknown>[];

/** What one audience hears, in order of speaker, and the frozen copy that its listeners share. */
interface Audience {
  readonly messages: Message<unknown>[];
  heard: Heard | undefined;
}

/**
 * What each audience hears from any distance, in one stage or phase. It is gathered once, and in a
 * sequential stage it then follows the changes to the speakers.
 */
export class Channel {
  private readonly audiences = new Map<unknown, Audience>();
  private readonly logs = new Map<Table, ChangeLog | undefined>();
  /** In a sequential stage, the audience that has each speaker's message. */
  private readonly heardIn = new Map<number, Audience>();

  constructor(
    private readonly store: Store,
    private readonly name: string,
    private readonly byTeam: boolean,
  ) {}

  heardBy(table: Table): Heard {
    if (this.store.sequential || this.logs.size === 0) this.catchUp();
    const audience = this.audienceOf(table, table.actorRow);
    return (audience.heard ??= plainList(audience.messages.slice()));
  }

  private catchUp(): void {
    for (const table of this.store.tables) {
      const outboxes = table.memories.named(this.name);
      if (!outboxes) continue;
      const log = this.logs.get(table);
      if (!this.logs.has(table)) this.gather(table, outboxes);
      else log?.drain(table.visible, { update: (row) => this.update(table, outboxes, row) });
    }
  }

  private gather(table: Table, outboxes: Column): void {
    const { sequential } = this.store;
    const team = table.find('team');
    this.logs.set(
      table,
      sequential ? table.watch(team ? [outboxes, team] : [outboxes]) : undefined,
    );
    for (let row = 0; row < table.visible; row++) {
      if (!table.isVisible(row)) continue;
      const audience = this.audienceOf(table, row);
      deliver(audience.messages, this.store, outboxes, row);
      if (sequential) this.heardIn.set(table.ids.data[row], audience);
    }
    for (const audience of this.audiences.values()) {
      if (this.logs.size > 1) audience.messages.sort(bySpeaker);
      audience.heard = undefined;
    }
  }

  private update(table: Table, outboxes: Column, row: number): void {
    const id = table.ids.data[row];
    const latest: Message<unknown>[] = [];
    const [before, audience] = [this.heardIn.get(id), this.audienceOf(table, row)];
    if (table.isVisible(row)) deliver(latest, this.store, outboxes, row);
    if (before && before !== audience) replace(before, id, undefined);
    replace(audience, id, latest.at(0));
    this.heardIn.set(id, audience);
  }

  private audienceOf(table: Table, row: number): Audience {
    const team = this.byTeam ? teamOf(table, row) : undefined;
    let audience = this.audiences.get(team);
    if (!audience) this.audiences.set(team, (audience = { messages: [], heard: undefined }));
    return audience;
  }
}

/** Makes `message` all that a speaker says to an audience. */
function replace(audience: Audience, speaker: number, message: Message<unknown> | undefined): void {
  const { messages } = audience;
  const low = bisect(0, messages.length, (i) => messages[i].from >= speaker);
  const old = messages.at(low)?.from === speaker ? messages[low] : undefined;
  if (old === message) return;
  if (!message) messages.splice(low, 1);
  else if (old) messages[low] = message;
  else messages.splice(low, 0, message);
  audience.heard = undefined;
}

/** What the actor of `listeners` hears from those that a query finds. */
export function heardNearby(
  listeners: LiveTable,
  name: string,
  byTeam: boolean,
  speakers: Criteria,
): Heard {
  const { store } = listeners.turn;
  const { actorRow } = listeners;
  const team = teamOf(listeners, actorRow);
  const heard: Message<unknown>[] = [];
  for (const table of store.tables) {
    const outboxes = table.memories.named(name);
    if (!outboxes) continue;
    if (table === listeners) deliver(heard, store, outboxes, actorRow);
    const search = listeners.search(actorRow);
    select(search, table.kind, speakers, false);
    const { rows, size } = search.results;
    for (let i = 0; i < size; i++)
      if (!byTeam || teamOf(table, rows[i]) === team) deliver(heard, store, outboxes, rows[i]);
  }
  return plainList(heard.sort(bySpeaker));
}

function deliver(heard: Message<unknown>[], store: Store, outboxes: Column, row: number): void {
  const cell = outboxes.data[row];
  if (cell !== outboxes.spec.default) Outbox.of(cell).deliver(heard, store.tick, store.sequential);
}

const bySpeaker = (a: Message<unknown>, b: Message<unknown>): number => a.from - b.from;

function teamOf(table: Table, row: number): unknown {
  const column = table.find('team');
  if (!column) return table.kind.name;
  const { spec, seen } = column;
  return spec.choices ? spec.choices[seen[row] as number] : seen[row];
}
