import type uPlot from 'uplot';
import { formatValue, fixed } from '../../protocol/format.js';
import type { Live } from '../../client.js';
import type { Sample, Scene, TeamReading } from '../../protocol/protocol.js';
import { PALETTE, type Colour } from '../../view/colours.js';
import { bar, fill, h, panel, swatch, type Child } from '../dom.js';
import { FONT } from '../canvas/marks.js';
import { paint } from '../theme.js';
import { Plot, timelineOf, type RunSamples } from './plot.js';

const MAX_BARS = 4;
const HUES = PALETTE.filter((colour) => colour !== 'grey');

interface BeliefChart {
  readonly strategies: string;
  readonly element: HTMLElement;
  readonly plot: Plot;
  show(timeline: RunSamples): void;
}

/** Each team's strategy, its belief about each rival beside the truth, and its scores. */
export function teams(live: Live): HTMLElement {
  const body = h('div');
  const element = Object.assign(panel('Teams', body), { id: 'teams', hidden: true });
  const charts = new Map<string, BeliefChart>();
  const blocks = new Map<
    string,
    { head: HTMLElement; beliefs: HTMLElement; scores: HTMLElement }
  >();
  let scene: Scene | undefined;
  timelineOf(live).subscribe((timeline) => {
    if (scene !== timeline.scene) {
      scene = timeline.scene;
      for (const { plot } of charts.values()) plot.destroy();
      for (const made of [charts, blocks]) made.clear();
      fill(body);
    }
    const readings = Object.entries(timeline.reading.teams);
    element.hidden = readings.length === 0;
    for (const [team, reading] of readings) {
      const block = blocks.get(team) ?? { head: h('h3'), beliefs: h('div'), scores: h('div') };
      if (!blocks.has(team)) body.append(h('div.team', {}, Object.values(block)));
      blocks.set(team, block);
      fill(block.head, team, ' ', h('span.chip', {}, reading.strategy));
      fill(
        block.scores,
        scoresOf('Expected payoff of each strategy', reading.expected),
        scoresOf('How well each policy has done', reading.scores),
      );
      for (const [rival, belief] of Object.entries(reading.beliefs)) {
        const key = JSON.stringify([team, rival]);
        const strategies = Object.keys(belief);
        let chart = charts.get(key);
        if (chart?.strategies !== strategies.join()) {
          chart?.plot.destroy();
          chart?.element.remove();
          charts.set(key, (chart = beliefChart(live, team, rival, strategies)));
          block.beliefs.append(chart.element);
        }
        chart.show(timeline);
      }
    }
  });
  return element;
}

function scoresOf(title: string, scores: TeamReading['scores']): Child {
  const entries = Object.entries(scores).sort((a, b) => b[1].mean - a[1].mean);
  const means = entries.map(([, { mean }]) => mean);
  const [low, high] = [Math.min(0, ...means), Math.max(0, ...means)];
  const bars = entries.slice(0, MAX_BARS).map(([name, { mean, error }]) => {
    const text =
      error === undefined
        ? fixed(mean, 2)
        : `${formatValue(+mean.toPrecision(2))} ± ${formatValue(+error.toPrecision(1))}`;
    return bar(name, (mean - low) / (high - low) || 0, text, 'grey');
  });
  return bars.length > 0 && [h('h4', {}, title), h('div.bars', {}, bars)];
}

/** The belief as stacked bands, under a strip in the colour of what the rival really played. */
function beliefChart(live: Live, team: string, rival: string, strategies: string[]): BeliefChart {
  const colourOf = (strategy: string): Colour => {
    const nth = strategies.filter((name) => name !== 'unknown').indexOf(strategy);
    return nth < 0 ? 'grey' : (HUES[nth] ?? `oklch(0.6 0.1 ${nth * 137})`);
  };
  const beliefIn = ({ teams }: Sample) => teams[team]?.beliefs[rival] ?? {};
  const truthIn = ({ teams }: Sample): string | undefined => teams[rival]?.strategy;
  let samples: readonly Sample[] = [];

  const drawTruth = (plot: uPlot): void => {
    const { ctx, bbox } = plot;
    const x = (i: number): number =>
      Math.round(plot.valToPos(samples[Math.min(i, samples.length - 1)].time, 'x', true));
    const [top, height] = [2 * devicePixelRatio, 9 * devicePixelRatio];
    samples.forEach((sample, i) => {
      const truth = truthIn(sample);
      ctx.fillStyle = paint(colourOf(truth ?? ''));
      if (truth !== undefined) ctx.fillRect(x(i), top, x(i + 1) - x(i), height);
    });
    if (!samples.some(truthIn)) return;
    const font = `${10 * devicePixelRatio}px ${FONT}`;
    ctx.save();
    Object.assign(ctx, {
      font,
      fillStyle: paint('faint'),
      textAlign: 'right',
      textBaseline: 'middle',
    });
    ctx.fillText('truth', bbox.left - 3 * devicePixelRatio, top + height / 2);
    ctx.restore();
  };
  const plot = new Plot(live, {
    name: `${team}'s belief about ${rival}`,
    unit: '%',
    legend: strategies.map((name) => ({ name, sample: 'square', colours: [colourOf(name)] })),
    height: 124,
    range: [0, 1],
    above: { height: 19, draw: drawTruth },
    series: strategies.map((name) => ({ fill: () => paint(colourOf(name)), width: 0 })),
  });
  const bars = h('div');
  const caption = h('figcaption', {}, h('h4', {}, `Belief about ${rival}`), plot.saveButton);
  return {
    strategies: strategies.join(),
    element: h('figure.chart', {}, caption, plot.element, bars),
    plot,
    show: (timeline) => {
      ({ samples } = timeline);
      // Each band is drawn over the one before it, so it reaches up to the sum of those from it on.
      const bands = strategies.map(() => [] as (number | null)[]);
      for (const belief of samples.map(beliefIn))
        for (let i = strategies.length - 1, sum = 0; i >= 0; i--)
          bands[i].push(strategies[i] in belief ? (sum += belief[strategies[i]]) : null);
      plot.show(timeline, bands);
      const [belief, truth] = [beliefIn(timeline.reading), truthIn(timeline.reading)];
      const possible = strategies.filter((name) => name !== 'unknown' || belief[name] > 0);
      const likeliest = possible.toSorted((a, b) => belief[b] - belief[a]).slice(0, 7);
      const shown = strategies.filter((name) => likeliest.includes(name) || name === truth);
      fill(
        bars,
        shown.map((name) => {
          const label = [
            swatch(colourOf(name)),
            name === truth ? h('strong', { title: 'The truth' }, `${name}\u00a0✓`) : name,
          ];
          return bar(label, belief[name], `${Math.round(100 * belief[name])}%`, colourOf(name));
        }),
      );
    },
  };
}
