import { fail, PincerError, show, whole } from '../base/errors.js';
import { immutable, plain, refusePromise } from '../base/plain.js';
import type { Random } from '../base/random.js';
import type { AgentSource, Area, World } from './agent.js';
import { checkId, type Kind } from './kind.js';
import { Asker, QueryOrigin } from './query/asker.js';
import { isList, type QueryInput, type Sought } from './query/criteria.js';
import { all } from './query/neighbours.js';
import { placeOf, randomPlace, type Located } from './query/places.js';
import type { Search } from './query/search.js';
import { cellsOf } from './space/discrete.js';
import type { Place, Space } from './space/space.js';
import type { Locator } from './storage/locator.js';
import { everyone } from './turn/everyone.js';
import { AgentHandle } from './turn/handle.js';
import type { LiveTable } from './turn/live-table.js';
import type { Turn } from './turn/turn.js';

const MAX_AGENTS = 50_000_000;
const point = new Float64Array(3);

type FieldValues = Readonly<Record<string, unknown>>;

/** The world as it is being changed. `agent.ts` has its type, and says what each verb does. */
export class LiveWorld extends Asker {
  readonly #turn: Turn<LiveTable>;

  constructor(turn: Turn<LiveTable>) {
    super();
    this.#turn = turn;
  }

  get tick(): number {
    this.#turn.reads?.time();
    return this.#turn.store.tick;
  }

  get time(): number {
    this.#turn.reads?.time();
    return this.#turn.store.time;
  }

  get step(): number {
    const { store } = this.#turn;
    store.requireTick(
      'world.step, by which a dynamical agent advances too, is the length of a turn',
    );
    return store.step;
  }

  get space(): Space {
    return this.#turn.space;
  }

  get random(): Random {
    return this.#live().random;
  }

  $search(): Search {
    return this.#live().search().fromNowhere();
  }

  stream(name: string): Random {
    return this.#live().store.streams.named(`named:${name}`);
  }

  spawn(kind: Kind, values: FieldValues = {}): number {
    const { store } = this.#live();
    const table = store.table(kind);
    if (table.count >= MAX_AGENTS) fail(`A kind has at most ${MAX_AGENTS} agents.`);
    if (typeof values !== 'object' || values instanceof Promise) refuseValues(values);
    table.spawn(
      store.nextId,
      values instanceof AgentHandle ? (plain(values) as FieldValues) : values,
      this.#anywhere,
    );
    return store.nextId++;
  }

  populate(
    kind: Kind,
    count: number | AgentSource,
    values?: FieldValues | ((index: number) => FieldValues),
  ): void {
    if (isSource(count)) return count.addTo(this as unknown as World, kind, values);
    const table = this.#live().table(kind);
    whole(count, `The number of "${kind.name}" agents`, 0, MAX_AGENTS);
    if (count > table.capacity) table.reserve(table.count + count);
    let i = 0;
    try {
      for (; i < count; i++) this.spawn(kind, typeof values === 'function' ? values(i) : values);
    } catch (error) {
      if (error instanceof PincerError)
        error.message = `populate() could not make the "${kind.name}" at index ${i}. ${error.message}`;
      throw error;
    }
  }

  all(kinds: Sought, filter?: QueryInput): object[] {
    if (filter === undefined && !isList(kinds)) return everyone(this.#live().table(kinds));
    return all(this.$search(), kinds, filter);
  }

  find(kind: Kind | number, id?: number): object | undefined {
    const { store } = this.#live();
    if (typeof kind !== 'number') return store.table(kind).withId(checkId(id));
    return store.tables.find((table) => table.rowOf(kind) >= 0)?.withId(kind);
  }

  isNewborn({ id }: { readonly id: number }): boolean {
    return id >= this.#turn.store.firstNewborn;
  }

  at(place: Located): QueryOrigin {
    return new QueryOrigin(this, place);
  }

  randomPlace(area?: Area): Place {
    if (area !== undefined && typeof area?.randomPlace !== 'function')
      fail(`randomPlace() takes a region or roads, not ${show(area)}.`);
    return randomPlace(this.#live(), false, area) as Place;
  }

  randomEmptyPlace(): Place | undefined {
    cellsOf(this.space, 'randomEmptyPlace');
    return randomPlace(this.#live(), true);
  }

  isEmpty(place: Located): boolean {
    const space = cellsOf(this.space, 'isEmpty');
    const { counts } = this.#live().occupied();
    const cell = space.plainCell(placeOf(place));
    if (cell >= 0) return counts[cell] === 0;
    if (!space.holds(space.parse(placeOf(place), point))) return false;
    space.fit(point);
    return counts[space.cellAt(point)] === 0;
  }

  emit(type: string, data?: unknown): void {
    if (typeof type !== 'string') fail(`An event needs its type as text first, not ${show(type)}.`);
    const { store } = this.#live();
    store.events.push(Object.freeze(store.event(type, immutable(data))));
  }

  /** Where an agent is born if it is given no position. */
  readonly #anywhere = ({ column }: Locator): Place => {
    if (this.space.width === Infinity) return column.spec.default as Place;
    if (!this.space.exclusive) return this.randomPlace();
    return this.randomEmptyPlace() ?? fail('Every cell is taken. Use a larger space.');
  };

  #live(): Turn<LiveTable> {
    const turn = this.#turn;
    if (!turn.stepping)
      fail('The world can be used only during its own tick. Read a snapshot, or send a command.');
    turn.sync();
    turn.reads?.anything();
    return turn;
  }
}

const isSource = (given: unknown): given is AgentSource =>
  typeof (given as AgentSource | undefined)?.addTo === 'function';

function refuseValues(values: unknown): never {
  refusePromise(values);
  return fail(
    `A new agent's fields are given as an object, not ${show(values)}. For several agents, use populate().`,
  );
}
