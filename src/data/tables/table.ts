import { at, fail, show, suggest, whole } from '../../base/errors.js';
import { inFile, onLine } from '../../base/files/file-error.js';
import { checkOptions, keyed, oneName } from '../../base/options.js';
import type { Vec2 } from '../../base/vec.js';
import type { Agent, AgentSource, AnyKind, World } from '../../world/agent.js';
import { Kind, refuseKind } from '../../world/kind.js';
import { activeTurn } from '../../world/turn/turn.js';
import { textIn, type Data } from '../file.js';
import { readFields, type Fields, type TableOptions } from './table-fields.js';

export type { TableOptions };

type Values = Record<string, unknown>;
type More = (row: never, index: number) => object;

/**
 * A table, in CSV or JSON Lines, for `world.populate` to make an agent of each row. A column fills
 * the field of its name, and is read as that field's type.
 *
 * @example
 * const census = table(await dataFile(new URL('census.csv', import.meta.url)));
 * world.populate(person, census);
 */
export function table(data: Data, options: TableOptions = {}): PopulationTable {
  checkOptions(options, 'table()', { columns: keyed, count: oneName, key: oneName });
  const { name, text } = textIn(data, 'The table');
  return new PopulationTable(name, text, options);
}

/** What `table()` makes. */
export class PopulationTable implements AgentSource {
  /** A sweep sets up many runs from one reading. A map in degrees has the second. */
  readonly #readings = [new WeakMap<AnyKind, Fields>(), new WeakMap<AnyKind, Fields>()];

  /** @internal */
  constructor(
    private readonly name: string,
    private readonly text: string,
    private readonly options: TableOptions,
  ) {}

  /** What `world.populate` calls. */
  addTo(world: World, kind: AnyKind, more?: object | More): void {
    if (!(kind instanceof Kind)) refuseKind(kind);
    const inDegrees = world.space.basemap?.projection !== undefined;
    const read = this.#readings[+inDegrees];
    const fields =
      read.get(kind) ?? readFields(this.text, this.name, kind, this.options, inDegrees);
    read.set(kind, fields);
    const { lines, counts, references } = fields;
    const born: [id: number, row: number][] = [];
    let index = 0;
    inFile(this.name, () => {
      lines.forEach((line, row) =>
        onLine(line, () => {
          const own = Object.freeze(valuesIn(fields, row, world));
          const count = counts ? whole(counts[row] as number, `"${this.options.count}"`) : 1;
          for (let copy = 0; copy < count; copy++, index++) {
            const given =
              (typeof more === 'function' ? (more as More)(own as never, index) : more) ?? {};
            const values: Values = { ...given, ...own };
            checkComplete(fields, values, index === 0);
            const id = world.spawn(kind, values);
            if (references.length > 0) born.push([id, row]);
          }
        }),
      );
      for (const [field, names] of references) {
        const named = agentsByKey(world, kind, field, this.options.key);
        for (const [id, row] of born)
          if (names[row] !== undefined)
            onLine(lines[row], () =>
              Reflect.set(world.find(id) as Agent, field, named(names[row] as string)),
            );
      }
    });
  }
}

function valuesIn({ cells, coordinates }: Fields, row: number, { space }: World): Values {
  const values: Values = {};
  for (const [field, column] of cells) if (column[row] !== undefined) values[field] = column[row];
  for (const [field, column, names] of coordinates) {
    const projection =
      space.basemap?.projection ??
      fail(
        `its ${field} is a longitude and a latitude, but the model's space is no map in degrees. ` +
          `Make the space with geography(), or leave them out with { columns: { ${field}: null } }.`,
      );
    const given = column[row] as Vec2 | undefined;
    if (given)
      values[field] = at(`${names.join(' and ')}, read as degrees`, () =>
        projection.project({ longitude: given.x, latitude: given.y }),
      );
  }
  return values;
}

/** A field that has a column never falls back on its default, since that would pass for data. */
function checkComplete({ needed, lookalikes }: Fields, values: Values, first: boolean): void {
  for (const field of needed)
    if (values[field] === undefined)
      fail(
        `It has no ${field}. Fill it in, or give populate() a value for the gaps: { ${field}: … }.`,
      );
  for (const [field, column, isVector] of first ? lookalikes : [])
    if (values[field] === undefined)
      fail(
        `the field "${field}" has no column, and the column ${show(column)} has no field. ` +
          (isVector
            ? `A vector needs a column of numbers for each axis. Give table() { columns: { ${field}: [their names] } }`
            : `Give table() { columns: { ${field}: ${show(column)} } }`) +
          ` if they are one thing, or { columns: { ${field}: null } } if not.`,
      );
}

/** Finds the agents that a reference may refer to, by their field `key`. */
function agentsByKey(
  world: World,
  kind: AnyKind,
  field: string,
  key: string | undefined,
): (name: string) => Agent {
  if (key === undefined)
    fail(
      `"${field}" refers to agents. Tell table() which of their fields names them: { key: 'name' }.`,
    );
  const kinds = kind.fields[field].kinds ?? [kind.name];
  const agents = new Map<string, Agent>();
  for (const agent of kinds.flatMap((name) => everyoneOf(world, name))) {
    if (!(key in agent)) fail(`"${field}" refers to a ${agent.kind}, which has no field "${key}".`);
    const name = String((agent as Agent<Values>)[key]);
    if (agents.has(name))
      fail(`two agents have the ${key} ${show(name)}, so it cannot be the key.`);
    agents.set(name, agent);
  }
  const remedy = (name: string): string =>
    agents.size > 0 ? suggest(name, agents.keys()) : 'Add those agents first.';
  return (name) =>
    agents.get(name) ??
    fail(
      `its ${field} is ${show(name)}, but no ${kinds.join(' or ')} has that ${key}. ${remedy(name)}`,
    );
}

function everyoneOf(world: World, name: string): Agent[] {
  const found = activeTurn('A table').store.tables.find(({ kind }) => kind.name === name);
  return found ? world.all(found.kind) : [];
}
