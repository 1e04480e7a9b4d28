import { kind, machine, nearest, oneOf, state, vec, vec2, weighted } from 'pincer';
import type { Agent, Decider, NeighbourData } from 'pincer';
import { follow, report, reward, type MovementDiagram } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { FAR, placeOf, POSTS, whereIs, type Lane, type Side } from './field.js';
import { policies, strangers, strategies, type Policy } from './playbook.js';

const [RANGE, TOP_SPEED, ACCURACY] = [25, 29, 0.9];
/** The share of its top speed at which a player wades through mud. */
const WADING = 0.08;
/** The share of a player's body that a shot can hit, in each posture. */
const EXPOSURE = { tucked: 0.04, peeking: 0.15, creeping: 0.4, running: 0.8 };

/** `post` is the bunker that a player is at or making for, and `pace` its speed on the way. */
export const player = kind('player', {
  position: vec2(),
  team: oneOf('blue', 'red'),
  post: oneOf(...POSTS),
  pace: 0,
  posture: oneOf('peeking', 'tucked', 'creeping', 'running'),
  carrying: false,
  boldness: 1,
});
export type Player = typeof player.values;

interface Match {
  /** Both teams can tell whose flag is gone, and whether the end game has begun. */
  carrying: Record<Side, boolean>;
  endGame: boolean;
  /** The muddy lanes, if any. Neither team is told. */
  mud?: Lane[];
}
export const match = state<Match>('match', {
  carrying: { blue: false, red: false },
  endGame: false,
});

interface Percept {
  foe: NeighbourData<Player> | undefined;
}
type Situation = Percept & { diagram: MovementDiagram };

/** A player's mind is a weighted machine, in which four states compete for each turn. */
const mind = machine<
  Player,
  Situation,
  Player['posture'],
  'move' | 'attack' | 'defend' | 'observe'
>('mind', {
  weights: ({ boldness, post }, { foe, diagram }) => ({
    move: diagram.moves[post].some(({ chance }) => chance > 0) ? boldness : 0,
    attack: foe ? boldness : 0,
    defend: foe ? 0.5 / boldness : 0,
    observe: foe ? 0.25 : 1,
  }),
  states: {
    move(self, { diagram }) {
      const { to, speed } = diagram.next(self.post, self.random) ?? { to: self.post, speed: 0 };
      const muddy = isMuddy(self.post, to);
      // Lost time counts against the policy that led here, and far more than a hit does.
      if (muddy) reward(self, -20);
      self.post = to;
      self.pace = muddy ? WADING : speed;
      return self.pace < 1 ? 'creeping' : 'running';
    },
    attack(self, { foe }) {
      if (foe) shoot(self, foe);
      return 'peeking';
    },
    defend: () => 'tucked',
    observe(self) {
      // In the end game every strategy looks alike.
      const foes = match.get().endGame
        ? []
        : self.near(player, { different: 'team', visible: true });
      report(
        self,
        foes.map(({ id, post }) => ({ agent: id, state: post })),
      );
      return 'peeking';
    },
  },
});

/** Mud lies along a lane, in the middle of the field. The ways between lanes stay dry. */
function isMuddy(from: string, to: string): boolean {
  const [a, b] = [whereIs(from), whereIs(to)];
  const midfield = Math.abs((a.depth + b.depth) / 2 - FAR / 2) < 2;
  const { mud = [] } = match.get();
  return midfield && mud.some((lane) => a.lane === lane && b.lane === lane);
}

function shoot(self: Agent<Player>, foe: NeighbourData<Player>): void {
  const breathless = self.posture === 'running' ? 0.5 : 1;
  const chance = ACCURACY * breathless * EXPOSURE[foe.posture] * (1 - foe.distance / (1.5 * RANGE));
  const hit = self.random.chance(chance);
  self.world.emit('shot', { team: self.team, from: self.position, to: foe.position, hit });
  if (!hit) return;
  self.claim(foe, (shooter, victim) => {
    reward(shooter, 1);
    reward(victim, -1);
    victim.die();
  });
}

/** A team is on offence or defence by its strategy, until it has the flag or the end game begins. */
function playing({
  weights,
  offence,
  plan,
  out,
  home,
}: typeof policies.guard): Decider<Player, Percept, Player['posture']> {
  const leaning = weighted(mind, weights);
  return (self, { foe }) => {
    if (self.pace > 0) return self.posture;
    const { carrying, endGame } = match.get();
    const escorting = carrying[self.team] && (self.carrying || offence || endGame);
    return leaning(self, { foe, diagram: escorting ? home : endGame ? out : plan });
  };
}

const deciders = Object.fromEntries(
  Object.entries({ ...policies, ...strangers }).map(([name, policy]) => [name, playing(policy)]),
) as Record<Policy, ReturnType<typeof playing>>;

export const play = player.does(({ sense, decide, act }) =>
  pipe(
    sense({ foe: nearest(player, { different: 'team', within: RANGE, visible: true }) }),
    decide(follow(strategies, deciders)),
    act((self, posture) => {
      self.posture = posture;
      if (self.pace > 0) advance(self);
      if (self.post === 'flag' && self.pace === 0 && !match.get().carrying[self.team])
        self.claim(`${self.team} flag`, (taker) => {
          taker.carrying = true;
          reward(taker, 1);
        });
    }),
  ),
);

function advance(self: Agent<Player>): void {
  const way = self.offsetTo(placeOf(self.post, self.team));
  const stride = self.pace * TOP_SPEED;
  self.moveBy(vec.limit(way, stride));
  if (vec.length(way) <= stride) self.pace = 0;
}
