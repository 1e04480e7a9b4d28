import { fail } from '../../../../base/errors.js';
import { isLarge } from '../../../../world/storage/follow.js';
import type { Table } from '../../../../world/storage/table.js';
import { context } from '../../../chain/context.js';
import { OPERATOR_MEMORY } from '../../../chain/slot.js';
import { fireDue } from '../../../chain/timers.js';
import type { Behaviour } from '../../../kind.js';
import type { Timed, Timing } from '../../../timed.js';
import { beginStage, type StageEngine } from '../activation.js';
import { AgentTurns } from '../agent-turns.js';
import { Agenda } from './agenda.js';
import { ChangesByTable } from './changes.js';
import { Poisson } from './poisson.js';
import { ALARM_MEMORY, NEVER, Process, type ProcessStage } from './process.js';
import { Renewal } from './renewal.js';
import { SampledProcess } from './sampled-process.js';

/** How often events with no delay may set off more, beyond once for each agent. */
const MAX_CASCADE = 100_000;
/** The dead are cleared away within a tick once they outnumber the living of their kind by this many. */
const MAX_SURPLUS_DEAD = 256;
/** Sums of delays stray from the ends of ticks by rounding, as 0.1 + 0.2 does from 0.3. */
const ROUNDING = 1 + 1e-12;

const isMostlyDead = ({ deaths, count }: Table): boolean => 2 * deaths > count + MAX_SURPLUS_DEAD;

/** Runs a chronological stage in one engine, by next-event time advance: it takes the earliest event, fires it, and updates the due times that it changed. */
export class EventLoop {
  private readonly processes: Process[] = [];
  private readonly sampled: SampledProcess[];
  private readonly groups: AgentTurns[];
  private readonly agenda = new Agenda(this.processes);
  private readonly changes = new ChangesByTable();
  private epoch: object | undefined = undefined;

  constructor(
    timed: readonly Timed<Behaviour>[],
    private readonly engine: StageEngine,
  ) {
    const { runtime, slots } = engine;
    const { agenda, changes } = this;
    this.groups = timed.map(({ behaviour }) => new AgentTurns(engine, behaviour, undefined));
    timed.forEach(({ behaviour, timing }, index) => {
      const stage = { runtime, slots, agenda, changes, kind: behaviour.kind, index };
      this.processes.push(processOf(behaviour, timing, stage));
    });
    this.sampled = this.processes.filter((process) => process instanceof SampledProcess);
    runtime.store.timetables = this.processes;
    runtime.store.now = 0;
  }

  readonly run = (): void => {
    const { agenda, engine } = this;
    const { runtime } = engine;
    const { store } = runtime;
    this.begin();
    // Large tables are followed even if they have no events, so that a few writes do not cost a copy of each column.
    for (const table of store.tables) if (isLarge(table)) this.changes.of(table);
    this.refresh(this.epoch !== store.epoch && this.restart());
    const end = store.tick * store.step;
    const longest = MAX_CASCADE + store.nextId;
    for (let time: number, cascade = 0; (time = this.advance(end)) <= end * ROUNDING;) {
      const event = agenda.take();
      cascade = time === store.now ? cascade + 1 : 0;
      if (cascade > longest)
        fail(`Events with no delay keep setting off more at ${time} seconds. Give one a delay.`);
      if (agenda.next !== time) this.fire(event, time);
      else for (const tied of agenda.takeTied(event, time)) this.fire(tied, time);
      if (store.tables.some(isMostlyDead)) this.clearDead();
    }
    store.now = end;
    engine.timeline.standAtTick(store.tick);
    runtime.end();
  };

  private begin(): void {
    beginStage(this.engine, true);
    for (const group of this.groups) group.begin();
  }

  /** Without this, a long tick would keep all who died in it, and each search would go through them. */
  private clearDead(): void {
    this.engine.runtime.end();
    for (const group of this.groups) group.closeDead();
    this.begin();
  }

  /** Fires the world's own RxJS timers up to the next event or the `end`, and gives that event's time. */
  private advance(end: number): number {
    const { agenda, engine } = this;
    const { timers, timeline, runtime } = engine;
    for (let timer; (timer = timers.first) && timer.due / 1000 <= Math.min(agenda.next, end);) {
      runtime.store.now = Math.max(runtime.store.now, timer.due / 1000);
      timeline.standAt(timer.due);
      runtime.openWorld();
      fireDue(timeline, [], timers, () => !engine.failure);
      engine.checkFailure();
      this.refresh(false);
    }
    return agenda.next;
  }

  /** Works everything out afresh, from a store that has just been filled. */
  private restart(): true {
    const { epoch, now, tick, step } = this.engine.runtime.store;
    if (now !== (tick - 1) * step)
      fail(
        `Its events were timed with a step of ${now / (tick - 1)} s, not ${step} s. Keep the step.`,
      );
    this.epoch = epoch;
    for (const process of this.processes) process.start();
    this.agenda.rebuild();
    return true;
  }

  private fire(event: number, time: number): void {
    const { agenda } = this;
    if (!agenda.isPending(event, time)) return;
    const { row } = agenda;
    const behaviour = agenda.behaviourOf(event);
    const { runtime, timeline } = this.engine;
    const { store } = runtime;
    const agents = this.groups[behaviour];
    timeline.standAt(1000 * (store.now = time));
    if (!this.processes[behaviour].fire(row)) return this.refresh(false);
    store.inEvent = true;
    agents.take(row);
    store.inEvent = false;
    runtime.resizeSolids();
    if (agents.waits(row))
      fail(
        'An RxJS operator has set a timer, which only a turn in a later tick could fire, and a ' +
          'chronological stage has no such turn. Set an alarm, or put it in a ticking stage.',
      );
    this.refresh(false);
  }

  private refresh(everyone: boolean): void {
    const { sampled, changes } = this;
    const { turn } = this.engine.runtime;
    context.trace = undefined;
    changes.collect();
    for (let i = 0; i < sampled.length; i++) sampled[i].refresh(everyone);
    if (turn.dirty) turn.finish();
    if (changes.pending)
      fail('A rate or an interval has changed an agent or a link. Do that in the behaviour.');
  }
}

/** The process that gives a behaviour its due times. */
function processOf(behaviour: Behaviour, timing: Timing, stage: ProcessStage): Process {
  if (timing.by === 'alarm')
    return new Process(
      stage,
      { name: ALARM_MEMORY + timing.alarm.name, spec: NEVER },
      timing.alarm,
    );
  // Named as an operator's state is, so that a load finds it again in the same way.
  const [operator, pace] =
    timing.by === 'interval' ? ['every', timing.interval] : ['atRate', timing.rate];
  const operatorUse = {
    behaviour,
    operator,
    setting: typeof pace === 'number' ? pace : undefined,
    index: 0,
  };
  const name = OPERATOR_MEMORY + stage.slots.name(operatorUse);
  if (timing.by === 'interval') return new Renewal(stage, name, timing.interval);
  return new Poisson(stage, name, timing.rate, timing.thinned);
}
