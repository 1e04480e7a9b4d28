/** What agents compete for. */
import { fail, show } from '../../base/errors.js';
import { refusePromise } from '../../base/plain.js';
import type { Handle, LiveTable } from './live-table.js';
import type { Claim, Turn } from './turn.js';

export type Prize = string | { id: number; kind: string };
export type Win = Claim<LiveTable>['win'];

/** Awards a claim at once in a sequential stage, and otherwise keeps it for the stage's end. */
export function claim(table: LiveTable, row: number, prize: Prize, win: Win): void {
  const { turn } = table;
  const named = typeof prize === 'string';
  const prizeTable = named ? undefined : turn.store.tableNamed(prize?.kind);
  if (!named && !prizeTable) fail(`A claim needs an agent or a name, not ${show(prize)}.`);
  if (typeof win !== 'function') fail(`A claim needs a function for its winner, not ${show(win)}.`);
  if (named) turn.store.requireTick('A claim to a name holds until its stage ends');
  const key = named ? prize : prize.id;
  if (table.sequential) award(table.handle(row), key, prizeTable, win);
  else turn.defer(turn.claims, { table, row, key, prizeTable, win });
}

/** Awards each prize to its first living claimant, in an order that the seed draws. */
export function settleClaims(
  turn: Turn<LiveTable>,
  open: (table: LiveTable, row: number) => Handle,
): void {
  const taken = new Set<string | number>();
  const claims = turn.store.streams.named('claims').shuffled(distinct(turn.claims.splice(0)));
  for (const { table, row, key, prizeTable, win } of claims) {
    if (table.dead[row] || taken.has(key)) continue;
    taken.add(key);
    award(open(table, row), key, prizeTable, win);
    turn.finish();
  }
}

/** Each agent's first claim to each prize, so that asking twice is no advantage. */
function distinct(claims: Claim<LiveTable>[]): Claim<LiveTable>[] {
  const made = new Map<Handle, Set<string | number>>();
  return claims.filter(({ table, row, key }) => {
    const claimant = table.handle(row);
    const keys = made.get(claimant) ?? new Set();
    made.set(claimant, keys);
    return keys.size < keys.add(key).size;
  });
}

function award(self: Handle, key: string | number, table: LiveTable | undefined, win: Win): void {
  const { won } = self.$table.turn;
  const prize = table?.withId(key as number);
  if (table ? prize : won.size < won.add(key as string).size)
    refusePromise(win(self as never, prize as never));
}
