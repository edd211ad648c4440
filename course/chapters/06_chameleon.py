# %% [markdown] tags=["slide"]
r"""
# 6 · Chameleon

**Two houses stand 200 metres apart. Are they neighbours?**
"""

# %% [markdown]
r"""
On the moors, certainly. In a city there are three streets between them. "Near" has no fixed length, yet DBSCAN
has one ε for the whole map, and HAC compares all its distances on one scale. **Chameleon** takes on the colour of
its surroundings: it joins two groups when the gap between them looks like the gaps *inside* them.

| | |
|---|---|
| **You will learn to** | build a neighbour graph; work out relative interconnectivity and closeness; say what the number of neighbours and α do; recognise when Chameleon is worth its cost |
| **You need** | chapter 3: merging clusters; chapter 4: DBSCAN |
| **Time** | 40 minutes, and 35 for the exercises |
"""

# %%
import numpy as np

import clusterlab as cl
from clusterlab.datasets.scenes import town_and_country

# %% [markdown] tags=["slide"]
r"""
## One ε is not enough

A town of two crowded crescents, and a band of thinly settled country around it.
"""

# %% tags=["more"]
land = town_and_country()
cl.plots.panels({f"DBSCAN, ε = {eps}": (land.X, cl.DBSCAN(eps).fit_predict(land.X)) for eps in [0.3, 1.1]}, 2)

# %% [markdown]
r"""
A small ε finds the crescents and calls the band noise. A large one finds the band and fuses the crescents. No value
does both, because the gap between the crescents is narrower than the usual gaps within the band.
"""

# %% [markdown] tags=["slide"]
r"""
## The idea

1. **Graph:** join each point to its few nearest neighbours, however far away they are.
2. **Partition:** cut the graph at its weakest places, into many small parts.
3. **Merge:** join the two parts whose link is most like their own insides, and repeat.
"""

# %% tags=["more"]
model = cl.Chameleon(n_clusters=3)
steps = list(model.steps(land.X))
cl.plots.graph(land.X, model.affinity_matrix_)

# %% [markdown]
r"""
This is the graph. Every point has reached out to 15 others, so the lines are short in the town and long in the
country. Here are the other two phases:
"""

# %% tags=["slide"]
stages = {"small parts": model.parts_, "while merging": steps[-8].labels, "the end": model.labels_}
cl.plots.panels({title: (land.X, labels) for title, labels in stages.items()})

# %% [markdown]
r"""
Why cut first, only to glue afterwards? A single point has no inside to compare a gap with. A part of twenty points
does, and it is still small enough to lie within one true cluster.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

### The graph

A **graph** is a set of points and the **edges** that join some pairs of them. Each point lists its $m$ nearest
neighbours, and two points are joined if either lists the other. The edge between $x_i$ and $x_j$ has a **weight**

$$w_{ij} = \frac{1}{1 + (d_{ij} / \sigma)^2}$$

where $d_{ij}$ is their distance and the scale $\sigma$ is the median length of an edge. Near means heavy.
"""

# %% [markdown]
r"""
Any weight that falls with distance would do; this one is clusterlab's. It also divides the weight by 20 if only one
end lists the other. A stray point lists members of the nearest cluster, but they do not list it back, so noise makes
poor bridges.

To **cut** a graph is to split its points in two. The weight of the cut is the total weight of the edges that run
between the sides. To **bisect** a cluster is to find a light cut whose sides are of fairly even size: its weakest
place. Chapter 7 shows how to find one without trying them all.
"""

# %% [markdown] tags=["slide"]
r"""
### The two scores

Take clusters $A$ and $B$, with $n_A$ and $n_B$ points, and three bundles of edges:

| The edges that | Total weight | Mean weight |
|---|---|---|
| join $A$ to $B$ | $E_{AB}$ | $S_{AB}$ |
| bisect $A$ | $E_A$ | $S_A$ |
| bisect $B$ | $E_B$ | $S_B$ |

$$\mathrm{RI} = \frac{E_{AB}}{(E_A + E_B)/2} \qquad\qquad \mathrm{RC} = \frac{S_{AB}}{(n_A S_A + n_B S_B)/(n_A + n_B)}$$

Merge the pair with the highest $\mathrm{RI} \cdot \mathrm{RC}^{\alpha}$. The power $\alpha$, alpha, is yours to choose, and is 2 if you do not.
"""

# %% [markdown]
r"""
Each score divides what lies *between* the clusters by an average of what lies *inside* them.

- **Relative interconnectivity**, RI, asks whether the border is as *broad* as the clusters themselves. It is low
  where they touch only by a thin neck.
- **Relative closeness**, RC, asks whether the points are as *tightly packed* across the border as within. It is low
  across a gap, and where a dense cluster meets a sparse one.

Both are near 1 when the border is like any other place in the cluster. Both are ratios, so halving every weight in
some region changes neither. That is how one rule serves the town and the country.

Merging ends at $k$ clusters. Small scraps of noise do not count towards $k$: clusterlab hands their points to the
nearest cluster at the end.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Three clusters of two points each. The table `W` holds the weight of every edge, and 0 where there is none. Should $B$
join $A$, or $C$?
"""

# %% tags=["more"]
W = np.zeros((6, 6))
for i, j, weight in [(0, 1, 4), (2, 3, 2), (4, 5, 2), (0, 2, 1), (1, 3, 1), (3, 5, 1)]:
    W[i, j] = W[j, i] = weight
parts = np.array([0, 0, 1, 1, 2, 2])
cl.plots.graph([[0, 1], [0, 0], [2, 1], [2, 0], [4, 1], [4, 0]], W, parts, names=list("AABBCC"))

# %% [markdown]
r"""
The only way to bisect $A$ is through its one edge, so $E_A$ and $S_A$ are both 4. For $B$ both are 2. Two edges of
weight 1 join them, so $E_{AB}$ is 2 and $S_{AB}$ is 1:

$$\mathrm{RI} = \frac{2}{(4 + 2)/2} = \frac{2}{3} \qquad\qquad \mathrm{RC} = \frac{1}{(2 \cdot 4 + 2 \cdot 2)/4} = \frac{1}{3}$$

Work out RI and RC for $B$ and $C$ on paper. Which pair wins with $\alpha = 0$, and which with $\alpha = 2$?

<details><summary>Answer</summary>For B and C both scores are 1/2. With α = 0 only RI counts, and A wins by 2/3 to 1/2. With α = 2, C wins by 1/8 to 2/27.</details>
"""

# %% [markdown]
r"""
The library agrees. It wants a *sparse* array, which is a table with only the edges stored.
"""

# %%
from scipy import sparse

from clusterlab.classic.chameleon import merges

for alpha in [0, 2]:
    a, b, ri, rc = next(merges(sparse.csr_array(W), parts, alpha, n_left=2))
    print(f"alpha {alpha}: {'ABC'[a]} and {'ABC'[b]} merge, with RI {ri:.2f} and RC {rc:.2f}")

# %% [markdown] tags=["slide"]
r"""
## The lab

It opens on the result. Move the slider to the start and press Play to see the three phases. The upper chart shows
RI and RC for each merge.
"""

# %% tags=["more"]
cl.labs.chameleon()

# %% [markdown]
r"""
The small pictures show two rivals, each at the best-scoring radius of those tried. **BIRCH** packs the points into many small
balls and then merges the balls by Ward's linkage, so it is fast but prefers round clusters.

**Predict, then drag.**

1. Go to step 0, the graph, and step forward. Where will the first two cuts fall?
   <details><summary>Answer</summary>Between the true clusters, where the edges are fewest and lightest. NMI is already 1 at step 2. But the method does not see the NMI, and first cuts are not always so lucky, so it cuts on and leaves the decision to the merges.</details>
2. Step through the merges. While parts of one true cluster are joining, roughly what will RC be?
   <details><summary>Answer</summary>Near 1, in the crescents and in the band alike. A border that the partition drew through a cluster is no different from the rest of it.</details>
3. Go to the last step and lower the neighbours to 2. What breaks?
   <details><summary>Answer</summary>The graph falls into dozens of pieces, as step 0 shows. Only clusters that share an edge can merge, so the three largest scraps become the clusters. Too many neighbours do far less harm: try 80.</details>
4. Press Reset and choose the data `dumbbell`: two dense squares joined by a neck, and a sparser field along one side. Where will the border fall with alpha 0, and where with alpha 8?
   <details><summary>Answer</summary>With 0 only the breadth of a border counts, so the neck is cut. With 8 closeness rules, so the two dense squares stay together and the field is split off. Neither is wrong: alpha says what you mean by a cluster.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

Chameleon is given the true k for the first two of these, and 3 for the last.
"""

# %% tags=["more"]
results = {}
for name, k, noise in [("stripes", 3, 0), ("moons", 2, 0.15), ("uniform", 3, 0)]:
    X = cl.datasets.load(name, noise=noise).X
    results[name] = X, cl.Chameleon(k).fit_predict(X)
cl.plots.panels(results)

# %% [markdown]
r"""
- **Stripes** fade out and mingle at their ends. On most samples Chameleon separates them, but on this one it makes a
  wrong merge. As in HAC, that is never undone. Worse, the merged cluster has a very weak bisection, which lowers
  the bar for its next merge. A Gaussian mixture (chapter 8) suits such clouds.
- **Moons:** the shapes are right, but every stray point has been given a cluster. There is no label for noise.
- **Uniform:** you asked for three clusters, and you get three.

## What it costs

The graph has about $n \cdot m$ edges, so memory grows only in step with the data. With few features a search tree
finds the neighbours in time $n \log n$. With many it takes $n^2$, since every pair has to be measured. Each merge
then needs a fresh bisection of the merged cluster. Tens of thousands of points are comfortable, though k-means
would be far faster. Here are the library's two scores:
"""

# %%
from clusterlab.classic.chameleon import relative_scores

cl.source(relative_scores)

# %% [markdown] tags=["slide"]
r"""
## Real data: handwritten digits

Each of 1,797 pictures is a point with 64 features, one for each pixel. Below is the mean picture of each cluster.
"""

# %% tags=["more"]
digits = cl.datasets.load("digits")
labels = cl.Chameleon(10).fit_predict(digits.X)
means = [digits.X[labels == c].mean(axis=0).reshape(8, 8) for c in range(10)]
cl.plots.images(means, [str(size) for size in np.bincount(labels)], columns=10)

# %%
rivals = {"k-means": cl.KMeans(10, random_state=0), "single linkage": cl.HAC(10, linkage="single")}
print(f"Chameleon: NMI {cl.metrics.nmi(digits.y, labels):.2f}")
for name, rival in rivals.items():
    print(f"{name}: NMI {cl.metrics.nmi(digits.y, rival.fit_predict(digits.X)):.2f}")

# %% [markdown]
r"""
The ways of writing one digit form a long, bent cloud, as the slant and the stroke change little by little. A graph
can follow that, where k-means cannot. Single linkage follows it too, but chains nearly everything into one cluster.

The number over each picture is the cluster's size. Every digit has about 180 examples, so you can see where
Chameleon has joined two digits, or split off an unusual way of writing one. The first cluster mixes 1 with 8, and
the last holds the 1s that have a foot.

## Exercises

`W` is a graph as a square NumPy array: `W[i, j]` is the weight of the edge between points `i` and `j`, or 0 if there
is none. It equals `W[j, i]`.

### 1. The edges between two clusters (easy)

`a` and `b` are lists of point numbers. Return two numbers: the total and the mean weight of the edges between them.
There is at least one. `W[np.ix_(a, b)]` picks the rows `a` and the columns `b`.
"""


# %%
def link(W, a, b):
    ### BEGIN SOLUTION
    block = W[np.ix_(a, b)]
    return block.sum(), block[block > 0].mean()
    ### END SOLUTION


# %%
cl.check("06.link", link)

# %% [markdown]
r"""
### 2. The two scores (easy)

Return RI and RC. `between`, `inside_a` and `inside_b` are arrays that hold the weights of the three bundles of edges.
"""


# %%
def scores(between, inside_a, inside_b, n_a, n_b):
    ### BEGIN SOLUTION
    ri = between.sum() / ((inside_a.sum() + inside_b.sum()) / 2)
    rc = between.mean() / ((n_a * inside_a.mean() + n_b * inside_b.mean()) / (n_a + n_b))
    return ri, rc
    ### END SOLUTION


# %%
cl.check("06.scores", scores)

# %% [markdown]
r"""
### 3. The neighbour graph (medium)

Return an n by n array that is `True` where either point is among the other's `m` nearest. A point is not its own
neighbour. `np.argsort` gives the positions that would sort an array.
"""


# %%
def neighbor_edges(X, m):
    ### BEGIN SOLUTION
    listed = np.zeros((len(X), len(X)), dtype=bool)
    for i, x in enumerate(X):
        listed[i, np.argsort(np.sum((X - x) ** 2, axis=1))[1 : m + 1]] = True
    return listed | listed.T
    ### END SOLUTION


# %%
cl.check("06.neighbor_edges", neighbor_edges)

# %% [markdown]
r"""
### 4. The weakest place (hard)

Return the weight of the lightest cut that leaves at least a quarter of the points on each side. Try them all:
`combinations(range(n), size)` gives every group of that size. How many cuts do 100 points have?

<details><summary>Answer</summary>2⁹⁹ − 1, about 6 × 10²⁹, and nearly all are even enough. At a billion a second they would take over a thousand times the age of the universe, so the library uses chapter 7's shortcut.</details>
"""

# %%
from itertools import combinations


def lightest_bisection(W):
    ### BEGIN SOLUTION
    n = len(W)
    sides = [side for size in range(n // 2 + 1) if size >= n / 4 for side in combinations(range(n), size)]
    return min(W[np.ix_(side, np.setdiff1d(range(n), side))].sum() for side in sides)
    ### END SOLUTION


# %%
cl.check("06.lightest_bisection", lightest_bisection)

# %% [markdown] tags=["slide"]
r"""
## Recap

- A neighbour graph reaches far where points are sparse, and not far where they are dense.
- Chameleon cuts the graph into small parts, then merges them.
- RI compares the breadth of a border with the clusters' own, and RC its tightness. α weighs the two.
- It finds any shape at any density, but needs k, marks no noise and never undoes a merge.
"""

# %% [markdown]
r"""
Next, [chapter 7](07_spectral.ipynb) finds the weak places of a graph with eigenvectors. The core track goes on at
[chapter 9](09_constraints.ipynb).

## References

- Karypis, Han and Kumar, "Chameleon: hierarchical clustering using dynamic modeling", *IEEE Computer*, 1999.
- Zhang, Ramakrishnan and Livny, "BIRCH: an efficient data clustering method for very large databases", *SIGMOD*, 1996.
- The digits are by Alpaydin and Kaynak (1998), and come with scikit-learn.
"""
