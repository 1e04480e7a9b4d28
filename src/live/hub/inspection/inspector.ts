import type { Subscription } from 'rxjs';
import type { Trace } from '../../../streams/chain/trace.js';
import { run, type Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Space } from '../../../world/space/space.js';
import type { Vector } from '../../../base/vec.js';
import { formatValue, isVector } from '../../protocol/format.js';
import { mapValues } from '../../../base/map-values.js';
import type { Change, Inspection } from '../../protocol/protocol.js';
import { sightFrom } from '../../view/field-of-view.js';
import type { ViewOptions } from '../../view/view.js';
import { agentCount, type History } from '../history/history.js';
import { acts, decides, agentTicksOf, populationOf, type AgentTick } from './agent-ticks.js';
import { whyOf } from '../display/narration.js';
import { abridge } from '../display/abridge.js';

const MARBLES = 16;
const MAX_STEPS = 24;
const MAX_MOMENTS = 1000;
const MAX_SENSED = 200;
/** The most ticks, and agent turns, that are traced afresh to explain a moment in the past. */
const [RETRACED_TICKS, RETRACED_TURNS] = [240, 60_000];
/** The most agent turns that are made to get to those. */
const MAX_LEAD_IN = 500_000;

/** Follows one agent for one viewer. */
export class Inspector {
  /** By tick. */
  readonly #moments = new Map<number, AgentTick>();
  readonly #subscription: Subscription | undefined;
  #retracedAt: number | undefined;

  constructor(
    readonly id: number,
    private readonly running: Run | undefined,
    private readonly history: History,
    private readonly view: ViewOptions,
  ) {
    this.#subscription = running && agentTicksOf(running, id).subscribe((each) => this.#keep(each));
  }

  close(): void {
    this.#subscription?.unsubscribe();
  }

  /** At first, and while the picture is `still`, turns that nobody was tracing are worked out afresh. */
  inspect(snapshot: Snapshot, still: boolean): Inspection {
    const { id } = this;
    if (this.#retracedAt === undefined || (still && this.#retracedAt !== snapshot.tick))
      this.#fillIn(snapshot);
    const moments = this.#upTo(snapshot.tick);
    const last = moments.findLast(({ trace }) => trace)?.trace;
    const decision = moments.findLast(decides) ?? moments.findLast(acts);
    const changed = moments.findLast(({ changes }) => changes.length > 0);
    const story = {
      id,
      trace: last && abridgeTrace(last),
      decision: decision?.trace && {
        ...abridgeTrace(decision.trace),
        changes: changesIn(decision),
      },
      changed: changed && { tick: changed.tick, changes: changesIn(changed) },
      searched: moments.length,
      marbles: moments.slice(-MARBLES).flatMap(({ trace }) => (trace ? marblesOf(trace) : [])),
    };
    const population = populationOf(id, snapshot);
    const agent = population?.find(id);
    if (!population || !agent) return { ...story, sensed: [] };
    const { position } = agent;
    const { space } = snapshot;
    const row = population.column('id').indexOf(id);
    return {
      ...story,
      kind: agent.kind,
      told: whyOf(this.view, agent, snapshot),
      fields: mapValues(population.fields, (_, name) => abridge(agent[name])),
      memories: mapValues(population.memories ?? {}, (values) => abridge(values[row])),
      sensed: isVector(position) && last ? sensedIn(last, position, space) : [],
      sight: isVector(position) && space.terrain ? sightFrom(space, position) : undefined,
    };
  }

  #keep(moment: AgentTick): void {
    const moments = this.#moments;
    moments.delete(moment.tick);
    moments.set(moment.tick, moment);
    if (moments.size > MAX_MOMENTS) moments.delete(moments.keys().next().value as number);
  }

  /** The moments that lead up to `tick` without a gap. */
  #upTo(tick: number): AgentTick[] {
    const moments: AgentTick[] = [];
    for (let at = tick; this.#moments.has(at); at--)
      moments.push(this.#moments.get(at) as AgentTick);
    return moments.reverse();
  }

  #fillIn(snapshot: Snapshot): void {
    this.#retracedAt = snapshot.tick;
    const affordable = Math.ceil(RETRACED_TURNS / agentCount(snapshot));
    const ticks = Math.min(snapshot.tick, RETRACED_TICKS, affordable);
    const known = this.#upTo(snapshot.tick);
    const needed = Math.max(Math.min(ticks, MARBLES), known.some(decides) ? 0 : ticks / 2);
    if (known.length < needed) for (const each of this.#retrace(snapshot, ticks)) this.#keep(each);
  }

  /**
   * Makes the last ticks again in a rollout, this time with the agent traced. They count only if it
   * comes to the same hash. No snapshot holds the state of RxJS's operators, so a run that has any
   * is made again from its start.
   */
  #retrace(snapshot: Snapshot, ticks: number): AgentTick[] {
    const { running, history } = this;
    if (!running?.inbox.logged) return [];
    const first = snapshot.tick - ticks;
    const near = (tick: number): boolean => (first - tick) * agentCount(snapshot) <= MAX_LEAD_IN;
    const earlier = history.snapshots.filter(({ tick }) => tick < snapshot.tick && near(tick));
    const afresh = running.engine.hiddenState;
    const from = afresh ? undefined : (earlier.findLast(({ tick }) => tick <= first) ?? earlier[0]);
    if (!from && (running.origin || !near(0))) return [];
    const moments: AgentTick[] = [];
    try {
      const { model, seed, params, commands } = running;
      const start = from ? { from } : { seed };
      const rollout = run(model, { ...start, params, commands, ticks: snapshot.tick });
      while (!rollout.done && rollout.snapshot.tick < first) rollout.step();
      agentTicksOf(rollout, this.id).subscribe((moment) => moments.push(moment));
      return rollout.finish().snapshot.hash === snapshot.hash ? moments : [];
    } catch {
      return []; // A rollout that fails has parted from the run, and explains nothing.
    }
  }
}

const abridgeTrace = ({ steps, reasons, ...turn }: Trace): Trace => ({
  ...turn,
  steps: steps.slice(0, MAX_STEPS).map((step) => ({
    ...step,
    value: step.value === undefined ? undefined : abridge(step.value),
  })),
  reasons: reasons.slice(0, MAX_STEPS).map((each) => ({ ...each, detail: abridge(each.detail) })),
});

const changesIn = ({ changes }: AgentTick): Change[] =>
  changes.map(({ field, from, to }) => ({ field, from: abridge(from), to: abridge(to) }));

const marblesOf = ({ tick, steps }: Trace): Inspection['marbles'][number] => ({
  tick,
  steps: steps.slice(0, MAX_STEPS).map(({ id, operator, value }) => ({
    id,
    operator,
    value: value === undefined ? null : formatValue(value),
  })),
});

/** The offsets of the agents and points among a turn's readings. */
function sensedIn({ steps, id }: Trace, position: Vector, space: Space): Vector[] {
  const offsets: Vector[] = [];
  const visit = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null || offsets.length === MAX_SENSED) return;
    const found = value as Record<string, unknown>;
    if (!isVector(found.position)) {
      if (depth < 3) for (const part of Object.values(found)) visit(part, depth + 1);
    } else if (found.id !== id) offsets.push(space.offset(position, found.position));
  };
  for (const { operator, value } of steps) if (operator === 'sense') visit(value, 0);
  return offsets;
}
