import { mergeMap, type Observable } from 'rxjs';
import type { Run } from '../../streams/run/run.js';
import type { Switch } from './automaton.js';

/** One agent's dynamics at the end of one tick. */
export interface Sample {
  /** The tick's number. */
  readonly tick: number;
  /** In seconds. */
  readonly time: number;
  /** The name of the dynamics. */
  readonly dynamics: string;
  /** The mode that the tick ended in. */
  readonly mode: string;
  /** Its activations, or if it has none, its variables. */
  readonly activations: Readonly<Record<string, number>>;
  /** Those, and its coefficients, its inputs and the fields that its equations name. */
  readonly values: Readonly<Record<string, number>>;
  /** Its tasks, in order of priority. */
  readonly sequence: readonly string[];
  /** The changes of mode in this tick, in order. */
  readonly switches: readonly Switch[];
}

/**
 * The state of an agent's dynamics in each tick, for plotting. It costs nothing until subscribed,
 * and does not change the run. If the agent has several dynamics, `name` picks one.
 *
 * @example activations(game, 0).subscribe(({ time, activations }) => plot(time, activations))
 */
export function activations(
  running: Pick<Run, 'inspect'> & { readonly definition: { readonly step: number } },
  id: number,
  name?: string,
): Observable<Sample> {
  return running.inspect(id).pipe(
    mergeMap(({ tick, reasons }) =>
      reasons
        .filter(({ by }) => by === 'dynamics')
        .map(({ detail }) => ({
          ...(detail as Sample),
          tick,
          time: tick * running.definition.step,
        }))
        .filter(({ dynamics }) => name === undefined || dynamics === name),
    ),
  );
}
