/** How a model looks in the viewer. A view only reads snapshots, so it cannot change a run. */
import type { Commands, Model } from '../../streams/run/model.js';
import { checkKeys, fail, inRange, positive, show } from '../../base/errors.js';
import { trueOrFalse, whole } from '../../base/errors.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { callable, checkOptions, keyed, type OptionCheck } from '../../base/options.js';
import type { Colour } from './colours.js';
import { text, type Look } from './look.js';
import type { Mark } from './marks.js';

/** A rectangle, in the world's units. */
export type Bounds = readonly [left: number, bottom: number, right: number, top: number];

/** How a layer is drawn. */
export interface LayerLook {
  /** What the legend calls it. */
  name?: string;
  colour?: Colour;
  /** The values at which the colour is clear and full. By default, the least and most so far. */
  range?: readonly [clear: number, full: number];
  hidden?: boolean;
}

/** How a set of links is drawn. */
export interface LinkLook {
  /** What the legend calls them. */
  name?: string;
  colour?: Colour;
  /** In pixels. */
  width?: number;
  /** From 0 to 1. By default it falls as the links grow many. */
  opacity?: number;
  hidden?: boolean;
}

/** How a metric is charted. */
export interface ChartLook {
  /** The chart's title. By default, the metric's name in words. */
  name?: string;
  /** Follows each value, such as `s`. With `%`, a share of 1 shows as 100%. */
  unit?: string;
  colour?: Colour;
  /** Whether the metric means nothing until the run has ended. It then has a value and no chart. */
  final?: boolean;
  hidden?: boolean;
}

/** A person plays `games` games under each of `values` of one parameter, in random order. */
export interface Study {
  readonly vary: string;
  readonly values: readonly (string | number | boolean)[];
  readonly games: number;
  readonly metric: string;
}

/** What `view()` takes. Every part is optional. */
export interface ViewOptions<P = Record<string, unknown>, M extends string = string, C = Commands> {
  /** What is going on, in a sentence or two for the page and the gallery. */
  about?: string;
  /** Things to try, a sentence each. */
  tips?: readonly string[];
  /** A line over the world about the tick on show, such as the score. */
  caption?(snapshot: Snapshot, params: Readonly<P>): string;
  /** What happened, once the run has ended. */
  ending?(last: Snapshot, params: Readonly<P>, metrics: Readonly<Record<M, number>>): string;
  /** By type: an event's data in words. An empty text leaves the event out of the list. */
  events?: Readonly<Record<string, (data: never, params: Readonly<P>) => string>>;
  /** By parameter: a few words under its control. */
  hints?: Readonly<Partial<Record<keyof P, string>>>;
  /** The parameters to open with. */
  params?: Partial<P>;
  /** Simulated seconds to a real one. The default is 1, or 15 ticks a second if a step is a second or more. */
  speed?: number;
  /** Drawn in this order. A kind that has no look gets a default. */
  looks?: readonly Look[];
  /** By the layer's name: its colour and range. By default each takes the next colour. */
  layers?: Readonly<Record<string, LayerLook>>;
  /** By the name of a set of links, all of which are drawn, or of a reference field, which is drawn only if named. */
  links?: Readonly<Record<string, LinkLook>>;
  /** The lines, areas and texts to draw at one tick. */
  marks?(snapshot: Snapshot, params: Readonly<P>): readonly Mark[];
  /** The part of the world to show. By default, the whole space, or else all the agents. */
  bounds?: Bounds | ((params: Readonly<P>) => Bounds);
  /** By metric: its chart's colour, or more of its look. */
  charts?: Readonly<Partial<Record<M, Colour | ChartLook>>>;
  /** The command to which the arrow keys send a direction `{ x, y }`. By default, `steer`. */
  keys?: keyof C & string;
  /** A verb for going gently, such as `creep`. With it, Shift halves the direction that the keys send. */
  gently?: string;
  /** A blind study that the page offers to its player. */
  study?: Study & { vary: keyof P; metric: M };
}

/** How a model looks in the viewer. `view()` makes it. */
export interface View extends ViewOptions {
  /** The name of the model that it is for. */
  readonly model: string;
}

/**
 * Styles a model. Make it the default export of `view.ts` beside the model's file.
 *
 * @example export default view(meadow, { looks: [look(wolf, { shape: 'diamond', colour: 'red' })] });
 */
export function view<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  options: ViewOptions<NoInfer<P>, NoInfer<M>, NoInfer<C>>,
): View {
  checkOptions(options, 'view()', {
    about: text,
    tips: checkTips,
    caption: callable,
    ending: callable,
    events: eachOf(callable),
    hints: eachOf(text),
    params: keyed,
    speed: positive,
    looks: checkLooks,
    layers: keyed,
    links: keyed,
    marks: callable,
    bounds: (bounds: Bounds, what) => typeof bounds === 'function' || checkBounds(bounds, what),
    charts: eachOf(checkChart),
    keys: undefined,
    gently: text,
    study: (study: Study) => checkStudy(study, model),
  });
  model.resolve(options.params);
  checkKeys(options.hints ?? {}, Object.keys(model.params), '"hints" of view()');
  for (const [name, layer] of Object.entries(options.layers ?? {}))
    checkKeys(layer, ['name', 'colour', 'range', 'hidden'], `The look of layer "${name}"`);
  for (const [name, links] of Object.entries(options.links ?? {}))
    checkOptions(links, `The look of "${name}"`, {
      name: text,
      colour: undefined,
      width: positive,
      opacity: (share: number, what) => inRange(share, what, 0, 1),
      hidden: trueOrFalse,
    });
  return { ...(options as ViewOptions), model: model.name };
}

const eachOf =
  (check: OptionCheck): OptionCheck =>
  (values: object, what) => {
    keyed(values, what);
    for (const [name, value] of Object.entries(values))
      if (value !== undefined) check(value as never, `"${name}" in ${what}`);
  };

function checkTips(tips: unknown, what: string): void {
  if (!Array.isArray(tips) || !tips.every((tip) => typeof tip === 'string'))
    fail(`${what} must be a list of sentences, not ${show(tips)}.`);
}

function checkChart(chart: Colour | ChartLook, what: string): void {
  if (typeof chart === 'string') return;
  const flags = { final: trueOrFalse, hidden: trueOrFalse };
  checkOptions(chart, what, { name: text, unit: text, colour: text, ...flags });
}

function checkLooks(looks: readonly Look[], what: string): void {
  if (!Array.isArray(looks) || !looks.every((each: Look) => typeof each?.kind === 'string'))
    fail(`${what} must be a list of look(kind, {…}).`);
}

export function checkBounds(bounds: readonly number[], what: string): void {
  if (!(bounds.length === 4 && bounds[0] < bounds[2] && bounds[1] < bounds[3]))
    fail(`${what} must be [left, bottom, right, top].`);
}

function checkStudy(study: Study, model: Model): void {
  checkKeys(study, ['vary', 'values', 'games', 'metric'], "A view's study");
  whole(study.games, "The games of a view's study", 1);
  for (const value of study.values) model.resolve({ [study.vary]: value });
}
