# %% [markdown] tags=["slide"]
r"""
# 2 · k-means

**A photograph holds tens of thousands of colours. You may keep eight. Which eight?**
"""

# %% [markdown]
r"""
Each colour you keep has to stand in for thousands that you drop, so it should lie in the middle of a crowd of
similar ones. Finding a few good stand-ins for many points is what **k-means** does. The same method picks places
for warehouses, sizes for T-shirts and types of customer. We return to the photograph once you have seen it work.

| | |
|---|---|
| **You will learn to** | run k-means by hand; say why it always stops, and why it may stop in the wrong place; choose k; recognise data that it cannot handle |
| **You need** | chapter 1: Euclidean distance, scaling, NMI and the silhouette |
| **Time** | 45 minutes, and 40 for the exercises |
"""

# %%
import numpy as np

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## The idea

Describe each cluster by one point, its **centre**. To find k clusters, guess k centres, then repeat two moves:

1. **Assign:** every point joins its nearest centre.
2. **Update:** every centre moves to the mean of its points.
"""

# %% tags=["more"]
blobs = cl.datasets.load("blobs", n_samples=200)
poor_guess = [[-3, 2], [-2, 2.5], [0, 0.5], [1, 2.5]]
steps = list(cl.KMeans(4, init=poor_guess).steps(blobs.X))
cl.plots.snapshots(blobs.X, {"assign": steps[1], "update": steps[2], "the end": steps[-1]})

# %% [markdown]
r"""
The black crosses are the centres. On the left they sit where we guessed, and each point has taken the colour of
the nearest. In the middle the colours are unchanged, but each centre has moved into the thick of its points. That
makes some points nearer to another centre, so we assign again. On the right nothing changes any more.

Why two moves? If we knew the centres, the clusters would be obvious. If we knew the clusters, the centres would be
obvious. We know neither, so we guess one and take turns.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

There are $n$ points $x_1, \dots, x_n$, each with $d$ features, and $k$ centres $\mu_1, \dots, \mu_k$. The label
$c_i$ is the number of the cluster that holds $x_i$. k-means tries to lower the **sum of squared errors**:

$$\mathrm{SSE} = \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2$$

Here $\lVert x - \mu \rVert$ is the Euclidean distance between $x$ and $\mu$. Neither move can raise the SSE.
"""

# %% [markdown]
r"""
**Assign** holds the centres still. Each point adds one term to the sum, and the nearest centre makes that term as
small as it can be.

**Update** holds the labels still. Take one cluster $c$, with $n_c$ points, and one feature, since the SSE is a sum
over both. Its part of the SSE is lowest where the slope is zero:

$$\frac{\mathrm{d}}{\mathrm{d}\mu_c} \sum_{i \text{ in } c} (x_i - \mu_c)^2 = -2 \sum_{i \text{ in } c} (x_i - \mu_c) = 0
\qquad\text{gives}\qquad \mu_c = \frac{1}{n_c} \sum_{i \text{ in } c} x_i$$

So the mean is the best centre, and gives the method its name. The loop of the two moves is called **Lloyd's algorithm**.

The SSE falls whenever a point moves to a nearer centre, so no set of labels can come round twice. There are only
so many sets of labels. **The loop must stop.** Nothing says that it stops at the lowest SSE of all: it ends in a
**local optimum**, a state that neither move can improve.

### In Python

The course's other methods work in the same way, as do those of the library scikit-learn. What a method has found is kept
under names that end in an underscore.

| Write | To get |
|---|---|
| `model = cl.KMeans(k).fit(X)` | a run on the array `X`, which has one row for each point |
| `model.labels_` | each point's cluster, counted from 0 |
| `model.cluster_centers_`, `model.inertia_` | the centres, and the final SSE |
| `model.predict(new_points)` | each new point's nearest centre |
| `cl.KMeans(k).steps(X)` | the moves one by one, each with its `labels`, a `caption`, and the SSE as its `objective` |
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Five points on a line: **1, 2, 4, 9, 11**. Take k = 2, and start the centres at 1 and 2.

| Move | Centres | Clusters | SSE |
|---|---|---|---|
| assign | 1 and 2 | {1} {2, 4, 9, 11} | 0 + 0 + 4 + 49 + 81 = 134 |
| update | 1 and 6.5 | the same | 0 + 20.25 + 6.25 + 6.25 + 20.25 = 53 |
| assign | 1 and 6.5 | {1, 2} {4, 9, 11} | 0 + 1 + 6.25 + 6.25 + 20.25 = 33.75 |
| update | 1.5 and 8 | the same | 0.25 + 0.25 + 16 + 1 + 9 = 26.5 |
"""

# %% [markdown]
r"""
Finish the table on paper: which point moves next, and where do the centres end? The cell prints every row, with the
five labels first. `init` gives the starting centres.
"""

# %%
for step in cl.KMeans(2, init=[[1], [2]]).steps([[1], [2], [4], [9], [11]]):
    if step.objective is not None:
        print(f"{step.labels}  SSE {step.objective:6.2f}  centres", step.extras["centers"].ravel().round(2))

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider walks through one run, a move at a time. Each pale region holds the places nearest to one centre.
This run starts badly, with two centres almost on one spot.
"""

# %% tags=["more"]
cl.labs.kmeans()

# %% [markdown]
r"""
**Predict, then drag.**

1. Step forward once, to an update. Which points will change colour at the next step?
   <details><summary>Answer</summary>Those that now lie in a region of another colour. The regions have moved with the centres, and the next assign only catches up with them. Press Play for the rest: the SSE falls mostly at the start, while the centres travel far.</details>
2. What shape are the borders between the regions, and why?
   <details><summary>Answer</summary>Straight. The places equally far from two centres form the line that cuts the way between them in half, at a right angle.</details>
3. Go to the last step. Drag centres so that two share the top right blob and one sits midway between the two blobs on the left. Will Play repair that?
   <details><summary>Answer</summary>No. One blob stays split and two stay merged, at over three times the SSE. To repair it, a centre would have to cross another's region, and every small step on the way raises the SSE. You have built a local optimum.</details>
4. Press Reset, go to the last step and raise k. Can the SSE tell you that 4 is right?
   <details><summary>Answer</summary>Not by being lowest: it goes on falling, since more centres are nearer to everyone. NMI peaks at 4, but it needs the true classes.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## A better start

A bad start usually has two centres in one blob. **k-means++** spreads them out. It takes a random point as the
first centre, and draws each further one from the points, taking $x_i$ with probability

$$p_i = \frac{D_i^2}{\sum_{j=1}^{n} D_j^2}$$

where $D_i$ is the distance from $x_i$ to the nearest centre chosen so far.
"""

# %% [markdown]
r"""
A blob with no centre yet is full of large $D_i$, so it will probably get the next one. clusterlab draws a few
candidates each time and keeps the one that lowers the SSE most. How much does it help? We count how often a single
run finds the four blobs.
"""

# %%
for init in ["random", "k-means++"]:
    runs = [cl.KMeans(4, init=init, n_init=1, random_state=seed).fit(blobs.X) for seed in range(200)]
    found = sum(cl.metrics.nmi(blobs.y, run.labels_) > 0.9 for run in runs)
    print(f"{init}: {found} of 200")

# %% [markdown]
r"""
The other remedy is to start several times and keep the lowest SSE, which needs no true labels. By default
`cl.KMeans` does both: `n_init=3` starts of k-means++.

## Choosing k

The best possible SSE falls with every extra centre, down to zero when each point has its own. So look for the
**elbow**, the k after which it falls only slowly. Or use the silhouette, which has a peak.
"""

# %% tags=["slide"]
ks = range(2, 10)
models = [cl.KMeans(k, random_state=0).fit(blobs.X) for k in ks]
curves = {
    "SSE, as a share of that at k = 2": [model.inertia_ / models[0].inertia_ for model in models],
    "silhouette": [cl.metrics.silhouette(blobs.X, model.labels_) for model in models],
}
cl.plots.lines(list(ks), curves, x="k", y="score")

# %% [markdown]
r"""
Both point to 4. Real data is seldom so clear, and then the purpose decides: a shop that can stock five sizes
has k = 5.
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

k-means always returns k clusters with straight borders, whether or not the data has them.
"""

# %% tags=["more"]
results = {}
for name, k in [("moons", 2), ("stripes", 3), ("unequal", 3), ("uniform", 3)]:
    X = cl.datasets.load(name, n_samples=400).X
    results[name] = X, cl.KMeans(k, n_init=20, random_state=0).fit_predict(X)
cl.plots.panels(results, columns=2)

# %% [markdown]
r"""
- **Moons:** no straight border separates curved clusters. DBSCAN (chapter 4) follows them.
- **Stripes:** a long cluster has a large SSE, so cutting across is cheaper. A Gaussian mixture (chapter 8) learns
  each cluster's shape.
- **Unequal:** halving the big cluster saves more than separating the small ones.
- **Uniform:** there are no clusters, and k-means reports three all the same.

More restarts will not help. In the first three, these answers have a *lower* SSE than the true classes. The search
worked; the SSE was the wrong thing to ask for.

### Outliers, and k-medoids

Squaring makes one far point very loud. **k-medoids** lowers the sum of plain distances instead, and each centre,
called a **medoid**, must be one of the points. It keeps swapping a medoid for another point while that helps. It
never takes a mean, so it works with any distance from chapter 1. Here are two groups of ten, and one stray value:
"""

# %%
values = np.concatenate([np.linspace(0, 2, 10), np.linspace(8, 10, 10), [45]]).reshape(-1, 1)
print("k-means centres:", cl.KMeans(2, n_init=10, random_state=0).fit(values).cluster_centers_.ravel())
print("medoids:        ", cl.KMedoids(2).fit(values).cluster_centers_.ravel().round(2))

# %% [markdown]
r"""
k-means spends a whole centre on the stray and merges the two groups. k-medoids keeps a medoid in each.

## What it costs

One round measures $n$ points against $k$ centres in $d$ features, so its time grows as $n \cdot k \cdot d$, and
a few dozen rounds are usual. Memory grows only with the data. A million points are no trouble. k-medoids needs the
distance between every two points, $n^2$ numbers, which limits it to some thousands.

`cl.source` shows any of the library's code. Here is its k-means loop. `rule.assign` updates the labels and counts
the points that moved, and the lines under `if watch` make the steps that you saw in the lab.
"""

# %%
from clusterlab.classic.lloyd import lloyd

cl.source(lloyd)

# %% [markdown] tags=["slide"]
r"""
## Real data: eight colours

A pixel is a point with three features: red, green and blue. Cluster the pixels, then paint each with its centre.
"""

# %% tags=["more"]
from sklearn.datasets import load_sample_image

photo = load_sample_image("flower.jpg")[::2, ::2]
pixels = photo.reshape(-1, 3)
pictures = {f"{len(np.unique(pixels, axis=0)):,} colours": photo}
for k in [8, 3]:
    model = cl.KMeans(k, random_state=0).fit(pixels)
    pictures[f"{k} colours"] = model.cluster_centers_[model.labels_].reshape(photo.shape)
cl.plots.images(list(pictures.values()), list(pictures))

# %% [markdown]
r"""
With eight colours a pixel takes 3 bits instead of 24, and the SSE is exactly the total squared error in colour.
The pixels need not form eight separate crowds for this to be useful. We asked only for good stand-ins.

## Exercises

Write each function in its cell, run that cell, then run the check below it. `X` has one row for each point, `centers`
one row for each centre, and `labels` one whole number for each point, counted from 0.

### 1. The error (easy)

Return the SSE of a clustering, taking each cluster's mean as its centre. `X[labels == c]` picks the points of
cluster `c`, and `.mean(axis=0)` averages rows.
"""


# %%
def sse(X, labels):
    ### BEGIN SOLUTION
    return sum(np.sum((X[labels == c] - X[labels == c].mean(axis=0)) ** 2) for c in np.unique(labels))
    ### END SOLUTION


# %%
cl.check("02.sse", sse)

# %% [markdown]
r"""
### 2. Assign (easy)

Return, for each point, the number of its nearest centre. A loop is fine. `np.argmin` gives the position of the
smallest value.
"""


# %%
def assign(X, centers):
    ### BEGIN SOLUTION
    return np.array([np.argmin(np.sum((centers - x) ** 2, axis=1)) for x in X])
    ### END SOLUTION


# %%
cl.check("02.assign", assign)

# %% [markdown]
r"""
### 3. Update (easy)

Return an array of `k` rows, in which row `c` is the mean of cluster `c`. No cluster is empty.
"""


# %%
def update(X, labels, k):
    ### BEGIN SOLUTION
    return np.array([X[labels == c].mean(axis=0) for c in range(k)])
    ### END SOLUTION


# %%
cl.check("02.update", update)

# %% [markdown]
r"""
Your two functions can now drive the lab. Once it works, break it on purpose: let `update` take `np.median` in
place of the mean. Does the SSE still end as low?

<details><summary>Answer</summary>Not quite: 346 in place of 345. The clusters are as good, but no centre has a lower SSE than the mean. The median is the best centre for Manhattan distance.</details>
"""

# %%
cl.labs.kmeans(assign=assign, update=update)

# %% [markdown]
r"""
### 4. The whole loop (medium)

Starting from `centers`, take turns with your `assign` and `update` until the labels stop changing. Return the labels.
"""


# %%
def kmeans(X, centers):
    ### BEGIN SOLUTION
    labels = assign(X, centers)
    while True:
        new_labels = assign(X, update(X, labels, len(centers)))
        if np.array_equal(new_labels, labels):
            return labels
        labels = new_labels
    ### END SOLUTION


# %%
cl.check("02.kmeans", kmeans)

# %% [markdown]
r"""
### 5. k-means++ (hard)

Given the centres chosen so far, return the probability $p_i$ with which k-means++ draws each point as the next.
For a challenge, use no loop: `X[:, None] - centers` holds every difference at once, in shape (n, k, d).
"""


# %%
def next_center_odds(X, centers):
    ### BEGIN SOLUTION
    nearest = np.sum((X[:, None] - centers) ** 2, axis=2).min(axis=1)
    return nearest / nearest.sum()
    ### END SOLUTION


# %%
cl.check("02.next_center_odds", next_center_odds)

# %% [markdown] tags=["slide"]
r"""
## Recap

- k-means lowers the SSE by taking turns: assign to the nearest centre, move to the mean.
- It always stops, but at a local optimum. Use k-means++ and several starts.
- You choose k. The elbow and the silhouette are guides.
- It suits round clusters of similar spread, on features of similar scale, with no outliers.
"""

# %% [markdown]
r"""
Next, [chapter 3](03_hac.ipynb) builds the clusters for every k at once.

## References

- Lloyd, "Least squares quantization in PCM", *IEEE Transactions on Information Theory*, 1982.
- Arthur and Vassilvitskii, "k-means++: the advantages of careful seeding", *SODA*, 2007.
- Kaufman and Rousseeuw, *Finding Groups in Data*, Wiley, 1990, for k-medoids.
- The flower is a photograph by vultilion on Flickr (CC BY 2.0), which comes with scikit-learn.
"""
