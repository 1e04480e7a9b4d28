// Yuka's index does not wrap, and at these sizes a scan of its entities is faster anyway.
import { EntityManager, MovingEntity } from 'yuka';
import { generator, shortest, shuffle, Steer, wrap } from './rules.js';

class Bird extends MovingEntity {
  update() {
    const { position, velocity, manager } = this;
    const { steer, side, entities } = manager;
    steer.start();
    for (let i = 0; i < entities.length; i++) {
      const other = entities[i];
      const dx = shortest(other.position.x - position.x, side);
      const dy = shortest(other.position.z - position.z, side);
      if (other !== this && steer.sees(dx, dy))
        steer.add(dx, dy, other.velocity.x, other.velocity.z);
    }
    steer.turn(velocity.x, velocity.z);
    velocity.set(steer.x, 0, steer.y);
    position.set(wrap(position.x + steer.x, side), 0, wrap(position.z + steer.y, side));
    return this;
  }
}

export function flocking({ side, birds, vision }, steps, seed) {
  const random = generator(seed);
  const manager = Object.assign(new EntityManager(), { side, steer: new Steer(vision) });
  for (let i = 0; i < birds; i++) {
    const bird = new Bird();
    bird.position.set(random() * side, 0, random() * side);
    bird.velocity.set(random() * 2 - 1, 0, random() * 2 - 1);
    manager.add(bird);
  }
  for (let step = 0; step < steps; step++) {
    shuffle(manager.entities, random);
    manager.update(1);
  }
  return { meanNeighbours: manager.steer.total / birds / steps };
}
