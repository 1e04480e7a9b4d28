import { fail } from '../../../../base/errors.js';
import type { Random } from '../../../../base/random.js';
import { quantile } from '../../../../base/statistics/quantile.js';
import { quantileGrid, rankOn } from '../numerics/quantile-grid.js';
import { rowsOf, type Episode } from '../observation/episodes.js';
import { inferSchema } from '../observation/infer-schema.js';
import type { Observation } from '../observation/observation.js';
import { noTraces, Observer } from '../observation/observer.js';
import { fieldsRead, type TrackSchema } from '../observation/schema.js';
import { vocabularyOf, type TokenVocabulary } from './tokens.js';

/** All that is learned of tracks before their labels are looked at. */
export interface Encoding {
  readonly reading: TrackSchema;
  readonly vocabulary: TokenVocabulary;
  /** The quantile grid of the ticks since a match's start. A tick's rank on it is its phase. */
  readonly clock: readonly number[];
  /** The quantile grid of the number of sightings so far. A rank on it is a match's progress. */
  readonly progress: readonly number[];
  /** The ticks within which nearly all sightings come. */
  readonly horizon: number;
  /** Whether sightings come when something happens, so that their absence is evidence. */
  readonly silences: boolean;
}

const SAMPLE = 40_000;

/** Learns the units, tokens and time scales of some tracks, without their labels. */
export function encodingOf(episodes: readonly Episode[], random: Random): Encoding {
  const rows = episodes.map(rowsOf);
  const reading = inferSchema(rows);
  if (fieldsRead(reading).length === 0)
    fail('There is nothing to learn from. Give sightings a position, state or event that varies.');
  const observer = new Observer(reading);
  const share = SAMPLE / rows.reduce((sum, { length }) => sum + length, 0);
  const sample: Observation[] = [];
  const [ticks, counts, waits]: number[][] = [[], [], []];
  for (const { frames } of episodes) {
    const traces = noTraces(reading);
    let count = 0;
    for (const [i, frame] of frames.entries()) {
      for (const observation of observer.observe(traces, frame))
        if (random.chance(share)) sample.push(observation);
      ticks.push(frame.tick - frames[0].tick);
      counts.push((count += frame.sightings.length));
      if (i > 0) waits.push(frame.tick - frames[i - 1].tick);
    }
  }
  const clock = quantileGrid(ticks, 0.995);
  const named = reading.states.length + reading.events.length > 0;
  return {
    reading,
    vocabulary: vocabularyOf(reading, sample, random),
    clock,
    progress: quantileGrid(counts, 0.995),
    horizon: clock[clock.length - 1] || reading.gap,
    silences: named && quantile(waits, 0.8) > 2 * quantile(waits, 0.2),
  };
}

/**
 * How far a match has gone after `seen` sightings, from 0 to 1. The root spreads out its opening,
 * where beliefs change most.
 */
export const stageOf = ({ progress }: Encoding, seen: number): number =>
  Math.sqrt(rankOn(progress, seen));
