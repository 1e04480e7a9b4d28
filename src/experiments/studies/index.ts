export { calibrate } from './calibration/calibrate.js';
export type { Calibration, CalibrationOptions, Posterior } from './calibration/options.js';
export type { SearchOptions, SearchResult } from './search/options.js';
export { search } from './search/search.js';
export type { ParameterRange } from './shared/ranges.js';
export type { MorrisEffect } from './sensitivity/morris.js';
export { sensitivity, type SensitivityOptions } from './sensitivity/sensitivity.js';
export type { SobolIndex } from './sensitivity/sobol.js';
