import { fail, whole } from '../../../base/errors.js';
import { groups as grouped } from '../../../base/groups.js';
import { addScaled, average, dot, indexOfMax } from '../../../base/lists.js';
import { checkOptions } from '../../../base/options.js';
import { Random } from '../../../base/random.js';
import { whose, type TrackRow, type Whose } from '../sighting.js';
import { encodeEpisode, type EncodedEpisode } from './features/encoded-episode.js';
import { encodingOf } from './features/encoding.js';
import { PATH_SHAPE, RunningFeatures } from './features/running-features.js';
import { Tokeniser } from './features/tokens.js';
import { thinned } from './numerics/compact.js';
import { kMeans } from './numerics/k-means.js';
import { between } from './numerics/quantile-grid.js';
import { tracksOf } from './observation/episodes.js';
import { givenRows } from './observation/given-rows.js';

/** Matches that went alike: a candidate for a strategy. */
export interface MatchGroup {
  /** `group-1` is the largest. */
  readonly name: string;
  /** The most typical first. */
  readonly members: readonly Whose[];
  /** What sets it apart from the rest, in words. */
  readonly traits: readonly string[];
  /** The mean silhouette of its members: near 1 if it stands well apart, and near 0 if it does not. */
  readonly separation: number;
}

const MAX_GROUPS = 16;
const DIMENSIONS = 12;
const PHASES = 3;
const RESTARTS = 8;
/** A silhouette is taken against at most this many matches. */
const PEERS = 300;
/** What a feature's name has around the thing that it is about. */
const SUBJECT = /^the (mean|least|greatest|share of|first time of) | (lately|now|at the start)$/g;

/**
 * Groups unlabelled matches by k-means, on the principal components of what was seen in each phase.
 * Without `groups`, their number is the one with the best mean silhouette.
 *
 * @example for (const { name, members, traits } of groupMatches(rows)) console.log(name, traits);
 */
export function groupMatches<Row extends TrackRow>(
  rows: Iterable<Row>,
  options: { groups?: number } = {},
): MatchGroup[] {
  checkOptions(options, 'groupMatches()', {
    groups: (count: number, what) => whole(count, what, 2, 200),
  });
  const tracks = tracksOf(givenRows(rows, 'groupMatches()'));
  const needed = Math.max(4, options.groups ?? 0);
  if (tracks.length < needed)
    fail(
      `Grouping needs ${needed} matches or more, not ${tracks.length}. Tell them apart with "match".`,
    );
  const random = new Random('group');
  const encoding = encodingOf(tracks, random);
  const tokeniser = new Tokeniser(encoding.reading, encoding.vocabulary);
  const summary = new RunningFeatures(encoding, tokeniser);
  const encoded = tracks.map((track) => encodeEpisode(track, encoding, tokeniser, summary, random));
  const points = components(
    encoded.map((episode) => profileOf(episode, tokeniser)),
    random,
  );
  const most = Math.min(MAX_GROUPS, Math.floor(tracks.length / 2));
  const counts = options.groups
    ? [options.groups]
    : Array.from({ length: most - 1 }, (_, k) => k + 2);
  const trials = counts.map((count) => {
    const tries = Array.from({ length: RESTARTS }, () => kMeans(points, count, 30, random));
    const { owners } = tries.reduce((a, b) => (b.error < a.error ? b : a));
    return { owners, silhouettes: silhouettesOf(points, owners, count) };
  });
  const { owners, silhouettes } =
    trials[indexOfMax(trials.map((trial) => average(trial.silhouettes)))];
  const ends = encoded.map(
    ({ moments }) => moments.at(-1)?.features ?? new Float32Array(summary.names.length),
  );
  return grouped(tracks.keys(), (t) => owners[t])
    .sort((a, b) => b.length - a.length)
    .map((members, g) => ({
      name: `group-${g + 1}`,
      members: members
        .sort((a, b) => silhouettes[b] - silhouettes[a])
        .map((t) => whose(tracks[t].frames[0].sightings[0])),
      traits: traitsOf(ends, members, summary.names),
      separation: average(members.map((t) => silhouettes[t])),
    }));
}

function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((part) => part / length);
}

/** The roots of the tokens' shares in each phase, between which distances are Hellinger's. */
function profileOf(
  { tokens, phases }: EncodedEpisode,
  { width, channelOf }: Tokeniser,
): Float32Array {
  const shares = new Float32Array(channelOf.length * PHASES);
  for (const [i, phase] of phases.entries()) {
    const [knot, part] = between(phase, PHASES);
    for (let cell = i * width; cell < (i + 1) * width; cell++) {
      const at = tokens.ids[cell] * PHASES + knot;
      shares[at] += (1 - part) * tokens.weights[cell];
      shares[at + 1] += part * tokens.weights[cell];
    }
  }
  return unit(shares.map(Math.sqrt));
}

/** Each profile's direction among the first principal components, found by subspace iteration. */
function components(profiles: readonly Float32Array[], random: Random): Float32Array[] {
  const mean = new Float32Array(profiles[0].length);
  for (const profile of profiles) addScaled(mean, profile, 1 / profiles.length);
  for (const profile of profiles) addScaled(profile, mean, -1);
  const count = Math.min(DIMENSIONS, mean.length, Math.ceil(Math.sqrt(profiles.length)));
  const axes: Float32Array[] = Array.from({ length: count }, () => mean.map(() => random.normal()));
  for (let round = 0; round < 6; round++)
    for (const [k, axis] of axes.entries()) {
      const next = new Float32Array(mean.length);
      for (const profile of profiles) addScaled(next, profile, dot(profile, axis));
      for (const earlier of axes.slice(0, k)) addScaled(next, earlier, -dot(next, earlier));
      axes[k] = unit(next);
    }
  return profiles.map((profile) => unit(Float32Array.from(axes, (axis) => dot(profile, axis))));
}

function silhouettesOf(
  points: readonly Float32Array[],
  owners: Int32Array,
  count: number,
): number[] {
  const peers = thinned([...points.keys()], PEERS);
  return points.map((point, i) => {
    const [sums, sizes] = [new Float64Array(count), new Float64Array(count)];
    for (const peer of peers) {
      if (peer === i) continue;
      sums[owners[peer]] += Math.sqrt(Math.max(0, 2 - 2 * dot(point, points[peer])));
      sizes[owners[peer]]++;
    }
    const own = sums[owners[i]] / sizes[owners[i]];
    const other = Math.min(
      ...sums.map((sum, g) => (g === owners[i] || sizes[g] === 0 ? Infinity : sum / sizes[g])),
    );
    return (other - own) / Math.max(other, own) || 0;
  });
}

/** The features in which a group is furthest from all matches, in standard deviations. */
function traitsOf(
  ends: readonly Float32Array[],
  members: readonly number[],
  names: readonly string[],
): string[] {
  const shifts = names.map((_, f) => {
    const mean = average(ends.map((features) => features[f]));
    const variance = average(ends.map((features) => (features[f] - mean) * (features[f] - mean)));
    return (average(members.map((t) => ends[t][f])) - mean) / Math.sqrt(variance + 1e-9);
  });
  const ranked = [...names.keys()].sort((a, b) => Math.abs(shifts[b]) - Math.abs(shifts[a]));
  // Several features are about one thing, which is told once.
  return grouped(ranked, (f) => names[f].replace(SUBJECT, ''))
    .slice(0, 4)
    .map(([f]) => {
      if (names[f] === PATH_SHAPE) return `${PATH_SHAPE} is its own`;
      const words = names[f].startsWith('the first time')
        ? ['early', 'late or never']
        : ['low', 'high'];
      return `${names[f]} is ${words[+(shifts[f] > 0)]}`;
    });
}
