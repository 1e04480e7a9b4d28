import { average } from '../../../base/lists.js';
import type { StrategyOrder } from '../../../strategy/playbook.js';
import type { Strategy } from '../../../strategy/strategies.js';
import { equilibrium, type Equilibrium } from './equilibrium.js';
import type { Matches, Side } from './matches.js';

/** A row or a column. The one column of a search with no rival has only a name. */
export interface PayoffEntry {
  readonly name: string;
  readonly strategy?: Strategy;
  readonly assignment?: StrategyOrder;
}

/** The cells that an equilibrium rests on get this many times the runs of the others. */
const CLOSER_LOOK = 4;

/** The payoffs among the strategies so far, on seeds that had no part in choosing them. */
export class EmpiricalGame {
  /** By row and column, the payoff of each run. */
  readonly #cells: number[][][] = [];

  constructor(
    readonly entries: readonly [PayoffEntry[], PayoffEntry[]],
    private readonly matches: Matches,
    private readonly runs: number,
  ) {}

  get means(): number[][] {
    return this.#cells.map((row) => row.map(average));
  }

  /** What an entry gets against the other side's mix, by the table. */
  against(side: Side, entry: number, mix: readonly number[]): number {
    const { means } = this;
    return mix.reduce(
      (total, chance, other) =>
        total + chance * (side === 0 ? means[entry][other] : means[other][entry]),
      0,
    );
  }

  /** Plays the cells that are new, and solves the game. The solution favours lucky cells, so those that it uses get more runs. */
  async solve(): Promise<Equilibrium> {
    await this.#fill(() => this.runs);
    for (;;) {
      const found = equilibrium(this.means);
      const [rows, columns] = found.mixes;
      const used = (row: number, column: number): boolean => rows[row] * columns[column] > 0;
      if (!(await this.#fill((...cell) => (used(...cell) ? CLOSER_LOOK * this.runs : 0))))
        return found;
    }
  }

  /** Brings each cell up to the runs that it should have, and says whether any were lacking. */
  async #fill(wanted: (row: number, column: number) => number): Promise<boolean> {
    const [rows, columns] = this.entries;
    const lacking = rows.flatMap((own, row) =>
      columns.flatMap((other, column) => {
        const cell = ((this.#cells[row] ??= [])[column] ??= []);
        const pairing = [own.assignment, other.assignment];
        return Array.from({ length: wanted(row, column) - cell.length }, (_, i) => ({
          cell,
          pairing,
          label: `cell${row}-${column}`,
          replication: cell.length + i,
        }));
      }),
    );
    const payoffs = await this.matches.play(lacking);
    lacking.forEach(({ cell }, i) => cell.push(payoffs[i]));
    return lacking.length > 0;
  }
}
