import { teamKey } from '../../strategy/inference/sighting.js';
import { readRecords } from '../read-table.js';
import type { LabelledRow } from '../../strategy/inference/learn.js';
import { fail, show, suggest } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import type { RecordReader } from '../../base/table/records.js';
import { Decimals, folded, MISSING, textOf, tickOf } from '../../base/table/cells.js';
import { Spellings } from './spellings.js';

/** What each column means, and the names that it goes by. */
const COLUMNS = {
  tick: ['tick'],
  agent: ['agent'],
  state: ['state'],
  team: ['team'],
  match: ['match', 'seed'],
  kind: ['kind'],
  policy: ['policy'],
  strategy: ['strategy'],
  position: ['position'],
  x: ['position.x', 'x'],
  y: ['position.y', 'y'],
  z: ['position.z', 'z'],
  heading: ['heading'],
};
export type Meaning = keyof typeof COLUMNS;
export const MEANINGS = Object.keys(COLUMNS) as Meaning[];

const MAX_ROWS = 1e7;

export interface TrackOptions {
  /** The file's own names for columns. */
  columns?: Partial<Record<Meaning, string>>;
  /** Keeps only the rows of this kind, team or match. */
  only?: Partial<Record<'kind' | 'team' | 'match', string>>;
  /** What is read of a sighting: its state; its position and heading too; or every column. */
  reads: 'state' | 'pose' | 'all';
  /** The spelling of each known state, and whether there may be others. */
  states?: { known: readonly string[]; open: boolean };
}

export type FileRow = LabelledRow & { readonly line: number };

/** The sightings in a CSV or JSON Lines file. A row with nothing in it to read is no sighting. */
export function readTracks(path: string, options: TrackOptions): FileRow[] {
  const rows: FileRow[] = [];
  const reader = new TrackReader(options, rows);
  readRecords(path, reader, 'tick,agent,state');
  if (rows.length === 0) fail(`${path}: ${reader.whyEmpty()}`);
  return rows;
}

class TrackReader implements RecordReader {
  /** The library's name for each state that has been met. */
  readonly #states = new Map<string, string>();
  /** By column. */
  readonly #spellings = new Map<string, Spellings>();
  /** By team and match, each of which names its agents in its own way. */
  readonly #agents = new Map<unknown, Spellings>();
  readonly #decimals = new Decimals();
  /** The values met in the columns that `only` chooses by. */
  readonly #met = new Map<string, Set<string>>();
  #names: readonly string[] = [];

  constructor(
    private readonly options: TrackOptions,
    private readonly rows: FileRow[],
  ) {
    for (const state of options.states?.known ?? []) this.#states.set(state, state);
  }

  headerScore(names: readonly string[]): number {
    return Number(this.#find(names, 'tick').length > 0 && this.#find(names, 'agent').length > 0);
  }

  open(names: readonly string[], decimalComma: boolean): ReturnType<RecordReader['open']> {
    const { reads, only = {} } = this.options;
    const column = this.#locate((this.#names = names));
    const filters = Object.entries(only).filter(([, wanted]) => wanted !== undefined);
    const others = names.flatMap((name, i) =>
      Object.values(column).includes(i) ? [] : [[name, i] as const],
    );
    const labels = (['match', 'team', 'policy', 'strategy'] as const).filter(
      (key) => column[key] >= 0,
    );
    return (cells, line) => {
      const valueOf = (cell: unknown): unknown => this.#decimals.read(cell, decimalComma, line);
      for (const [key, wanted] of filters) {
        const value = this.#label(cells[column[key as Meaning]], key, line) ?? '';
        this.#met.set(key, (this.#met.get(key) ?? new Set<string>()).add(value));
        if (value !== wanted && value.normalize() !== wanted.normalize()) return;
      }
      const state = column.state < 0 ? undefined : this.#state(cells[column.state], line);
      const pose = reads === 'state' ? undefined : poseOf(cells, column, valueOf, line);
      if (state === undefined && !pose && reads !== 'all') return;
      const tick = tickOf(cells[column.tick], line);
      const agent =
        textOf(cells[column.agent], 'agent', line) ?? fail(`line ${line} has no agent.`);
      const known = pose || reads === 'all' ? state : this.#spell(state as string, line);
      const row: Record<string, unknown> = { line, tick, agent, state: known };
      for (const key of labels) row[key] = this.#label(cells[column[key]], key, line);
      row.agent = spellingsIn(this.#agents, teamKey(row), 'agent').of(agent, line);
      if (pose) Object.assign(row, pose);
      if (reads === 'all') for (const [name, i] of others) row[name] ??= valueOf(cells[i]);
      if (this.rows.push(row as unknown as FileRow) > MAX_ROWS)
        fail('It has over ten million sightings. Split it, or choose some with --match or --team.');
    };
  }

  whyEmpty(): string {
    for (const [key, values] of this.#met) {
      const wanted = this.options.only?.[key as 'team'] as string;
      if (!values.has(wanted))
        return `No row has the ${key} "${wanted}". ${suggest(wanted, values)}`;
    }
    if (this.#find(this.#names, 'state').length > 0) return 'It has no row with a state.';
    const what = this.options.reads === 'state' ? '"state"' : '"state", nor "x" and "y",';
    return (
      `It has no column ${what} with values, among ${this.#names.slice(0, 30).join(', ')}. ` +
      "Name the state's column with --state, or map positions with places, cell or sectors."
    );
  }

  #find(names: readonly string[], meaning: Meaning): number[] {
    const own = this.options.columns?.[meaning];
    const matches = (own === undefined ? COLUMNS[meaning] : [own]).map((wanted) =>
      names.flatMap((name, i) => (folded(name) === folded(wanted) ? [i] : [])),
    );
    return matches.find((found) => found.length > 0) ?? [];
  }

  #locate(names: readonly string[]): Record<Meaning, number> {
    const { columns = {}, only = {} } = this.options;
    const needed = ['tick', 'agent', ...Object.keys(columns), ...Object.keys(only)];
    const entries = MEANINGS.map((meaning) => {
      const found = this.#find(names, meaning);
      const name = columns[meaning] ?? meaning;
      if (found.length > 1) fail(`Two columns are named "${name}". Rename one.`);
      if (found.length === 0 && needed.includes(meaning))
        fail(`There is no "${name}". ${suggest(name, names)} Or use --column ${meaning}=NAME.`);
      return [meaning, found[0] ?? -1];
    });
    return Object.fromEntries(entries) as Record<Meaning, number>;
  }

  #label(cell: unknown, what: string, line: number): string | undefined {
    const text = textOf(cell, what, line);
    // A team may well be called NA.
    if (text === undefined || ((what === 'policy' || what === 'strategy') && MISSING.has(text)))
      return undefined;
    return spellingsIn(this.#spellings, what, what).of(text, line);
  }

  #state(cell: unknown, line: number): string | undefined {
    const text = textOf(cell, 'state', line);
    return text !== undefined && MISSING.has(text) && !this.#states.has(text) ? undefined : text;
  }

  #spell(state: string, line: number): string {
    const met = this.#states.get(state);
    if (met !== undefined) return met;
    const { known = [], open = true } = this.options.states ?? {};
    const like = known.filter((name) => folded(name) === folded(state));
    if (like.length !== 1 && !open)
      fail(`line ${line}: the library has no state ${show(state)}. ${suggest(state, known)}`);
    this.#states.set(
      state,
      like.length === 1 ? like[0] : (this.#label(state, 'state', line) as string),
    );
    return this.#spell(state, line);
  }
}

function spellingsIn<Key>(all: Map<Key, Spellings>, key: Key, what: string): Spellings {
  if (!all.has(key)) all.set(key, new Spellings(what));
  return all.get(key) as Spellings;
}

function poseOf(
  cells: readonly unknown[],
  column: Record<Meaning, number>,
  valueOf: (cell: unknown) => unknown,
  line: number,
): Pick<FileRow, 'position' | 'heading'> | undefined {
  const whole = cells[column.position];
  const listed = isRecord(whole) ? [whole.x, whole.y, whole.z] : whole;
  const parts = Array.isArray(listed)
    ? listed
    : [cells[column.x], cells[column.y], cells[column.z]];
  const [x, y, z, heading] = ['x', 'y', 'z', 'heading'].map((what, i) => {
    const value = valueOf(i < 3 ? parts[i] : cells[column.heading]);
    if (value === undefined || typeof value === 'number') return value;
    return fail(`line ${line}: ${what} must be a number, such as 12.5, not ${show(value)}.`);
  });
  if (x === undefined && y === undefined) return heading === undefined ? undefined : { heading };
  if (x === undefined || y === undefined) fail(`line ${line} has only one of x and y. Give both.`);
  return { position: { x, y, z }, heading };
}
