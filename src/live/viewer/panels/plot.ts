import {
  asyncScheduler,
  filter,
  map,
  scan,
  throttleTime,
  type MonoTypeOperatorFunction,
  type Observable,
} from 'rxjs';
import uPlot from 'uplot';
import { formatValue } from '../../protocol/format.js';
import type { Live } from '../../client.js';
import type { Sample, Scene, Update } from '../../protocol/protocol.js';
import { h, iconButton } from '../dom.js';
import { saveImage } from '../saving.js';
import type { LegendEntry } from '../canvas/legend.js';
import { FONT } from '../canvas/marks.js';
import { paint, themeChange$ } from '../theme.js';

/** All the samples of a run, and the reading of the tick on show. */
export interface RunSamples {
  readonly scene: Scene;
  readonly samples: readonly Sample[];
  readonly reading: Sample;
  /** Whether that tick is the last of a run that has ended. */
  readonly ended: boolean;
  /** The same of the run's fork, during a comparison. */
  readonly fork?: RunSamples;
}

/** Panels change no faster than a person reads, which leaves the time to the canvas. */
export const throttleForReading = <T>(): MonoTypeOperatorFunction<T> =>
  throttleTime(125, asyncScheduler, { leading: true, trailing: true });

export function timelineOf(live: Live): Observable<RunSamples> {
  const add = (
    before: Partial<RunSamples>,
    { scene, samples, reading, status, fork }: Update,
  ): Partial<RunSamples> => {
    const kept: Partial<RunSamples> = scene ? { scene } : before;
    const earlier = kept.samples ?? [];
    const forked = fork === undefined ? kept.fork : fork && add(kept.fork ?? {}, fork);
    return {
      fork: forked?.reading && (forked as RunSamples),
      scene: kept.scene,
      samples: samples ? [...earlier.slice(0, samples.from), ...samples.more] : earlier,
      reading: reading ?? kept.reading,
      ended: !status.error && (reading ?? kept.reading)?.tick === status.last,
    };
  };
  return live.update$.pipe(
    scan(add, {}),
    filter(({ reading }) => reading !== undefined),
    map((timeline) => timeline as RunSamples),
    throttleForReading(),
  );
}

const IMAGE_SIZE = { width: 720, height: 360 };
const FORK: LegendEntry = { name: 'the fork', sample: 'line', dashed: true, colours: ['ink'] };

type Column = (number | null)[];

interface PlotOptions {
  name: string;
  /** With `%`, a share of 1 shows as 100%. */
  unit?: string;
  /** For its image. */
  legend?: readonly LegendEntry[];
  height: number;
  series: uPlot.Series[];
  /** A fixed range of y. */
  range?: [number, number];
  /** Room above, in pixels, and what draws there. */
  above?: { height: number; draw(plot: uPlot): void };
  hover?(sample?: Sample, ofFork?: Sample): void;
}

/** A chart over time. It marks the tick on show, and a click goes to another. */
export class Plot {
  readonly element = h('div', { role: 'img' });
  readonly saveButton: HTMLElement;
  readonly #plot: uPlot;
  readonly #resizer: ResizeObserver;
  readonly #theme = themeChange$.subscribe(() => this.#plot.redraw(false, true));
  #timeline: RunSamples | undefined;

  constructor(
    live: Live,
    { name, unit, legend, height, series, range, above, hover }: PlotOptions,
  ) {
    this.element.ariaLabel = `A chart of ${name} over time`;
    this.saveButton = iconButton('image', `Save the chart of ${name} as an image`, () => {
      const title = unit ? `${name} (${unit})` : name;
      this.#save(`${this.#timeline?.scene.model}-${name}`, title, legend);
    });
    const axis: uPlot.Axis = {
      font: `10px ${FONT}`,
      stroke: () => paint('faint'),
      grid: { show: false },
      ticks: { show: false },
      gap: 3,
    };
    const hovered = ({ cursor, data }: uPlot): (Sample | undefined)[] =>
      [this.#timeline, this.#timeline?.fork].map((each) =>
        each?.samples.findLast(({ time }) => time <= data[0][cursor.idx ?? -1]),
      );
    const options: uPlot.Options = {
      width: 300,
      height,
      padding: [above?.height ?? 6, 20, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false } },
      scales: { x: { time: false }, y: { range: range ?? fitted } },
      axes: [
        {
          ...axis,
          gap: 7,
          size: 22,
          space: 60,
          values: (_, times) => times.map((t) => this.#timeLabel(t)),
        },
        {
          ...axis,
          size: 38,
          space: 20,
          grid: { stroke: () => paint('rule'), width: 1 },
          values: (_, ticks) =>
            ticks.map((tick) => (unit === '%' ? `${formatValue(100 * tick)}%` : compact(tick))),
        },
      ],
      series: [{}, ...series.map((each) => ({ points: { show: false }, ...each }))],
      hooks: {
        draw: [(plot) => above?.draw(plot), (plot) => this.#markTick(plot)],
        setCursor: [(plot) => hover?.(...(hovered(plot) as [Sample?, Sample?]))],
      },
    };
    this.#plot = new uPlot(options, [[]], this.element);
    this.#plot.over.onclick = () => {
      const tick = Math.max(...hovered(this.#plot).map((sample) => sample?.tick ?? -1));
      if (tick >= 0) live.request({ type: 'seek', tick });
    };
    this.#resizer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width > 0) this.#plot.setSize({ width: contentRect.width, height });
    });
    this.#resizer.observe(this.element);
  }

  /** The series after those of `columns` are the fork's, which has samples of its own. */
  show(timeline: RunSamples, columns: Column[], forkColumns?: Column[]): void {
    this.#timeline = timeline;
    const table = (samples: RunSamples['samples'] = [], values: Column[]): uPlot.AlignedData => [
      samples.map(({ time }) => time),
      ...values,
    ];
    const own = table(timeline.samples, columns);
    this.#plot.setData(
      forkColumns ? uPlot.join([own, table(timeline.fork?.samples, forkColumns)]) : own,
    );
  }

  destroy(): void {
    this.#theme.unsubscribe();
    this.#resizer.disconnect();
    this.#plot.destroy();
  }

  #save(file: string, title: string, legend?: readonly LegendEntry[]): void {
    const plot = this.#plot;
    const size = { width: plot.width, height: plot.height };
    // A batch draws at once.
    plot.batch(() => plot.setSize(IMAGE_SIZE));
    saveImage(file, plot.ctx.canvas, { title, legend: legend ?? (this.#timeline?.fork && [FORK]) });
    plot.setSize(size);
  }

  /** A label of the time axis, in seconds, or in ticks if a tick is a second. */
  #timeLabel(time: number): string {
    const last = this.#timeline?.samples.at(-1);
    if (last && last.time !== last.tick) return `${compact(time)} s`;
    return Number.isInteger(time) ? `tick ${compact(time)}` : '';
  }

  #markTick(plot: uPlot): void {
    const { reading, fork } = this.#timeline ?? {};
    const time = Math.max(reading?.time ?? Infinity, fork?.reading.time ?? 0);
    if (time >= (plot.data[0][plot.data[0].length - 1] ?? 0)) return;
    plot.ctx.fillStyle = paint('ink');
    plot.ctx.fillRect(
      plot.valToPos(time, 'x', true),
      plot.bbox.top,
      devicePixelRatio,
      plot.bbox.height,
    );
  }
}

/** uPlot's own range, but for a series that is all 0, to which it would give 0 to 100. */
const fitted: uPlot.Range.Function = (_, min, max) =>
  min || max ? uPlot.rangeNum(min, max, 0.1, true) : [0, 1];

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const compact = (value: number): string =>
  Math.abs(value) < 1000 ? formatValue(value) : COMPACT.format(value);
