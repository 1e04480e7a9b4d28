/** The two ends of a chain under test. Both are steps of a plan, so the chain fuses if it would in a model. */
import type { OperatorFunction } from 'rxjs';
import { groupBy } from '../base/groups.js';
import { transducerOperator } from '../streams/chain/plan.js';
import { COMPLETION, Ending, NOTHING, type Port } from '../streams/chain/transducer.js';
import type { Marble } from './parse.js';

const frameOf = ({ self }: Port): number => self.world.tick - 1;

/** Plays each agent's marbles, by id, in place of its ticks. */
export function playing(marbles: readonly Marble[][]): OperatorFunction<number, unknown> {
  const byFrame = marbles.map((own) => groupBy(own, ({ frame }) => frame));
  const ended = new Set<number>();
  return transducerOperator('given', {
    next(port) {
      const { id } = port.self;
      for (const { notification: n } of byFrame[id]?.get(frameOf(port)) ?? []) {
        if (ended.has(id)) break;
        if (n.kind === 'N') port.emit(n.value);
        else {
          ended.add(id);
          port.end(n.kind === 'C' ? COMPLETION : new Ending(true, n.error));
        }
      }
      return NOTHING;
    },
  });
}

/** Writes what reaches it to each agent's marbles, by id. An error ends the agent's chain, and not the run. */
export function recording(marbles: readonly Marble[][]): OperatorFunction<unknown, unknown> {
  const ended = new Set<number>();
  const write = (port: Port, notification: Marble['notification']): typeof NOTHING => {
    marbles[port.self.id]?.push({ frame: frameOf(port), notification });
    return NOTHING;
  };
  return transducerOperator('expect', {
    absorbs: true,
    next: (port, value) => write(port, { kind: 'N', value }),
    flush(port, { failed, error }) {
      write(port, failed ? { kind: 'E', error } : { kind: 'C' });
      ended.add(port.self.id);
    },
    finished: (port) => ended.has(port.self.id),
  });
}
