/** How the players choose what to do. Each decides on a plan: a task, and a place to head for. */
import { memory, number, state, vec, type Vec2 } from 'pincer';
import { dynamics } from 'pincer/dynamical';
import { equations, formula } from 'pincer/equations';
import { BASES, player, ROUND, USER, type Player } from './field.js';

export interface Plan {
  task: Player['task'];
  target: Vec2 | undefined;
}

/** How much a cognitive player likes each player, by id, from −10 to 10. */
export const affinities = memory<readonly number[]>('affinities', []);
/** What the cognitive players have done since the tally was last cleared. */
export const tally = state('tally', { turnsAsIt: 0, secondsAsIt: 0, runs: 0, bases: 0 });

const user = (self: Player) => self.world.find(player, USER) ?? self;
const isFairGame = ({ it, safeUntil, world }: Player) => !it && safeUntil <= world.time;
const nearestIt = (self: Player) => self.nearest(player, { where: { it: true } });

/** The player that is not It whom `self` likes most, or for a `sign` of −1 least. */
function favourite(self: Player, sign: 1 | -1): Player {
  const liking = affinities.get(self);
  const others = self.near(player, { where: { it: false } });
  return others.reduce((a, b) => (sign * liking[b.id] > sign * liking[a.id] ? b : a));
}

/** Runs from base to base, and stops on each to catch its breath. */
const runBases = (self: Player): Plan => ({
  task: 'runBases',
  target: self.onBase > 0 && self.onBase < self.rest ? self.position : BASES[self.base],
});

/** An It chases the user or the nearest player, until it is bored. It leans toward the user. */
export const hunt = dynamics('hunt', player, {
  activations: { iUser: 0, iAgent: 2 },
  coefficients: { bias: 0.5, company: 6 },
  inputs: {
    userIsOpen: (self) => isFairGame(user(self)),
    userIsChased: (self) => self.count(player, { where: { it: true, task: 'chaseUser' } }) > 0,
  },
  flow: equations(`
    iUser'  = userIsOpen ? 0.5 * (bias + company * userIsChased - iUser) : -10 - iUser
    iAgent' = 0.5 * (1 - iAgent)
  `),
  modes: {
    chaseAgent: {
      intention: 'iAgent',
      boredom: 0.05,
      do: (self): Plan => ({
        task: 'chaseAgent',
        target: self.nearest(player, { where: isFairGame })?.position,
      }),
    },
    chaseUser: {
      intention: 'iUser',
      boredom: 0.3,
      do: (self): Plan => ({ task: 'chaseUser', target: user(self).position }),
    },
  },
});

/** A simple player runs the bases, unless it is It. */
export const simple = (self: Player): Plan | undefined =>
  self.it ? hunt(self, null) : runBases(self);

/** A cognitive player. Names that begin with b, d and i are its beliefs, desires and intentions. */
export const mind = dynamics('mind', player, {
  activations: {
    bAmIt: 0,
    bMitten: 0,
    dRun: 5,
    dTag: 2,
    iReady: 9,
    iRun: 6,
    iProtect: 0,
    iMitten: -6,
  },
  coefficients: { e1: 0.01, e2: 0.01, e3: 0.02, tedium: number(0.06, { min: 0 }) },
  inputs: { itIsNear: (self) => self.count(player, { within: 6, where: { it: true } }) > 0 },
  flow: equations(`
    bAmIt'    = 10 * it - bAmIt
    bMitten'  = 0.5 * (10 * mittenLost - bMitten)
    dRun'     = -0.02 * bAmIt + 0.02 * iRun + 0.1 * (5 - dRun)
    hurry     = mod(t, ${ROUND}) / ${ROUND}   # time presses toward the end of each round
    dTag'     = 0.1 * (4 * hurry + 3 * itIsNear - dTag)
    iRun'     = -e1 * bAmIt - e2 * dTag + e3 * iRun + 0.08 * (dRun + 2 - iRun)
    iReady'   = 0.02 * (2 + dTag - iReady)
    iProtect' = 0.04 * (4 - iProtect) - 0.01 * bMitten
    iMitten'  = 0.02 * (1.6 * bMitten - 6 - iMitten)
  `),
  multiplier: formula('pcm(turning, gap, 0.5, 0.3)'),
  margin: 2,
  to: { chase: formula('it') },
  modes: {
    runBases: {
      intention: 'iRun',
      boredom: formula('tedium'),
      do: runBases,
      enter: (self) => (self.bases = 0),
      exit: (self) =>
        tally.update((sum) => {
          sum.runs++;
          sum.bases += self.bases;
        }),
    },
    getMitten: {
      intention: 'iMitten',
      done: formula('not mittenLost'),
      do: (self): Plan => ({ task: 'getMitten', target: self.mitten }),
    },
    protect: {
      intention: 'iProtect',
      done: formula('elapsed > 10'),
      do: (self): Plan => {
        const friend = favourite(self, 1);
        const threat = vec.subtract(nearestIt(self)?.position ?? self.position, friend.position);
        return { task: 'protect', target: vec.add(friend.position, vec.limit(threat, 1.5)) };
      },
    },
    readyToTag: {
      intention: 'iReady',
      boredom: 0.02,
      do: (self): Plan => ({ task: 'readyToTag', target: nearestIt(self)?.position }),
    },
    chase: {
      to: { next: { when: formula('not it'), reset: equations('iReady = -10') } },
      do: (self, input, { elapsed }): Plan | undefined =>
        elapsed < 10 && (self.task === 'readyToTag' || self.task === 'chaseAdversary')
          ? { task: 'chaseAdversary', target: favourite(self, -1).position }
          : hunt(self, input),
      exit: (_self, _input, { elapsed }) =>
        tally.update((sum) => {
          sum.turnsAsIt++;
          sum.secondsAsIt += elapsed;
        }),
    },
  },
  measures: {
    secondsAsIt: { leaving: 'chase', value: formula('elapsed') },
    basesPerRun: { leaving: 'runBases', value: formula('bases') },
  },
});
