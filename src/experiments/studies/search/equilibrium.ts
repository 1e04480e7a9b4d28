import { solve } from 'yalps';
import { fail } from '../../../base/errors.js';
import { dot, sum } from '../../../base/lists.js';

export interface Equilibrium {
  /** The chance of each row, and of each column. */
  readonly mixes: readonly [number[], number[]];
  readonly value: number;
}

type Matrix = readonly (readonly number[])[];

/** Optimal mixed strategies of the zero-sum game in which the rows want a high payoff. */
export function equilibrium(payoffs: Matrix): Equilibrium {
  const opposite = payoffs[0].map((_, column) => payoffs.map((row) => -row[column]));
  const [rows, columns] = [minimax(opposite), minimax(payoffs)];
  return {
    mixes: [rows, columns],
    value: dot(
      rows,
      payoffs.map((row) => dot(row, columns)),
    ),
  };
}

/** The least and the greatest payoff. */
export const payoffRange = (payoffs: Matrix): [low: number, high: number] => [
  Math.min(...payoffs.map((row) => Math.min(...row))),
  Math.max(...payoffs.map((row) => Math.max(...row))),
];

/** The columns' mix that holds the best row lowest. With payoffs from 1 to 2, it is the largest y with Ay ≤ 1, scaled. */
function minimax(payoffs: Matrix): number[] {
  const [low, high] = payoffRange(payoffs);
  const scaled = (payoff: number): number => 1 + (payoff - low) / (high - low || 1);
  const TOTAL = -1;
  const { status, variables } = solve<number, number>(
    {
      direction: 'maximize',
      objective: TOTAL,
      constraints: payoffs.map((_, row) => [row, { max: 1 }] as const),
      variables: payoffs[0].map((_, column) => [
        column,
        [[TOTAL, 1], ...payoffs.map((cells, row) => [row, scaled(cells[column])] as const)],
      ]),
    },
    { includeZeroVariables: true, precision: 1e-10 },
  );
  if (status !== 'optimal')
    fail(`The table of payoffs has no solution (${status}). Try another seed.`);
  const amounts = variables.map(([, amount]) => Math.max(0, amount));
  const total = sum(amounts);
  return amounts.map((amount) => amount / total);
}
