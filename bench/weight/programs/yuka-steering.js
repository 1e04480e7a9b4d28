import { EntityManager, SeekBehavior, Vector3, Vehicle } from 'yuka';

const seeker = new Vehicle();
seeker.position.set(1, 1, 0);
seeker.steering.add(new SeekBehavior(new Vector3(50, 1, 0)));
const manager = new EntityManager().add(seeker);
for (let second = 0; second < 3; second++) manager.update(1);
console.log(seeker.position.x);
