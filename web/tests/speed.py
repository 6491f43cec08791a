"""Times the page beside a native release build, in turns, each on one thread: speed.py PATH_TO_DWEMTHY."""

import json
import statistics
import subprocess
import sys
import time

from driver import Player

ROUNDS = 5
# What the page is asked, and the same on the command line.
JOBS = {
    "sim classic farmer 1000": "sim classic --strategy farmer --runs 1000 --engine scalar",
    "sim scuba default 30000000": "sim scuba --runs 30000000 --engine scalar",
    "sim crypt default 1000000": "sim crypt --runs 1000000 --engine scalar",
    "war skirmish 50000 400": "war skirmish --heroes 50000 --arrays 50000 --formation melee --ticks 400",
    "war brawl 50000 60": "war brawl --heroes 50000 --arrays 50000 --ticks 60",
}


def timed(work):
    started = time.perf_counter()
    checksum = work()
    return time.perf_counter() - started, checksum


def run_natively(arguments):
    command = [sys.argv[1], *arguments.split(), "--seed=1", "--threads=1", "--json"]
    return json.loads(subprocess.check_output(command))["checksum"]


player = Player.in_new_profile().open()
for line, arguments in JOBS.items():
    # The browser optimises code once it has run.
    player.checksum_of(line)
    ratios = []
    for _ in range(ROUNDS):
        page_seconds, page_checksum = timed(lambda: player.checksum_of(line))
        native_seconds, native_checksum = timed(lambda: run_natively(arguments))
        assert page_checksum == native_checksum, line
        ratios.append(native_seconds / page_seconds)
    print(f"{line}: {statistics.median(ratios):.2f} of native speed ({min(ratios):.2f} to {max(ratios):.2f})")
