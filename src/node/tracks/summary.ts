import { from, map } from 'rxjs';
import { UNKNOWN, type Belief, type Evidence } from '../../strategy/inference/belief.js';
import { noticeSwitches } from '../../strategy/inference/operators.js';
import { titleOf } from '../../strategy/inference/sighting.js';
import type { FileRow } from '../../strategy/tracks/file-row.js';
import type { TrackPlayer } from './replay.js';

/** A probability such as `12.5%`. */
export const percent = (chance: number): string => `${(100 * chance).toFixed(1)}%`;

const likeliest = (chances: Readonly<Record<string, number>>): string =>
  Object.entries(chances)
    .sort(([, a], [, b]) => b - a)
    .filter(([, chance], rank) => rank < 2 || (rank < 5 && chance >= 0.001))
    .map(([name, chance]) => `${name} ${percent(chance)}`)
    .join(', ');

/** One piece of evidence, as a line for a person. */
export const inWords = ({ about, favours, over, weight }: Evidence): string =>
  `for ${favours} over ${over} (${weight.toFixed(1)}): ${about}`;

const reasons = ({ evidence = [] }: Belief): string[] =>
  evidence.map((one) => `    ${inWords(one)}`);

/**
 * For a person: the beliefs about one team at `ticks`; or else when each strategy was recognised, and
 * the last belief.
 */
export async function summary(
  replay: TrackPlayer,
  track: readonly FileRow[],
  ticks?: readonly number[],
  evidence = false,
): Promise<string> {
  const title = titleOf(track[0]);
  const lines = [
    `${title && `${title}: `}${track.length} sightings, ticks ${track[0].tick} to ${track[track.length - 1].tick}`,
  ];
  if (ticks) {
    for (const moment of replay.states(track, ticks)) {
      const belief = replay.belief(track, moment, evidence);
      lines.push(`  tick ${belief.tick}: ${likeliest(belief.belief)}`, ...reasons(belief));
    }
    return lines.join('\n');
  }
  let end!: Parameters<TrackPlayer['belief']>[1];
  await from(replay.states(track))
    .pipe(
      map((moment) => replay.belief(track, (end = moment))),
      noticeSwitches(),
    )
    .forEach(({ tick, from: before, to, confidence, since }) => {
      // A learned matcher dates the leading known strategy, and not the start of its doubt.
      const isUndated = to === UNKNOWN && before !== null && replay.matcher.name === 'learned';
      lines.push(
        `  tick ${tick}: ${to} (${percent(confidence)})${isUndated ? '' : `, since about tick ${since}`}`,
      );
    });
  const last = replay.belief(track, end, evidence);
  const agents = Object.entries(last.policies).map(([agent, policies]) => {
    const novelty = last.novelty[agent];
    return `    ${agent}: ${novelty > 0.5 ? `a new policy ${percent(novelty)}` : likeliest(policies)}`;
  });
  return [
    ...lines,
    `  at the end: ${likeliest(last.belief)}`,
    ...agents,
    ...(evidence ? ['  evidence:'] : []),
    ...reasons(last),
  ].join('\n');
}
