import { fail, show } from '../../../../base/errors.js';
import { groupBy } from '../../../../base/groups.js';
import { agentOf, byTeam, teamKey, titleOf, type Frame, type LabelledRow } from '../../sighting.js';

/** One team's time under one strategy. */
export interface Episode {
  readonly strategy: string;
  /** The episodes of one match share this number, and are held out together. */
  readonly match: number;
  readonly frames: readonly Frame<LabelledRow>[];
}

const TELL_APART = 'Tell teams and matches apart with "team" and "match".';
/** A label that changes more often than this, and at more than this share of ticks, is a mistake, and not a team that switches. */
const [FEW_CHANGES, MAX_CHANGES] = [10, 0.25];

/** Compares names by code unit, which is the same in every locale. */
export const inOrder = (a: string, b: string): number => (a < b ? -1 : +(a > b));

/** An episode's sightings, in order of tick. */
export const rowsOf = ({ frames }: Episode): LabelledRow[] =>
  frames.flatMap(({ sightings }) => sightings);

/** Each team's frames in each match, in an order that does not depend on that of the rows. */
export function tracksOf(rows: Iterable<LabelledRow>): Episode[] {
  const tracks = byTeam(rows).sort(([a], [b]) => inOrder(`${teamKey(a)}`, `${teamKey(b)}`));
  const matches = new Map<unknown, number>();
  return tracks.map((track) => {
    const key = track[0].match ?? teamKey(track[0]);
    if (!matches.has(key)) matches.set(key, matches.size);
    const frames = Array.from(
      groupBy(track, ({ tick }) => tick),
      ([tick, sightings]) => ({
        tick,
        sightings: sightings.sort((a, b) => inOrder(agentOf(a), agentOf(b))),
      }),
    );
    return { strategy: '', match: matches.get(key) as number, frames };
  });
}

/**
 * Cuts tracks where their label changes. A label holds until the next, so it need stand on one row
 * only. In a track that has only `policy` labels, each line-up is a strategy.
 */
export function episodesOf(rows: Iterable<LabelledRow>): Episode[] {
  const tracks = tracksOf(rows);
  if (tracks.length === 0) fail('There are no rows to learn from.');
  return tracks.flatMap(({ match, frames }) => {
    let labels = frames.map(labelOf);
    if (labels.every((label) => label === undefined)) labels = lineupsOf(frames);
    else checkChanges(labels, frames[0].sightings[0]);
    const strategy = labels.find((label) => label !== undefined) ?? refuse(frames[0].sightings[0]);
    const episodes = [{ match, strategy, frames: [] as Frame<LabelledRow>[] }];
    for (const [i, frame] of frames.entries()) {
      const last = episodes[episodes.length - 1];
      if ((labels[i] ?? last.strategy) === last.strategy) last.frames.push(frame);
      else episodes.push({ match, strategy: labels[i] as string, frames: [frame] });
    }
    return episodes;
  });
}

/** Numbers the matches strategy by strategy, so that every nth of them is a stratified fold. */
export function renumbered(episodes: readonly Episode[]): number[] {
  const numbers = new Map<number, number>();
  const sorted = episodes.toSorted((a, b) => inOrder(a.strategy, b.strategy));
  for (const { match } of sorted) if (!numbers.has(match)) numbers.set(match, numbers.size);
  return episodes.map(({ match }) => numbers.get(match) as number);
}

function labelOf({ tick, sightings }: Frame<LabelledRow>): string | undefined {
  let found: string | undefined;
  for (const { strategy = '' } of sightings) {
    if (strategy === '' || strategy === null) continue;
    if (found !== undefined && found !== `${strategy}`)
      fail(
        `At tick ${tick}, one team is labelled both ${show(found)} and ${show(strategy)}. ` +
          TELL_APART,
      );
    found = `${strategy}`;
  }
  return found;
}

/**
 * Refuses a label that keeps changing. Where matches with irregular times were mixed in one track,
 * no two rows clash, so that is the only sign.
 */
function checkChanges(labels: readonly (string | undefined)[], row: LabelledRow): void {
  const given = labels.filter((label) => label !== undefined);
  const changes = given.filter((label, i) => i > 0 && label !== given[i - 1]).length;
  if (changes > Math.max(FEW_CHANGES, MAX_CHANGES * labels.length))
    fail(
      `The label of ${titleOf(row) || 'the one match'} changes at ${changes} of its ${labels.length} ticks, as if several were run together. ${TELL_APART}`,
    );
}

/** The line-up's name at the start of each stretch in which no agent changes its policy. */
function lineupsOf(frames: readonly Frame<LabelledRow>[]): (string | undefined)[] {
  const names = new Array<string | undefined>(frames.length).fill(undefined);
  const policies = new Map<unknown, string>();
  let start = 0;
  for (const [i, { sightings }] of frames.entries())
    for (const { agent, policy } of sightings) {
      if (!policy || policies.get(agent) === policy) continue;
      if (policies.has(agent)) start = i;
      names[start] = [...policies.set(agent, policy).values()].sort().join('+');
    }
  return names;
}

const refuse = (row: LabelledRow): never =>
  fail(
    `No row of ${titleOf(row) || 'the tracks'} has a "strategy" or "policy" label. Label it, or leave it out.`,
  );
