import { checkKeys, fail, positive, show, suggest } from '../../base/errors.js';
import { check, specOf, type FieldSpec, type Values } from '../../world/fields.js';
import { checkName } from '../../world/kind.js';
import { immutable, isRecord } from '../../base/plain.js';
import { Random } from '../../base/random.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Solid } from '../../world/solid/solid.js';
import { continuous } from '../../world/space/continuous.js';
import { Space } from '../../world/space/space.js';
import { building } from '../../world/turn/turn.js';
import type { World } from '../../world/agent.js';
import type { Stage } from './stages/stage.js';
import { assignTeams, TEAM_PARAM } from './team-params.js';

/** Handlers of outside input, by name. One that throws refuses its command, which leaves no trace. */
export type Commands = Record<string, (world: World, payload: never) => unknown>;

/** What follows a command's name in a call of `send`: its payload, if its handler takes one. */
export type Payload<Handler> = Handler extends (world: World, ...payload: infer P) => unknown
  ? P
  : never;

/** What a model is made of: its space, its set-up, the stages of a tick, and what is measured. */
export interface Definition<M extends string = string, C extends Commands = Commands> {
  /** By default, a continuous plane with no edges. */
  space?: Space;
  /** Seconds in a tick. The default is 1. */
  step?: number;
  /** The kinds whose bodies keep apart and out of walls, each made with `solid()`. */
  solids?: readonly Solid[];
  /** Makes the world of tick 0. */
  setup?: (world: World) => unknown;
  /** What happens in each tick, in order. */
  stages: readonly Stage[];
  /** When the run ends. Without it, the run is endless. */
  until?: (snapshot: Snapshot) => boolean;
  /** Numbers that describe a snapshot. They are worked out only when someone asks. */
  metrics?: Record<M, (snapshot: Snapshot) => number>;
  /** What `run.send` can ask for, by name. */
  commands?: C & Commands;
}

/**
 * Declares a model: its parameters, each given by its default, and how to build it from them.
 * `build` also gets a stream of the run's seed, for a random network or map.
 *
 * @example
 * export default model('meadow', { flock: integer(50, { min: 1 }) }, ({ flock }) => ({
 *   space: grid({ size: [20, 20] }),
 *   setup: (world) => world.populate(sheep, flock),
 *   stages: [graze],
 * }));
 */
export function model<
  S extends object,
  M extends string = never,
  C extends Commands = Record<never, never>,
>(
  name: string,
  params: S,
  build: (params: Readonly<Values<S>>, random: Random) => Definition<M, C>,
): Model<Values<S>, M, C>;
/** Declares a model that has no parameters. */
export function model<M extends string = never, C extends Commands = Record<never, never>>(
  name: string,
  definition: Definition<M, C>,
): Model<Record<never, never>, M, C>;
export function model(name: string, second: object, build?: Build): unknown {
  checkName(name, 'A model');
  const specs = Object.entries(build ? second : {}).map(([param, declared]) => [
    param,
    specOf(declared, `The default of parameter "${param}"`),
  ]);
  const params = Object.freeze(Object.fromEntries(specs) as Record<string, FieldSpec>);
  return new Model(name, params, build ?? (() => second as Definition));
}

type Build = (params: never, random: Random) => Definition;

const KEYS = ['space', 'step', 'solids', 'setup', 'stages', 'until', 'metrics', 'commands'];
const ASSIGNMENT: FieldSpec = { type: 'data', default: null };

/** A model with the parameters `P`, the metrics `M` and the commands `C`. `Model` alone is any model. */
export class Model<
  P = Record<string, unknown>,
  M extends string = string,
  C extends Commands = Commands,
> {
  readonly #build: Build;

  constructor(
    /** The name by which checkpoints and saves know their model. */
    readonly name: string,
    /** How each parameter is declared: its type, default and range. */
    readonly params: Readonly<Record<string, FieldSpec>>,
    build: Build,
  ) {
    this.#build = build;
  }

  /** Every parameter's value: the given ones, checked, and the defaults of the rest. */
  resolve(given: Partial<P> = {}): Readonly<P> {
    const values: Record<string, unknown> = {};
    for (const [name, spec] of Object.entries(this.params)) values[name] = spec.default;
    for (const [name, value] of Object.entries(given)) {
      const spec = this.specOf(name);
      if (value === undefined) continue;
      check(spec, value, `Parameter "${name}"`);
      if (
        spec.default !== null &&
        spec.default !== undefined &&
        typeof value !== typeof spec.default &&
        !spec.choices
      )
        fail(
          `Parameter "${name}" must be like its default, ${show(spec.default)}, not ${show(value)}.`,
        );
      values[name] = value;
    }
    return immutable(values) as Readonly<P>;
  }

  /** The value that `text` stands for, as typed on a command line or in a form. */
  parse(name: string, text: string): unknown {
    const spec = this.specOf(name);
    const { choices, type, default: initial } = spec;
    const typed = text.trim();
    if (spec === ASSIGNMENT && !/^[[{]/.test(typed)) return typed;
    if (choices) {
      const like = (choice: unknown): boolean =>
        String(choice).toLowerCase() === typed.toLowerCase();
      return choices.find((choice) => String(choice) === typed) ?? choices.find(like) ?? text;
    }
    if (type === 'number')
      return typed === '' || Number.isNaN(Number(typed)) ? text : Number(typed);
    if (typeof initial === 'string') return text;
    try {
      return JSON.parse(text);
    } catch {
      return fail(
        `Parameter "${name}" takes JSON, such as ${JSON.stringify(spec === ASSIGNMENT ? ['runner', 'anchor'] : initial)}.`,
      );
    }
  }

  /**
   * The definition for these parameters and this seed, checked, with its defaults filled in. A
   * model that wraps another passes on the stream that it was given, in place of a seed.
   */
  build(
    params: Readonly<P>,
    seed: string | Random = '',
  ): Definition<M, C> & { space: Space; step: number } {
    const random = seed instanceof Random ? seed : new Random(seed, 'model');
    const definition = building(() => this.#build(params as never, random));
    if (!isRecord(definition) || !Array.isArray(definition.stages))
      fail(`Model "${this.name}" needs a definition with a list of stages: { stages: […] }.`);
    checkKeys(definition, KEYS, `Model "${this.name}"`);
    const { space = continuous(), step = 1, solids = [] } = definition;
    if (!Array.isArray(solids) || !(solids as Solid[]).every((solid) => solid?.enforce))
      fail('"solids" is a list of declarations, such as [solid(person, { radius: 0.3 })].');
    if (!(space instanceof Space))
      fail('A space is made with continuous(), grid(), graph() or customSpace().');
    const teams = Object.entries(params ?? {}).filter(([name]) => this.assigns(name));
    const stages = teams.length > 0 ? assignTeams(definition.stages, teams) : definition.stages;
    return { ...(definition as Definition<M, C>), stages, space, step: positive(step, 'The step') };
  }

  /** @internal Whether a parameter says what a team is to play. */
  assigns(name: string): boolean {
    return name.startsWith(TEAM_PARAM) && !Object.hasOwn(this.params, name);
  }

  /** @internal How a parameter is declared. It throws for a name that is none. */
  specOf(name: string): FieldSpec {
    if (this.assigns(name)) return ASSIGNMENT;
    if (Object.hasOwn(this.params, name)) return this.params[name];
    const remedy = suggest(name, Object.keys(this.params));
    return fail(`Model "${this.name}" has no parameter "${name}". ${remedy}`);
  }
}
