"""One small task in every format, written by hand from the formats' descriptions."""

import numpy as np

import mofc

OBSTACLES = [[0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1]]
STARTS = [[0, 0], [2, 0]]
GOALS = [[1, 3], [2, 1]]
PATHS = [[[0, 0], [2, 0]], [[0, 1], [2, 1]], [[0, 2], [2, 1]], [[1, 2], [2, 1]], [[1, 3], [2, 1]]]

TEXTS = {
    "tiny.map": "type octile\nheight 3\nwidth 4\nmap\n....\n@T..\n...@\n",
    "tiny.scen": "version 1\n0\ttiny.map\t4\t3\t0\t0\t3\t1\t3.41\n"
    "0\ttiny.map\t4\t3\t0\t2\t1\t2\t1\n",
    "tiny.pogema": "a...\n##.A\nbB.#\n",
    "tasks.csv": "start_x,start_y,goal_x,goal_y\n0,0,3,1\n0,2,1,2\n",
    "input.yaml": """\
map:
  dimensions: [4, 3]
  obstacles:
  - !!python/tuple [0, 1]
  - !!python/tuple [1, 1]
  - [3, 2]
agents:
- name: agent0
  start: [0, 0]
  goal: [3, 1]
- {name: agent1, start: [0, 2], goal: [1, 2]}
""",
    "ros.yaml": "image: tiny.pgm\nresolution: 0.5\norigin: [-1.0, 2.0, 0.0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.25\n",
    "tiny.pgm": "P2\n4 3\n255\n254 254 254 254\n0 205 254 254\n254 254 254 0\n",
    "pair.txt": "X.\n.X\n",
    "paths.txt": "Agent 0: (0,0)->(0,1)->(0,2)->(1,2)->(1,3)->\nAgent 1: (2,0)->(2,1)->\n",
    "result.txt": "agents=2\nmap_file=tiny.map\nsolver=planner\nsolved=1\nsoc=5\ncomp_time=12\n"
    "starts=(0,0),(0,2),\ngoals=(3,1),(1,2),\nsolution=\n0:(0,0),(0,2),\n1:(1,0),(1,2),\n"
    "2:(2,0),(1,2),\n3:(2,1),(1,2),\n4:(3,1),(1,2),\n",
    "schedule.yaml": "statistics:\n  cost: 5\n  runtime: 1.2e-05\nschedule:\n"
    + "".join(
        f"  agent{agent}:\n"
        + "".join(f"    - x: {x}\n      y: {y}\n      t: {t}\n" for t, (x, y) in enumerate(path))
        for agent, path in enumerate([[(0, 0), (1, 0), (2, 0), (2, 1), (3, 1)], [(0, 2), (1, 2)]])
    ),
}
PLANS = ("paths.txt", "result.txt", "schedule.yaml", "plan.json")


def tiny_plan():
    return mofc.Plan(mofc.Instance(OBSTACLES, STARTS, GOALS, name="tiny.map"), np.array(PATHS))


def write_samples(folder):
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    mofc.write_plan(tiny_plan(), folder / "plan.json")


def read(name):
    """What a sample in the working folder holds, as plain lists."""
    if name in PLANS:
        task = {} if name == "plan.json" else {"map": "tiny.map", "scen": "tiny.scen"}
        return mofc.read_plan(name, **task).paths.tolist()
    if name in ("ros.yaml", "tiny.pgm", "tiny.png"):
        return mofc.read_map(name).obstacles.tolist()
    if name == "pair.txt":
        instance = mofc.read_instance("tiny.map", formation=name, start="1,0", goal="2,0")
    elif name in ("tiny.scen", "tasks.csv", "tiny.map"):
        instance = mofc.read_instance("tiny.map", name.replace(".map", ".scen"))
    else:
        instance = mofc.read_instance(name)
    return [array.tolist() for array in (instance.obstacles, instance.starts, instance.goals)]


def edit(folder, name, old, new):
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new))
