import { Random } from '../../base/random.js';
import { Kind, refuseKind } from '../kind.js';
import { Search, type Scope } from '../query/search.js';
import { SearchableTable } from '../query/searchable-table.js';
import { Occupancy } from '../space/occupancy.js';
import type { Space } from '../space/space.js';
import { occupied } from '../storage/occupy.js';
import type { PopulationData } from '../storage/table.js';
import { Ties, type SealedTies } from '../storage/ties.js';

interface SealedData {
  readonly populations: readonly PopulationData[];
  readonly nextId: number;
  readonly seed: string;
  readonly tick: number;
}

/** A snapshot's populations as tables that queries can search. They borrow its columns. */
export class SealedScope implements Scope {
  readonly occupancy = new Occupancy();
  private readonly byName = new Map<string, SearchableTable>();
  private readonly outermost: Search;
  private loaded: Ties | undefined = undefined;

  constructor(
    readonly space: Space,
    private readonly data: SealedData,
    private readonly links: SealedTies | undefined,
  ) {
    this.outermost = new Search(this);
  }

  /** A new stream each time, so that an answer never depends on who asked before. */
  get random(): Random {
    return new Random(this.data.seed, `snapshot:${this.data.tick}`);
  }

  get tables(): SearchableTable[] {
    return this.data.populations.map(({ kind, fields }) => this.table(new Kind(kind, fields)));
  }

  get ties(): Ties {
    if (this.loaded) return this.loaded;
    const ties = new Ties({ tables: this.tables, nextId: this.data.nextId });
    ties.load(this.links);
    return (this.loaded = ties);
  }

  table(kind: Kind): SearchableTable {
    if (!kind?.fields) refuseKind(kind);
    let table = this.byName.get(kind.name);
    if (table) return table;
    const data = this.data.populations.find((population) => population.kind === kind.name);
    const stored = data ? new Kind(kind.name, data.fields) : kind;
    this.byName.set(kind.name, (table = new SearchableTable(stored, this.space, this.occupancy)));
    if (data) table.borrow(data);
    return table;
  }

  occupied(): Occupancy {
    return this.occupancy.counting ? this.occupancy : occupied(this);
  }

  search(): Search {
    return this.outermost.free().fromNowhere();
  }
}
