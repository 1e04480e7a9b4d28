import { checkKeys, fail, messageOf } from '../../base/errors.js';
import { toJson } from '../../base/files/to-json.js';
import { isRecord } from '../../base/plain.js';
import { Batch, type BatchOptions } from './batch.js';
import type { Environment } from './environment.js';
import type { ValueSpace } from './spaces.js';

const VERSION = 1;
const USAGE = 'Send {"reset": {"seed": 1}}, {"step": {NAME: ACTION}} or {"describe": {}}.';

/**
 * Answers one line of JSON with another, as `pincer env` does. A bad request gets `{"error": …}`,
 * and changes nothing.
 */
export function answer<P, F, O, A extends ValueSpace>(
  served: Environment<P, F, O, A>,
  line: string,
): string {
  try {
    return toJson(respond(served as unknown as Environment, parse(line)));
  } catch (error) {
    return toJson({ error: messageOf(error) });
  }
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line.trim()); // PowerShell starts a pipe with a byte order mark.
  } catch (error) {
    return fail(`The line is not JSON (${messageOf(error)}). ${USAGE}`);
  }
}

function respond(served: Environment, request: unknown): object {
  if (!isRecord(request) || Object.keys(request).length !== 1) fail(USAGE);
  checkKeys(request, ['describe', 'reset', 'step', 'batch', 'resetAll', 'stepAll'], 'The protocol');
  const [[verb, given]] = Object.entries(request);
  if (!isRecord(given)) fail(USAGE);
  if (verb === 'describe') {
    const { model, actionSpace, observationSpace = null } = served;
    return { version: VERSION, model: model.name, actionSpace, observationSpace };
  }
  if (verb === 'step')
    return { ...served.step(given as Record<string, number>), agents: served.agents };
  // Python's None arrives as null.
  const options = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  if (verb === 'reset')
    return { ...served.reset(options), agents: served.agents, seed: served.run.seed };
  if (verb === 'batch') served.batch = new Batch(served, options as unknown as BatchOptions);
  const batch = served.batch ?? fail('There is no batch. Send {"batch": {"copies": 64}}.');
  if (verb === 'batch') return { rows: batch.rows, width: batch.width };
  if (verb === 'resetAll') batch.reset(options);
  else batch.step(actionsIn(options));
  return {
    observations: base64(batch.observations),
    rewards: base64(batch.rewards),
    flags: base64(batch.flags),
    finals: base64(Float32Array.from(batch.finals)),
  };
}

function actionsIn(request: Record<string, unknown>): Float64Array {
  checkKeys(request, ['actions'], 'stepAll');
  const { actions } = request;
  const bytes = typeof actions === 'string' && Buffer.from(actions, 'base64');
  if (!bytes || bytes.length % 8 !== 0) fail('stepAll takes "actions": 64-bit floats, in base64.');
  return new Float64Array(Uint8Array.from(bytes).buffer);
}

const base64 = ({ buffer }: Float32Array | Uint8Array): string =>
  Buffer.from(buffer).toString('base64');
