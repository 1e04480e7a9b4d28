/** Files that the page gives to a person. */
import { stringify } from 'csv-stringify/browser/esm/sync';
import { h } from './dom.js';
import { drawSample, SAMPLE, type LegendEntry } from './canvas/legend.js';
import { FONT } from './canvas/marks.js';
import { paint } from './theme.js';

/** In pixels: the room round an image's words, and the height of a line of them. */
const [MARGIN, LINE] = [10, 20];

function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  h('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const saveJson = (name: string, data: unknown): void =>
  saveFile(`${name}.json`, new Blob([JSON.stringify(data)], { type: 'application/json' }));

/** The first row is the header. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function saveCsv(name: string, rows: readonly (readonly unknown[])[]): void {
  const text = stringify(rows as unknown[][], {
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t]/,
    cast: { boolean: String },
  });
  saveFile(`${name}.csv`, new Blob([text], { type: 'text/csv' }));
}

/** A canvas as a PNG, with a title above it and a legend below. */
export function saveImage(
  name: string,
  source: HTMLCanvasElement,
  { title, legend = [] }: { title: string; legend?: readonly LegendEntry[] },
): void {
  const canvas = h('canvas');
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const [width, height] = [source.width, source.height].map((n) => n / devicePixelRatio);
  const font = (pen.font = `12px ${FONT}`);
  const top = MARGIN + LINE;
  let [x, y] = [MARGIN, top + height + MARGIN / 2];
  const entries = legend.map((entry) => {
    const indent = SAMPLE * entry.colours.length + 5;
    const length = indent + pen.measureText(entry.name).width;
    if (x > MARGIN && x + length > width - MARGIN) [x, y] = [MARGIN, y + LINE];
    const left = x;
    x += length + LINE;
    return { entry, left, indent, y };
  });
  canvas.width = source.width;
  canvas.height = (y + (legend.length > 0 ? LINE : 0)) * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.fillStyle = paint('paper');
  pen.fillRect(0, 0, width, canvas.height);
  pen.drawImage(source, 0, top, width, height);
  Object.assign(pen, { font, fillStyle: paint('ink'), textBaseline: 'middle' });
  pen.fillText(title, MARGIN, top / 2, width - 2 * MARGIN);
  for (const { entry, left, indent, y } of entries) {
    drawSample(pen, entry, left, y);
    pen.fillText(entry.name, left + indent, y + SAMPLE / 2);
  }
  canvas.toBlob((png) => png && saveFile(`${name}.png`, png));
}
