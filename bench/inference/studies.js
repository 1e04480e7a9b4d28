// How well the matchers infer, on random libraries of 20 strategies for five agents.
import { Random } from 'pincer';
import { discover } from 'pincer/strategy';
import {
  beliefsOf,
  drifting,
  holding,
  play,
  randomLibrary,
  randomTable,
  stateAfter,
} from './synthetic.js';

const SHAPE = { policies: 8, strategies: 20, agents: 5 };

/** Runs `trial` on each of `matches` seeds, with a new library and a strategy drawn from it. */
function trials({ seed, matches }, name, trial) {
  return Array.from({ length: matches }, (_, i) => {
    const random = new Random(seed, `${name} ${i}`);
    const library = randomLibrary(random, SHAPE);
    return trial(random, library, random.shuffled(Object.keys(library.strategies)));
  });
}

const share = (items, test) => items.filter(test).length / items.length;

/** The sightings after which the likeliest strategy is the true one in 95% of matches. */
export function sightingsNeeded(make, study, { seen = 1, noise = 0, ticks = 60 } = {}) {
  const runs = trials(study, 'accuracy', (random, library, [truth]) => {
    const frames = play(random, library, { ticks, plan: holding(truth), seen, noise });
    return beliefsOf(make({ ...library, noise }), frames).map(({ best }) => best === truth);
  });
  const tick = runs[0].findIndex((_, t) => share(runs, (right) => right[t]) >= 0.95);
  return tick < 0 ? Infinity : (tick + 1) * seen * SHAPE.agents;
}

/** The ticks from a switch until the new strategy is believed at 90%, and false switches before it. */
export function switchDelays(make, study, { at = 100, after = 150 } = {}) {
  return trials(study, 'switch', (random, library, [first, second]) => {
    const plan = (tick) => ({ 0: first, [at]: second })[tick];
    const beliefs = beliefsOf(make(library), play(random, library, { ticks: at + after, plan }));
    const sure = beliefs.map(({ best, confidence }) => (confidence >= 0.9 ? best : undefined));
    const delay = sure.slice(at).indexOf(second);
    const misled = sure.slice(0, at).some((best) => best && best !== first);
    return { delay: delay < 0 ? after : delay + 1, misled };
  });
}

/**
 * The gap between confidence and accuracy, in ten bins of confidence, on teams that switch as the
 * library says: its mean over all beliefs, and its worst bin of 500 or more.
 */
export function calibration(make, study, { seen = 1, noise = 0, ticks = 100 } = {}) {
  const bins = Array.from({ length: 10 }, () => ({ count: 0, excess: 0 }));
  trials(study, 'calibration', (random, library) => {
    const frames = play(random, library, {
      ticks,
      plan: drifting(random, library, 0.01),
      seen,
      noise,
    });
    beliefsOf(make({ ...library, noise }), frames).forEach(({ best, confidence }, tick) => {
      const bin = bins[Math.min(9, Math.floor(10 * confidence))];
      bin.count++;
      bin.excess += confidence - (best === frames[tick].strategy);
    });
  });
  const full = bins.filter(({ count }) => count >= 500);
  return {
    mean: bins.reduce((sum, { excess }) => sum + Math.abs(excess), 0) / (study.matches * ticks),
    worst: Math.max(...full.map(({ count, excess }) => Math.abs(excess) / count)),
  };
}

/**
 * One strategy is left out of the library; `newPolicies` of its roles may be new too. Gives how
 * often `unknown` leads at the end, how often it ever reaches 90% for a known strategy, and how
 * often the one left out leads in a second match, once discovered in the first.
 */
export function leftOut(make, study, { newPolicies = 0, seen = 1, ticks = 150 } = {}) {
  const runs = trials(study, 'left out', (random, whole, [missing, known]) => {
    const { [missing]: roles, ...strategies } = whole.strategies;
    const library = { ...whole, strategies };
    const truth = {
      policies: { ...whole.policies, secret: randomTable(random, 12) },
      strategies: {
        ...strategies,
        [missing]: roles.map((role, i) => (i < newPolicies ? 'secret' : role)),
      },
    };
    const match = (strategy) => play(random, truth, { ticks, plan: holding(strategy), seen });
    const matcher = make(library);
    const state = stateAfter(matcher, match(missing));
    const wiser = make(discover(matcher, state, 'found'));
    const usual = beliefsOf(matcher, match(known));
    return {
      flagged: matcher.belief(state).best === 'unknown',
      alarm: usual.at(-1).best === 'unknown' || usual.some(({ belief }) => belief.unknown >= 0.9),
      recognised: wiser.belief(stateAfter(wiser, match(missing))).best === 'found',
    };
  });
  return Object.fromEntries(
    Object.keys(runs[0]).map((key) => [key, share(runs, (run) => run[key])]),
  );
}
