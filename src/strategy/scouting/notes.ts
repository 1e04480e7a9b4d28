/** What a team remembers of one match. */
import { fail, show, suggest } from '../../base/errors.js';
import type { Library } from '../inference/library.js';
import { mapperOf } from '../inference/mapping.js';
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

export interface MatchNotes {
  readonly result: number;
  readonly notes: readonly Note[];
}

export type Mapping = Pick<Library, 'stateOf' | 'places' | 'cell' | 'sectors'>;

/** Reads the team's own view of each tick, which holds nothing of a rival but what was reported. */
export function notesOf(
  views: Iterable<TeamView | undefined>,
  mapping: Mapping,
  rival: string | undefined,
): Note[] {
  const stateOf = mapperOf(mapping);
  const latest = new Map<string, Sighting>();
  const notes = new Map<number, Note & { seen: Record<string, string> }>();
  const formed = [...views].filter((view) => view !== undefined);
  if (formed.length === 0)
    fail(
      "after() was given no view of the team. Subscribe to world$ before the run, and keep each tick's.",
    );
  for (const view of formed) {
    if (!view?.rivals)
      fail(`Give what team.get(snapshot) returned in each tick, not ${show(view)}.`);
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
