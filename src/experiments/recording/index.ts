export type { Provenance } from './tables/provenance.js';
export { record, recordToEnd } from './record.js';
export type { RecordOptions } from './tables/selection.js';
