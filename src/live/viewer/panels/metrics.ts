import type { Live } from '../../client.js';
import { formatValue } from '../../protocol/format.js';
import type { Sample, Scene } from '../../protocol/protocol.js';
import type { ChartLook } from '../../view/view.js';
import { PALETTE } from '../../view/colours.js';
import { fill, h, panel, say, words } from '../dom.js';
import { paint } from '../theme.js';
import { Plot, timelineOf, type RunSamples } from './plot.js';

interface Chart {
  readonly element: HTMLElement;
  readonly plot?: Plot;
  show(timeline: RunSamples): void;
}

type Named = ChartLook & { name: string };

/** A chart of each metric, since each has its own scale. */
export function metrics(live: Live): HTMLElement {
  const body = h('div');
  const element = Object.assign(panel('Metrics', body), { id: 'metrics', hidden: true });
  let [scene, charts] = [undefined as Scene | undefined, [] as Chart[]];
  timelineOf(live).subscribe((timeline) => {
    if (scene !== timeline.scene) {
      scene = timeline.scene;
      for (const { plot } of charts) plot?.destroy();
      const looks = Object.keys(timeline.reading.metrics)
        .map((metric) => ({ metric, ...chartLook(timeline.scene, metric) }))
        .filter(({ hidden }) => !hidden);
      const height = looks.length > 3 ? 96 : 128;
      charts = looks.map(({ metric, ...look }, i) =>
        look.final
          ? outcome(metric, look)
          : chart(live, metric, height, { colour: PALETTE[i % PALETTE.length], ...look }),
      );
      fill(
        body,
        charts.map((each) => each.element),
      );
      element.hidden = charts.length === 0;
    }
    for (const each of charts) each.show(timeline);
  });
  return element;
}

export function chartLook({ charts }: Scene, metric: string): Named {
  const given = Object.hasOwn(charts, metric) ? charts[metric] : undefined;
  const look = typeof given === 'string' ? { colour: given } : given;
  return { ...look, name: look?.name ?? words(metric) };
}

function inUnits(value: number | undefined, unit: string | undefined): string {
  if (value === undefined || Number.isNaN(value)) return 'none';
  return unit === '%'
    ? `${formatValue(100 * value)}%`
    : `${formatValue(value)}${unit ? ` ${unit}` : ''}`;
}

const withFork = (own: string, ofFork: string | undefined): string =>
  ofFork === undefined ? own : `${own} · fork ${ofFork}`;

/** A metric that has a meaning only at the end. */
function outcome(metric: string, { name, unit }: Named): Chart {
  const value = h('span.value');
  return {
    element: h('figure.chart', {}, h('figcaption', {}, h('span', {}, name), value)),
    show: (timeline) => {
      const told = ({ reading, ended }: RunSamples): string =>
        ended ? inUnits(reading.metrics[metric], unit) : 'known at the end';
      value.classList.toggle('faint', !timeline.ended);
      say(value, withFork(told(timeline), timeline.fork && told(timeline.fork)));
    },
  };
}

function chart(live: Live, metric: string, height: number, look: Named): Chart {
  const { name, unit, colour = 'blue' } = look;
  const value = h('span.value');
  let [readings, hovered] = [[], []] as (Sample | undefined)[][];
  const tell = (): void => {
    const [own, ofFork] = hovered[0] ? hovered : readings;
    const told = (sample: Sample | undefined): string => inUnits(sample?.metrics[metric], unit);
    say(value, withFork(told(own), ofFork && told(ofFork)));
  };
  const plot = new Plot(live, {
    name,
    unit,
    height,
    series: [
      { stroke: () => paint(colour), width: 1.75 },
      { stroke: () => paint('ink'), width: 1.5, dash: [5, 3] },
    ],
    hover: (...samples) => {
      hovered = samples;
      tell();
    },
  });
  const caption = h('figcaption', {}, h('span', {}, name), value, plot.saveButton);
  return {
    element: h('figure.chart', {}, caption, plot.element),
    plot,
    show: (timeline) => {
      readings = [timeline.reading, timeline.fork?.reading];
      tell();
      const [own, ofFork] = [timeline, timeline.fork].map((each) =>
        (each?.samples ?? []).map(({ metrics: all }) =>
          Number.isFinite(all[metric]) ? all[metric] : null,
        ),
      );
      plot.show(timeline, [own], [ofFork]);
    },
  };
}
