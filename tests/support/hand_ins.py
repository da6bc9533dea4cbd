"""Hand-ins, as students and learning platforms make them."""

import io
import json
import zipfile


def sloppy(share, top=""):
    """The source of `greedy`, with a share of random moves."""
    moves = "".join(
        f"    def {move}(self, view):\n"
        f"        if self.rng.random() < {share}:\n"
        f"            return self.rng.choice(view.legal)\n"
        f"        return super().{move}(view)\n\n"
        for move in ("bid", "play")
    )
    return f"from cardcore_bots.greedy import Greedy\n{top}\n\nclass Mine(Greedy):\n{moves}"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def notebook(*cells, output=""):
    """A cell is its text, or a tuple of its text and its tags."""
    tagged = (cell if isinstance(cell, tuple) else (cell,) for cell in cells)
    code = [
        {
            "cell_type": "code",
            "source": text.splitlines(keepends=True),
            "outputs": [output],
            "execution_count": len(output),
            "metadata": {"tags": tags, "id": output},
        }
        for text, *tags in tagged
    ]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot"}, *code]})


def moodle(people, first_id=100):
    """`people` maps names to their files, or lists such pairs."""
    pairs = people.items() if isinstance(people, dict) else people
    return zipped(
        {
            f"{person}_{number}_assignsubmission_file{'_' * (number % 2)}/{name}": content
            for number, (person, files) in enumerate(pairs, first_id)
            for name, content in files.items()
        }
    )
