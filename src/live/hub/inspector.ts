import type { Subscription } from 'rxjs';
import type { Trace } from '../../streams/chain/trace.js';
import { run, type Run } from '../../streams/run/run.js';
import type { Population } from '../../world/snapshot/population.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Space } from '../../world/space/space.js';
import type { Vector } from '../../base/vec.js';
import { brief, isVector } from '../protocol/brief.js';
import { mapValues } from '../../base/map-values.js';
import type { Inspection } from '../protocol/protocol.js';
import { sightFrom } from '../sight.js';
import { agentCount, type History } from './history.js';
import { sketch } from './sketch.js';

const MARBLES = 16;
const MAX_TRACES = 240;
const MAX_SENSED = 200;
/** The most agent turns that are made again to explain a moment in the past. */
const MAX_RETRACED_TURNS = 50_000;

/** Follows one agent for one viewer. */
export class Inspector {
  readonly #traces: Trace[] = [];
  readonly #subscription: Subscription | undefined;
  /** The ticks after this one were traced as they happened. */
  #since: number;

  constructor(
    readonly id: number,
    private readonly running: Run | undefined,
    private readonly history: History,
  ) {
    this.#since = history.latest?.tick ?? 0;
    this.#subscription = running?.inspect(id).subscribe({
      next: (trace) => this.#keep(trace),
      error: () => undefined, // The status tells of it.
    });
  }

  close(): void {
    this.#subscription?.unsubscribe();
  }

  /** While the picture is `still`, turns that nobody was tracing are worked out afresh. */
  inspect(snapshot: Snapshot, still: boolean): Inspection {
    const { id } = this;
    const start = snapshot.tick - MARBLES;
    const kept = this.#traces.filter(({ tick }) => tick > start && tick <= snapshot.tick);
    const turns = (still && Math.max(0, start) < this.#since && this.#retrace(snapshot)) || kept;
    const last = turns.at(-1);
    const marbles = turns.map(({ tick, steps }) => ({
      tick,
      steps: steps
        .slice(0, 24)
        .map((step) => ({ ...step, value: step.value === undefined ? null : brief(step.value) })),
    }));
    const trace = last && {
      ...last,
      steps: last.steps.slice(0, 24).map((step) => ({ ...step, value: sketch(step.value) })),
      reasons: last.reasons.slice(0, 24).map((r) => ({ ...r, detail: sketch(r.detail) })),
    };
    const population = (Object.values(snapshot.populations) as Population[]).find((p) =>
      p.find(id),
    );
    const agent = population?.find(id);
    if (!population || !agent) return { id, trace, marbles, sensed: [] };
    const { position } = agent;
    const { space } = snapshot;
    const row = population.column('id').indexOf(id);
    return {
      id,
      kind: agent.kind,
      fields: mapValues(population.fields, (_, name) => sketch(agent[name])),
      memories: mapValues(population.memories ?? {}, (values) => sketch(values[row])),
      trace,
      marbles,
      sensed: isVector(position) && last ? sensedIn(last, position, space) : [],
      sight: isVector(position) && space.terrain ? sightFrom(space, position) : undefined,
    };
  }

  #keep(trace: Trace): void {
    if (this.#traces.push(trace) > MAX_TRACES) this.#since = this.#traces.shift()?.tick ?? 0;
  }

  /**
   * Makes the last few ticks again in a rollout, this time with the agent traced. The traces count
   * only if the rollout comes to the same hash, which hidden state in RxJS operators can prevent.
   */
  #retrace(snapshot: Snapshot): Trace[] | undefined {
    const { running, history } = this;
    const ticks = Math.min(MARBLES, Math.floor(MAX_RETRACED_TURNS / agentCount(snapshot)));
    const from = history.snapshots.find(({ tick }) => tick >= snapshot.tick - ticks);
    if (!running?.inbox.logged || !from || from.tick >= snapshot.tick) return undefined;
    const traces: Trace[] = [];
    try {
      const { model, params, commands } = running;
      const rollout = run(model, { from, params, commands, ticks: snapshot.tick });
      rollout.inspect(this.id).subscribe({ next: (t) => traces.push(t), error: () => undefined });
      return rollout.finish().snapshot.hash === snapshot.hash ? traces : undefined;
    } catch {
      return undefined; // A rollout that fails has parted from the run, and explains nothing.
    }
  }
}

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
