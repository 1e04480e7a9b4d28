import { fail, messageOf, show } from '../../../base/errors.js';
import { clamp } from '../../../base/math.js';
import type { Population } from '../../../world/snapshot/population.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { mapSpots, type Spot } from '../../view/marks.js';
import { formatValue } from '../../protocol/format.js';
import type { Styling, KindStyle, Scene } from '../../protocol/protocol.js';
import type { ViewOptions } from '../../view/view.js';
import type { Look } from '../../view/look.js';
import { PALETTE, widened, type Colour, type ValueRange } from '../../view/colours.js';
import { TerrainMarks } from './terrain-marks.js';

type Colouring = Pick<KindStyle, 'colours' | 'names' | 'scale' | 'groups'>;

const STEPS = 24;
const MAX_GROUPS = 32;
const MAX_LABELS = 500;
const ramp = (colour: (share: number) => string): Colour[] =>
  Array.from({ length: STEPS }, (_, i) => colour(i / STEPS));
/** It grows lighter as it turns from blue to yellow, so it reads without its hues. */
const GRADIENT = ramp((t) => `oklch(${0.48 + 0.36 * t} 0.14 ${280 - 190 * t})`);
const COMPASS = ramp((t) => `oklch(${0.68 + 0.08 * Math.sin(2 * Math.PI * t)} 0.13 ${360 * t})`);

/** Applies a view to snapshots. It remembers the colours that it gave out, so that they stay put. */
export class Styler {
  readonly #terrain = new TerrainMarks();
  readonly #given = new Map<string, Colour>();
  readonly #values = new Map<string, Map<string, number>>();
  readonly #ranges = new Map<string, ValueRange>();

  constructor(
    private readonly view: ViewOptions,
    private readonly params: Scene['params'],
    private readonly locate?: (error: unknown) => Styling['place'],
  ) {}

  style(snapshot: Snapshot): Styling {
    const { marks, obstacles } = this.#terrain.of(snapshot);
    const styling = this.#styled(snapshot);
    return { ...styling, marks: [...styling.marks, ...marks], ...(obstacles && { obstacles }) };
  }

  /** A view that throws gives way to the default look. */
  #styled(snapshot: Snapshot): Styling {
    try {
      const marks = this.view.marks?.(snapshot, this.params) ?? [];
      const kinds = this.#kindStyles(snapshot, this.view.looks ?? []);
      const caption = this.view.caption && String(this.view.caption(snapshot, this.params) ?? '');
      return { kinds, marks: marks.map((mark) => mapSpots(mark, checkSpot)), caption };
    } catch (error) {
      const message = `The view failed at tick ${snapshot.tick}: ${messageOf(error)}`;
      return {
        kinds: this.#kindStyles(snapshot, []),
        marks: [],
        error: message,
        place: this.locate?.(error),
      };
    }
  }

  #kindStyles(snapshot: Snapshot, looks: readonly Look[]): Styling['kinds'] {
    const plain = Object.keys(snapshot.populations)
      .filter((kind) => !looks.some((look) => look.kind === kind))
      .map((kind): Look => ({ kind }));
    const styles: Record<string, KindStyle> = {};
    for (const look of [...plain, ...looks]) {
      const population = snapshot.populations[look.kind];
      if (population) styles[look.kind] = this.#kindStyle(snapshot, population, look);
    }
    return styles;
  }

  #kindStyle(snapshot: Snapshot, population: Population, look: Look): KindStyle {
    const { name, note, size, label, trail } = look;
    const { fields } = population;
    const points = fields.heading?.type === 'number' || fields.velocity?.type.startsWith('vec');
    const labelled = label && population.size <= MAX_LABELS;
    return {
      name,
      note,
      shape: look.shape ?? (points ? 'arrow' : 'circle'),
      size:
        typeof size === 'function'
          ? Float64Array.from(population.agents, (agent) => size(agent, snapshot))
          : size,
      trail,
      labels: labelled ? population.agents.map((a) => String(label(a, snapshot))) : undefined,
      ...this.#colouring(snapshot, population, look),
    };
  }

  #colouring(snapshot: Snapshot, population: Population, look: Look): Colouring {
    const { kind, fields } = population;
    const by =
      look.colourBy ?? (look.colour ? undefined : defaultColourField(snapshot, population));
    if (by === undefined)
      return { colours: [look.colour ?? this.#colour(kind)], names: [look.name ?? kind] };
    if (typeof by === 'function')
      return this.#groups(look, population.agents, (agent) => by(agent, snapshot));
    const { type, choices } = fields[by];
    const cells = population.column(by);
    if (choices) {
      const names = choices.map((choice) => legendOf(by, choice));
      const colours = choices.map((c, i) => look.colours?.[String(c)] ?? this.#colour(names[i]));
      return { colours, names, groups: cells as Float64Array };
    }
    if (type === 'data' || by === 'team') return this.#groups(look, [...cells], String);
    if (type === 'number') return this.#gradient(kind, by, cells as Float64Array);
    return { ...compass(cells as Float64Array, population.size), scale: `direction of ${by}` };
  }

  #groups<T>(look: Look, items: readonly T[], nameOf: (item: T) => string): Colouring {
    const known =
      this.#values.get(look.kind) ?? new Map(Object.keys(look.colours ?? {}).map((n, i) => [n, i]));
    this.#values.set(look.kind, known);
    const groups = Float64Array.from(items, (item) => {
      const own = String(nameOf(item));
      const name = known.has(own) || known.size < MAX_GROUPS ? own : 'others';
      if (!known.has(name)) known.set(name, known.size);
      return known.get(name) as number;
    });
    const names = [...known.keys()];
    return { colours: names.map((n) => look.colours?.[n] ?? this.#colour(n)), names, groups };
  }

  #gradient(kind: string, field: string, cells: Float64Array): Colouring {
    const [low, high] = widened(this.#ranges.get(kind) ?? [Infinity, -Infinity], cells);
    this.#ranges.set(kind, [low, high]);
    const step = (value: number): number => Math.floor((STEPS * (value - low)) / (high - low)) || 0;
    return {
      colours: GRADIENT,
      scale: low <= high ? `${field}, ${formatValue(low)} to ${formatValue(high)}` : field,
      groups: cells.map((v) => clamp(step(v), 0, STEPS - 1)),
    };
  }

  /** A team called "red" is red. Any other name gets the next colour. */
  #colour(name: string): Colour {
    if (!this.#given.has(name)) {
      const taken = new Set([
        ...this.#given.values(),
        ...(this.view.looks ?? []).map((l) => l.colour),
      ]);
      const next = PALETTE.find((colour) => !taken.has(colour));
      const own = PALETTE.find((colour) => colour === name);
      this.#given.set(name, own ?? next ?? PALETTE[this.#given.size % PALETTE.length]);
    }
    return this.#given.get(name) as Colour;
  }
}

function legendOf(field: string, choice: unknown): string {
  if (typeof choice === 'boolean') return choice ? field : `not ${field}`;
  return typeof choice === 'string' ? choice : `${field} ${String(choice)}`;
}

function checkSpot(spot: Spot): Spot {
  const { x, y, z } = (spot && 'position' in spot ? spot.position : spot) ?? {};
  if (typeof x !== 'number' || typeof y !== 'number')
    fail(`A mark is drawn at points { x, y } or at agents, not at ${show(spot)}.`);
  return 'position' in spot ? { id: spot.id, kind: spot.kind, position: { x, y, z } } : { x, y, z };
}

/** The field that best tells agents apart: their team, or in a world of one kind, a choice. */
function defaultColourField({ populations }: Snapshot, { fields }: Population): string | undefined {
  if (fields.team) return 'team';
  if (Object.keys(populations).length > 1) return undefined;
  const ofType = (type: string): string | undefined =>
    Object.keys(fields).find((name) => fields[name].type === type);
  return ofType('choice') ?? ofType('boolean');
}

function compass(cells: Float64Array, count: number): Colouring {
  const width = cells.length / count;
  const groups = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const turns = Math.atan2(cells[i * width + 1], cells[i * width]) / (2 * Math.PI);
    groups[i] = Math.round((turns + 1) * STEPS) % STEPS;
  }
  return { colours: COMPASS, groups };
}
