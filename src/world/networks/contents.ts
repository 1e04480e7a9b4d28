/** The nodes and edges of a network's data, in one form for both formats. */
import { fail, show, suggest } from '../../base/errors.js';
import { folded, MISSING } from '../../base/table/cells.js';
import { spelling } from '../../base/table/table.js';
import type { Links } from '../links/links.js';
import { columnOf, readEdgeList } from './edge-list.js';
import { isJson, readGraphology, type Attributes, type GraphologyData } from './graphology.js';

/** Where a node or an edge is, for an error: the line of an edge list, or words such as `edge 3`. */
export type NetworkPlace = number | string;

/** A `doubtful` key may stand for no node. */
export interface NetworkContents {
  readonly nodes: readonly {
    key: string;
    attributes?: Attributes;
    place: NetworkPlace;
    doubtful?: boolean;
  }[];
  readonly edges: Iterable<{
    from: string;
    to: string;
    values: Attributes;
    undirected: boolean;
    place: NetworkPlace;
  }>;
}

interface EndColumns {
  from?: string;
  to?: string;
}

export function contentsOf(
  data: unknown,
  links: Links,
  source: string,
  columns: EndColumns,
): NetworkContents {
  const text = typeof data === 'string' ? data.replace(/^\ufeff/, '') : undefined;
  return text === undefined || isJson(text)
    ? graphologyContents(readGraphology(text ?? data, source), links, source)
    : listContents(text, links, source, columns);
}

function listContents(
  text: string,
  links: Links,
  source: string,
  { from, to }: EndColumns,
): NetworkContents {
  if ((from === undefined) !== (to === undefined))
    fail('networks.load() needs both from and to, or neither.');
  const fields = Object.keys(links.fields);
  const { table, ends } = readEdgeList(text, source, fields, from && to ? [from, to] : undefined);
  if (!table) return { nodes: [], edges: [] };
  const others = table.columns.filter((name) => !ends.includes(name));
  checkFilled(links, others, source);
  const columns = others
    .filter((name) => fields.includes(name))
    .map((name) => [name, columnOf(table, name, links.fields[name])] as const);
  const [froms, tos] = ends.map((name) =>
    table
      .texts(name)
      .map(
        (end, row) =>
          end ?? table.fail(row, `"${name}" is empty. Name the node, or remove the line.`),
      ),
  );
  const placeOf = (row: number): number => table.lines[row];
  const firstRows = new Map<string, number>();
  froms.forEach((_, row) =>
    [froms[row], tos[row]].forEach((end) => firstRows.has(end) || firstRows.set(end, row)),
  );
  const nodes = Array.from(firstRows, ([key, row]) => ({
    key,
    place: placeOf(row),
    doubtful: MISSING.has(key),
  }));
  if (nodes.every(({ key }) => /^\d+$/.test(key))) nodes.sort((a, b) => +a.key - +b.key);
  // Matrix Market says once that its links go both ways, and Gephi says so of each.
  const symmetric = /^%%MatrixMarket.* symmetric/i.test(text);
  const sort = others.find((name) => folded(name) === 'type');
  const sorts = sort === undefined ? [] : table.texts(sort);
  function* edges(): NetworkContents['edges'] {
    for (let row = 0; row < froms.length; row++) {
      const values: Attributes = {};
      for (const [name, cells] of columns) if (cells[row] !== undefined) values[name] = cells[row];
      const undirected = symmetric || sorts[row]?.toLowerCase() === 'undirected';
      yield { from: froms[row], to: tos[row], values, undirected, place: placeOf(row) };
    }
  }
  return { nodes, edges: edges() };
}

function graphologyContents(
  { options, nodes, edges }: GraphologyData,
  links: Links,
  source: string,
): NetworkContents {
  checkFilled(
    links,
    [...new Set(edges.flatMap(({ attributes = {} }) => Object.keys(attributes)))],
    source,
  );
  return {
    nodes: nodes.map(({ key, attributes }) => ({
      key: String(key),
      attributes,
      place: `node ${show(key)}`,
    })),
    edges: edges.map((edge, i) => ({
      from: String(edge.source),
      to: String(edge.target),
      values: picked(edge.attributes, Object.keys(links.fields)),
      undirected: edge.undirected ?? options?.type === 'undirected',
      place: `edge ${i}`,
    })),
  };
}

/** Data that no field takes is left out, unless a field also goes without: then one is probably meant for the other. */
function checkFilled({ name, fields }: Links, given: readonly string[], source: string): void {
  const known = Object.keys(fields);
  const lacking = known.find((field) => !given.some((one) => spelling(one, known) === field));
  const spare = given.filter((one) => !spelling(one, known));
  if (lacking !== undefined && spare.length > 0 && spare.length === given.length)
    fail(
      `${source} has nothing named "${lacking}", which is a field of "${name}". ${suggest(lacking, spare)} Give the two one name.`,
    );
}

/** The attributes that are among `fields`, whatever their letter case. */
export function picked(attributes: Attributes = {}, fields: readonly string[]): Attributes {
  const values: Attributes = {};
  for (const [name, value] of Object.entries(attributes)) {
    const field = spelling(name, fields);
    if (field !== undefined && value !== undefined) values[field] = value;
  }
  return values;
}
