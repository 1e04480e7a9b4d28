/** What each thing in the world stands for. */
import type { Mark } from '../../view/marks.js';
import type { LiveFrame } from '../../protocol/frames.js';
import type { Styling, Scene } from '../../protocol/protocol.js';
import type { Shape } from '../../view/look.js';
import type { Colour } from '../../view/colours.js';
import { fill, h, words } from '../dom.js';
import { paint } from '../theme.js';
import { outline } from './glyphs.js';
import { layerColour } from './ground.js';
import { linkColour, drawnLinksOf } from './links.js';
import { trailOf } from './trails.js';

/** A sample of what is drawn, in each of its colours. */
export interface LegendEntry extends Pick<Mark, 'fill' | 'dashed'> {
  readonly name: string;
  readonly sample: Shape | 'line' | 'disc' | 'area' | 'layer';
  readonly colours: readonly Colour[];
}

const MAX_ENTRIES = 48;
const MAX_COLOURS = 4;
/** The side of a sample, in pixels. */
export const SAMPLE = 14;

/** An entry stays for the rest of the run once it has shown, so that the legend holds still. */
export class CanvasLegend {
  readonly element = h('ul.legend', { ariaLabel: 'Legend' });
  #entries = new Map<string, LegendEntry>();
  #scene: Scene | undefined;
  #shown = '';

  get entries(): LegendEntry[] {
    return [...this.#entries.values()].slice(0, MAX_ENTRIES);
  }

  take(scene: Scene, frame: LiveFrame, dress: Styling): void {
    if (scene !== this.#scene)
      [this.#scene, this.#entries] = [scene, new Map<string, LegendEntry>()];
    const entries = this.#entries;
    for (const [key, entry] of agentEntries(frame, dress)) entries.set(key, entry);
    for (const entry of groundEntries(scene, frame, dress)) entries.set(` ${entry.name}`, entry);
    for (const marks of [dress.obstacles ?? scene.obstacles, scene.basemap ?? [], dress.marks])
      for (const mark of marks) if (mark.name && entries.size < MAX_ENTRIES) this.#add(mark);
    if (this.#shown !== (this.#shown = JSON.stringify(this.entries))) this.draw();
  }

  draw(): void {
    fill(this.element, this.entries.map(legendItem));
  }

  #add(mark: Mark): void {
    const { name = '', colour = 'ink', fill, dashed } = mark;
    const sample = 'line' in mark ? 'line' : 'circle' in mark ? 'disc' : 'area';
    const known = this.#entries.get(` ${name}`) ?? { name, sample, fill, dashed, colours: [] };
    if (known.colours.includes(colour) || known.colours.length === MAX_COLOURS) return;
    this.#entries.set(` ${name}`, { ...known, colours: [...known.colours, colour] });
  }
}

function agentEntries(frame: LiveFrame, { kinds }: Styling): [key: string, LegendEntry][] {
  return Object.entries(kinds).flatMap(([kind, style]): [string, LegendEntry][] => {
    const { names, colours, shape: sample, name = kind, scale, note } = style;
    if (sample === 'none' || frame.kinds[kind].ids.length === 0) return [];
    const noted = (text: string): string => (note ? `${text} (${note})` : text);
    if (!names) {
      const some = [0, 1, 2, 3].map((i) => colours[Math.floor((i * colours.length) / 3.5)]);
      return [[`:${kind}`, { name: noted(`${name}, by ${scale}`), sample, colours: some }]];
    }
    return names.map((group, i) => [
      `${sample} ${colours[i]} ${group}`,
      { name: i === names.length - 1 ? noted(group) : group, sample, colours: [colours[i]] },
    ]);
  });
}

function groundEntries(scene: Scene, frame: LiveFrame, { kinds }: Styling): LegendEntry[] {
  const layers = Object.keys(frame.layers)
    .filter((name) => !scene.layers[name]?.hidden)
    .map((name): LegendEntry => {
      const colours = [layerColour(scene, frame, name)];
      return { name: scene.layers[name]?.name ?? words(name), sample: 'layer', colours };
    });
  const line = (name: string, colour: Colour): LegendEntry => ({
    name,
    sample: 'line',
    colours: [colour],
  });
  const links = drawnLinksOf(frame, scene).map((set) =>
    line(set.look.name ?? words(set.name), linkColour(set)),
  );
  const trailed = Object.entries(kinds).some(
    ([kind, style]) =>
      style.shape !== 'none' &&
      frame.kinds[kind].columns.position &&
      trailOf(scene, frame, kind, style) > 0,
  );
  return [
    ...layers,
    ...links,
    ...(scene.graph ? [line('edge', 'faint')] : []),
    ...(frame.space.wrap ? [{ ...line('border that wraps round', 'faint'), dashed: true }] : []),
    ...(trailed ? [line('trail', 'faint')] : []),
  ];
}

export function legendItem(entry: LegendEntry): HTMLElement {
  const width = SAMPLE * entry.colours.length;
  const size = { width: width * devicePixelRatio, height: SAMPLE * devicePixelRatio };
  const canvas = h('canvas', { ...size, ariaHidden: 'true' });
  canvas.style.width = `${width}px`;
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  drawSample(pen, entry, 0, 0);
  return h('li', {}, canvas, entry.name);
}

export function drawSample(
  pen: CanvasRenderingContext2D,
  { sample, colours, fill = 0, dashed }: LegendEntry,
  left: number,
  top: number,
): void {
  const half = SAMPLE / 2;
  colours.forEach((colour, i) => {
    pen.save();
    pen.translate(left + i * SAMPLE + half, top + half);
    pen.fillStyle = pen.strokeStyle = paint(colour);
    pen.lineWidth = sample === 'line' ? 2 : 1;
    pen.setLineDash(dashed ? [3, 2] : []);
    if (sample === 'layer') {
      const ramp = pen.createLinearGradient(-half, 0, half, 0);
      ramp.addColorStop(0, 'transparent');
      ramp.addColorStop(1, paint(colour));
      Object.assign(pen, { fillStyle: ramp, globalAlpha: 0.7 });
      pen.fillRect(-half, 1 - half, SAMPLE, SAMPLE - 2);
    } else if (sample === 'line') {
      pen.beginPath();
      pen.moveTo(1 - half, 0);
      pen.lineTo(half - 1, 0);
      pen.stroke();
    } else if (sample === 'disc' || sample === 'area') {
      outline(pen, sample === 'disc' ? 'circle' : 'square', 0, 0, half - 1.5);
      pen.stroke();
      pen.globalAlpha = fill;
      pen.fill();
    } else {
      outline(pen, sample, 0, sample === 'flag' ? 4 : 0, 4.5);
      pen.fill();
    }
    pen.restore();
  });
}
