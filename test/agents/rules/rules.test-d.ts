import { kind, near, nearest, oneOf, vec2 } from 'pincer';
import type { Decider, Vec2 } from 'pincer';
import { above, below, not, rules } from 'pincer/rules';
import { follow, team } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const wolf = kind('wolf', { position: vec2(), energy: 0 });
const sheep = kind('sheep', { position: vec2(), energy: 0, coat: oneOf('white', 'black') });

const facts = {
  kind: sheep,
  sensed: { wolf, friend: sheep, night: false, noise: 0 },
  derived: { threat: { id: 0, at: vec2() }, mood: oneOf('calm', 'wild') },
  remembered: { den: { at: vec2(), visits: 0 } },
  params: { range: 5, call: 'baa' },
};

const shy = rules('shy', facts, (rule) => [
  rule('notice', 9)
    .when('wolf', '?wolf', { id: '?id', distance: ['?gap', below('$range')] })
    .unless('wolf', { distance: below('?gap') })
    .unless('friend', (friend, { gap }, self) => friend.distance < gap + self.energy)
    .bind('?way', (self, { wolf }) => self.routeTo(wolf))
    .test((self, variables) => {
      expectTypeOf(self.coat).toEqualTypeOf<'white' | 'black'>();
      expectTypeOf(variables.gap).toEqualTypeOf<number>();
      expectTypeOf(variables.wolf.energy).toEqualTypeOf<number>();
      expectTypeOf(variables.way).toEqualTypeOf<readonly Vec2[]>();
      expectTypeOf(variables.call).toEqualTypeOf<string>();
      return true;
    })
    .assert('threat', { id: '?id', at: (self, { wolf }) => wolf.position })
    .assert('mood', 'wild'),
  rule('flee', 5)
    .when('threat', { at: '?at' })
    .when('den', '?den', { visits: (visits) => visits < 3 })
    .modify('?den', { visits: (self, { den }) => den.visits + 1 })
    .decide({ do: 'flee', from: '?at', speed: (self, { range }) => range / self.energy }),
  rule('call')
    .when('night')
    .when('noise', above(3))
    .when('self', { coat: '?coat' })
    .when('friend', { coat: not('?coat') })
    .retract('threat', { id: above(3) })
    .decide((self, { coat }) => (coat === 'black' ? { do: 'call' as const, coat } : undefined)),
]);

sheep.does(({ sense, decide, act }) =>
  pipe(
    sense({
      wolf: nearest(wolf),
      friend: near(sheep, 5),
      night: (self) => self.world.tick > 9,
      noise: () => 3,
      more: () => 'is allowed',
    }),
    decide(shy.with({ salience: { flee: 1, call: 'off' }, params: { range: 2 } })),
    act((self, action) => {
      expectTypeOf(action.do).toEqualTypeOf<'flee' | 'call'>();
      if (action.do === 'flee') expectTypeOf(action.from).toEqualTypeOf<Vec2>();
      if (action.do === 'flee') expectTypeOf(action.speed).toEqualTypeOf<number>();
      expectTypeOf(shy.memories.den.get(self)[0].visits).toEqualTypeOf<number>();
    }),
  ),
);

// A rule base may be written in place, need no kind, and hand its input to another decider.
declare const wander: Decider<typeof sheep.values, { whim: number }, 'left' | 'right'>;
sheep.does(({ sense, decide, act }) =>
  pipe(
    sense({ whim: () => 1, night: () => true }),
    decide(
      rules('day', { kind: sheep, sensed: { night: false } }, (rule) => [
        rule('sleep').when('night').decide('sleep'),
        rule('stroll').delegate(wander),
      ]),
    ),
    act((self, action) => expectTypeOf(action).toEqualTypeOf<'sleep' | 'left' | 'right'>()),
  ),
);
const idle = rules('idle', {}, (rule) => [rule('rest').decide('rest')]);
sheep.does(({ decide }) => decide(idle));

const night = rules('night', { sensed: { dark: false } }, (rule) => [
  rule('sleep').when('dark').decide('sleep'),
]);
const flock = team('flock', { members: sheep, strategies: { mixed: ['early', 'late'] } });
sheep.does(({ sense, decide, act }) =>
  pipe(
    sense({ dark: () => true }),
    decide(follow(flock, { early: night, late: night.with({ salience: { sleep: 'off' } }) })),
    act((self, action) => expectTypeOf(action).toEqualTypeOf<'sleep'>()),
  ),
);

const stroll = rules('stroll', { kind: sheep }, (rule) => [
  rule('stroll').delegate(wander),
  rule('rest').decide('rest'),
]);
// @ts-expect-error The delegate needs a whim.
sheep.does(({ sense, decide }) => pipe(sense({ night: () => true }), decide(stroll)));
// @ts-expect-error Most of the sensed facts are missing.
sheep.does(({ sense, decide }) => pipe(sense({ wolf: nearest(wolf) }), decide(shy)));
// @ts-expect-error There is no such rule.
shy.with({ salience: { fly: 1 } });
// @ts-expect-error The range is a number.
shy.with({ params: { range: 'far' } });

rules('mistakes', facts, (rule) => {
  const seen = rule('seen').when('wolf', { id: '?id', position: '?at' });
  // @ts-expect-error There is no such fact.
  seen.when('fox');
  // @ts-expect-error There is no such slot.
  seen.when('friend', { id: 1, wool: 2 });
  // @ts-expect-error There is no such coat.
  seen.when('friend', { coat: 'red' });
  // @ts-expect-error A coat cannot be joined to an id.
  seen.when('friend', { coat: '?id' });
  // @ts-expect-error A coat has no order.
  seen.when('friend', { coat: above(1) });
  // @ts-expect-error The variable is not bound.
  seen.when('friend', { energy: above('?mine') });
  // @ts-expect-error unless() binds nothing.
  seen.unless('friend', { id: '?other' });
  // @ts-expect-error There is no such parameter.
  seen.when('noise', above('$loud'));
  // @ts-expect-error The helper reads a variable that is not bound.
  seen.test((self, { gap }) => gap === 1);
  // @ts-expect-error An id is not a place.
  seen.assert('threat', { at: '?id' });
  // @ts-expect-error There is no such slot.
  seen.assert('threat', { id: '?id', size: 2 });
  // @ts-expect-error There is no such mood.
  seen.assert('mood', 'sad');
  // @ts-expect-error The variable is not bound.
  seen.decide({ do: 'flee', from: '?wolf' });
  // @ts-expect-error Conditions come first.
  void seen.assert('night').when;
  return [seen.decide('?at')];
});

// @ts-expect-error The rule does nothing.
rules('unfinished', facts, (rule) => [rule('watch').when('wolf')]);
