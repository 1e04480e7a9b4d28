/** What every report's page has. */
import { asText } from '../../recording/table.js';
import type { Manifest } from '../manifest.js';
import { figure, Markup, markup } from './markup.js';
import type { Sheet } from './tables.js';

const MAX_ROWS = 500;
const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
p { max-width: 48rem }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); gap: 1rem; margin: 1rem 0 }
svg { border: 1px solid #8884; border-radius: 6px }
.sheet { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; white-space: nowrap; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.5rem; border-bottom: 1px solid #8884; text-align: left }
.number { text-align: right }
.clear { font-weight: 650 }
.cut { background: #e69f0028 }`);

/** One page, with no script, that fetches nothing. */
export const pageOf = (name: string, what: string, body: Markup): Markup =>
  markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name}: ${what}</title><style>${STYLE}</style>
<h1>${name}</h1>
${body}
</html>
`;

/** The page of a model's study. `what` says which sort it is. */
export const shell = ({ model, versions }: Manifest, what: string, body: Markup): Markup =>
  pageOf(
    model.name,
    what,
    markup`${body}
<p>Model code <code>${model.hash}</code>, Pincer ${versions.pincer}, RxJS ${versions.rxjs}, Node ${versions.node}.</p>`,
  );

export function table({ header, rows, size }: Sheet, file: string): Markup {
  const [adjusted, cut] = [header.lastIndexOf('adjusted p'), header.lastIndexOf('cut off')];
  const lines: Markup[] = [];
  let numeric: boolean[] = [];
  for (const row of rows) {
    if (lines.length === MAX_ROWS) break;
    numeric = row.map((value) => typeof value === 'number');
    const marks = [(row[adjusted] as number) < 0.05 && 'clear ', (row[cut] as number) > 0 && 'cut'];
    const cells = row.map((value, i) => {
      if (typeof value !== 'number') return markup`<td>${asText(value)}`;
      const tiny = adjusted > 0 && (i === adjusted || i === adjusted - 1) && value < 1e-4;
      return markup`<td class="number">${tiny ? '<0.0001' : figure(value)}`;
    });
    lines.push(markup`<tr class="${marks}">${cells}\n`);
  }
  const heads = header.map(
    (name, i) => markup`<th${numeric[i] && markup` class="number"`}>${name}`,
  );
  return markup`<div class="sheet"><table><tr>${heads}\n${lines}</table></div>
${size > lines.length && markup`<p>These are the first ${lines.length} of ${size}. All are in ${file}.</p>`}`;
}
