/** Comparing marble diagrams, and drawing those that differ. */
import { equal } from '../base/equal.js';
import { inRange, messageOf } from '../base/errors.js';
import { groupBy } from '../base/groups.js';
import { checkOptions } from '../base/options.js';
import type { Legend, Marble } from './parse.js';

/** The options of a marble test's `expect`. */
export interface ExpectOptions {
  /** How far a number may lie from the expected one, at any depth of a value. The default is 0. */
  tolerance?: number;
}

export interface DiagramComparison {
  /** Says whose diagram it is, if there are several. */
  label: string;
  expected: Marble[];
  actual: Marble[];
}

/** How diagrams are drawn: for how many frames, with how many seconds in each, and in which letters. */
interface DrawingOptions {
  readonly frames: number;
  readonly step: number;
  readonly legend?: Legend<unknown>;
}

/** Throws, with both diagrams drawn, unless each expected list equals its actual one. */
export function assertSame(
  comparisons: DiagramComparison[],
  drawingOptions: DrawingOptions,
  options: ExpectOptions = {},
): void {
  const { tolerance = 0 } = checkOptions(options, 'expect()', {
    tolerance: (value, what) => inRange(value, what, 0),
  });
  const summary = (marbles: Marble[]): unknown =>
    marbles.map(({ frame, notification: n }) => [`${frame}${n.kind}`, n.kind === 'N' && n.value]);
  const wrong = comparisons.filter(
    ({ expected, actual }) => !equal(summary(expected), summary(actual), tolerance),
  );
  if (wrong.length === 0) return;

  const marbles = wrong.flatMap(({ expected, actual }) => [...expected, ...actual]);
  const letters = new Letters(drawingOptions.legend ?? {}, marbles, tolerance);
  const drawings = wrong.flatMap(({ label, expected, actual }) => [
    `  ${label}expected  ${draw(expected, drawingOptions, letters)}`,
    `  ${label}actual    ${draw(actual, drawingOptions, letters)}`,
  ]);
  const values = [...letters.used].map(([letter, value]) => `  ${letter} = ${describe(value)}`);
  const errors = wrong.flatMap(({ actual }) =>
    actual.flatMap(({ notification: n }) =>
      n.kind === 'E' ? [`  # = ${messageOf(n.error)}`] : [],
    ),
  );
  const note = drawings.some((line) => line.includes('[')) ? [SQUARE] : [];
  throw new Error(['The marbles differ:', ...drawings, ...values, ...errors, ...note].join('\n'));
}

const SQUARE = '  [ab] lasts one frame, and (ab) a frame for each of its four signs.';

/** Gives each value a letter of its own: the legend's, itself if it is a letter, or else a spare one. */
class Letters {
  readonly used = new Map<string, unknown>();
  private readonly known: Map<string, unknown>;
  private readonly bare: Set<unknown>;
  private spare = 0;

  constructor(
    legend: Legend<unknown>,
    marbles: readonly Marble[],
    private readonly tolerance: number,
  ) {
    this.known = new Map(Object.entries(legend));
    const values = marbles.map(({ notification: n }) => n.kind === 'N' && n.value);
    this.bare = new Set(
      values.filter((it) => typeof it === 'string' && /^\w$/.test(it) && !this.known.has(it)),
    );
  }

  of(value: unknown): string {
    const within = (tolerance: number): string | undefined =>
      [...this.known].find(([, known]) => equal(known, value, tolerance))?.[0];
    const found = within(0) ?? within(this.tolerance);
    if (found === undefined && this.bare.has(value)) return value as string;
    const letter = found ?? this.nextSpare();
    if (found === undefined) this.known.set(letter, value);
    this.used.set(letter, this.known.get(letter));
    return letter;
  }

  /** The capitals, and then the letters from Ā on. */
  private nextSpare(): string {
    const letter = String.fromCodePoint(this.spare + (this.spare++ < 26 ? 0x41 : 0xe6));
    return this.known.has(letter) || this.bare.has(letter) ? this.nextSpare() : letter;
  }
}

/** JSON, but for the values that it would show as others. */
const describe = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    part === undefined ||
    (typeof part === 'number' && !equal(part, JSON.parse(JSON.stringify(part))))
      ? `\0${Object.is(part, -0) ? '-0' : String(part)}`
      : part instanceof Map || part instanceof Set
        ? { [part.constructor.name]: [...part] }
        : part,
  ).replace(/"\\u0000(.*?)"/g, '$1');

function draw(marbles: Marble[], { frames, step }: DrawingOptions, letters: Letters): string {
  const gap = (length: number): string =>
    length > 20 ? ` ${+(length * step * 1000).toFixed(6)}ms ` : '-'.repeat(Math.max(0, length));
  const groups = [...groupBy(marbles, ({ frame }) => frame)];
  let drawing = '';
  let at = 0;
  groups.forEach(([frame, group], i) => {
    const signs = group
      .map(({ notification: n }) =>
        n.kind === 'N' ? letters.of(n.value) : n.kind === 'C' ? '|' : '#',
      )
      .join('');
    const round = group.length > 1 && frame + group.length + 2 <= (groups[i + 1]?.[0] ?? Infinity);
    drawing += gap(frame - at) + (round ? `(${signs})` : group.length > 1 ? `[${signs}]` : signs);
    at = frame + (round ? group.length + 2 : 1);
  });
  return marbles.some(({ notification }) => notification.kind !== 'N')
    ? drawing
    : drawing + gap(frames - at);
}
