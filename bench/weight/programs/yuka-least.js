import { EntityManager, MovingEntity } from 'yuka';

const walker = new MovingEntity();
walker.position.set(1, 1, 0);
walker.velocity.set(1, 0, 0);
const manager = new EntityManager().add(walker);
for (let second = 0; second < 3; second++) manager.update(1);
console.log(walker.position.x);
