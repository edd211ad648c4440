# %% [markdown] tags=["slide"]
r"""
# 7 · Spectral clustering

**The bright disc and the dark square below are almost the same grey. Why do you still see them?**
"""

# %% tags=["more"]
import numpy as np

import clusterlab as cl
from clusterlab.datasets.scenes import shaded_shapes

picture, _ = shaded_shapes()
by_shade = cl.KMeans(3, random_state=0).fit_predict(picture.reshape(-1, 1)).reshape(picture.shape)
paint = np.array([[0, 114, 178], [230, 159, 0], [0, 158, 115]])
ink = -picture  # A grey image is drawn like ink: the higher, the darker.
cl.plots.images([ink, paint[by_shade]], ["the picture", "k-means on brightness"])

# %% [markdown]
r"""
Brightness alone cuts the picture into bands. Your eye compares each pixel only with those *next to it*, and draws a
border where that likeness breaks down. **Spectral clustering** does the same for any data. It joins similar points
into a graph and looks for the cheapest place to cut it. A tool of linear algebra, the eigenvector, gives that place away.

| | |
|---|---|
| **You will learn to** | score a cut by Ncut; say why an eigenvector finds a good one; run the normalised cut and NJW; choose σ and k; segment a picture |
| **You need** | chapter 2: k-means; chapter 6: graphs and cuts; multiplying a matrix by a vector. Eigenvectors are explained here |
| **Time** | 55 minutes, and 45 for the exercises |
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
plot = cl.plots.subplots(1, 2, ["the points, shaded by their numbers", "the same numbers, sorted"])
numbers = np.sort(cut.positions)
plot.add_scatter(x=rings.X[:, 0], y=rings.X[:, 1], marker_color=cut.positions, row=1, col=1)
plot.add_scatter(y=numbers, marker_color=numbers, row=1, col=2)
plot.update_traces(mode="markers", marker_colorscale="Cividis", showlegend=False)
plot.update_layout(yaxis_scaleanchor="x", xaxis2_title="points, sorted", yaxis2_title="number")

# %% [markdown]
r"""
No straight line separates the rings. But their numbers lie on two levels, and any threshold in between does. The
rest of this chapter is about where those numbers come from.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

### The cost of a cut

Join every two points $x_i$ and $x_j$ by an edge. As in chapter 6, near means heavy, but now the weight fades faster:

$$w_{ij} = \exp\left(-\frac{\lVert x_i - x_j \rVert^2}{2\sigma^2}\right) \qquad\text{and}\qquad w_{ii} = 0$$

The scale $\sigma$, sigma, says how fast. A point's **degree** $g_i$ is the sum of its edges' weights, and the **volume**
of a set of points is the sum of their degrees. Split the points into $A$ and $B$:

$$\mathrm{cut} = \sum_{i \in A,\, j \in B} w_{ij} \qquad\qquad \mathrm{Ncut} = \frac{\mathrm{cut}}{\mathrm{vol}\,A} + \frac{\mathrm{cut}}{\mathrm{vol}\,B}$$
"""

# %% [markdown]
r"""
The lightest cut is seldom useful: it snips off one lonely point. The **normalised cut**, Ncut, asks what *share* of
its connections each side loses. A single point loses them all, so its Ncut is at least 1.
"""

# %% [markdown] tags=["slide"]
r"""
### From cuts to numbers

There are too many cuts to try. So describe a cut by one number $y_i$ for each point: $1/\mathrm{vol}\,A$ for the points
of $A$, and $-1/\mathrm{vol}\,B$ for those of $B$. Then

$$\mathrm{Ncut} = \frac{\sum_{i<j} w_{ij}\,(y_i - y_j)^2}{\sum_i g_i\, y_i^2} \qquad\text{and the numbers are in balance:}\qquad \sum_i g_i\, y_i = 0$$

Now **relax** the problem: let the $y_i$ be *any* numbers that are in balance, and make the ratio small.
"""

# %% [markdown]
r"""
To see the first equation, call the jump in $y$ between the two sides $t$. It is $1/\mathrm{vol}\,A + 1/\mathrm{vol}\,B$.
Only the edges of the cut add to the top, which comes to $\mathrm{cut} \cdot t^2$. The bottom comes to $t$. That
leaves $\mathrm{cut} \cdot t$, which is the Ncut.

Picture the points as beads on a rod, at the places $y_i$, and each edge as a spring as stiff as its weight. The top of
the ratio is the energy in the springs. The bottom rewards spreading out, which stops the beads from huddling at zero.
"""

# %% [markdown] tags=["slide"]
r"""
### From numbers to eigenvectors

Where the ratio is lowest, its slope in each $y_i$ is zero. Writing $\lambda$ for the ratio, that works out as

$$\frac{\sum_j w_{ij}\, y_j}{g_i} = (1 - \lambda)\, y_i$$

In words: **the weighted mean of a point's neighbours is its own number, shrunk by the share $\lambda$**. The smaller
$\lambda$ is, the better neighbours agree.
"""

# %% [markdown]
r"""
Linear algebra finds all the solutions at once. Put $v_i = \sqrt{g_i}\, y_i$, and the equation becomes $Lv = \lambda v$,
for the matrix

$$L_{ii} = 1 \qquad\text{and}\qquad L_{ij} = -\frac{w_{ij}}{\sqrt{g_i\, g_j}} \quad\text{for } i \ne j$$

$L$ is the **normalised Laplacian**. Books write it $I - D^{-1/2}\, W D^{-1/2}$, with $I$ the identity matrix, the weights
in $W$, and the degrees on the diagonal of $D$.

A vector $v$ that a matrix merely stretches is an **eigenvector**, and the factor $\lambda$ is its **eigenvalue**. $L$ has
as many as there are points, and the sorted list $\lambda_1, \lambda_2, \dots$ is the **spectrum** that names the method. Three facts follow.

1. $\lambda_1 = 0$, with all $y_i$ equal. That separates nothing, and is not in balance.
2. The **second** eigenvector is the best relaxed answer. Real cuts were among the candidates, so none has an Ncut
   below $\lambda_2$.
3. A graph in $k$ separate pieces has $k$ eigenvalues of 0, since each piece can take its own number with no spring
   stretched. With $k$ *nearly* separate pieces they are *nearly* 0, and then comes a jump, the **eigengap**.
"""

# %% [markdown] tags=["slide"]
r"""
### Two algorithms

| | `NormalizedCut` (Shi and Malik) | `NJW` (Ng, Jordan and Weiss) |
|---|---|---|
| 1 | Sort the points by the second eigenvector's $y$ | Put the first $k$ eigenvectors side by side, as columns |
| 2 | Try every threshold, and keep the lowest Ncut | Scale each point's row to length 1 |
| 3 | Cut the cheapest part again, until there are $k$ | Run k-means on the rows |

NJW's rows are new coordinates for the points: an **embedding**.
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
"""

# %% tags=["more"]
W = np.zeros((6, 6))
for i, j in [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]:
    W[i, j] = W[j, i] = 1
cl.plots.graph([[0, 1], [0, -1], [2, 0], [5, 0], [7, 1], [7, -1]], W, names=list("012345"))

# %% [markdown]
r"""
Cutting off point 0 severs two edges and leaves the volumes 2 and 12, so Ncut = 2/2 + 2/12 = 1.17. What is the Ncut of
cutting the bridge? Which points must have equal $y$, by symmetry?

<details><summary>Answer</summary>One edge is cut, and both volumes are 7: Ncut = 1/7 + 1/7 = 0.29. Points 0 and 1 have the same y, and so do 4 and 5.</details>
"""

# %% [markdown]
r"""
`np.linalg.eigh` finds the eigenvalues and eigenvectors of $L$. `affinity="precomputed"` tells clusterlab that we are
giving it weights, not points.
"""

# %%
degrees = W.sum(axis=1)
L = np.eye(6) - W / np.sqrt(np.outer(degrees, degrees))
values, vectors = np.linalg.eigh(L)
print("eigenvalues:", abs(values).round(2))
print("y:          ", (vectors[:, 1] / np.sqrt(degrees)).round(2))
print("best Ncut:  ", cl.NormalizedCut(2, affinity="precomputed").fit(W).ncuts_.round(2))

# %% [markdown]
r"""
$\lambda_2$ is 0.2, below the best Ncut as fact 2 promises. Check the rule of the neighbours at point 0: theirs are 0.31 and
0.19, a mean of 0.25, which is its own 0.31 shrunk by a fifth. The numbers change most across the bridge. (An eigenvector is just
as good with every sign reversed, so your computer may print it that way.)
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider sets σ. From left to right: the graph, NJW's embedding, and the smallest eigenvalues above the score.
"""

# %% tags=["more"]
cl.labs.spectral()

# %% [markdown]
r"""
In the middle panel each whole ring has landed on one spot, so k-means has an easy job. To save work, each point
gets edges only to its nearest neighbours. Here it has 100, so many that σ alone decides which edges matter.

**Predict, then drag.**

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

NJW with its default settings, first on clean data and then with stray points scattered over it.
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

Trying every threshold is cheap too, because moving it past a point changes only that point's edges. Below, `positions`
are the $y_i$, and `ncuts` holds the Ncut of every threshold at once. Chameleon bisects with this same function.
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
shown = [ink, paint[shapes], photo, paint[flower]]
cl.plots.images(shown, ["the picture", "three regions", "a photograph", "two regions"])

# %% [markdown]
r"""
The slow change of light costs nothing now, since neighbouring pixels hardly differ. The same goes for the flower's
shading from rim to heart. Ask for a third region of the photograph and you will see Ncut's liking for large,
even parts: it slices the background in two before it cuts out the second flower.
"""

# %% [markdown] tags=["slide"]
r"""
## Which method, then?

Here are five of the methods that you have met, and the Gaussian mixture of the next chapter, on the same data. The
number after each name is its NMI.
"""

# %% tags=["more"]
cl.labs.compare()

# %% [markdown]
r"""
**Predict, then drag.**

1. Four of them follow the moons. What do those four have in common?
   <details><summary>Answer</summary>They go from neighbour to neighbour. The other two describe a whole cluster from its centre.</details>
2. Choose `stripes`. Do the same four win?
   <details><summary>Answer</summary>No. The stripes nearly touch, so neighbours lead from one into the next. With most seeds the Gaussian mixture wins by far, because it assumes just this kind of cluster. Every method is a guess about what clusters look like.</details>
3. Choose `draw your own`. Can you draw data that defeats all six?
   <details><summary>Answer</summary>Two strokes that cross, with a bend in each, will do. When the points alone do not say what belongs together, you have to: that is chapter 9.</details>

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
Next, [chapter 8](08_soft_clusters.ipynb) lets a point belong to more than one cluster.

## References

- Shi and Malik, "Normalized cuts and image segmentation", *IEEE Transactions on Pattern Analysis and Machine Intelligence*, 2000.
- Ng, Jordan and Weiss, "On spectral clustering: analysis and an algorithm", *NIPS*, 2001. They take the largest
  eigenvalues of $I - L$, which gives the same vectors.
- Zelnik-Manor and Perona, "Self-tuning spectral clustering", *NIPS*, 2004, for a scale at each point.
- The flower is a photograph by vultilion on Flickr (CC BY 2.0), which comes with scikit-learn.
"""
