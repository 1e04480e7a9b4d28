import { brief } from '../../protocol/brief.js';
import type { Live } from '../../client.js';
import type { Sample, Scene } from '../../protocol/protocol.js';
import { PALETTE } from '../../view.js';
import { fill, h, panel, say, words } from '../dom.js';
import { paint } from '../theme.js';
import { Plot, timelineOf, type Timeline } from './plot.js';

interface Chart {
  readonly element: HTMLElement;
  readonly plot: Plot;
  show(timeline: Timeline): void;
}

/** A chart of each metric, since each has its own scale. */
export function metrics(live: Live): HTMLElement {
  const body = h('div');
  const element = panel('Metrics', body);
  let [scene, charts] = [undefined as Scene | undefined, [] as Chart[]];
  timelineOf(live).subscribe((timeline) => {
    if (scene !== timeline.scene) {
      scene = timeline.scene;
      for (const { plot } of charts) plot.destroy();
      const names = Object.keys(timeline.reading.metrics);
      const height = names.length > 3 ? 96 : 128;
      charts = names.map((name, i) => chart(live, name, height, PALETTE[i % PALETTE.length]));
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

function chart(live: Live, name: string, height: number, colour: string): Chart {
  const value = h('span.value');
  let [reading, hovered] = [] as (Sample | undefined)[];
  const tell = (): void => say(value, brief((hovered ?? reading)?.metrics[name]));
  const plot = new Plot(live, {
    height,
    series: [{ stroke: () => paint(colour), width: 1.75 }],
    hover: (sample) => {
      hovered = sample;
      tell();
    },
  });
  return {
    element: h(
      'figure.chart',
      {},
      h('figcaption', {}, h('span', {}, words(name)), value),
      plot.element,
    ),
    plot,
    show: (timeline) => {
      reading = timeline.reading;
      tell();
      const values = timeline.samples.map((sample) => sample.metrics[name]);
      plot.show(timeline, [values.map((each) => (Number.isFinite(each) ? each : null))]);
    },
  };
}
