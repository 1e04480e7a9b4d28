import { fail, show, suggest } from '../../base/errors.js';
import { failOnLine } from '../../base/files/file-error.js';
import { Decimals, folded, isBlank, MISSING, textOf } from '../../base/table/cells.js';
import type { RecordReader } from '../../base/table/records.js';
import { teamKey } from '../inference/sighting.js';
import {
  find,
  isBookkeeping,
  locate,
  withUsual,
  type Meaning,
  type OwnNames,
} from './cells/columns.js';
import { poseOf } from './cells/pose.js';
import { Spellings } from './cells/spellings.js';
import { Times } from './cells/times.js';
import { agentColumns } from './cells/wide-table.js';
import type { FileRow } from './file-row.js';
import type { TrackOptions } from './track-options.js';

const MAX_ROWS = 1e7;

const BALL = /^(ball|puck)$/i;

/** The name of the one agent in a file that has no column of agents. */
const LONE = '1';

/** The name that an ignored column is given, by which it is passed over. */
const IGNORED = 'unnamed';

type Take = ReturnType<RecordReader['open']>;

/**
 * Turns the records of any format into sightings. A table may be long, with a row for each
 * sighting, or wide, with a row for each tick.
 */
export class TrackReader implements RecordReader {
  /** The labels on rows that are no sighting of a member. */
  readonly labelRows: FileRow[] = [];
  readonly #rows: FileRow[] = [];
  /** The first line of a sighting that names its match, and of one that does not. */
  readonly #firsts: { named?: number; unnamed?: number } = {};
  /** By column: the name that is used for each state or event that has been met. */
  readonly #used = {
    state: new Map<string, string>(),
    event: new Map<string, string>(),
    thing: new Map<string, string>(),
  };
  /** By column. */
  readonly #spellings = new Map<string, Spellings>();
  /** By team and match, each of which names its agents in its own way. */
  readonly #agents = new Map<unknown, Spellings>();
  readonly #decimals = new Decimals();
  readonly #times = new Times();
  /** The values met in the columns that `only` chooses by, and the names of columns and neutral things. */
  readonly #met = new Map<string, Set<string>>();
  readonly #names = new Set<string>();
  readonly #neutrals = new Set<string>();
  /** The names of columns, under the latest header. */
  #own: OwnNames = {};

  constructor(private readonly options: TrackOptions) {
    for (const what of ['state', 'event', 'thing'] as const)
      for (const name of options.known?.[what] ?? []) this.#used[what].set(name, name);
  }

  headerScore(names: readonly string[]): number {
    const own = this.#ownIn(names);
    const has = (meaning: Meaning): number => Math.sign(find(names, meaning, own).length);
    return has('tick') * (names.length > 1 ? 1 + has('agent') : 0);
  }

  open(header: readonly string[], decimalComma: boolean): Take {
    for (const name of header) this.#names.add(name);
    const ignored = (this.options.ignore ?? []).map(folded);
    const kept = (name: string): string => (ignored.includes(folded(name)) ? IGNORED : name);
    const names = header.map(kept);
    this.#own = this.#ownIn(names);
    const has = (meaning: Meaning): boolean => find(names, meaning, this.#own).length > 0;
    const agents = has('x') ? [] : agentColumns(names);
    // Beside an agent's name, a pair such as ball_x and ball_y is two more of its numbers.
    if (
      agents.length === 0 ||
      names.some((name) => folded(name) === folded(this.#own.agent ?? 'agent')) ||
      (agents.length === 1 && has('agent'))
    )
      return this.#openLong(names, decimalComma);
    const takers = agents.map(({ agent, names: own, columns }): Take => {
      for (const name of own) this.#names.add(name);
      const take = this.#openLong(['agent', ...own.map(kept)], decimalComma);
      return (cells, line) => take([agent, ...columns.map((column) => cells[column])], line);
    });
    return (cells, line) => takers.forEach((take) => take(cells, line));
  }

  finish(): FileRow[] {
    const { only = {}, ignore = [], neutral = [], reads } = this.options;
    this.#times.finish();
    for (const [key, values] of this.#met) {
      const wanted = only[key as 'team'] as string;
      if (this.#rows.length === 0 && !values.has(wanted))
        fail(`No row has the ${key} "${wanted}". ${suggest(wanted, values)}`);
    }
    const names = [...this.#names];
    for (const name of ignore)
      if (!names.map(folded).includes(folded(name)))
        fail(`There is no column "${name}" to ignore. ${suggest(name, names)}`);
    for (const name of neutral)
      if (!this.#neutrals.has(folded(name)))
        fail(`No agent, kind or team is called "${name}". Mend --neutral.`);
    if (this.#rows.length > 0) return this.#rows;
    if (find(names, 'state', this.#own).length > 0) fail('It has no row with a state.');
    const what = { state: '"state"', pose: '"state", nor "x" and "y",' }[reads as 'state'];
    return fail(
      `It has no column ${what ?? '"state", "event" or "x"'} with values, among ${names.slice(0, 30).join(', ')}. ` +
        (what
          ? "Name the state's column with --state, or map positions with places, cell or sectors."
          : 'Name one with --column MEANING=NAME.'),
    );
  }

  #ownIn(names: readonly string[]): OwnNames {
    return withUsual(names, this.options.columns ?? {}, this.options.known?.columns);
  }

  #openLong(names: readonly string[], decimalComma: boolean): Take {
    const { reads, only = {} } = this.options;
    const column = locate(names, this.#own, [
      'tick',
      ...Object.keys(this.options.columns ?? {}),
      ...Object.keys(only),
    ]);
    const filters = Object.entries(only);
    const learns = reads === 'evidence';
    const located = Object.entries(column);
    // A library in code sees a column under the file's name for it, too.
    const others = [...names.entries()].filter(([i, name]) =>
      learns
        ? !isBookkeeping(name) && !located.some(([, at]) => at === i)
        : reads === 'all' &&
          !located.some(
            ([meaning, at]) =>
              at === i && meaning === folded(name) && meaning !== 'event' && meaning !== 'fold',
          ),
    );
    const fieldOf = (name: string): string =>
      this.options.known?.field?.find((field) => folded(field) === folded(name)) ?? folded(name);
    const fields = others.map(([i, name]) => [i, learns ? fieldOf(name) : name] as const);
    for (const [meaning, at] of located) if (at >= 0) this.options.met?.add(meaning);
    for (const [, field] of fields) this.options.met?.add(field);
    const labels = (['match', 'team', 'policy', 'strategy', 'fold'] as const).filter(
      (key) => column[key] >= 0 && (learns || key !== 'fold'),
    );
    const valueOf = (cell: unknown, line: number): unknown =>
      this.#decimals.read(cell, decimalComma, line);
    // Further numbers make a sighting by themselves only where there is nothing else.
    const hasPlain = Math.max(column.state, column.event, column.x) >= 0;
    return (cells, line) => {
      const isTimed = !isBlank(cells[column.tick]) && !MISSING.has(cells[column.tick] as string);
      const thing = learns ? this.#thingOf(cells, column, line) : undefined;
      if (column.match >= 0 && isTimed) this.#checkMatch(cells[column.match], line);
      for (const [key, wanted] of filters) {
        if (thing !== undefined && key !== 'match') continue;
        const value = this.#label(cells[column[key as Meaning]], key, line) ?? '';
        this.#met.set(key, (this.#met.get(key) ?? new Set<string>()).add(value));
        if (value !== wanted && value.normalize() !== wanted.normalize()) return;
      }
      const pose = reads === 'state' ? undefined : poseOf(cells, column, valueOf, line);
      const state = this.#name(
        cells[column.state],
        'state',
        line,
        learns || (!pose && reads !== 'all'),
      );
      const event = learns ? this.#name(cells[column.event], 'event', line, true) : undefined;
      const row: Record<string, unknown> = { line, tick: 0, agent: '', state };
      let telling =
        state !== undefined || event !== undefined || pose !== undefined || reads === 'all';
      for (const [i, field] of fields) {
        const value = valueOf(cells[i], line);
        if (!learns) row[field] ??= value;
        else if (typeof value === 'number' || typeof value === 'boolean') {
          row[field] ??= value;
          telling ||= !hasPlain;
        } else if (typeof value === 'string' && /^(true|false)$/i.test(value))
          row[field] ??= value.length === 4;
      }
      const isLabelRow =
        learns && (!telling || thing !== undefined) && !isBlank(cells[column.strategy]) && isTimed;
      if (!telling && !isLabelRow) return;
      row.tick = this.#times.read(cells[column.tick], valueOf(cells[column.tick], line), line);
      for (const key of labels) row[key] = this.#label(cells[column[key]], key, line);
      if (event !== undefined) row.event = event;
      if (pose) Object.assign(row, pose);
      if (thing !== undefined) Object.assign(row, { agent: thing, neutral: true });
      else if (column.agent < 0) row.agent = LONE;
      else {
        const agent =
          textOf(cells[column.agent], 'agent', line) ?? failOnLine(line, 'This line has no agent.');
        row.agent = spellingsIn(this.#agents, teamKey(row), 'agent').of(agent, line);
      }
      if (isLabelRow && row.strategy !== undefined) this.labelRows.push(row as unknown as FileRow);
      if (telling && this.#rows.push(row as unknown as FileRow) > MAX_ROWS)
        fail('It has over ten million sightings. Split it, or choose some with --match or --team.');
    };
  }

  /** A spreadsheet may name a match only on its first row, and the rest would be taken for one match. */
  #checkMatch(cell: unknown, line: number): void {
    const firsts = this.#firsts;
    firsts[isBlank(cell) ? 'unnamed' : 'named'] ??= line;
    if (firsts.named && firsts.unnamed)
      failOnLine(
        firsts.unnamed,
        `This line has no match, though line ${firsts.named} has one. Fill it in on every row.`,
      );
  }

  /** The name of the neutral thing that a row is about, if it is about one. */
  #thingOf(
    cells: readonly unknown[],
    column: Record<Meaning, number>,
    line: number,
  ): string | undefined {
    const { neutral = [] } = this.options;
    for (const key of ['agent', 'kind', 'team'] as const) {
      const name = column[key] < 0 ? undefined : textOf(cells[column[key]], key, line);
      if (name === undefined) continue;
      if (
        !BALL.test(name) &&
        !this.#used.thing.has(name) &&
        !neutral.some((one) => folded(one) === folded(name))
      )
        continue;
      this.#neutrals.add(folded(name));
      return this.#name(name, 'thing', line, true);
    }
    const agent = textOf(cells[column.agent], 'agent', line);
    return column.agent >= 0 && (agent === undefined || MISSING.has(agent)) ? 'nobody' : undefined;
  }

  #label(cell: unknown, what: string, line: number): string | undefined {
    const text = textOf(cell, what, line);
    // A team may well be called NA.
    if (text === undefined || ((what === 'policy' || what === 'strategy') && MISSING.has(text)))
      return undefined;
    return spellingsIn(this.#spellings, what, what).of(text, line);
  }

  /** A name as the library spells it, if it is `read` at all. */
  #name(
    cell: unknown,
    what: 'state' | 'event' | 'thing',
    line: number,
    read: boolean,
  ): string | undefined {
    const text = textOf(cell, what, line);
    const used = this.#used[what];
    if (text === undefined || (MISSING.has(text) && !used.has(text))) return undefined;
    if (!read || used.has(text)) return used.get(text) ?? text;
    const { [what]: known = [], closed } = this.options.known ?? {};
    const like = known.filter((name) => folded(name) === folded(text));
    if (like.length !== 1 && closed)
      failOnLine(line, `The library has no state ${show(text)}. ${suggest(text, known)}`);
    return used
      .set(text, like.length === 1 ? like[0] : (this.#label(text, what, line) as string))
      .get(text);
  }
}

function spellingsIn<Key>(all: Map<Key, Spellings>, key: Key, what: string): Spellings {
  if (!all.has(key)) all.set(key, new Spellings(what));
  return all.get(key) as Spellings;
}
