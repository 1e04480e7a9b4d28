/** How an exported page knows that it has no server, and where its models are. */
import type { Launch } from './messages.js';

/** The name of the `<meta>` element that holds a `ExportedSite`, as JSON. */
export const SITE_META = 'pincer-site';
/** The folder that holds the models' code, data and previews. */
export const MODELS_FOLDER = 'pincer-models';
/** What the files of a site's only model are called. */
export const ONLY_MODEL = 'model';

export interface ExportedSite {
  /** Those of a gallery. It is empty for a site of one model. */
  readonly models: readonly string[];
  readonly launch: Launch;
}

export const workerPath = (model: string): string => `${MODELS_FOLDER}/${model}.js`;
export const previewPath = (model: string): string => `${MODELS_FOLDER}/${model}.bin`;
