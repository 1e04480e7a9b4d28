from types import SimpleNamespace


def batch_space(space, count):
    return SimpleNamespace(shape=(count, *space.shape))
