import type { Random } from '../../../../base/random.js';
import type { LabelledRow } from '../../sighting.js';
import { rankOn, valueAt } from '../numerics/quantile-grid.js';
import type { Episode } from '../observation/episodes.js';
import { noTraces, Observer } from '../observation/observer.js';
import type { Encoding } from './encoding.js';
import type { RunningFeatures } from './running-features.js';
import type { Tokeniser, Tokens } from './tokens.js';

/** A point in an episode at which the learner is trained and tested. */
export interface TrainingMoment {
  /** How many observations came before it. */
  readonly seen: number;
  readonly elapsed: number;
  readonly features: Float32Array;
}

/** An episode in the compact form that training reads again and again. */
export interface EncodedEpisode {
  readonly tokens: Tokens;
  /** For each observation: its ticks since the start, its phase, its slot and its agent's number. */
  readonly ticks: number[];
  readonly phases: number[];
  readonly slots: number[];
  readonly agents: number[];
  /** Each agent's `policy` label, if it has one. */
  readonly policies: (string | undefined)[];
  readonly moments: TrainingMoment[];
}

const MOMENTS = 16;

/**
 * Plays an episode to the observer, and keeps its tokens, and its features at about `MOMENTS` times
 * drawn across a usual match.
 */
export function encodeEpisode(
  { frames }: Episode,
  encoding: Encoding,
  tokeniser: Tokeniser,
  summary: RunningFeatures,
  random: Random,
): EncodedEpisode {
  const observer = new Observer(encoding.reading);
  const traces = noTraces(encoding.reading);
  const most = tokeniser.width * frames.reduce((sum, { sightings }) => sum + sightings.length, 0);
  const tokens = { ids: new Int32Array(most), weights: new Float32Array(most) };
  const encoded: EncodedEpisode = {
    tokens,
    ticks: [],
    phases: [],
    slots: [],
    agents: [],
    policies: [],
    moments: [],
  };
  const { ticks, phases, slots, agents, policies, moments } = encoded;
  const due = Array.from({ length: MOMENTS }, (_, k) =>
    valueAt(encoding.clock, (k + random.next()) / MOMENTS),
  ).reverse();
  due.push(0);
  const sums = summary.blank();
  const keep = (elapsed: number): void => {
    const last = moments.at(-1);
    if (last?.seen !== ticks.length || (encoding.silences && last.elapsed < elapsed))
      moments.push({ seen: ticks.length, elapsed, features: summary.features(sums, elapsed) });
  };
  const occupants: number[] = [];
  let start: number | undefined;
  for (const [f, frame] of frames.entries()) {
    const observations = observer.observe(traces, frame);
    if (observations.length === 0) continue;
    const elapsed = frame.tick - (start ??= frame.tick);
    while (due[due.length - 1] < elapsed) keep(due.pop() as number);
    const own = tokeniser.tokenise(observations);
    tokens.ids.set(own.ids, ticks.length * tokeniser.width);
    tokens.weights.set(own.weights, ticks.length * tokeniser.width);
    summary.add(sums, elapsed, summary.entryOf(observations, own));
    const phase = rankOn(encoding.clock, elapsed);
    for (const { slot, fresh, seen } of observations) {
      if (fresh) occupants[slot] = policies.push((seen as LabelledRow).policy) - 1;
      ticks.push(elapsed);
      phases.push(phase);
      slots.push(slot);
      agents.push(slot < 0 ? -1 : occupants[slot]);
    }
    // A long match may be decided before its first moment, so its opening has more, at frames 2, 4, 8…
    if (phase < 1 / MOMENTS && (f & (f + 1)) === 0) keep(elapsed);
  }
  if (start === undefined) return encoded;
  keep(ticks[ticks.length - 1]);
  if (encoding.silences) for (const elapsed of due.reverse()) keep(elapsed);
  return encoded;
}
