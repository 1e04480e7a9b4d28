import { messageOf } from '../../../base/errors.js';
import { SimulationError } from '../../../streams/run/engine.js';
import type { Failure } from '../../protocol/protocol.js';
import type { Locate } from './platform.js';

/** An error as viewers are told of it, with its tick, its agent and its line where those are known. */
export function failureOf(error: unknown, locate: Locate | undefined): Failure {
  if (!(error instanceof SimulationError))
    return { message: messageOf(error), place: locate?.(error) };
  const { message, tick, agent, cause } = error;
  return { message, tick, agent, place: locate?.(cause) };
}
