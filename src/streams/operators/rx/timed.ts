import type { OperatorFunction, SchedulerLike } from 'rxjs';
import { fail, show } from '../../../base/errors.js';
import { isObject } from '../../../base/plain.js';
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
): OperatorFunction<In, Out> => {
  if (typeof milliseconds !== 'number' && !isObject(milliseconds))
    fail(`${operator}() takes a number of milliseconds, not ${show(milliseconds)}.`);
  if (scheduler && typeof scheduler.schedule !== 'function')
    fail(`${operator}() has ${show(scheduler)} where a scheduler goes. Give undefined there.`);
  return typeof milliseconds === 'number' && isSimulated(scheduler)
    ? transducerOperator(operator, { ...transducer, setting: milliseconds }, otherwise)
    : otherwise;
};
