"""Flocking, Schelling and WolfSheep in Mesa 3, by the rules that bench/models follows.

They use mesa.space, which ran each of them faster than Mesa's newer spaces, and collect no data.
"""

import numpy as np
from mesa import Agent, Model
from mesa.space import ContinuousSpace, MultiGrid, SingleGrid


class Bird(Agent):
    def step(self, space, vision, side):
        (x, y), half = self.pos, side / 2
        mates = space.get_neighbors(self.pos, vision, False)
        pull_x = pull_y = 0
        for mate in mates:
            dx = (mate.pos[0] - x + half) % side - half
            dy = (mate.pos[1] - y + half) % side - half
            attraction = 0.015 if dx * dx + dy * dy < 1 else 0.03
            pull_x += attraction * dx + 0.05 * mate.vx
            pull_y += attraction * dy + 0.05 * mate.vy
        count = len(mates) or 1
        vx, vy = self.vx + pull_x / count, self.vy + pull_y / count
        speed = (vx * vx + vy * vy) ** 0.5
        self.vx, self.vy = vx / speed, vy / speed
        space.move_agent(self, (x + self.vx, y + self.vy))
        self.model.sightings += len(mates)


def flocking(seed, steps, side, birds, vision):
    model = Model(seed=seed)
    model.sightings = 0
    space, uniform = ContinuousSpace(side, side, torus=True), model.random.uniform
    for _ in range(birds):
        bird = Bird(model)
        bird.vx, bird.vy = uniform(-1, 1), uniform(-1, 1)
        space.place_agent(bird, (uniform(0, side), uniform(0, side)))
    for _ in range(steps):
        model.agents.shuffle_do("step", space, vision, side)
    return {"meanNeighbours": model.sightings / (birds * steps)}


class Resident(Agent):
    def step(self, grid, within, needs):
        group = self.group
        alike = 0
        for other in grid.iter_neighbors(self.pos, True, False, within):
            if other.group == group:
                alike += 1
        if alike < needs:
            grid.move_to_empty(self)
            self.model.moves += 1


def schelling(seed, steps, side, people, within, needs):
    model = Model(seed=seed)
    model.moves = 0
    grid = SingleGrid(side, side, torus=False)
    for i, cell in enumerate(model.random.sample(range(side * side), people)):
        resident = Resident(model)
        resident.group = i % 2
        grid.place_agent(resident, divmod(cell, side))
    for _ in range(steps):
        model.agents.shuffle_do("step", grid, within, needs)
    return {"moves": model.moves}


class Animal(Agent):
    def __init__(self, model, cell, energy):
        super().__init__(model)
        self.energy = energy
        model.grid.place_agent(self, cell)

    def die(self):
        self.model.grid.remove_agent(self)
        self.remove()

    def step(self, fertility):
        model = self.model
        model.activations += 1
        model.grid.move_agent(self, model.random.choice(model.grid.get_neighborhood(self.pos, True)))
        self.energy += self.eat() - 1
        if self.energy < 0:
            self.die()
        elif model.random.random() < fertility:
            self.energy /= 2
            type(self)(model, self.pos, self.energy)


class Sheep(Animal):
    def eat(self):
        bare, at = self.model.bare, self.pos
        if bare[at] > 0:
            return 0
        bare[at] = self.model.regrowth + 1
        return 5


class Wolf(Animal):
    def eat(self):
        prey = [other for other in self.model.grid[self.pos] if type(other) is Sheep]
        if not prey:
            return 0
        self.model.random.choice(prey).die()
        return 13


def wolfSheep(seed, steps, side, flock, pack, regrowth, lambing, whelping):
    model = Model(seed=seed)
    model.activations, model.regrowth = 0, regrowth
    random, shape = model.random, (side, side)
    model.grid = MultiGrid(side, side, torus=False)
    for species, count, gain in (Sheep, flock, 5), (Wolf, pack, 13):
        for _ in range(count):
            species(model, divmod(random.randrange(side * side), side), random.randrange(2 * gain))
    model.bare = model.rng.integers(1, regrowth + 1, shape) * model.rng.integers(0, 2, shape)
    for _ in range(steps):
        model.agents_by_type[Sheep].shuffle_do("step", lambing)
        model.agents_by_type[Wolf].shuffle_do("step", whelping)
        np.maximum(model.bare - 1, 0, out=model.bare)
    sheep, wolves = (len(model.agents_by_type[species]) for species in (Sheep, Wolf))
    return {"activations": model.activations, "sheep": sheep, "wolves": wolves}
