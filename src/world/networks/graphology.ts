import { fail, show } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { parseJson } from '../../base/files/json.js';
import { isRecord } from '../../base/plain.js';

export type Attributes = Record<string, unknown>;

/** A network in the JSON form of the graphology library, as its `export` gives and its `import` takes. */
export interface GraphologyData {
  attributes?: Attributes;
  options?: {
    type?: 'directed' | 'undirected' | 'mixed';
    multi?: boolean;
    allowSelfLoops?: boolean;
  };
  nodes: { key: string; attributes?: Attributes }[];
  edges: {
    key?: string;
    source: string;
    target: string;
    attributes?: Attributes;
    undirected?: boolean;
  }[];
}

/** Whether text is one JSON value, and not an edge list with an object on each line. */
export const isJson = (text: string): boolean =>
  /^\s*\[/.test(text) || (/^\s*\{/.test(text) && /"(nodes|edges|links)"\s*:\s*\[/.test(text));

/** The data, checked, from itself or its text. */
export function readGraphology(given: unknown, source: string): GraphologyData {
  const data = typeof given === 'string' ? inFile(source, () => parseJson(given)) : given;
  const remedy =
    'It needs nodes, each with a key, and edges, each with a source and a target, as graph.export() gives.';
  if (
    !isRecord(data) ||
    !Array.isArray(data.nodes) ||
    !Array.isArray(data.edges ?? data.links ?? []) ||
    data.links
  )
    fail(`${source} is neither the text of an edge list nor graphology's JSON. ${remedy}`);
  const { nodes, edges = [] } = data as { nodes: unknown[]; edges?: unknown[] };
  const check = (items: unknown[], what: string, keys: string[]): void =>
    items.forEach((item, i) => {
      const fits =
        isRecord(item) && keys.every((key) => ['string', 'number'].includes(typeof item[key]));
      if (!fits || !isRecord(item.attributes ?? {}))
        fail(`${source}: ${what} ${i} is ${show(item)} of another form. ${remedy}`);
    });
  check(nodes, 'node', ['key']);
  check(edges, 'edge', ['source', 'target']);
  return { ...data, nodes, edges } as GraphologyData;
}
