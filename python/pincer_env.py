"""Pincer's environments, for learners in Python. It needs numpy, gymnasium and pettingzoo.

PincerEnv is one environment, with PettingZoo's parallel API. PincerVectorEnv steps many copies in
one exchange, with Gymnasium's vector API. Each starts `pincer env FILE`, and talks to it by pipes.
"""

import base64
import json
import subprocess
import weakref
from pathlib import Path

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from pettingzoo import ParallelEnv

__all__ = ["PincerEnv", "PincerVectorEnv"]

_ALIVE, _TERMINATED, _TRUNCATED = 1, 2, 4


class PincerEnv(ParallelEnv):
    """The environment that `file` exports. `params` are the model's, for every episode.

    `command` starts Pincer. By default it is Node, with the package that `file` would import.
    A copy made by pickling has a process of its own, and needs a reset.
    """

    metadata = {"name": "pincer", "render_modes": []}
    render_mode = None

    def __init__(self, file, command=None, params=None):
        self._server = _Server(file, command)
        self._params = params or {}
        # A fixed seed gives every copy the same possible agents.
        first = self._server.ask(reset={"seed": 0, "params": self._params})
        if not first["agents"]:
            raise ValueError('An episode starts with no agent to control. Check "agents" and "where".')
        width = len(_numbers(first["observations"][first["agents"][0]]))
        self._action_space, self._observation_space = self._server.spaces(width)
        self.possible_agents, self.agents = first["agents"], []
        self._known = set(self.possible_agents)
        self._seeded = False

    def __reduce__(self):
        return type(self), (self._server.file, self._server.command, self._params)

    def action_space(self, agent):
        return self._action_space

    def observation_space(self, agent):
        return self._observation_space

    def reset(self, seed=None, options=None):
        if seed is None and not self._seeded:
            seed = np.random.default_rng().integers(2**32)
        params = {**self._params, **(options or {}).get("params", {})}
        answer = self._server.ask(reset={"seed": seed, "params": params})
        self._seeded = True
        return self._observed(answer), answer["infos"]

    def step(self, actions):
        # SuperSuit's black_death takes one step more, to learn that nobody is left.
        if self._seeded and not self.agents and not actions:
            return {}, {}, {}, {}, {}
        answer = self._server.ask(step=actions)
        rest = ("rewards", "terminations", "truncations", "infos")
        return (self._observed(answer), *(answer[key] for key in rest))

    def render(self):
        return None

    def close(self):
        self._server.close()

    def _observed(self, answer):
        self.agents = answer["agents"]
        seen = answer["observations"]
        self.possible_agents += [name for name in seen if name not in self._known]
        self._known.update(seen)
        return {name: self._array(name, value) for name, value in seen.items()}

    def _array(self, name, value):
        space = self._observation_space
        if isinstance(space, spaces.Discrete):
            return np.int64(value)
        array = np.array(_numbers(value), np.float32)
        if array.shape != space.shape:
            raise ValueError(
                f'"{name}" observes {array.size} numbers, and the first agent {space.shape[0]}. '
                "Pad the observations to one length."
            )
        return array


class PincerVectorEnv(VectorEnv):
    """Many `copies` of the environment that `file` exports, with a row for each agent.

    Each copy has `rows` rows, by default as many as it starts with agents. The copies are shared
    out among `processes`, which changes no result. An episode that ends is followed at once by
    the next. infos["alive"] marks the rows that have an agent to act.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}
    render_mode = None

    def __init__(self, file, copies, rows=None, processes=1, command=None, params=None):
        if not 1 <= processes <= copies:
            raise ValueError(f"Ask for 1 or more copies, and 1 to that many processes, not {processes}.")
        # The threads of one process's garbage collector would wait for the cores of the others.
        flags = ["--single-threaded-gc"] if processes > 1 else []
        self._servers = [_Server(file, command, flags) for _ in range(processes)]
        self._params = params or {}
        starts = [copies * i // processes for i in range(processes + 1)]
        about = self._ask_each(
            {"batch": {"copies": end - start, "first": start, "rows": rows, "params": self._params}}
            for start, end in zip(starts, starts[1:])
        )[0]
        self.copies, self.rows = copies, about["rows"]
        self.num_envs = copies * self.rows
        self._cuts = [start * self.rows for start in starts]
        self.single_action_space, self.single_observation_space = self._servers[0].spaces(about["width"])
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def __reduce__(self):
        first, processes = self._servers[0], len(self._servers)
        return type(self), (first.file, self.copies, self.rows, processes, first.command, self._params)

    def reset(self, *, seed=None, options=None):
        request = {"resetAll": {"seed": seed, "params": (options or {}).get("params")}}
        answers = self._ask_each([request] * len(self._servers))
        alive = _joined(answers, "flags", np.uint8) & _ALIVE != 0
        return self._rows(answers, "observations"), {"alive": alive}

    def step(self, actions):
        actions = np.asarray(actions, "<f8")
        if actions.shape != self.action_space.shape:
            raise ValueError(f"The actions must have the shape {self.action_space.shape}, not {actions.shape}.")
        answers = self._ask_each(
            {"stepAll": {"actions": base64.b64encode(actions[start:end].tobytes()).decode()}}
            for start, end in zip(self._cuts, self._cuts[1:])
        )
        observations, flags = self._rows(answers, "observations"), _joined(answers, "flags", np.uint8)
        terminations, truncations = flags & _TERMINATED != 0, flags & _TRUNCATED != 0
        infos = {"alive": flags & _ALIVE != 0}
        ended = terminations | truncations
        if ended.any():
            infos["final_obs"], infos["_final_obs"] = np.zeros_like(observations), ended
            infos["final_obs"][ended] = self._rows(answers, "finals")
        return observations, _joined(answers, "rewards", "<f4"), terminations, truncations, infos

    def close_extras(self, **_):
        for server in self._servers:
            server.close()

    def _ask_each(self, requests):
        """All the processes work at once, and all are heard out before an error is raised."""
        for server, request in zip(self._servers, requests):
            server.send(request)
        return [_checked(answer) for answer in [server.receive() for server in self._servers]]

    def _rows(self, answers, key):
        space = self.single_observation_space
        return _joined(answers, key, "<f4").astype(space.dtype, copy=False).reshape(-1, *space.shape)


class _Server:
    """A `pincer env` process, which ends when it is closed or forgotten."""

    def __init__(self, file, command, flags=()):
        self.file = str(Path(file).resolve())
        # Node is started directly, since on Windows npx is a script that needs a shell.
        self.command = list(command or ("node", *flags, _main_script(self.file)))
        self._process = subprocess.Popen(
            [*self.command, "env", self.file], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.close = weakref.finalize(self, _stop, self._process)

    def send(self, request):
        try:
            line = json.dumps(request, default=lambda array: array.tolist())
            self._process.stdin.write(line.encode() + b"\n")
            self._process.stdin.flush()
        except OSError:
            pass  # The process has ended, which receive() reports.

    def receive(self):
        line = self._process.stdout.readline()
        if not line:
            raise RuntimeError(f"Pincer has stopped serving {self.file}. Its reason is on standard error.")
        return json.loads(line)

    def ask(self, **request):
        self.send(request)
        return _checked(self.receive())

    def spaces(self, width):
        """Those of actions and observations. Undeclared observations are `width` numbers."""
        about = self.ask(describe={})
        unbounded = {"type": "box", "low": [-np.inf] * width, "high": [np.inf] * width}
        return _space(about["actionSpace"]), _space(about["observationSpace"] or unbounded)


def _main_script(file):
    main = Path("dist", "src", "cli", "main.js")
    folders = [*Path(file).parents, Path.cwd(), *Path.cwd().parents]
    packages = [folder / "node_modules" / "pincer" for folder in folders]
    for package in [*packages, Path(__file__).resolve().parent.parent]:
        if (package / main).is_file():
            return str(package / main)
    raise FileNotFoundError(f"Pincer is not installed beside {file}. Run: npm install pincer")


def _stop(process):
    process.kill()
    process.communicate()


def _checked(answer):
    if "error" in answer:
        raise ValueError(answer["error"])
    return answer


def _space(about):
    if about["type"] == "discrete":
        return spaces.Discrete(about["n"])
    return spaces.Box(np.float32(about["low"]), np.float32(about["high"]))


def _numbers(value):
    """The numbers in an observation, in the order in which they were written."""
    if isinstance(value, (list, dict)):
        parts = value.values() if isinstance(value, dict) else value
        return [number for part in parts for number in _numbers(part)]
    if not isinstance(value, (int, float)):
        raise ValueError(f"A learner needs numbers, and an observation holds {value!r}. Give it a code.")
    return [value]


def _joined(answers, key, dtype):
    return np.concatenate([np.frombuffer(base64.b64decode(answer[key]), dtype) for answer in answers])
