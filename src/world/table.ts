import { createColumn, NumberColumn, searchIds, type Column } from './column.js';
import { fail, suggest } from './errors.js';
import type { Kind } from './kind.js';
import { Locator } from './locator.js';
import { Memories } from './memory.js';
import { Population, type PopulationData } from './population.js';
import type { Random } from './random.js';
import type { Place } from './space/space.js';
import type { Store } from './store.js';
import { hold, turn } from './turn.js';
import type { Vector } from './vec.js';
import type { View } from './view.js';

/** What a spawned agent's values may hold besides fields, so that a copy of an agent is accepted. */
const IGNORED = new Set(['id', 'kind', 'offset', 'distance', 'bearing']);

/** The working state of one kind's agents, a row each, in order of id. */
export class Table {
  readonly ids = new NumberColumn('id', { type: 'number', default: 0 });
  readonly columns: Column[];
  readonly memories = new Memories(this);
  /** Absent if the kind has no `position`. */
  readonly locator: Locator | undefined;
  /** Rows in use. The dead keep theirs until the stage ends. */
  count = 0;
  /** Rows that queries find. In a simultaneous stage the newborn are beyond it. */
  visible = 0;
  deaths = 0;
  capacity = 0;
  dead = new Uint8Array(0);
  #random: Random | undefined;
  #population: Population | undefined;
  #sealed: unknown[] = [];

  constructor(
    readonly store: Store,
    public kind: Kind,
  ) {
    this.columns = Object.entries(kind.fields).map(([name, spec]) => createColumn(name, spec));
    const position = this.columns.find(({ name }) => name === 'position');
    this.locator = position && new Locator(this, position);
  }

  get random(): Random {
    return (this.#random ??= this.store.stream(`kind:${this.kind.name}`));
  }

  get living(): number {
    return turn.sequential ? this.count - this.deaths : this.visible;
  }

  isVisible(row: number): boolean {
    return !turn.sequential || this.dead[row] === 0;
  }

  column(name: string): Column {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) if (columns[i].name === name) return columns[i];
    const remedy = suggest(name, Object.keys(this.kind.fields));
    return fail(`Kind "${this.kind.name}" has no field "${name}". ${remedy}`);
  }

  /** A view of `row`, in a new slot. */
  view(row: number): View {
    const slot = hold(row);
    return this.kind.views(slot + 1)[slot];
  }

  /** The row of the agent with this id, dead or alive, or −1. */
  rowOf(id: number): number {
    const row = searchIds(this.ids.data, this.count, id);
    return row < this.count && this.ids.data[row] === id ? row : -1;
  }

  find(id: number): View | undefined {
    const row = this.rowOf(id);
    return row >= 0 && row < this.visible && this.isVisible(row) ? this.view(row) : undefined;
  }

  /** Copies a row's position into `point`, as others see it unless it is the agent's `own` turn. */
  locate(row: number, point: Float64Array, own = false): Float64Array {
    return this.located().read(row, point, own);
  }

  moveTo(row: number, place: Place): void {
    this.located().moveTo(row, place);
  }

  moveBy(row: number, step: Vector, times: number): void {
    this.located().moveBy(row, step, times);
  }

  located(): Locator {
    return this.locator ?? unlocated(this.kind);
  }

  spawn(id: number, values: Readonly<Record<string, unknown>>): void {
    const row = this.count;
    if (row === this.capacity) this.reserve(Math.max(8, row * 2));
    const { columns, locator } = this;
    for (let i = 0; i < columns.length; i++) columns[i].put(row, columns[i].spec.default);
    let place: Place | undefined;
    for (const name in values)
      if (name === 'position' && locator) place = values.position as Place;
      else if (name in this.kind.fields || !IGNORED.has(name))
        this.column(name).put(row, values[name]);
    this.memories.reset(row);
    this.ids.putNumber(row, id);
    this.dead[row] = 0;
    locator?.add(row, place);
    this.count++;
    if (turn.sequential) this.visible = this.count;
  }

  kill(row: number): void {
    if (this.dead[row]) return;
    this.dead[row] = 1;
    this.deaths++;
    this.locator?.remove(row);
    this.store.onDeath?.(this.ids.data[row]);
  }

  reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    this.capacity = capacity;
    for (const column of this.#stored()) column.reserve(capacity);
    const dead = new Uint8Array(capacity);
    dead.set(this.dead);
    this.dead = dead;
  }

  begin(sequential: boolean): void {
    this.visible = this.count;
    for (const column of this.columns) column.begin(this.count, sequential);
    this.locator?.begin();
  }

  /** Closes the gaps that the dead left. */
  compact(): void {
    if (this.deaths === 0) return;
    const { dead } = this;
    const rows = new Int32Array(this.count);
    let count = 0;
    for (let row = 0; row < this.count; row++) {
      rows[count] = row;
      count += 1 - dead[row];
    }
    for (const column of this.#stored()) column.keep(rows, count);
    dead.fill(0, 0, this.count);
    this.count = this.visible = count;
    this.deaths = 0;
  }

  /** The population as it stands. It is the last one again if nothing has changed. */
  seal(): Population {
    const sealed = this.#stored().map((column) => column.seal(this.count));
    if (!this.#population || sealed.some((cells, i) => cells !== this.#sealed[i])) {
      const { name, fields } = this.kind;
      const fieldCount = this.columns.length;
      this.#sealed = sealed;
      this.#population = new Population({
        kind: name,
        fields,
        ids: sealed[0] as Float64Array,
        columns: sealed.slice(1, 1 + fieldCount),
        memories: this.memories.describe(sealed.slice(1 + fieldCount)),
      });
    }
    return this.#population;
  }

  load({ ids, columns, memories }: PopulationData): void {
    this.reserve(ids.length);
    this.count = this.visible = ids.length;
    this.ids.load(ids);
    this.columns.forEach((column, i) => column.load(columns[i] as never));
    this.memories.load(memories);
  }

  #stored(): Column[] {
    return [this.ids, ...this.columns, ...this.memories.columns];
  }
}

function unlocated({ name }: Kind): never {
  return fail(`Kind "${name}" has no position. Declare one, such as { position: vec2() }.`);
}
