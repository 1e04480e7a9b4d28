import { readFileSync } from 'node:fs';
import { loadLibrary } from 'pincer/strategy';

export const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');
export const playbook = loadLibrary(sample('library.json'));

const STATES = { h: 'home', m: 'mid' };

/** Frames from a string for each agent: h is home, m is mid, and - is unseen. */
export const framesFrom = (tracks) =>
  Array.from(Object.values(tracks)[0], (_, tick) => ({
    tick,
    sightings: Object.entries(tracks).flatMap(([agent, track]) =>
      track[tick] === '-' ? [] : [{ agent, state: STATES[track[tick]] }],
    ),
  }));

export const rushing = framesFrom({ ann: 'hmmmmhmm', bo: 'hm-mmmmm', cy: 'hhhhmhhh' });
