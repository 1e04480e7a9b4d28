/** The game's own bodies and physics. Its ground is three.js's xz plane, and Pincer's xy. */
import { loadGame, saveGame, type Host, type Vec2 } from 'pincer';
import { Vector2 } from 'three';
import tactics, { caught, hunter, player, squad } from './tactics.js';

export const RADIUS = 20;
export const BODY = 0.7;
export const PILLARS = [0, 1, 2, 3, 4].map((i) => ({
  centre: new Vector2(8, 0).rotateAround(new Vector2(), (i * 2 * Math.PI) / 5),
  radius: 1.4,
}));
const [PLAYER_SPEED, HUNTER_SPEED, GRIP] = [10, 6.5, 6];
const START = new Vector2(0, 14);
const POSTS = [-6, 0, 6].map((x) => new Vector2(x, -16));

export class Body {
  readonly position = new Vector2();
  readonly velocity = new Vector2();

  constructor(
    readonly id: number,
    readonly start: Vector2,
    private readonly speed: number,
  ) {
    this.position.copy(start);
  }

  /** Speeds up along `way`, and slides along whatever it meets. */
  push(way: Vec2, seconds: number): void {
    const { position, velocity } = this;
    const wanted = new Vector2(way.x, way.y).setLength(this.speed);
    velocity.lerp(wanted, Math.min(1, GRIP * seconds));
    position.addScaledVector(velocity, seconds).clampLength(0, RADIUS - BODY);
    for (const { centre, radius } of PILLARS)
      position
        .sub(centre)
        .clampLength(radius + BODY, Infinity)
        .add(centre);
  }
}

/** What a save holds of the game itself. */
interface Progress {
  bodies: { id: number; position: number[]; velocity: number[] }[];
  catches: number;
}

export class Arena {
  readonly ai: Host;
  readonly hero: Body;
  readonly hunters: Body[];
  catches: number;

  /** Starts a new game, or goes on from what `save` gave. */
  constructor(text: string | null = null) {
    const ai = (this.ai = loadGame(tactics, text, { seed: 1 }));
    const saved = ai.game as Progress | undefined;
    [this.hero, ...this.hunters] = [START, ...POSTS].map((start, i) => {
      const { id, position, velocity } = saved?.bodies[i] ?? {};
      const body = new Body(
        id ?? (i ? ai.add(hunter) : ai.add(player)),
        start,
        i ? HUNTER_SPEED : PLAYER_SPEED,
      );
      if (position) body.position.fromArray(position);
      if (velocity) body.velocity.fromArray(velocity);
      return body;
    });
    this.catches = saved?.catches ?? 0;
  }

  save(): string {
    const bodies = [this.hero, ...this.hunters].map(({ id, position, velocity }) => ({
      id,
      position: position.toArray(),
      velocity: velocity.toArray(),
    }));
    return saveGame(this.ai, { game: { bodies, catches: this.catches } satisfies Progress });
  }

  /** One frame: poses go in, time passes, and intents come out. */
  advance(input: Vec2, seconds: number): void {
    const { ai, hero, hunters } = this;
    ai.set(player, hero.id, { position: hero.position, velocity: hero.velocity });
    for (const { id, position } of hunters) ai.set(hunter, id, { position });
    const { snapshot } = ai.advance(seconds);

    hero.push(input, seconds);
    for (const body of hunters)
      body.push(snapshot.find(hunter, body.id)?.intent ?? { x: 0, y: 0 }, seconds);
    if (!hunters.some(({ position }) => position.distanceTo(hero.position) < 2 * BODY)) return;
    this.catches++;
    for (const { id } of hunters) ai.tell(id, caught);
    for (const { position, start } of [hero, ...hunters]) position.copy(start);
  }

  /** The squad's strategy, and what it believes of the player. */
  get thinking(): { strategy: string; belief: Readonly<Record<string, number>> } {
    const { strategy = 'pincer', rivals } = squad.get(this.ai.run.snapshot) ?? {};
    return { strategy, belief: rivals?.player?.belief ?? {} };
  }

  dispose(): void {
    this.ai.run.stop();
  }
}
