"""A packing program, a set cover and a multi-commodity flow, each with its dual bound."""

import networkx as nx
import numpy as np

import hedgerow as hr

generator = np.random.default_rng(0)
packed = hr.applications.solve_packing(generator.random((40, 60)), epsilon=0.05)
print(f"packing: {packed.value:.4f} <= optimum <= {packed.bound:.4f}")

sets = [set(generator.choice(50, 8).tolist()) for _ in range(60)]
cover = hr.applications.weighted_set_cover(sets, generator.uniform(1, 2, 60), seed=0)
print(f"set cover: {cover.lower:.2f} <= optimum <= {cover.cost:.2f}")

commodities = [((0, 0), (4, 4), 1), ((0, 4), (4, 0), 1), ((2, 0), (2, 4), 2)]
flow = hr.applications.concurrent_flow(nx.grid_2d_graph(5, 5), commodities, capacity=None)
print(f"concurrent flow: {flow.value:.3f} <= optimum <= {flow.bound:.3f}")
