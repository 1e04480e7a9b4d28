class ParallelEnv:
    pass
