/** Reading a query, however it was written. */
import { fail, inRange, show, suggest, trueOrFalse } from '../../base/errors.js';
import { Random } from '../../base/random.js';
import type { Vector } from '../../base/vec.js';
import type { Kind } from '../kind.js';
import { Traversal } from './traversal.js';

/** One kind, or several. */
export type Sought = Kind | readonly Kind[];
/** A radius, the options of a query, values that fields must equal, or criteria that were read before. */
export type QueryInput = number | object | undefined;

export const isList = (kinds: Sought): kinds is readonly Kind[] => Array.isArray(kinds);
export const listOf = (kinds: Sought): readonly Kind[] => (isList(kinds) ? kinds : [kinds]);

const OPTIONS = 'within via where same different fov facing visible limit ties random'.split(' ');

/** A query in one shape. */
export class Criteria {
  within = Infinity;
  limit = Infinity;
  via: Traversal | undefined = undefined;
  same: string | undefined = undefined;
  different: string | undefined = undefined;
  values: Record<string, unknown> | undefined = undefined;
  test: ((other: never) => unknown) | undefined = undefined;
  fov: number | undefined = undefined;
  facing: number | Vector | undefined = undefined;
  visible = false;
  randomTies = false;
  random: Random | undefined = undefined;
  /** Whether it has anything besides a radius and fields to compare. */
  elaborate = false;

  /** Whether it compares any field. */
  get compares(): boolean {
    return this.same !== undefined || this.different !== undefined || this.values !== undefined;
  }

  /** Whether it asks of a whole kind, by fields alone, so that a summary of the table can answer. */
  get global(): boolean {
    const { within, limit, via, test, fov, visible } = this;
    const anywhere = within === Infinity && limit === Infinity && !via;
    return anywhere && !test && fov === undefined && !visible;
  }

  /** Takes on a query. Asked from no place, a key that names a field means the field. */
  read(ask: QueryInput, kinds: Sought, placed = true): this {
    this.same = this.different = this.values = undefined;
    if (this.elaborate) this.simplify();
    if (typeof ask !== 'object') this.within = radiusOf(ask);
    else if (ask instanceof Traversal) {
      this.within = Infinity;
      this.readElaborate('via', ask as never);
    } else {
      this.within = Infinity;
      // Visiting the keys that are there stays fast when queries of many shapes have been seen.
      for (const key in ask) {
        const value = (ask as Record<string, never>)[key];
        if (!placed && isField(key, kinds)) this.match(key, value);
        else if (key === 'within') this.within = radiusOf(value);
        else if (key === 'same') this.same = value;
        else if (value !== undefined || isReference(key, kinds)) this.readOption(key, value, kinds);
      }
    }
    if (this.elaborate && this.facing !== undefined && this.fov === undefined)
      fail('"facing" of a query is the middle of a field of view. Give fov too.');
    return this;
  }

  private readOption(key: string, value: never, kinds: Sought): void {
    if (key === 'different') this.different = value;
    else if (key === 'where' && typeof value === 'object')
      this.values = this.values ? { ...this.values, ...(value as object) } : value;
    else if (key === 'via' && !((value as object) instanceof Traversal) && isField(key, kinds))
      this.match(key, value);
    else if (OPTIONS.includes(key)) this.readElaborate(key, value);
    else if (isField(key, kinds)) this.match(key, value);
    else {
      const fields = listOf(kinds).flatMap((kind) => Object.keys(kind?.fields ?? {}));
      fail(`A query has no "${key}". ${suggest(key, [...OPTIONS, ...fields])}`);
    }
  }

  private readElaborate(key: string, value: never): void {
    this.elaborate = true;
    if (key === 'via')
      this.via = (value as unknown) instanceof Traversal ? value : refuse(key, 'links', value);
    else if (key === 'limit') this.limit = Math.floor(inRange(value, 'The limit of a query', 0));
    else if (key === 'fov')
      this.fov = inRange(value, 'A field of view, in radians,', 0, 2 * Math.PI);
    else if (key === 'facing')
      this.facing = isDirection(value) ? value : refuse(key, 'an angle or a vector', value);
    else if (key === 'visible') this.visible = trueOrFalse(value, '"visible" of a query');
    else if (key === 'where')
      this.test = typeof value === 'function' ? value : refuse(key, 'values or a function', value);
    else if (key === 'ties')
      this.randomTies =
        value === 'random' || (value !== 'id' && refuse(key, "'id' or 'random'", value));
    else
      this.random = (value as unknown) instanceof Random ? value : refuse(key, 'a Random', value);
  }

  private match(field: string, value: unknown): void {
    this.values = { ...this.values, [field]: value };
  }

  private simplify(): void {
    this.limit = Infinity;
    this.via = this.test = this.fov = this.facing = this.random = undefined;
    this.visible = this.randomTies = this.elaborate = false;
  }
}

const isField = (key: string, kinds: Sought): boolean =>
  listOf(kinds).every((kind) => Object.hasOwn(kind?.fields ?? {}, key));

const isReference = (key: string, kinds: Sought): boolean =>
  isField(key, kinds) && listOf(kinds)[0]?.fields[key].type === 'reference';

function refuse(key: string, expected: string, value: unknown): never {
  return fail(`"${key}" of a query takes ${expected}, not ${show(value)}.`);
}

const radiusOf = (radius: unknown): number =>
  typeof radius === 'number' && radius >= 0 ? radius : otherRadius(radius);

function otherRadius(radius: unknown): number {
  if (typeof radius === 'function') fail('To filter by a function, give it as { where: test }.');
  return inRange((radius ?? Infinity) as number, 'The radius of a query', 0);
}

const isDirection = (facing: number | Vector): boolean =>
  Number.isFinite(typeof facing === 'number' ? facing : facing?.x + facing?.y + (facing?.z ?? 0));
