"""Makes a run in Mesa for each line of JSON that it reads, and answers with its time and result."""

import json
import math
import sys
import time
import warnings
from collections import defaultdict

import mesa
import models
import numpy as np
from mesa.examples.advanced.sugarscape_g1mt.model import SugarscapeG1mt

# The example takes the mean of no prices in a step with no trade.
warnings.simplefilter("ignore", RuntimeWarning)


def sugarscape(seed, steps, landscape=None):
    """Mesa's own example, without its log of each agent's partners, and perhaps on another map."""
    model = SugarscapeG1mt(seed=seed)
    model.datacollector.agent_reporters = {}
    model.datacollector._agent_records = defaultdict(list)
    if landscape:
        model.sugar_distribution = np.array(landscape, dtype=float)
        model.spice_distribution = np.flip(model.sugar_distribution, 1)
        model.grid.sugar.data = model.sugar_distribution.copy()
        model.grid.spice.data = model.spice_distribution.copy()
    try:
        model.run_model(steps)
    except ValueError:
        return None  # It stops if a trader has no free cell in sight.
    series = model.datacollector.model_vars
    return [
        {"traders": traders, "volume": volume, "price": None if math.isnan(price) else price}
        for traders, volume, price in zip(series["#Traders"], series["Trade Volume"], series["Price"])
    ]


def sugar_map():
    return SugarscapeG1mt().sugar_distribution.tolist()


PROGRAMS = {"sugarscape": sugarscape, "sugar map": sugar_map, **vars(models)}

print(json.dumps(f"Mesa {mesa.__version__} on Python {sys.version.split()[0]}"), flush=True)
for line in sys.stdin:
    job = json.loads(line)
    program = PROGRAMS[job.pop("model")]
    start = time.perf_counter()
    metrics = program(**job)
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "metrics": metrics}), flush=True)
