/** What a team remembers of one match. */
import { fail, show, suggest } from '../../base/errors.js';
import { mapperOf, type StateMapping } from '../inference/library/state-mapping.js';
import type { Sighting } from '../inference/sighting.js';
import type { TeamView } from '../team/team-state.js';
import type { Steps } from './find-strategies.js';

/** One tick in which the team saw something. */
export interface Note {
  readonly tick: number;
  /** The team's own strategy. */
  readonly ours: string;
  /** The state of each agent that it saw. */
  readonly seen: Readonly<Record<string, string>>;
}

/** One match: its result, and the ticks in which the team saw something. */
export interface MatchNotes {
  readonly result: number;
  readonly notes: readonly Note[];
}

/** Reads the team's own view of each tick, which holds nothing of a rival but what was reported. */
export function notesOf(
  views: Iterable<TeamView | undefined>,
  mapping: StateMapping,
  rival: string | undefined,
): Note[] {
  const stateOf = mapperOf(mapping);
  const latest = new Map<string, Sighting>();
  const notes = new Map<number, Note & { seen: Record<string, string> }>();
  for (const view of checkViews(views)) {
    const names = Object.keys(view.rivals);
    if (names.length === 0) continue;
    const name = rival ?? (names.length === 1 ? names[0] : '');
    if (!names.includes(name))
      fail(
        `Give scouting() the "rival" to learn, one that the team watches. ${suggest(name, names)}`,
      );
    for (const [agent, sighting] of Object.entries(view.rivals[name].seen ?? {})) {
      const { tick = 0 } = sighting;
      const before = latest.get(agent);
      if (before && tick <= (before.tick ?? 0)) continue;
      latest.set(agent, sighting);
      const state = stateOf(sighting, before);
      if (state === undefined) continue;
      const note = notes.get(tick) ?? { tick, ours: view.strategy, seen: {} };
      notes.set(tick, note);
      note.seen[agent] = String(state);
    }
  }
  return [...notes.values()].sort((a, b) => a.tick - b.tick);
}

const KEEP = "Subscribe to world$ before the run, and keep each tick's team.get(snapshot).";

/** The views in which the team had formed. Throws unless they are those of one match, and of a team that watches. */
function checkViews(views: Iterable<TeamView | undefined>): TeamView[] {
  if (!(Symbol.iterator in Object(views)))
    fail(`after() needs a list of views, not ${show(views)}. ${KEEP}`);
  const formed = [...views].filter((view) => view !== undefined);
  for (const view of formed)
    if (!view?.rivals) fail(`after() was given ${show(view)} as a view of the team. ${KEEP}`);
  if (formed.length === 0) fail(`after() was given no view of the team. ${KEEP}`);
  // A team's engines begin in its second tick, so only the first view of a match has no rivals.
  const watching = formed.map(({ rivals }) => Object.keys(rivals).length > 0);
  const start = watching.indexOf(true);
  if (start < 0 && formed.length > 1)
    fail('The team watched no rival. Give it inference: { [rival]: scout.inference }.');
  if (start === 0 && formed.length === 1)
    fail(`after() was given only one view of the match. ${KEEP}`);
  if (start >= 0 && watching.includes(false, start))
    fail('after() was given the views of several matches. Start a new list for each match.');
  return formed;
}

/** The moves that were seen at each of a match's notes. */
export function stepsIn({ notes }: MatchNotes): Steps {
  const latest = new Map<string, string>();
  return notes.map(({ seen }) =>
    Object.entries(seen).flatMap(([agent, to]) => {
      const from = latest.get(agent);
      latest.set(agent, to);
      return from === undefined ? [] : [[from, to] as const];
    }),
  );
}
