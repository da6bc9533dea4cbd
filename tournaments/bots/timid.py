from cardcore import Bot, Card, View


class Timid(Bot):
    def bid(self, view: View) -> int:
        return min(view.legal)

    def play(self, view: View) -> Card:
        return self.rng.choice(view.legal)
