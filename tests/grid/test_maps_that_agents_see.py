"""Views and the track, each against a slow and obvious version."""

import heapq
import itertools

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra, shortest_path

import mofc
from mofc_plugins.grid import maps, track
from mofc_plugins.grid.generators import formation_instance, scatter
from mofc_plugins.grid.lanes import wrong_ways
from mofc_plugins.grid.views import MAX_VIEW, TURNED_MOVES, TURNS, views
from tests.grid.worlds import crowded, load


def distances_slowly(instance):
    """[agents, height, width]; infinite where the goal cannot be reached."""
    cells = np.argwhere(~instance.obstacles)
    steps = shortest_path(abs(cells[:, None] - cells).sum(axis=2) == 1, unweighted=True)
    maps = np.full((instance.agents, *instance.obstacles.shape), np.inf)
    maps[:, *cells.T] = steps[(instance.goals[:, None] == cells).all(axis=2).argmax(axis=1)]
    return maps


@pytest.mark.parametrize("side", [3, 9, 15, 17, MAX_VIEW])
def test_views_show_obstacles_agents_and_distances_in_any_turn(side):
    rng = np.random.default_rng(side)
    instances = [*crowded(side, count=7), scatter(rng, rng.random((5, 90)) < 0.1, 40)]
    seen = views(load(instances).board, side, turns=np.arange(8))
    for world, instance in enumerate(instances):
        maps = np.pad(
            distances_slowly(instance), [(0, 0), *[(side, side)] * 2], constant_values=np.inf
        )
        crowd = {tuple(cell) for cell in instance.starts + side}
        for agent, start in enumerate(instance.starts + side):
            for row, col in np.ndindex(side, side):
                cell = tuple(start + (np.array([row, col]) - side // 2) @ TURNS[world])
                slope = maps[agent][cell] - maps[agent][*start]
                expected = (
                    [1, 0, 0] if np.isinf(slope) else [0, cell in crowd, slope.clip(-side, side)]
                )
                assert seen[world, agent, :, row, col].tolist() == expected
        assert not seen[world, instance.agents :].any()


@pytest.mark.parametrize("density", [0.0, 0.25, 0.45])
def test_distances_along_one_step_or_several_are_the_shortest(density):
    rng = np.random.default_rng(0)
    obstacles = rng.random((14, 19)) < density
    paths = np.stack([rng.permutation(np.argwhere(~obstacles))[:60] for _ in range(3)])
    instance = mofc.Instance(obstacles, paths[0], paths[2])
    expected = distances_slowly(instance)[np.arange(60), *np.moveaxis(paths, 2, 0)]
    assert np.isinf(expected).any() or density < 0.4
    for steps in (1, 3):
        found = mofc.make("environment", "mapf").distances(instance, paths[:steps])
        np.testing.assert_array_equal(found, expected[:steps])


def test_the_turned_moves_are_the_eight_symmetries():
    assert len({tuple(moves) for moves in TURNED_MOVES}) == 8
    assert (mofc.MOVES[TURNED_MOVES] == mofc.MOVES @ TURNS).all()


def test_the_track_holds_the_cheapest_way_to_slide_the_formation_home():
    instance = formation_instance(np.random.default_rng(0), 14, 5, box=4, density=0.25)
    table, home = track.track_of(instance.obstacles, instance.goals), track.pivot(instance.goals)
    best, queue = {}, [(0.0, *home.tolist(), last) for last in range(5)]
    while queue:
        cost, row, col, shift = heapq.heappop(queue)
        if best.setdefault((row, col, shift), cost) < cost or shift == 0:
            continue
        before = row - mofc.MOVES[shift, 0], col - mofc.MOVES[shift, 1]
        for last in range(5) if min(before) >= 0 and max(before) < 14 else ():
            if (*before, last) not in best:
                toll = table[*before, track.TOLL[last, shift]]
                heapq.heappush(queue, (cost + 1 + toll, *before, last))
    assert len(best) == 14 * 14 * 5
    assert all(table[state] == pytest.approx(cost, rel=1e-5) for state, cost in best.items())


def test_a_lone_obstacle_costs_less_on_a_turn_than_on_a_straight():
    obstacles = np.zeros((7, 7), dtype=bool)
    obstacles[3, 3] = True
    tolls = track.track_of(obstacles, np.array([[6, 6]]))[3, 3]
    right, down = 4, 2
    assert tolls[track.TOLL[right, down]] == 2 < tolls[track.TOLL[right, right]]


def test_lanes_alternate_and_their_distances_are_those_of_dijkstra():
    rng = np.random.default_rng(0)
    shelves = np.zeros((7, 9), dtype=bool)
    shelves[1::2, 2:-2] = True
    assert wrong_ways(shelves)[::2, 4].tolist() == [4, 3, 4, 3]
    for obstacles in (shelves, maps.maze(rng, 13, 13, corridor=1, loops=0.3)):
        team, wrong, width = scatter(rng, obstacles, 3), wrong_ways(obstacles), len(obstacles.T)
        lengths = np.zeros((obstacles.size, obstacles.size))
        for start, end in itertools.permutations(np.argwhere(~obstacles), 2):
            if abs(end - start).sum() == 1:
                against = (mofc.MOVES[wrong[*end]] == end - start).all()
                lengths[start @ (width, 1), end @ (width, 1)] = 1 + 2 * against
        expected = dijkstra(lengths.T, indices=team.goals @ (width, 1))[:, ~obstacles.ravel()]
        board = mofc.make("environment", "mapf", {"lanes": 2}).load([team], {}, 0, True).board
        np.testing.assert_array_equal(board.distances[0, :, : expected.shape[1]], expected)
