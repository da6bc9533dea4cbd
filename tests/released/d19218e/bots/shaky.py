from cardcore import Bot


class Shaky(Bot):
    def choose(self, view):
        if self.rng.random() < 0.004:
            raise ValueError("It lost count.")
        return view.legal[-1]

    bid = play = choose
