import numpy as np


class Discrete:
    shape, dtype = (), np.int64

    def __init__(self, n):
        self.n = n


class Box:
    def __init__(self, low, high):
        self.low, self.high, self.shape, self.dtype = low, high, low.shape, low.dtype
