export { calibrate } from './calibration/calibrate.js';
export type {
  Calibration,
  CalibrationOptions,
  Marginal,
  Posterior,
} from './calibration/options.js';
export type { Measured, SearchOptions, SearchResult, SearchRound } from '../search/options.js';
export { search } from '../search/search.js';
export type { ParameterRange } from './ranges.js';
export type { StudyOptions } from './runs.js';
export type { MorrisEffect } from './sensitivity/morris.js';
export { sensitivity, type SensitivityOptions } from './sensitivity/sensitivity.js';
export type { SobolIndex } from './sensitivity/sobol.js';
