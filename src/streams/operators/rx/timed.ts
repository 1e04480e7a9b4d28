import type { OperatorFunction, SchedulerLike } from 'rxjs';
import { isSimulated } from '../../chain/clock.js';
import { transducerOperator } from '../../chain/plan.js';
import type { Transducer } from '../../chain/transducer.js';

/** A time operator. On any other scheduler than the run's, or for a date, it is `otherwise` everywhere. */
export const timed = <In, Out>(
  operator: string,
  milliseconds: unknown,
  scheduler: SchedulerLike | undefined,
  transducer: Transducer,
  otherwise: OperatorFunction<In, Out>,
): OperatorFunction<In, Out> =>
  typeof milliseconds === 'number' && isSimulated(scheduler)
    ? transducerOperator(operator, transducer, otherwise)
    : otherwise;
