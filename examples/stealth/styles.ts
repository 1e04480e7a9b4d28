/** The scripted thieves: one rule base for their gait, and what each style makes for. */
import type { Vec2 } from 'pincer';
import { throttleTime } from 'pincer/operators';
import { above, rules } from 'pincer/rules';
import { pipe } from 'rxjs';
import { clock, gem, guard, HAUL, thief, type Guard, type Thief } from './cast.js';
import { EXITS, ROUND } from './museum.js';
import { safestWay } from './safest-way.js';

const sensed = { hunted: false, secondsSinceTheft: 0, way: { here: 0, ahead: 0 } };

const bold = rules('gait', { sensed }, (rule) => [
  rule('flee', 4).when('hunted').decide('run'),
  rule('lose-patience', 3).when('secondsSinceTheft', above(30)).decide('run'),
  rule('let-them-pass', 2)
    .when('way', { here: 0, ahead: above(0) })
    .decide('wait'),
  rule('hurry', 1).decide('run'),
  rule('go-quietly').decide('creep'),
]);
const quiet = bold.with({ salience: { hurry: 'off' } });

const placesOf = (agents: { position: Vec2 }[]) => agents.map(({ position }) => position);
const isRunning = ({ doing }: Guard) => doing === 'chase' || doing === 'flank';
const isHunted = (self: Thief) => self.count(guard, { within: 5.5, where: isRunning }) > 0;

/** The gems that are left. With guards at its heels it has no time for one, and makes for an empty room. */
function loot(self: Thief): readonly Vec2[] {
  if (self.gems >= HAUL) return EXITS;
  const empty = ROUND.filter((stop) => self.world.at(stop).count(guard, 7) === 0);
  if (isHunted(self) && empty.length > 0) return empty;
  return placesOf(self.world.all(gem, { taken: false }));
}

/** A trickster winds a clock that is far from any gem, and then makes for a gem that is far from the clock. */
function lureThenLoot(self: Thief): readonly Vec2[] {
  if (self.gems >= HAUL || isHunted(self)) return loot(self);
  const wound = self.nearest(clock, { where: ({ state }) => state !== 'ready' });
  const goals = wound
    ? wound.near(gem, { where: ({ taken, distance }) => !taken && distance > 9 })
    : self.near(clock, {
        within: 7,
        where: (one) => one.count(gem, { within: 7, where: { taken: false } }) === 0,
      });
  return goals.length > 0 ? placesOf(goals) : loot(self);
}

const styles = {
  runner: { goals: loot, gait: bold },
  sneak: { goals: loot, gait: quiet },
  trickster: { goals: lureThenLoot, gait: quiet },
};

export const scheme = (style: keyof typeof styles) =>
  thief.does(({ sense, decide, act }) =>
    pipe(
      throttleTime(250),
      sense({
        hunted: isHunted,
        secondsSinceTheft: (self) => self.world.time - self.lastTheft,
        way: (self) => safestWay(self, styles[style].goals(self)),
      }),
      act((self, { way }) => (self.goal = way.next)),
      decide(styles[style].gait),
      act((self, gait) => (self.gait = gait)),
    ),
  );
