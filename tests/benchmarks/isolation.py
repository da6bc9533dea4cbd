"""What process isolation costs, and how long a class of a hundred takes."""

from pathlib import Path

from common import FOUR_RANDOM, report, scratch, timed_run

TIMID = (Path(__file__).parents[2] / "tournaments/bots/timid.py").read_text()
GAMES, MOVES = 400, 416


def main(folder):
    added = []
    for _ in range(3):
        game = [*FOUR_RANDOM, "--games", GAMES, "--workers", 1]
        worker, process = (
            timed_run(*game, "--isolation", mode, folder=folder)[0]
            for mode in ("worker", "process")
        )
        added.append(1000 * (process - worker) / (GAMES * MOVES))
    report("Process isolation adds to each move", added, " ms", 3)
    Path(folder, "class").mkdir()
    for number in range(100):
        Path(folder, "class", f"student{number}.py").write_text(TIMID)
    for mode in ("worker", "process"):
        seconds, _ = timed_run(
            "--bot", "class/", "--games", 2500, "--workers", 2, "--isolation", mode, folder=folder
        )
        print(f"100 file bots, 100 games each, --isolation {mode}: {seconds:.1f} s")


if __name__ == "__main__":
    with scratch() as scratch_folder:
        main(scratch_folder)
