class AutoresetMode:
    SAME_STEP = "SameStep"


class VectorEnv:
    def close(self):
        self.close_extras()
