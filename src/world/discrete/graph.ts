import { checkKeys } from '../../base/errors.js';
import { Graph, type GraphOptions } from '../space/graph.js';
import { withCellVerbs } from './verbs.js';

/**
 * A network. An agent's `position` is the number of its node, and distances count links.
 *
 * @example graph({ nodes: 3, edges: [[0, 1], [1, 2, 5]] })
 */
export function graph(options: GraphOptions): Graph {
  checkKeys(options, ['nodes', 'edges', 'directed', 'exclusive'], 'graph()');
  return withCellVerbs(new Graph(options));
}
