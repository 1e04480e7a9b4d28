export { FileError, type Problem } from '../../base/files/file-error.js';
export type { Assignation, Change } from './assignation.js';
export { cells, family, nodes } from './family.js';
export type {
  Cell,
  CellOptions,
  Families,
  Family,
  FamilyOptions,
  Party,
  Perception,
  Placed,
  Primitives,
} from './family.js';
export { interaction } from './interaction.js';
export type { Entry, Interaction, InteractionOptions } from './interaction.js';
export { matrix, type Matrix, type MatrixOptions, type MatrixState } from './matrix.js';
export { checkFiles, loadMatrix, type CheckedFiles, type Files } from './netlogo/load.js';
export { parseInteractions, type InteractionBlock } from './netlogo/parse-interactions.js';
export { parseMatrix, type MatrixLine } from './netlogo/parse-matrix.js';
export type { Source } from './netlogo/source.js';
export { operative } from './operative.js';
export type { Policy } from './policy.js';
export type { Choice, Selection } from './reasons.js';
export type { Table } from './table.js';
