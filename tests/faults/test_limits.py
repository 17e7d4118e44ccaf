"""Input past each stated limit is refused, by a process that has little memory and time."""

import multiprocessing
import os
import resource
import struct
import zlib
from pathlib import Path

import psutil
import pytest

import mofc

ROOMS = Path(__file__).parents[2] / "examples" / "rooms.map"
PLAN = Path(__file__).parents[1] / "stored" / "1" / "plan.json"
SPARE_BYTES, CPU_SECONDS = 2**30, 40
PAST_THE_LIMIT = {
    "solve wide.map --agents 1": "limit is 2048",
    "solve huge.png --agents 1": "larger than the limit",
    f"solve {ROOMS} --agents 20001": "limit is 20000",
    f"solve {ROOMS} --agents 7 --solver exact-front": "6 agents",
    "solve open.map --agents 3001 --assign": "3,000",
    "solve open.map --agents 20000": "memory",
    "solve deep.yaml": "deep",
    "check vast.json": "vast.json",
    f"view {' '.join([str(PLAN)] * 10)}": "1 to 9",
    "evaluate pibt --suite rooms --instances 10001": "10,000",
    f"evaluate pibt --suite {ROOMS} --step-limit 100001": "100,000",
    "pareto formation-rule --suite maif --points 1001": "1,000",
    f"sweep --recipe mfc-eq --seeds {','.join(map(str, range(1001)))}": "1,000",
    "train --recipe mfc-eq --set learner.replay=10000000000": "memory",
    "train --recipe mfc-eq --set training.worlds=100000000": "memory",
    "train --recipe mfc-eq --set encoder.view=23": "view",
}


def write_giants(folder):
    header = "type octile\nheight {0}\nwidth {0}\nmap\n"
    (folder / "wide.map").write_text(header.format(10**6))
    (folder / "open.map").write_text(header.format(2048) + ("." * 2048 + "\n") * 2048)
    size = b"IHDR" + struct.pack(">IIBBBBB", 10**5, 10**5, 8, 0, 0, 0, 0)
    chunks = [size, b"IDAT", b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    (folder / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    (folder / "deep.yaml").write_text("map: " + "[" * 10**5 + "]" * 10**5)
    (folder / "vast.json").touch()
    os.truncate(folder / "vast.json", 2**31 + 1)


@pytest.mark.parametrize("line", PAST_THE_LIMIT, ids=lambda line: line[-40:])
def test_input_past_a_limit_is_refused_at_once(run, tmp_path, line):
    write_giants(tmp_path)
    assert mofc.train and mofc.sweep  # Importing torch takes more address space than the cap.
    fork = multiprocessing.get_context("fork")
    answers = fork.SimpleQueue()

    def capped():
        room = psutil.Process().memory_info().vms + SPARE_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (room, room))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        answers.put(run(line))

    process = fork.Process(target=capped)
    process.start()
    process.join(3 * CPU_SECONDS)
    process.kill()
    assert process.exitcode == 0
    code, _, said = answers.get()
    assert code == 2
    assert PAST_THE_LIMIT[line] in said
