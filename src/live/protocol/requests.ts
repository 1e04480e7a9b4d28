/** What a viewer may ask of a live run. */
import * as z from 'zod/mini';
import { fail, suggest } from '../../base/errors.js';

const count = z.int().check(z.nonnegative());
const text = z.string().check(z.maxLength(200));
const request = <T extends string, S extends z.core.$ZodShape>(type: T, shape: S) =>
  z.strictObject({ type: z.literal(type), ...shape });

const speed = z.union([z.number().check(z.positive()), z.literal('max')]);
const params = z.record(text, z.unknown());
const commands = z.readonly(
  z.array(z.object({ tick: count, name: z.string(), payload: z.optional(z.unknown()) })),
);
const fork = { params, seed: z.optional(text) };

/** The most that a request with a game in it can hold, which is about 200,000 commands. */
export const MAX_GAME_BYTES = 16 * 2 ** 20;

export const GAME = z.object({
  seed: z.string(),
  params,
  commands,
  ticks: count,
  hash: z.string(),
});

export const BOOKMARK = z.object({
  /** A bookmark of another model is refused. */
  model: z.optional(z.string()),
  /** A digest of what the server was told to open. One that was told otherwise ignores the bookmark. */
  opening: z.optional(text),
  seed: z.optional(z.string()),
  /** Those that were chosen, as `--set` takes them. The others follow the model's defaults. */
  params: z.record(text, z.string()),
  commands: z.optional(commands),
  /** Where the recorded game ends, if the run repeats one. */
  replay: z.optional(z.pick(GAME, { ticks: true, hash: true })),
  tick: count,
  playing: z.boolean(),
  /** As a multiple of the speed that suits the model. */
  pace: z.optional(speed),
  inspect: z.optional(count),
  fork: z.optional(z.object({ ...fork, tick: count })),
});

const REQUESTS = [
  request('ack', {}),
  request('play', {}),
  request('pause', {}),
  request('step', { ticks: z.optional(count.check(z.maximum(1000))) }),
  request('speed', { speed }),
  request('restart', {
    seed: z.optional(text),
    params: z.optional(params),
    paused: z.optional(z.boolean()),
  }),
  request('replay', { game: z.union([count, GAME]) }),
  request('open', { bookmark: z.optional(BOOKMARK) }),
  request('fork', { ...fork, tick: z.optional(count) }),
  request('unfork', {}),
  request('stop', {}),
  request('save', {}),
  request('table', {}),
  request('seek', { tick: count }),
  request('inspect', { id: z.nullable(count) }),
  request('command', { name: text, payload: z.optional(z.unknown()) }),
] as const;

/** A message from a viewer, such as `{ type: 'seek', tick: 40 }`. Its `type` says what it asks for. */
export type Request = z.infer<(typeof REQUESTS)[number]>;

const BY_TYPE = new Map<unknown, (typeof REQUESTS)[number]>(
  REQUESTS.map((schema) => [schema.shape.type.def.values[0], schema]),
);

/** `input` as a request, if it is one. */
export const asRequest = (input: unknown): Request | undefined =>
  BY_TYPE.get((input as Partial<Request> | null | undefined)?.type)?.safeParse(input).data;

/** `input` as a request. It throws if that is not one. */
export function checkRequest(input: unknown): Request {
  const type = (input as Partial<Request> | null | undefined)?.type;
  if (typeof type !== 'string') fail('A request is a JSON object with a type: {"type":"play"}.');
  const schema =
    BY_TYPE.get(type) ??
    fail(
      `There is no request "${type.slice(0, 60)}". ${suggest(type, BY_TYPE.keys() as Iterable<string>)}`,
    );
  const { data, error } = schema.safeParse(input);
  if (data) return data;
  const [issue] = error.issues;
  const name = String(issue.code === 'unrecognized_keys' ? issue.keys[0] : issue.path[0]);
  return fail(`The "${type}" request has a wrong or missing "${name.slice(0, 60)}".`);
}
