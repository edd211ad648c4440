# %% [markdown] tags=["slide"]
r"""
# 7 · Spectral clustering

**The bright disc and the dark square below are almost the same grey. Why do you still see them?**
"""

# %% tags=["more"]
import numpy as np

import clusterlab as cl
from clusterlab.datasets.scenes import shaded_shapes

picture, regions = shaded_shapes()
by_shade = cl.KMeans(3, random_state=0).fit_predict(picture.reshape(-1, 1)).reshape(picture.shape)
paint = np.array([[0, 114, 178], [230, 159, 0], [0, 158, 115]])
cl.plots.images([-picture, paint[by_shade]], ["the picture", "k-means on brightness"])

# %% [markdown]
r"""
Brightness alone cuts the picture into bands. Your eye compares each pixel only with those *next to it*, and draws a
border where that likeness breaks down. **Spectral clustering** does the same for any data. It joins similar points
into a graph and looks for the cheapest place to cut it, which an eigenvector gives away.

| | |
|---|---|
| **You will learn to** | score a cut by Ncut; say why an eigenvector finds a good one; run the normalised cut and NJW; choose σ and k; segment a picture |
| **You need** | chapter 2: k-means; chapter 6: graphs and cuts; multiplying a matrix by a vector |
| **Time** | 50 minutes, and 45 for the exercises |
"""

# %% [markdown] tags=["slide"]
r"""
## The idea

Give each point a number, so that points joined by heavy edges get nearly the same one. The number can then change
only where the edges are weak: between the clusters.
"""

# %% tags=["more"]
rings = cl.datasets.load("rings", n_samples=300)
graph = cl.graphs.neighbor_graph(rings.X, n_neighbors=100, sigma=0.4)
cut = cl.graphs.bisect(graph)
lined_up = np.column_stack([np.linspace(0, 1, 300), np.sort(cut.positions) / np.ptp(cut.positions)])
sides = cut.side.astype(int)
cl.plots.panels({"the points": (rings.X, sides), "their numbers, sorted": (lined_up, np.sort(sides))}, 2)

# %% [markdown]
r"""
No straight line separates the rings. But their numbers lie on two levels, and any threshold in between does. The
rest of this chapter is about where those numbers come from.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

### The cost of a cut

Points $x_i$ and $x_j$ are joined with the weight $w_{ij} = \exp(-\lVert x_i - x_j \rVert^2 / (2\sigma^2))$, and
$w_{ii} = 0$. The scale $\sigma$ says how fast likeness fades. A point's **degree** is $g_i = \sum_j w_{ij}$, and the
**volume** of a set is the sum of its degrees. Split the points into $A$ and $B$:

$$\mathrm{cut} = \sum_{i \in A,\, j \in B} w_{ij} \qquad\qquad \mathrm{Ncut} = \frac{\mathrm{cut}}{\mathrm{vol}\,A} + \frac{\mathrm{cut}}{\mathrm{vol}\,B}$$
"""

# %% [markdown]
r"""
The lightest cut is seldom useful: it snips off one lonely point. The **normalised cut**, Ncut, asks what *share* of
its connections each side loses. A single point loses them all, so its Ncut is at least 1.
"""

# %% [markdown] tags=["slide"]
r"""
### From cuts to eigenvectors

There are too many cuts to try. So describe one by numbers: $y_i = 1/\mathrm{vol}\,A$ for the points of $A$, and
$y_i = -1/\mathrm{vol}\,B$ for those of $B$. Then

$$\mathrm{Ncut} = \frac{\sum_{i<j} w_{ij}\,(y_i - y_j)^2}{\sum_i g_i\, y_i^2} \qquad\text{and}\qquad \sum_i g_i\, y_i = 0$$

Now **relax** the problem: let the $y_i$ be *any* numbers that meet the second condition, and make the ratio small.
"""

# %% [markdown]
r"""
To see the first equation, write $c = 1/\mathrm{vol}\,A + 1/\mathrm{vol}\,B$. Only the edges of the cut add to the
top, which comes to $\mathrm{cut} \cdot c^2$. The bottom comes to $c$.

Think of each edge as a spring. The top is the energy in the springs, and the bottom stops the points from huddling
at zero. Linear algebra solves this exactly. Put the weights in a matrix $W$ and the degrees on the diagonal of a
matrix $D$. With $I$ the identity matrix, the **normalised Laplacian** is

$$L = I - D^{-1/2}\, W D^{-1/2}, \qquad\text{so that}\quad L_{ij} = -\frac{w_{ij}}{\sqrt{g_i\, g_j}} \text{ off the diagonal.}$$

An **eigenvector** of $L$ is a vector $v$ that it merely stretches: $Lv = \lambda v$. The factor $\lambda$ is its
**eigenvalue**, and the list $\lambda_1 \le \lambda_2 \le \dots$ is the **spectrum** that names the method. For
$y_i = v_i / \sqrt{g_i}$, the ratio above equals $\lambda$. Three facts follow.

1. $\lambda_1 = 0$, with all $y_i$ equal. That separates nothing, and the second condition rules it out.
2. The **second** eigenvector is the best relaxed answer. Real cuts were among the candidates, so none has an Ncut
   below $\lambda_2$.
3. A graph in $k$ separate pieces has $k$ eigenvalues of 0, since each piece can take its own number with no spring
   stretched. With $k$ *nearly* separate pieces they are *nearly* 0, and then comes a jump, the **eigengap**.
"""

# %% [markdown] tags=["slide"]
r"""
### Two algorithms

| `NormalizedCut` (Shi and Malik) | `NJW` (Ng, Jordan and Weiss) |
|---|---|
| Sort the points by the second eigenvector's $y$ | Put the first $k$ eigenvectors side by side, as columns |
| Try every threshold, and keep the lowest Ncut | Scale each point's row to length 1: its **embedding** |
| Cut the cheapest part again, until there are $k$ | Run k-means on the rows |
"""

# %% [markdown]
r"""
Why should those rows form clusters? Take $k$ separate pieces. By fact 3, each of the first $k$ eigenvectors has one
value of $y$ for a whole piece. So the rows of one piece differ only by the factor $\sqrt{g_i}$, and scaling to length 1
removes that. Each piece lands on a single spot. Weak edges between the pieces only blur the spots.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Two triangles and a bridge. Every edge weighs 1, so the degrees are 2, 2, 3, 3, 2, 2.

```text
  0             4
  | \         / |
  |  2 ----- 3  |
  | /         \ |
  1             5
```

Cutting off point 0 severs two edges and leaves the volumes 2 and 12: Ncut = 2/2 + 2/12 = 1.17.
"""

# %% [markdown]
r"""
Work out the Ncut of cutting the bridge. Which points must have equal $y$, by symmetry? Then run the cell. Is
$\lambda_2$ below your Ncut, as fact 2 promises? `np.linalg.eigh` finds the eigenvalues and eigenvectors, and
`affinity="precomputed"` tells clusterlab that we are giving it weights, not points.
"""

# %%
W = np.zeros((6, 6))
for i, j in [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]:
    W[i, j] = W[j, i] = 1
degrees = W.sum(axis=1)
values, vectors = np.linalg.eigh(np.eye(6) - W / np.sqrt(np.outer(degrees, degrees)))
print("eigenvalues:", abs(values).round(2))
print("y:          ", (vectors[:, 1] / np.sqrt(degrees)).round(2))
print("best Ncut:  ", cl.NormalizedCut(2, affinity="precomputed").fit(W).ncuts_.round(2))

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider sets σ. From left to right: the graph, the embedding, and the smallest eigenvalues.
"""

# %% tags=["more"]
cl.labs.spectral()

# %% [markdown]
r"""
In the middle panel each whole ring has landed on one spot, so k-means has an easy job. Only each point's
nearest neighbours get an edge at all. Here there are 100 of them, so that σ does the work.

**Predict, then drag.** Decide on your answer before you touch the lab.

1. Raise σ slowly. What happens to the two spots of the embedding as edges begin to cross between the rings?
   <details><summary>Answer</summary>They smear into one arc, and the second eigenvalue climbs to meet the third. Then the answer flips: a straight cut through both rings has become cheaper than the cut between them.</details>
2. Lower σ to the end. No edge crosses between the rings there, so is the answer perfect?
   <details><summary>Answer</summary>No. Chance gaps within a ring are now as good as infinite too. Many eigenvalues are nearly 0, and the method has no reason to prefer the gap that you care about.</details>
3. Set the neighbours to 10 and drag σ again. Will it matter more, or less?
   <details><summary>Answer</summary>Far less. No point lists one in the other ring, so the graph is in two pieces whatever the weights. A sparse graph, one with few edges, is both cheaper and more forgiving.</details>
4. Press Reset, choose `blobs` and set σ to about 0.5. Could you tell k from the eigenvalues alone?
   <details><summary>Answer</summary>Yes. Four are small and the fifth is many times larger. The eigengap comes after k = 4.</details>

You need not choose σ yourself. By default clusterlab takes 10 neighbours and gives each point its own $\sigma_i$, the
mean distance to them. It then uses $\sigma_i \sigma_j$ in place of $\sigma^2$, which suits dense and sparse clusters
at once.
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails
"""

# %% tags=["more"]
results = {}
for name, k, noise in [("spirals", 2, 0), ("spirals", 2, 0.15), ("smiley", 4, 0.15)]:
    X = cl.datasets.load(name, noise=noise).X
    results[f"{name}, {noise:.0%} noise"] = X, cl.NJW(k, random_state=0).fit_predict(X)
cl.plots.panels(results)

# %% [markdown]
r"""
Clean spirals are easy, but **noise builds bridges**. A long, thin cluster can be cut across by severing a handful of
edges. Once the bridges along its whole length weigh more than that, the wrong cut has the lower Ncut. For data like
this, try DBSCAN or Chameleon.

There is also no `predict`: a new point is not in the graph, so it has no row in the eigenvectors.

## What it costs

The full graph holds $n^2$ weights, and finding all its eigenvectors takes time $n^3$. For 50,000 points the weights
alone would fill 20 GB. With 10 neighbours each there are under a million, and only the first few eigenvectors are
needed, so the same points fit easily on a laptop.

Trying every threshold is cheap too, because moving it past a point changes only that point's edges:
"""

# %%
cl.source(cl.graphs.bisect)

# %% [markdown] tags=["slide"]
r"""
## Real data: pictures

Each pixel is a point, joined to those within two pixels of it. An edge is heavy if the two colours are alike.
"""

# %% tags=["more"]
from PIL import Image
from sklearn.datasets import load_sample_image

photo = np.array(Image.fromarray(load_sample_image("flower.jpg")).reduce(6))
shapes, flower = cl.NormalizedCut(3).segment(picture), cl.NormalizedCut(2).segment(photo)
shown = [-picture, paint[shapes], photo, paint[flower]]
cl.plots.images(shown, ["the picture", "three regions", "a photograph", "two regions"])

# %% [markdown]
r"""
The slow change of light costs nothing now, since neighbouring pixels hardly differ. The same goes for the flower's
shading from rim to heart. Ask for a third region of the photograph and you will see Ncut's liking for large,
even parts: it slices the background in two before it cuts out the second flower.

## Exercises

`W` is a square, symmetric NumPy array of weights, with zeros on its diagonal and no empty row.

### 1. The weights (easy)

Return the full matrix $W$ for the points `X` at the scale `sigma`. `np.fill_diagonal` is useful.
"""


# %%
def weights(X, sigma):
    ### BEGIN SOLUTION
    W = np.exp(-np.sum((X[:, None] - X) ** 2, axis=2) / (2 * sigma**2))
    np.fill_diagonal(W, 0)
    return W
    ### END SOLUTION


# %%
cl.check("07.weights", weights)

# %% [markdown]
r"""
### 2. The cost of a cut (easy)

`side` is `True` for the points of $A$ and `False` for those of $B$. Return the Ncut. `W[side]` picks the rows of $A$,
and `~side` swaps `True` and `False`.
"""


# %%
def ncut(W, side):
    ### BEGIN SOLUTION
    cut = W[side][:, ~side].sum()
    return cut / W[side].sum() + cut / W[~side].sum()
    ### END SOLUTION


# %%
cl.check("07.ncut", ncut)

# %% [markdown]
r"""
### 3. The embedding (medium)

Return NJW's embedding: one row of length 1 for each point, in `k` columns. `np.linalg.eigh` returns the eigenvalues
in rising order, and the eigenvectors as *columns*. Their signs are arbitrary, and the check allows for that.
"""


# %%
def embedding(W, k):
    ### BEGIN SOLUTION
    degrees = W.sum(axis=1)
    rows = np.linalg.eigh(np.eye(len(W)) - W / np.sqrt(np.outer(degrees, degrees)))[1][:, :k]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
    ### END SOLUTION


# %%
cl.check("07.embedding", embedding)

# %% [markdown]
r"""
### 4. The normalised cut (hard)

Find $y$ from the second eigenvector, try every threshold with your `ncut`, and return the best `side`. Splitting at
zero is not always best.
"""


# %%
def best_cut(W):
    ### BEGIN SOLUTION
    degrees = W.sum(axis=1)
    y = np.linalg.eigh(np.eye(len(W)) - W / np.sqrt(np.outer(degrees, degrees)))[1][:, 1] / np.sqrt(degrees)
    return min((y > threshold for threshold in np.unique(y)[:-1]), key=lambda side: ncut(W, side))
    ### END SOLUTION


# %%
cl.check("07.best_cut", best_cut)

# %% [markdown] tags=["slide"]
r"""
## Recap

- Clusters are parts of a graph with little weight between them. Ncut measures that as a share of their volumes.
- Relaxing the cut to real numbers turns it into an eigenvector of the Laplacian.
- The normalised cut thresholds one eigenvector at a time. NJW runs k-means on k of them.
- A jump in the eigenvalues suggests k.
- The graph decides everything. Keep it sparse, and beware of noise.
"""

# %% [markdown]
r"""
Next, chapter 8 lets a point belong to more than one cluster.

## References

- Shi and Malik, "Normalized cuts and image segmentation", *IEEE Transactions on Pattern Analysis and Machine Intelligence*, 2000.
- Ng, Jordan and Weiss, "On spectral clustering: analysis and an algorithm", *NIPS*, 2001. They take the largest
  eigenvalues of $I - L$, which gives the same vectors.
- Zelnik-Manor and Perona, "Self-tuning spectral clustering", *NIPS*, 2004, for a scale at each point.
- The flower is a photograph by vultilion on Flickr (CC BY 2.0), which comes with scikit-learn.
"""
