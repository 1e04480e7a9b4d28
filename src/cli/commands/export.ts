import { join } from 'node:path';
import type { Command } from 'commander';
import { mapValues } from '../../base/map-values.js';
import { exportSite } from '../../live/export/export-site.js';
import { addViewerOptions, exampleFiles, firstRunOf, type ViewerFlags } from '../viewer-options.js';

interface ExportFlags extends ViewerFlags {
  out: string;
  overwrite?: boolean;
}

export function define(command: Command): void {
  command.argument(
    '[model]',
    "an example's name, a .ts or .js file, or a saved run (default: the gallery)",
  );
  addViewerOptions(command)
    .optionsGroup('Site:')
    .requiredOption('--out <folder>', 'where the site goes (required)')
    .option('--overwrite', 'replace files there that no export wrote');
  command.action(async (given: string | undefined, options: ExportFlags) => {
    const what = firstRunOf(given, options, 'export') ?? {
      gallery: mapValues(exampleFiles(), ({ href }) => ({ model: href })),
    };
    const bytes = await exportSite(what, options.out, options.overwrite);
    const page = join(options.out, 'index.html');
    console.log(options.json ? JSON.stringify({ page, bytes }) : page);
    console.error(`Wrote ${(bytes / 1e6).toFixed(1)} MB. Put the whole folder on any web host.`);
  });
}
