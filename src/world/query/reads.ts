import type { StateValue } from '../storage/globals.js';
import type { LinkStore } from '../links/link-store.js';
import type { Table } from '../storage/table.js';

/** Is told what a function of an agent reads besides that agent, so as to know when its answer may change. */
export interface Reads {
  /** A query has begun. Unless `followed` comes next, it may have read anything. */
  searched(): void;
  /** The query went by links to agents of `table`: if `adjacent`, only to those linked with the actor. */
  followed(links: LinkStore, table: Table, adjacent: boolean): void;
  /** The links of one agent were read, which is the actor if `own`. */
  linksOf(links: LinkStore, own: boolean): void;
  /** The fields of one agent were read. */
  agent(table: Table, id: number): void;
  /** A state was read. */
  state(held: StateValue): void;
  /** The tick or the time was read. */
  time(): void;
  /** Something was read that is not tracked, so any change may matter. */
  anything(): void;
}
