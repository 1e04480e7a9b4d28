"""Agent steps a second from Python: python bench/experiments/training.py

It needs numpy, gymnasium and pettingzoo, and a built package. The actions are drawn beforehand.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "python"))
from pincer_env import PincerEnv, PincerVectorEnv

FILE = HERE / "thicket.js"
random = np.random.default_rng(1)


def single(env):
    moves = random.integers(4, size=(8000, 2)).tolist()

    def play():
        steps = 0
        for move in moves:
            if not env.agents:
                env.reset()
            steps += len(env.agents)
            env.step(dict(zip(env.agents, move)))
        return steps

    env.reset(seed=1)
    return play


def batched(copies, processes):
    env = PincerVectorEnv(FILE, copies, processes=processes)
    moves = random.integers(4, size=(102_400 // copies, env.num_envs))
    env.reset(seed=1)
    return lambda: sum(int(env.step(move)[4]["alive"].sum()) for move in moves)


def race(contenders, rounds=5):
    rates = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, play in contenders.items():
            start = time.perf_counter()
            rates[name].append(play() / (time.perf_counter() - start))
    for name, (_, *timed) in rates.items():
        print(f"{name}: {statistics.median(timed):,.0f} agent steps a second")


def contenders():
    return {
        "PincerEnv": single(PincerEnv(FILE)),
        "64 copies in one process": batched(64, 1),
        "128 copies in two processes": batched(128, 2),
    }


if __name__ == "__main__":
    race(contenders())
