"""Tests of python/pincer_env.py. Those of the last class need the libraries that they name."""

import importlib.util
import pickle
import sys
import unittest
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
# Debian has neither Gymnasium nor PettingZoo. Last in the path, the stand-ins yield to real ones.
sys.path += [str(ROOT / "python"), str(HERE / "stand-ins")]
from pincer_env import PincerEnv, PincerVectorEnv

LEDGE, SWARM = ROOT / "test/experiments/environment/fixtures/ledge.ts", HERE / "swarm.ts"
THICKET = ROOT / "bench/experiments/thicket.js"


def needs(name):
    return unittest.skipUnless(importlib.util.find_spec(name), f"{name} is not installed")


def episode(env, seed=None, act=lambda: np.float32([0.5, 0.25])):
    steps = [env.reset(seed=seed)]
    while env.agents:
        steps.append(env.step({name: act() for name in env.agents}))
    return steps


class Single(unittest.TestCase):
    def test_undeclared_observations_become_a_box(self):
        env = PincerEnv(SWARM, params={"motes": 30})
        self.assertEqual(env.observation_space("mote_0").shape, (3,))
        self.assertEqual(len(env.possible_agents), 30)
        observations, _, dead, *_ = episode(env, 1)[1]
        alive = next(name for name in dead if not dead[name])
        np.testing.assert_array_equal(observations[alive], np.float32([0.5, 0.25, 1]))

    def test_a_pickled_copy_plays_the_same_episodes_in_its_own_process(self):
        env = PincerEnv(SWARM)
        copy = pickle.loads(pickle.dumps(env))
        played = episode(env, 5)
        env.close()
        np.testing.assert_equal(episode(copy, 5), played)

    def test_every_episode_ends_with_one_mark_on_all(self):
        env, both = PincerEnv(SWARM), 0
        for seed in range(40):
            for i, (_, _, dead, cut, _) in enumerate(reversed(episode(env, seed)[1:])):
                self.assertEqual(all(dead.values()) or all(cut.values()), i == 0)
                both += any(dead.values()) and any(cut.values())
        self.assertGreater(both, 5)

    def test_errors_name_their_cause(self):
        env = PincerEnv(LEDGE)
        env.reset()
        with self.assertRaisesRegex(ValueError, "from 0 to 2, not 7"):
            env.step({"walker_0": np.int64(7), "walker_1": 1})
        with self.assertRaisesRegex(RuntimeError, "stopped serving"):
            PincerEnv(HERE / "absent.ts")


class Vector(unittest.TestCase):
    def test_each_copy_plays_as_a_single_environment_does_on_any_number_of_processes(self):
        single = PincerEnv(SWARM)
        for processes in 1, 2:
            env = PincerVectorEnv(SWARM, 3, processes=processes)
            env.reset(seed=9)
            steps = [env.step(np.tile([0.5, 0.25], (12, 1))) for _ in range(12)]
            for copy in range(3):
                episodes = [episode(single, f"9_c{copy}"), episode(single), episode(single)]
                expected = [step for one in episodes for step in one[1:]]
                for got, (seen, earned, dead, cut, _) in zip(steps, expected):
                    observations, rewards, terminations, truncations, infos = got
                    for name in seen:
                        row = 4 * copy + int(name[-1])
                        shown = infos["final_obs"] if dead[name] or cut[name] else observations
                        np.testing.assert_array_equal(shown[row], seen[name])
                        self.assertEqual(rewards[row], earned[name])
                        self.assertEqual(terminations[row], dead[name])
                        self.assertEqual(truncations[row], cut[name] and not dead[name])

    def test_a_newborn_takes_a_free_row(self):
        env = pickle.loads(pickle.dumps(PincerVectorEnv(LEDGE, 1)))
        env.reset(seed=1)
        _, rewards, dead, _, infos = env.step([0, 2])
        self.assertEqual([*rewards, *dead, *infos["alive"]], [-10, 1, True, False, False, True])
        observations, *_, infos = env.step([0, 1])
        self.assertEqual([observations[0, 0], *infos["alive"]], [50, True, True])

    def test_bad_actions_move_nothing_and_too_few_rows_are_an_error(self):
        env = PincerVectorEnv(LEDGE, 2)
        env.reset(seed=1)
        with self.assertRaisesRegex(ValueError, "not 3"):
            env.step([2, 2, 2, 3])
        with self.assertRaisesRegex(ValueError, "shape"):
            env.step([2, 2])
        self.assertEqual(env.step([2, 2, 2, 2])[0][0, 0], 1)
        with self.assertRaisesRegex(ValueError, "3 agents, and a copy 2 rows. Raise rows"):
            env.step([2, 2, 2, 2])


class Libraries(unittest.TestCase):
    @needs("supersuit")
    def test_pettingzoo(self):
        from pettingzoo.test import parallel_api_test, parallel_seed_test

        for file in LEDGE, SWARM, THICKET:
            parallel_api_test(PincerEnv(file))
            parallel_seed_test(lambda: PincerEnv(file))

    @needs("supersuit")
    def test_supersuit(self):
        import supersuit

        for env in PincerEnv(THICKET), supersuit.black_death_v3(PincerEnv(SWARM)):
            for cpus in 0, 2:
                many = supersuit.pettingzoo_env_to_vec_env_v1(env)
                many = supersuit.concat_vec_envs_v1(many, 2, num_cpus=cpus)
                many.reset(seed=1)
                ends = 0
                for _ in range(250):
                    actions = np.array([many.action_space.sample() for _ in range(many.num_envs)])
                    _, _, dead, cut, _ = many.step(actions)
                    ends += (dead | cut).any()
                self.assertGreater(ends, 0)
                many.close()

    @needs("supersuit")
    def test_gymnasium(self):
        from gymnasium.wrappers.vector import NormalizeReward

        env = NormalizeReward(PincerVectorEnv(SWARM, 4))
        env.reset(seed=1)
        for _ in range(20):
            self.assertIn(env.step(env.action_space.sample())[0], env.observation_space)

    @needs("ray")
    def test_rllib(self):
        from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
        from ray.rllib.utils.pre_checks.env import check_multiagent_environments

        env = ParallelPettingZooEnv(PincerEnv(SWARM))
        check_multiagent_environments(env)
        for seed in range(100):
            env.reset(seed=seed)
            while env.par_env.agents:
                _, _, dead, cut, _ = env.step({name: [0, 0] for name in env.par_env.agents})
                self.assertEqual(dead["__all__"] or cut["__all__"], not env.par_env.agents)


if __name__ == "__main__":
    unittest.main()
