/** The three ways in which a behaviour's events come due: by an alarm, at intervals, and at a rate. */
import { fail, show } from '../../../base/errors.js';
import { Random } from '../../../base/random.js';
import type { FieldSpec } from '../../../world/fields.js';
import type { Kind } from '../../../world/kind.js';
import type { Runtime } from '../../../world/runtime.js';
import type { NumberColumn } from '../../../world/storage/column.js';
import type { MemoryData } from '../../../world/storage/memories.js';
import { MIGRATE } from '../../../world/storage/recast.js';
import type { Store } from '../../../world/storage/store.js';
import type { Timetable } from '../../../world/storage/timetable.js';
import type { LiveTable } from '../../../world/turn/live-table.js';
import { OPERATOR_MEMORY } from '../../chain/slot.js';
import type { PerAgent, Timing } from '../../timed.js';
import type { Behaviour } from '../../kind.js';
import type { Slots } from '../slots.js';
import { sortUnique, type Agenda, type DueTimes } from './agenda.js';
import type { TableChanges, ChangesByTable } from './changes.js';
import { Dependencies } from './dependencies.js';

/** In place of a due time, until the next interval has been drawn. */
const UNDRAWN = -1;
/** How the names of alarms' memories begin. */
const ALARM_MEMORY = 'alarm:';
const numberSpec = (initial: number): FieldSpec =>
  Object.freeze({ type: 'number', default: initial });
const [NEVER, NOT_YET, NO_RATE] = [Infinity, UNDRAWN, 0].map(numberSpec);
/** The most events that one agent may expect in a tick, for one behaviour. */
const MAX_EVENTS = 1e9;
const MAX_BEATS = Number.MAX_SAFE_INTEGER;

/** What a process needs of its stage. */
export interface Setting {
  readonly runtime: Runtime;
  readonly slots: Slots;
  readonly agenda: Agenda;
  readonly changes: ChangesByTable;
  readonly kind: Kind<unknown>;
  /** The behaviour's place in the stage. */
  readonly index: number;
}

export function processOf(behaviour: Behaviour, timing: Timing, setting: Setting): Process {
  if (timing.by === 'alarm')
    return new Process(
      setting,
      { name: ALARM_MEMORY + timing.alarm.name, spec: NEVER },
      timing.alarm,
    );
  // Named as an operator's state is, so that a load finds it again in the same way.
  const [operator, pace] =
    timing.by === 'interval' ? ['every', timing.interval] : ['atRate', timing.rate];
  const keeper = {
    behaviour,
    operator,
    setting: typeof pace === 'number' ? pace : undefined,
    index: 0,
  };
  const name = OPERATOR_MEMORY + setting.slots.name(keeper);
  if (timing.by === 'interval') return new Renewal(setting, name, timing.interval);
  return new Poisson(setting, name, timing.rate, timing.thinned);
}

/** Refuses a loaded game in which an alarm is pending that no behaviour waits for. */
export function checkAlarms({ tables, timetables }: Store): void {
  for (const { kind, memories, count } of tables)
    for (const { name, data } of memories.columns) {
      if (!name.startsWith(ALARM_MEMORY)) continue;
      const alarm = name.slice(ALARM_MEMORY.length);
      const heard = timetables.some((it) => it.kind.name === kind.name && it.alarm?.name === alarm);
      if (!heard && data.slice(0, count).some(Number.isFinite))
        fail(
          `No behaviour of "${kind.name}" waits for alarm "${alarm}", which is pending. ${MIGRATE}`,
        );
    }
}

/** One behaviour's due times, which are a memory of its agents. As it stands, only an alarm sets them. */
export class Process implements Timetable, DueTimes {
  readonly kind: Kind<unknown>;
  table!: LiveTable;
  due!: NumberColumn;
  protected changes!: TableChanges;
  /** The store's epoch when the columns were found, and when the stage last began. */
  private epoch: object | undefined = undefined;
  private started: object | undefined = undefined;

  constructor(
    protected readonly setting: Setting,
    protected readonly memory: Omit<MemoryData, 'cells'>,
    readonly alarm: Timetable['alarm'] = undefined,
  ) {
    this.kind = setting.kind;
  }

  /** Must precede the first stage after the store was filled. */
  start(): void {
    this.started = this.attach();
    this.changes = this.setting.changes.of(this.table);
    // A time has passed unheeded if the run went on for a while without this behaviour.
    const { now } = this.setting.runtime.store;
    const { data } = this.due;
    for (let row = 0; row < this.table.count; row++)
      if (data[row] < now && data[row] !== this.memory.spec.default)
        this.due.putUnwatched(row, this.overdue(now));
  }

  dueAt(row: number): number {
    // Looking must leave no trace in the snapshot, as a new column would.
    const column = this.setting.runtime.store.table(this.kind).memories.named(this.memory.name);
    return (column?.data[row] as number | undefined) ?? Infinity;
  }

  change(row: number, time: number): void {
    const epoch = this.attach();
    if (this.due.data[row] === time) return;
    this.due.putNumber(row, time);
    if (this.started === epoch) this.enter(row, time);
  }

  /** Clears an agent's event, which is now due, and says whether its behaviour is to run. */
  fire(row: number): boolean {
    this.due.putNumber(row, this.memory.spec.default);
    return true;
  }

  /** What takes the place of a due time that has passed. */
  protected overdue(now: number): number {
    return now;
  }

  protected enter(row: number, time: number): void {
    const { agenda, index } = this.setting;
    if (time < Infinity) agenda.add(index, this.table.ids.data[row], time);
  }

  private attach(): object {
    const { store } = this.setting.runtime;
    if (this.epoch !== store.epoch) {
      const { memories } = (this.table = store.table(this.kind));
      this.due = memories.columns[memories.indexOf(this.memory)] as NumberColumn;
    }
    return (this.epoch = store.epoch);
  }
}

/** A process that draws its own due times. It goes through the agents in order of id, so that the draws follow from the snapshot. */
export abstract class Drawn extends Process {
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
    return value(this.setting.runtime.open(this.table, row) as never);
  }
}

/** A renewal process: each interval is drawn when the one before it ends. */
class Renewal extends Drawn {
  constructor(
    setting: Setting,
    name: string,
    private readonly interval: PerAgent<never>,
  ) {
    super(setting, { name: `${name}.due`, spec: NOT_YET });
    if (typeof interval === 'number' && interval * MAX_EVENTS < setting.runtime.store.step)
      refuseFlood(`An interval of ${interval} seconds`);
  }

  protected update(row: number): void {
    if (this.due.data[row] !== UNDRAWN) return;
    const seconds = this.valueFor(row, this.interval);
    if (typeof seconds !== 'number' || !(seconds >= 0))
      fail(
        `The function of every() must give a number of seconds, 0 or more, not ${show(seconds)}.`,
      );
    const { now } = this.setting.runtime.store;
    // A long sum of equal intervals drifts by rounding, and a multiple of one does not.
    const beats = Math.round(now / seconds);
    const onBeat = beats * seconds === now && beats < MAX_BEATS;
    this.schedule(row, onBeat ? (beats + 1) * seconds : now + seconds);
  }
}

/**
 * A Poisson process, by Gibson and Bruck's next reaction method: when a rate changes, the wait that
 * is left is scaled to match. With a `thinned` rate, events are kept by Lewis and Shedler's thinning.
 */
class Poisson extends Drawn {
  private rates!: NumberColumn;
  private dependencies!: Dependencies;
  private readonly noDraws = Object.assign(new Random(''), { next: refuseDraw });

  constructor(
    setting: Setting,
    private readonly name: string,
    private readonly rate: PerAgent<never>,
    private readonly thinned: PerAgent<never> | undefined,
  ) {
    super(setting, { name: `${name}.due`, spec: NEVER });
  }

  override start(): void {
    super.start();
    this.rates = this.table.memories.named(`${this.name}.rate`, NO_RATE) as NumberColumn;
    this.dependencies = new Dependencies(this.table, this.setting.changes);
  }

  override fire(row: number): boolean {
    super.fire(row);
    if (this.thinned === undefined) return true;
    const bound = this.rates.data[row];
    const rate = this.checked(this.valueFor(row, this.thinned));
    if (rate > bound * (1 + 1e-12))
      fail(`A rate of ${rate} is above its atMost, ${bound}. Raise that.`);
    return this.table.random.next() * bound < rate;
  }

  override refresh(everyone: boolean): void {
    const { dependencies } = this;
    super.refresh((dependencies.any && dependencies.outdated(this.ids)) || everyone);
  }

  reseed(): void {
    const table = this.setting.runtime.store.tableNamed(this.kind.name);
    const due = table?.memories.named(this.memory.name) as NumberColumn | undefined;
    if (table && due) for (let row = 0; row < table.count; row++) due.putUnwatched(row, Infinity);
  }

  /** A wait has no memory, so it is drawn again. */
  protected override overdue(): number {
    return Infinity;
  }

  protected update(row: number): void {
    const rate = typeof this.rate === 'number' ? this.rate : this.watchedRate(row, this.rate);
    const before = this.rates.data[row];
    const due = this.due.data[row];
    if (rate === before && (rate === 0 || due < Infinity)) return;
    if (rate !== before) this.rates.putUnwatched(row, this.checked(rate));
    if (rate === 0) return this.schedule(row, Infinity);
    const { now } = this.setting.runtime.store;
    const hazard = due < Infinity ? (due - now) * before : this.table.random.exponential();
    this.schedule(row, Math.min(now + hazard / rate, Number.MAX_VALUE));
  }

  private watchedRate(row: number, rateOf: (self: never) => number): number {
    const { table, dependencies } = this;
    const { turn } = table;
    const self = this.setting.runtime.open(table, row);
    dependencies.open(table.ids.data[row]);
    turn.reads = dependencies;
    turn.random = this.noDraws;
    const rate = rateOf(self as never);
    turn.random = table.random;
    turn.reads = undefined;
    dependencies.close();
    return rate;
  }

  private checked(rate: number): number {
    if (typeof rate !== 'number' || !(rate >= 0))
      fail(
        `A rate of "${this.kind.name}" must be a number of events a second, 0 or more, not ${show(rate)}.`,
      );
    if (rate * this.setting.runtime.store.step > MAX_EVENTS)
      refuseFlood(`A rate of ${rate} a second`);
    return rate;
  }
}

const refuseDraw = (): never =>
  fail(
    'A rate is worked out again whenever it may have changed, so it cannot draw at random. Keep the draw in a field.',
  );

const refuseFlood = (what: string): never =>
  fail(
    `${what} gives one agent over ${MAX_EVENTS} events in a tick. For an event at once, set an alarm for 0 seconds.`,
  );
