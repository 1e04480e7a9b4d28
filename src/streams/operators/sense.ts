import type { OperatorFunction } from 'rxjs';
import { fail } from '../../base/errors.js';
import { isRecord, plain } from '../../base/plain.js';
import { recordMaker } from '../../base/record-maker.js';
import { questionOf } from '../../world/internal.js';
import { copiesNear } from '../../world/query/neighbours.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import { stepOperator } from '../chain/plan.js';
import { step, type StepFunction } from '../chain/step.js';

export function sense(sensors: Record<string, StepFunction>): OperatorFunction<unknown, unknown> {
  const entries = isRecord(sensors) ? Object.entries(sensors) : [];
  if (entries.length === 0 || entries.some(([, sensor]) => typeof sensor !== 'function'))
    fail('sense() needs named functions of self, such as sense({ prey: nearest(sheep) }).');
  const perceive = recordMaker<AgentHandle, unknown>(
    Object.fromEntries(entries.map(([name, sensor]) => [name, copying(sensor)])),
    entries.length > 1 ? apart : plain,
  );
  const run: StepFunction = (self, input) =>
    isRecord(input) ? Object.assign({}, input, perceive(self, input)) : perceive(self, input);
  return stepOperator(step('sense', run, { plain: true }));
}

/** Copies a reading, and forgets where its sensor found anyone, so that the next can ask from elsewhere. */
function apart(reading: unknown, self: AgentHandle): unknown {
  const copy = plain(reading);
  self.$table.relations.forget();
  return copy;
}

/** `sensor`, or if it lists neighbours, one that copies them straight from the columns. */
function copying(sensor: StepFunction): StepFunction {
  const question = questionOf(sensor);
  if (question?.verb !== 'near') return sensor;
  const { kinds, criteria } = question;
  return (self) => copiesNear(self.$search(), kinds, criteria);
}
