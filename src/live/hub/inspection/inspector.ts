import type { Trace } from '../../../streams/chain/trace.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Space } from '../../../world/space/space.js';
import type { Vector } from '../../../base/vec.js';
import { formatValue, isVector } from '../../protocol/format.js';
import { mapValues } from '../../../base/map-values.js';
import type { Change, Inspection } from '../../protocol/protocol.js';
import { sightFrom } from '../../view/field-of-view.js';
import type { LiveRun } from '../run/live-run.js';
import { AgentTrace, MARBLES } from './agent-trace.js';
import { acts, decides, populationOf, type AgentTick } from './agent-ticks.js';
import { whyOf } from '../display/narration.js';
import { abridge } from '../display/abridge.js';

const MAX_STEPS = 24;
const MAX_SENSED = 200;

/** Describes one agent to one viewer. */
export class Inspector {
  readonly trace: AgentTrace;

  constructor(
    readonly id: number,
    private readonly live: LiveRun,
  ) {
    this.trace = new AgentTrace(id, live);
  }

  /** The agent as it is in `snapshot`, with as much of how it got there as is known by now. */
  inspect(snapshot: Snapshot, playing: boolean): Inspection {
    const { id } = this;
    const ticks = this.trace.upTo(snapshot, playing);
    const last = ticks.findLast(({ trace }) => trace)?.trace;
    const decision = ticks.findLast(decides) ?? ticks.findLast(acts);
    const changed = ticks.findLast(({ changes }) => changes.length > 0);
    const past = {
      id,
      trace: last && abridgeTrace(last),
      decision: decision?.trace && {
        ...abridgeTrace(decision.trace),
        changes: changesIn(decision),
      },
      changed: changed && { tick: changed.tick, changes: changesIn(changed) },
      pending: this.trace.pending || undefined,
      searched: ticks.length,
      marbles: ticks.slice(-MARBLES).flatMap(({ trace }) => (trace ? marblesOf(trace) : [])),
    };
    const population = populationOf(id, snapshot);
    const agent = population?.find(id);
    if (!population || !agent) return { ...past, sensed: [] };
    const { position } = agent;
    const { space } = snapshot;
    const row = population.column('id').indexOf(id);
    return {
      ...past,
      kind: agent.kind,
      told: whyOf(this.live.view, agent, snapshot),
      fields: mapValues(population.fields, (_, name) => abridge(agent[name])),
      memories: mapValues(population.memories ?? {}, (values) => abridge(values[row])),
      sensed: isVector(position) && last ? sensedIn(last, position, space) : [],
      sight: isVector(position) && space.terrain ? sightFrom(space, position) : undefined,
    };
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
