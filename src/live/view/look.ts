import { fail, inRange, show, suggest } from '../../base/errors.js';
import { callable, checkOptions, keyed } from '../../base/options.js';
import type { AgentData } from '../../world/agent.js';
import type { Kind } from '../../world/kind.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Colour } from './colours.js';

const SHAPES = ['circle', 'arrow', 'square', 'diamond', 'ring', 'flag', 'none'] as const;
/** An arrow points along the agent's `heading` or `velocity`. `none` hides the kind. */
export type Shape = (typeof SHAPES)[number];

type Read<F, T> = (agent: AgentData<F>, snapshot: Snapshot) => T;

/** What `look()` takes. A function among these is called for each agent in each frame. */
export interface LookOptions<F> {
  /** What the legend calls the kind. */
  name?: string;
  /** A few words after that, such as what a size stands for. */
  note?: string;
  /** The glyph. The default is an arrow for a kind with a `heading` or `velocity`, and otherwise a circle. */
  shape?: Shape;
  /** The radius, in the world's units. The default leaves room between the agents. */
  size?: number | Read<F, number>;
  /** One colour for all. By default agents are coloured by team, by a choice, or by kind. */
  colour?: Colour;
  /** A number field gives a gradient, a vector its direction, and anything else a colour a value. */
  colourBy?: (keyof F & string) | Read<F, string>;
  /** The colours of particular values of `colourBy`. */
  colours?: Readonly<Record<string, Colour>>;
  /** The text beside an agent. It shows while the kind has at most 500. */
  label?: Read<F, string>;
  /** A sentence for the chosen agent's Why, such as what an `if` in its `act` came to. */
  why?: Read<F, string>;
  /** How many simulated seconds of its path to show. By default only a kind of up to 40 has trails. */
  trail?: number;
}

/** How one kind is drawn. `look()` makes it, for a view's `looks`. */
export interface Look extends LookOptions<Record<string, unknown>> {
  readonly kind: string;
}

/**
 * Says how the agents of one kind are drawn.
 *
 * @example look(wolf, { shape: 'diamond', colourBy: 'energy' })
 */
export function look<F>(kind: Kind<F>, options: LookOptions<NoInfer<F>>): Look {
  checkOptions(options, `The look of "${kind.name}"`, {
    name: text,
    note: text,
    shape: undefined,
    size: (size: number, what) => typeof size === 'function' || inRange(size, what, 0),
    colour: undefined,
    colourBy: undefined,
    colours: keyed,
    label: callable,
    why: callable,
    trail: (seconds: number, what) => inRange(seconds, what, 0),
  });
  const { shape, colourBy } = options;
  if (shape && !SHAPES.includes(shape))
    fail(`There is no shape "${shape}". ${suggest(shape, SHAPES)}`);
  if (typeof colourBy === 'string' && !Object.hasOwn(kind.fields, colourBy))
    fail(
      `Kind "${kind.name}" has no field "${colourBy}". ${suggest(colourBy, Object.keys(kind.fields))}`,
    );
  return { ...(options as LookOptions<unknown>), kind: kind.name };
}

/** Checks that an option is text. */
export function text(value: unknown, what: string): void {
  if (typeof value !== 'string') fail(`${what} must be text, not ${show(value)}.`);
}
