from cardcore import Bot


class Low(Bot):
    def choose(self, view):
        return view.legal[0]

    bid = play = choose
