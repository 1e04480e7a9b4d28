/** What happened to one agent, tick by tick, as an inspector keeps it. */
import { Observable } from 'rxjs';
import { equal } from '../../../base/equal.js';
import type { Trace } from '../../../streams/chain/trace.js';
import type { Run } from '../../../streams/run/run.js';
import type { Population } from '../../../world/snapshot/population.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Change } from '../../protocol/protocol.js';

export interface AgentTick {
  readonly tick: number;
  /** Absent if the agent had no turn. */
  readonly trace: Trace | undefined;
  /** What became of its fields, whoever changed them. */
  readonly changes: readonly Change[];
}

/** A record of each tick from now on. It ends quietly with a run that fails, whose status tells of that. */
export const agentTicksOf = (running: Run, id: number): Observable<AgentTick> =>
  new Observable((subscriber) => {
    let [trace, before] = [undefined as Trace | undefined, running.snapshot];
    const error = (): void => subscriber.complete();
    subscriber.add(running.inspect(id).subscribe({ next: (latest) => (trace = latest), error }));
    const next = (snapshot: Snapshot): void => {
      if (snapshot.tick <= before.tick) return;
      subscriber.next({ tick: snapshot.tick, trace, changes: changesOf(id, before, snapshot) });
      [trace, before] = [undefined, snapshot];
    };
    subscriber.add(running.world$.subscribe({ next, error }));
  });

export const populationOf = (id: number, { populations }: Snapshot): Population | undefined =>
  (Object.values(populations) as Population[]).find((population) => population.find(id));

function changesOf(id: number, before: Snapshot, after: Snapshot): Change[] {
  const population = populationOf(id, after);
  const [was, is] = [populationOf(id, before)?.find(id), population?.find(id)];
  if (!population || !was || !is) return [];
  return Object.keys(population.fields)
    .filter((field) => !equal(was[field], is[field]))
    .map((field) => ({ field, from: was[field], to: is[field] }));
}

/** Whether a decider gave a reason, or a `decide` or an `ask` passed something on. */
export const decides = ({ trace }: AgentTick): boolean =>
  !!trace && (trace.reasons.length > 0 || passes(trace, 'decide') || passes(trace, 'ask'));

export const acts = ({ trace }: AgentTick): boolean => !!trace && passes(trace, 'act');

const passes = ({ steps }: Trace, name: string): boolean =>
  steps.some(({ operator, value }) => operator === name && value !== undefined);
