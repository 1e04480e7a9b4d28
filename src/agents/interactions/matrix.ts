import { checkOptions, oneOfNames, type OptionCheck } from '../../base/options.js';
import type { Recall, Stateful } from '../../streams/operators/decider-state.js';
import { decider } from '../../streams/operators/decider.js';
import { tableOf } from '../../world/internal.js';
import { sequential } from '../../streams/run/stages/sequential.js';
import { Turns } from '../../streams/run/stages/activation.js';
import type { Stage } from '../../streams/run/stages/stage.js';
import { fail, show } from '../../base/errors.js';
import { checkName } from '../../world/kind.js';
import { isRecord } from '../../base/plain.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { World } from '../../world/agent.js';
import { groups } from '../../base/groups.js';
import type { Assignation, Change } from './assignation.js';
import { cellsOf } from './cell-set.js';
import { Family, type Families, type Party } from './family.js';
import { readChanges, type KnownInteractions } from './netlogo/resolve.js';
import type { Source } from './netlogo/source.js';
import { spentOf } from './operative.js';
import { METRICS, type Metric } from './perception.js';
import { printMatrix } from './print.js';
import { choiceOf, type Choice } from './reasons.js';
import { MatrixRows } from './rows.js';
import { readTable, UNTARGETED, type Table } from './table.js';

/** The options of `matrix` and `loadMatrix`. */
export interface MatrixOptions {
  /** How distances are measured. The default is `euclidean`, also on a grid. */
  metric?: Metric;
}

/** One agent's state in a matrix. */
export interface MatrixState {
  /** The last tick in which it performed an interaction or was the target of an exclusive one, if any. */
  readonly interactedAt: number | undefined;
}

/** Behaviour for several families: the `stages` of a model, or a decider for one agent's turn. */
export interface Matrix<Fs extends Families = Families> extends Stateful<MatrixState> {
  /** Performs the agent's updates and then one interaction, and returns that one. */
  (self: Fs[keyof Fs]['self'], input: InputOf<Fs>): Choice | undefined;
  /** Names the matrix in the error if it is used in a simultaneous stage. */
  readonly needsSequential: string;
  /** A whole tick of IODA: everyone's updates, and then everyone's interactions. */
  readonly stages: readonly Stage[];
  /** Adds assignations, for the rest of the run now stepping. */
  add(table: Table<Fs>): void;
  /** Removes identical assignations, for the rest of the run now stepping. */
  remove(table: Table<Fs>): void;
  /** Adds and removes the lines of a matrix file, for the rest of the run now stepping. */
  edit(lines: Source): void;
  /** Throws what `edit` would, and changes nothing. It needs no run. */
  check(lines: Source): void;
  /** The assignations that every run starts with, or those in force in a snapshot. */
  assignations(snapshot?: Snapshot): readonly Assignation[];
  /** The table that every run starts with, as text. */
  toString(): string;
}

/** What all the primitives together expect of their third parameter. */
type InputOf<Fs extends Families> = {
  [Name in keyof Fs]: Fs[Name]['primitives'][keyof Fs[Name]['primitives']];
}[keyof Fs] extends (self: never, other: never, input: infer In) => unknown
  ? In
  : unknown;

/**
 * Declares a refined interaction matrix. Each source performs, in each tick, one of its realizable
 * interactions of the highest priority.
 *
 * @example
 * const meadow = matrix('meadow', { sheep, wolves }, {
 *   sheep: { alone: [Die(2), Move(0)] },
 *   wolves: { alone: [Die(2), Move(0)], sheep: Eat(1, { within: 1 }) },
 * });
 */
export function matrix<Fs extends Families>(
  name: string,
  families: Fs,
  table: NoInfer<Table<Fs>>,
  options: MatrixOptions = {},
): Matrix<Fs> {
  checkFamilies(name, families);
  checkOptions(options, 'matrix()', { metric: aMetric });
  const assignations = readTable(table, families);
  return assemble(name, families, assignations, assignations, options);
}

/** The matrix of these checked changes, whose later edits may name any interaction in `library`. */
export function assemble<Fs extends Families>(
  name: string,
  families: Fs,
  changes: readonly Change[],
  library: KnownInteractions,
  { metric = 'euclidean' }: MatrixOptions,
): Matrix<Fs> {
  const rows = new MatrixRows(name, families, metric, changes);
  const members = Object.values(families);
  const indexOf = new Map(members.map(({ kind }, index) => [kind?.name, index]));
  const cellFamilies = members.flatMap(({ kind }, index) => (kind ? [] : index));
  const read = (lines: Source): Change[] => readChanges(lines, library, families);

  const decide = (self: Party, input: unknown): Choice | undefined => {
    const index =
      indexOf.get(self.kind) ??
      fail(`Matrix "${name}" has no family of kind "${self.kind}". Add one with family().`);
    const { world } = self;
    tableOf(self).turn.store.requireTick('A matrix gives each agent one interaction in a tick');
    for (const cells of cellFamilies) {
      const { updates, acts } = rows.in(world)[cells];
      if (updates || acts)
        fail(
          `Cells take no turns in a decider. Move their rows of "${name}" to a matrix of their own, and put that in stages.`,
        );
    }
    const row = rows.in(world)[index];
    if (row.updates) row.update(self, world, input);
    const tuple = self.alive ? rows.in(world)[index].act(self, world, input) : undefined;
    return tuple && choiceOf(tuple);
  };

  const traits = {
    name,
    needsSequential: `the matrix "${name}"`,
    state: (recall: Recall, kind: string): MatrixState => ({
      interactedAt: recall(spentOf(kind)) || undefined,
    }),
    parts: members.flatMap(({ primitives }) => Object.values(primitives as object) as unknown[]),
  };
  return Object.assign(decider(decide, traits), {
    stages: [phase(rows, members, true), phase(rows, members, false)],
    add: (table: object) => rows.change(readTable(table, families)),
    remove: (table: object) =>
      rows.change(readTable(table, families).map((line) => ({ ...line, remove: true }))),
    edit: (lines: Source) => rows.change(read(lines)),
    check: (lines: Source) => void read(lines),
    assignations: (snapshot?: Snapshot) => snapshot?.get(rows.edited) ?? rows.initial,
    toString: () => printMatrix(rows.initial),
  }) as unknown as Matrix<Fs>;
}

/** The check of the option `metric`. */
export const aMetric: OptionCheck = (metric, what) =>
  oneOfNames(...Object.keys(METRICS))(metric, what);

/** Throws unless the families have names and kinds that a matrix can tell apart. */
export function checkFamilies(name: string, families: Families): void {
  checkName(name, 'A matrix');
  if (!isRecord(families))
    fail(`Matrix "${name}" needs its families by name: { sheep: family(…) }.`);
  const entries = Object.entries(families);
  for (const [key, family] of entries) {
    if (!(family instanceof Family))
      fail(`Family "${key}" must be made with family() or cells(), not be ${show(family)}.`);
    if ([...UNTARGETED, 'nobody'].includes(key.toLowerCase()))
      fail(`A matrix uses the word "${key}" itself. Give the family another name.`);
  }
  for (const [[first, { kind }], second] of groups(entries, ([key, { kind }]) => kind ?? key))
    if (second)
      fail(`Families "${first}" and "${second[0]}" are both of kind "${kind?.name}". Keep one.`);
}

/** A sequential stage of every family's updates, or of its interactions. */
function phase(rows: MatrixRows, members: readonly Family[], updating: boolean): Stage {
  return sequential(
    ...members.map(({ kind, cellSize }, index) => {
      const busy = (world: World): boolean => rows.in(world)[index][updating ? 'updates' : 'acts'];
      const turn = updating
        ? (source: Party, tick: number): void => {
            const { world } = source;
            rows.in(world)[index].update(source, world, tick);
          }
        : (source: Party, tick: number): void => {
            const { world } = source;
            rows.in(world)[index].act(source, world, tick);
          };
      if (kind) return kind.does(({ act }) => act(turn as never)).while(busy);
      return new Turns(
        'cells',
        (world) => (busy(world) ? cellsOf(world, cellSize).size : 0),
        (world, cell) => turn(cellsOf(world, cellSize).open(cell), world.tick),
      );
    }),
  );
}
