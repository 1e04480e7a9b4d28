import { number, vec, vec2 } from 'pincer';
import type { Vec2 } from 'pincer';
import { above, atMost, below, rules } from 'pincer/rules';
import { creature, extent, food, REACH, stride, type Creature } from './game.js';

const facts = {
  kind: creature,
  sensed: { food, mate: creature, stranger: creature },
  derived: {
    flock: { leader: 0, anchor: vec2() },
    aggressive: { target: 0, at: vec2() },
    timid: { target: 0, at: vec2() },
    greedy: false,
    meal: { id: 0, distance: 0, position: vec2() },
    step: vec2(),
  },
  params: {
    speed: number(1, { min: 0.1, max: 3 }),
    /** It is aggressive with at least this many times a stranger's energy, and otherwise timid. */
    odds: number(1.2, { min: 0 }),
    /** How near a stranger must be for an encounter. */
    alarm: 6,
    /** Below this energy it is greedy. */
    hunger: 30,
    /** Both parents need more energy than this. */
    plenty: number(70, { min: 20 }),
  },
};

/** The balanced profile. Bölöni et al. give no rule texts, so these are ours. */
export const balanced = rules('creature', facts, (rule) => [
  // What kind of situation is this?
  rule('flock', 100)
    .when('mate', { id: '?eldest', position: '?anchor' })
    .unless('mate', { id: below('?eldest') })
    .assert('flock', {
      leader: (self, { eldest }) => Math.min(self.id, eldest),
      anchor: '?anchor',
    }),
  rule('be-aggressive', 100)
    .when('stranger', { id: '?id', position: '?at', energy: '?theirs', distance: below('$alarm') })
    .test((self, { theirs, odds }) => self.energy >= odds * theirs)
    .unless('aggressive')
    .assert('aggressive', { target: '?id', at: '?at' }),
  rule('be-timid', 100)
    .when('stranger', { id: '?id', position: '?at', energy: '?theirs', distance: below('$alarm') })
    .test((self, { theirs, odds }) => self.energy < odds * theirs)
    .unless('timid')
    .assert('timid', { target: '?id', at: '?at' }),
  rule('be-greedy', 100)
    .when('self', { energy: below('$hunger') })
    .assert('greedy'),

  // The rules below only propose a step. It is taken at once, unless it would leave the flock.
  rule('stay-in-flock', 91)
    .when('flock', { anchor: '?anchor' })
    .when('step', '?to')
    .test((self, { anchor, to }) => strays(self, to, anchor))
    .retract('?to'),
  rule('move', 90).when('step', '?to').decide({ do: 'move', to: '?to' }),

  // The pack does as its leader does.
  rule('follow-into-fight', 80)
    .when('flock', { leader: '?leader' })
    .when('mate', { id: '?leader', doing: 'attack', target: '?id', aim: '?at' })
    .decide({ do: 'attack', target: '?id', at: '?at', speed: '$speed' }),
  rule('follow-into-flight', 80)
    .when('flock', { leader: '?leader' })
    .when('mate', { id: '?leader', doing: 'flee', target: '?id', aim: '?at' })
    .decide({ do: 'flee', target: '?id', at: '?at', speed: '$speed' }),

  rule('flee', 70)
    .when('timid', { target: '?id', at: '?at' })
    .decide({ do: 'flee', target: '?id', at: '?at', speed: '$speed' }),
  rule('attack', 60)
    .when('aggressive', { target: '?id', at: '?at' })
    .decide({ do: 'attack', target: '?id', at: '?at', speed: '$speed' }),
  rule('mate', 50)
    .when('self', { energy: above('$plenty') })
    .when('mate', { id: '?id', energy: above('$plenty'), distance: atMost(4 * REACH) })
    .decide({ do: 'mate', target: '?id' }),

  rule('feed', 42)
    .when('meal', { id: '?id', distance: atMost(REACH) })
    .decide({ do: 'feed', target: '?id' }),
  rule('approach', 41)
    .when('meal', { position: '?at' })
    .assert('step', (self, { at, speed }) => stride(self, self.offsetTo(at), speed)),
  rule('grab', 40)
    .when('greedy')
    .when('food', '?food', { distance: '?distance' })
    .unless('food', { distance: below('?distance') })
    .assert('meal', '?food'),
  rule('share', 40)
    .unless('greedy')
    .when('food', '?food')
    .unless('mate', (mate, { food }) => vec.distance(mate.position, food.position) < food.distance)
    .assert('meal', '?food'),

  rule('roam', 10).assert('step', (self, { speed }) =>
    stride(self, vec.fromAngle(self.heading + self.random.normal(0, 0.3), speed), speed),
  ),
  rule('regroup')
    .when('flock', { anchor: '?anchor' })
    .assert('step', (self, { anchor, speed }) => stride(self, self.offsetTo(anchor), speed)),
]);

/** The same rules, with other saliences and parameters. */
export const profiles = {
  balanced,
  fierce: balanced.with({ salience: { attack: 75 }, params: { odds: 0.5, alarm: 12 } }),
  meek: balanced.with({ salience: { flee: 85, attack: 20 }, params: { odds: 3, alarm: 4 } }),
  glutton: balanced.with({
    salience: { feed: 87, approach: 86, grab: 85 },
    params: { hunger: 101 },
  }),
};

/** Whether a step would take it further from its eldest flockmate, and almost out of sensing range. */
const strays = (self: Creature, to: Vec2, anchor: Vec2) =>
  extent(vec.subtract(anchor, to)) > Math.max(0.85, extent(self.offsetTo(anchor)));
