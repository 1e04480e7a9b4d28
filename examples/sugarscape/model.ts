/** Epstein and Axtell's Sugarscape, with trade in sugar and spice. */
import { grid, integer, kind, layer, math, model, sequential, state, vec, vec2 } from 'pincer';
import type { Agent, World } from 'pincer';
import { pipe } from 'rxjs';

const traits = { position: vec2(), vision: 0, sugarNeed: 0, spiceNeed: 0 };
export const trader = kind('trader', { ...traits, sugar: 0, spice: 0 });
export const [sugar, spice] = [layer('sugar'), layer('spice')];
export const [sugarCap, spiceCap] = [layer('sugarCap'), layer('spiceCap')];
const [volume, logPrice] = [state('volume', 0), state('logPrice', 0)]; // of one tick's trades
type Trader = Agent<typeof trader.values>;

const hill = (x: number, y: number) => Math.max(0, 4 - Math.floor(vec.length({ x, y }) / 5.7));
const hills = (x: number, y: number) => Math.max(hill(x - 10.5, y - 38.5), hill(x - 34.5, y - 15));
/** Cobb–Douglas welfare after a gain. It is raised to a power, which leaves every comparison as it is. */
const welfare = (who: Trader, sugar = 0, spice = 0) =>
  math.pow(who.sugar + sugar, who.sugarNeed) * math.pow(who.spice + spice, who.spiceNeed);
/** The marginal rate of substitution after a gain: the spice that one sugar is worth. */
const worth = (who: Trader, sugar = 0, spice = 0) =>
  ((who.spice + spice) * who.sugarNeed) / ((who.sugar + sugar) * who.spiceNeed);
/** Adds to both stocks, and returns the smaller. */
const gain = (who: Trader, sugar: number, spice: number) =>
  Math.min((who.sugar += sugar), (who.spice += spice));

const free = { empty: true, layers: [sugar, spice] };
const forage = trader.does(({ sense, decide, act }) =>
  pipe(
    sense({ best: (self) => self.bestPlaceNear(self.vision, (a, b) => welfare(self, a, b), free) }),
    decide((self, { best }) => best ?? self.position),
    act((self, cell) => {
      self.moveTo(cell);
      const left = gain(self, sugar.get(cell) - self.sugarNeed, spice.get(cell) - self.spiceNeed);
      for (const crop of [sugar, spice]) crop.set(cell, 0);
      if (left <= 0) self.die();
    }),
  ),
);

/** Sugar is bought for spice for as long as both gain, and the buyer still values it the more. */
function haggle(buyer: Trader, seller: Trader): void {
  if (worth(buyer) < worth(seller)) return haggle(seller, buyer);
  const price = Math.sqrt(worth(buyer) * worth(seller));
  const [got, paid] = price >= 1 ? [1, Math.floor(price)] : [Math.floor(1 / price), 1];
  if (got >= seller.sugar || paid >= buyer.spice) return;
  if (worth(buyer, got, -paid) <= worth(seller, -got, paid)) return;
  if (welfare(buyer, got, -paid) <= welfare(buyer)) return;
  if (welfare(seller, -got, paid) <= welfare(seller)) return;
  gain(buyer, got, -paid);
  gain(seller, -got, paid);
  volume.add(1);
  logPrice.add((math.log(price) - logPrice.get()) / volume.get());
  haggle(buyer, seller);
}
const trade = trader.does(({ act }) =>
  act((self) => self.near(trader, self.vision).forEach((other) => haggle(self, other))),
);

function regrow() {
  sugar.update((now, cap) => Math.min(now + 1, cap), sugarCap);
  spice.update((now, cap) => Math.min(now + 1, cap), spiceCap);
  volume.set(0);
}

function setup(world: World) {
  const [trait, stock] = [() => 1 + world.random.int(5), () => 25 + world.random.int(26)];
  const traits = () => ({ vision: trait(), sugarNeed: trait(), spiceNeed: trait() });
  world.populate(trader, 200, () => ({ ...traits(), sugar: stock(), spice: stock() }));
  for (const map of [sugar, sugarCap]) map.fill(({ x, y }) => hills(x, y));
  for (const map of [spice, spiceCap]) map.fill(({ x, y }) => hills(x, 49 - y));
}

export default model('sugarscape', { steps: integer(200, { min: 0 }) }, ({ steps }) => ({
  space: grid({ size: [50, 50], neighbourhood: 'von-neumann' }),
  setup,
  stages: [regrow, sequential(forage), sequential(trade)],
  until: ({ tick }) => tick === steps,
  metrics: {
    traders: (world) => world.count(trader),
    price: (world) => math.exp(world.get(logPrice)),
    volume: (world) => world.get(volume),
  },
}));
