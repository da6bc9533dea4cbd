from cardcore import Bot


class Lucky(Bot):
    def choose(self, view):
        return self.rng.choice(view.legal)

    bid = play = choose
