import json
from pathlib import Path

import numpy as np

from cardcore import Bot

STYLE = json.loads(Path(__file__).with_name("style.json").read_text("utf-8"))
STEPS = np.load(Path(__file__).with_name("steps.npy"))


class Counter(Bot):
    def choose(self, view):
        place = int(STEPS[len(view.hand) % len(STEPS)]) + STYLE["shift"]
        return view.legal[place % len(view.legal)]

    bid = play = choose
