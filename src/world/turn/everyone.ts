/** Listing all of a kind's live agents, again and again. */
import { lazyList } from '../../base/lazy-list.js';
import { FieldFilter } from '../query/field-filter.js';
import type { Handle, LiveTable } from './live-table.js';

/** A list up to this long is made at once. */
const SHORT = 1024;
const ANYONE = new FieldFilter();

/** A table's agents in one stage by row, and the rows that have died, in order. Both only grow. */
interface AgentListing {
  readonly stage: number;
  readonly agents: Handle[];
  readonly dead: number[];
}

const listings = new WeakMap<LiveTable, AgentListing>();

/**
 * The living agents of a table, in order of id, as a list of the caller's own. After the first in a
 * stage, a long list is lazy, so that picking from it in each agent's turn does not cost a copy.
 */
export function everyone(table: LiveTable): Handle[] {
  const { stage, visible, living } = table;
  const known = listings.get(table);
  const listing = known?.stage === stage ? known : { stage, agents: [], dead: [] };
  if (listing !== known) listings.set(table, listing);
  const { agents, dead } = listing;
  const deaths = visible - living;
  while (agents.length < visible) agents.push(table.handle(agents.length));
  while (dead.length < deaths) dead.push(table.dying[dead.length]);

  const make = (): Handle[] => {
    const list: (Handle | undefined)[] = agents.slice(0, visible);
    for (let i = 0; i < deaths; i++) list[dead[i]] = undefined;
    return (deaths > 0 ? list.filter(Boolean) : list) as Handle[];
  };
  const itemAt = (index: number): Handle | undefined => {
    if (deaths === 0) return agents[index];
    if (table.stage !== stage || table.deaths !== deaths) return undefined;
    const row = table.summaries?.tree(ANYONE, 'sum')?.nth(index, -1);
    return row === undefined ? row : agents[row];
  };
  return listing !== known || living <= SHORT ? make() : lazyList(living, itemAt, make);
}
