# %% [markdown] tags=["slide"]
r"""
# 1 · Distances and scores

**Which penguin is more like Ada: Bo or Cy?**

| | Bill | Mass |
|---|---|---|
| Ada | 39 mm | 3,750 g |
| Bo | 39 mm | 3,950 g |
| Cy | 50 mm | 3,775 g |
"""

# %% [markdown]
r"""
Treat the rows as points and use a ruler, and the answer is Cy: 27 units away, against Bo's 200. Write the masses
in kilograms and the answer is Bo: 0.2 against 11. The birds have not changed.

A clustering method never sees penguins. It sees distances, and **you** choose them. Afterwards it hands you some
groups, and **you** must judge them. This chapter is about those two decisions, which come before and after every
method in the course.

Three words first. Each row of a table is a **point**, and each measured column a **feature**. A clustering gives every
point a **label**, the number of its cluster.

| | |
|---|---|
| **You will learn to** | pick a distance for numbers, yes/no answers and categories; scale features; read a contingency table; score a clustering with and without true labels, and say how each score can be fooled |
| **You need** | chapter 0, and a little NumPy. We use pandas to hold tables, but no exercise needs it |
| **Time** | 60 minutes, and 45 for the exercises |
"""

# %%
import numpy as np
import pandas as pd

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## The idea

From A to B is 3 across and 4 up. How far is that? It depends on how you may travel.
"""

# %% tags=["more"]
plot = cl.plots.scatter([[0, 0], [3, 4]], names=["A", "B"], feature_names=["across", "up"])
plot.update_traces(textposition="middle left").update_xaxes(dtick=1).update_yaxes(dtick=1)
plot.add_scatter(x=[0, 3], y=[0, 4], mode="lines", name="a crow flies 5")
plot.add_scatter(x=[0, 3, 3], y=[0, 0, 4], mode="lines", line_dash="dash", name="a taxi drives 3 + 4 = 7")
plot.add_scatter(x=[0, 0, 1, 2, 3], y=[0, 1, 2, 3, 4], line_dash="dot", name="a chess king makes 4 moves")

# %% [markdown] tags=["slide"]
r"""
## The mathematics

All three belong to one family. For points $a$ and $b$ with $d$ features, the **Minkowski distance** is

$$\mathrm{dist}_p(a, b) = \Big( \sum_{f=1}^{d} \lvert a_f - b_f \rvert^p \Big)^{1/p}$$

where $a_f$ is feature $f$ of $a$. The larger the exponent $p$, the more the widest gap counts.

| $p$ | Name | By hand, for gaps of 3 and 4 |
|---|---|---|
| 1 | **Manhattan**, the taxi's | $3 + 4 = 7$ |
| 2 | **Euclidean**, the crow's, also written $\lVert a - b \rVert$ | $\sqrt{9 + 16} = 5$ |
| 3 | | $\sqrt[3]{27 + 64} \approx 4.50$ |
| ∞ | **Chebyshev**, the king's | $\max(3, 4) = 4$ |
"""

# %% [markdown]
r"""
Keep the absolute value. Without it, gaps of 3 and −4 would nearly cancel at $p = 1$.

A distance is called a **metric** if it is zero only between equal points, is the same in both directions, and
obeys the **triangle inequality**: no detour is shorter than going straight. Minkowski distances are metrics for
$p \ge 1$.
"""

# %%
for p in [1, 2, 3, np.inf]:
    print(f"p = {p}:", round(cl.distances.between([0, 0], [3, -4], "minkowski", p=p), 2))

# %% [markdown] tags=["slide"]
r"""
## The lab: unit balls

The **unit ball** holds every place within distance 1 of A. It shows what a distance means by "near".
"""

# %% tags=["more"]
cl.labs.unit_ball()

# %% [markdown]
r"""
**Predict, then drag.** As always, decide on your answer before you touch the lab.

1. B lies on the circle at p = 2. Is it inside the ball at p = 1? At p = ∞?
   <details><summary>Answer</summary>Outside at p = 1, where it is 0.8 + 0.6 = 1.4 away. Inside at ∞, where it is 0.8 away. No distance grows with p, so the ball only ever swells.</details>
2. Where can you drag B so that p makes no difference?
   <details><summary>Answer</summary>Level with A, or straight above or below. With a single gap, raising to the power p and taking the p-th root cancel. The distances disagree most on the diagonals.</details>
3. Press Reset and set p to 0.5. Which is shorter: going straight to B, or the dashed detour?
   <details><summary>Answer</summary>The detour, at 1.4 against 2.79. The triangle inequality fails, so below p = 1 this is no metric.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails: units

A sum of gaps is ruled by the feature with the biggest numbers. The usual cure is to **standardise**:

$$z_f = \frac{x_f - m_f}{s_f}$$

where $x_f$ is a point's feature $f$, and $m_f$ and $s_f$ are the mean and the standard deviation of that feature over all
points. Every gap is then counted in deviations, whatever the unit was.
"""

# %% [markdown]
r"""
Here are real penguins of three species, with four measurements each. Of 344 birds, `dropna` keeps the 333 with no
missing entry. Mass has a deviation of about 800 g, and bill length of 5 mm. (`ddof=0` makes pandas divide by the number of birds,
as NumPy does, and not by one fewer.)

We ask k-means for three clusters. Chapter 2 explains it; for now it is a box that groups points by Euclidean distance.
`fit_predict` runs it and returns the labels. It starts at random, so `n_init=10` has it keep the best of ten tries, and
`random_state` fixes its random choices, so that you see what we saw.
"""

# %% tags=["slide"]
birds = cl.datasets.load("penguins").table.dropna()
sizes = birds[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
scaled = (sizes - sizes.mean()) / sizes.std(ddof=0)

kmeans = cl.KMeans(3, n_init=10, random_state=0)
from_raw, from_scaled = kmeans.fit_predict(sizes), kmeans.fit_predict(scaled)
view = scaled[["body_mass_g", "bill_length_mm"]]
results = {"species": birds.species, "clusters, raw units": from_raw, "clusters, standardised": from_scaled}
cl.plots.panels({title: (view, labels) for title, labels in results.items()})

# %% [markdown]
r"""
Mass runs across and bill length up. In raw units the clusters are just light, medium and heavy. Standardised,
they come close to the species.

We chose two features to draw. Given more than two, the course's pictures show the first two **principal components**:
the directions, at right angles, in which the points spread most. Think of the widest shadow that the cloud can cast.
The methods still see every feature, so two clusters can overlap in the shadow and yet be apart.

Standardising is a choice too: it says that all features matter equally. Do not apply it to features that already
share a meaningful unit, such as kilometres east and north. And no scaling rescues a table full of irrelevant columns.
Each adds its own random gap, until all points are about equally far apart. This is called the **curse of
dimensionality**. Here is how it looks from one of 200 random points:
"""

# %%
rng = np.random.default_rng(0)
for d in [2, 20, 2000]:
    gaps = cl.distances.pairwise(rng.normal(size=(200, d)))[0, 1:]
    print(f"{d} random features: farthest / nearest = {gaps.max() / gaps.min():.1f}")

# %% [markdown] tags=["slide"]
r"""
## Yes/no answers and categories

Two shoppers each bought some of eight products:

| | tea | rice | soap | milk | jam | oil | salt | figs |
|---|---|---|---|---|---|---|---|---|
| Dee | 1 | 1 | 0 | 0 | 0 | 0 | 0 | 0 |
| Eli | 1 | 0 | 1 | 0 | 0 | 0 | 0 | 0 |

- **Simple matching** distance is the share of columns that differ: 2/8.
- **Jaccard** distance first drops the columns where both have 0: 2/3.
"""

# %% [markdown]
r"""
Use matching when a shared "no" says as much as a shared "yes", as in a vote. Use Jaccard when "yes" is rare. In a
shop with 10,000 products, any two people match on nearly everything that they did not buy. Some books give one minus
these numbers, which are similarities, and call them *coefficients*.

A **nominal** feature has categories with no order, such as colour. Do not code red, green and blue as 1, 2 and 3
and subtract: that makes red twice as far from blue as from green. Just count. The **mismatch** distance is the
share of columns that differ, so simple matching is its special case.
"""

# %%
dee, eli = [1, 1, 0, 0, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0, 0, 0]
hats = ["red", "wool", "hat"], ["blue", "wool", "hat"]
for name, (a, b) in {"matching": (dee, eli), "jaccard": (dee, eli), "mismatch": hats}.items():
    print(f"{name}: {cl.distances.between(a, b, name):.2f}")

# %% [markdown] tags=["slide"]
r"""
### Mixed tables

**Gower's distance** gives each column a gap from 0 to 1, and takes their mean.

- A category's gap is 0 if the values are equal, and 1 if not.
- A number's gap is $\lvert a_f - b_f \rvert$ divided by the column's range, its largest value minus its smallest.
"""

# %% [markdown]
r"""
Let Ada and Bo live on Biscoe island, and Cy on Dream. The bills have a range of 11 mm, and the masses of 200 g. So
the gaps between Ada and Bo are 0/11 in bill, 200/200 in mass and 0 in island, a mean of 0.33. How far apart are Ada and Cy?

<details><summary>Answer</summary>11/11 in bill, 25/200 in mass and 1 in island: a mean of 0.71.</details>
"""

# %% [markdown]
r"""
clusterlab calls this distance `"mixed"`, and `pairwise` gives it for every two rows.
"""

# %%
three = pd.DataFrame({"bill": [39, 39, 50], "mass": [3750, 3950, 3775]})
three["island"] = ["Biscoe", "Biscoe", "Dream"]
names = ["Ada", "Bo", "Cy"]
pd.DataFrame(cl.distances.pairwise(three, "mixed"), names, names).round(2)

# %% [markdown] tags=["slide"]
r"""
## Judging a clustering

An **external** score compares the clusters with true **classes**. Cluster numbers are arbitrary, so we cannot just
test `labels == truth`. We count how the two overlap, in a **contingency table**.

Six points have classes A A A B B B and clusters 0 0 1 1 2 2:

| | cluster 0 | cluster 1 | cluster 2 |
|---|---|---|---|
| **class A** | 2 | 1 | 0 |
| **class B** | 0 | 1 | 2 |
"""

# %% [markdown]
r"""
Classes and clusters are both **partitions**: each puts every point in exactly one group.
Every external score is a way to boil this table down to one number. There are three families.
"""

# %% [markdown] tags=["slide"]
r"""
### Count points

- **Purity** credits each cluster with its largest class: (2 + 1 + 2)/6 = 0.83.
- **Accuracy** is stricter. It matches each class with a different cluster, in the best way, and credits only those
  cells. A with 0 and B with 2 gives 4/6 = 0.67.
"""

# %% [markdown] tags=["slide"]
r"""
### Count pairs

Six points make 15 pairs. Ask two things of each: does it share a class, and does it share a cluster?

| | same cluster | different clusters | all |
|---|---|---|---|
| **same class** | 2 | 4 | 6 |
| **different classes** | 1 | 8 | 9 |
| **all** | 3 | 12 | 15 |

The **Rand index** is the share of pairs on which the two answers agree: (2 + 8)/15 = 0.67.
"""

# %% [markdown]
r"""
Most of that credit is for the 8 pairs that are apart in both, and keeping a pair apart is easy. Two scores look only at
the 2 pairs that are *together* in both. The classes join 6 pairs and the clusters 3, a mean of 4.5, which a perfect
clustering would reach. **Pair F1**, or the pair F-measure, is simply 2/4.5 = 0.44.

The **adjusted Rand index**, ARI, also allows for luck. Shuffle the labels, and each of the clusters' 3 pairs has a
chance of 6/15 to share a class. So luck alone gives 1.2 such pairs, and ARI counts from there:

$$\mathrm{ARI} = \frac{\text{found} - \text{luck}}{\text{perfect} - \text{luck}} = \frac{2 - 1.2}{4.5 - 1.2} = 0.24$$

Chance scores 0, and worse than chance is negative.
"""

# %% [markdown] tags=["slide"]
r"""
### Count information

How unsure are you of a point's group? If the groups hold the shares $q_1, q_2, \dots$ of the points, the **entropy** is

$$H = -\sum_j q_j \log_2 q_j$$

Its unit is the **bit**, one yes/no question. One group leaves 0 bits of doubt, two equal groups 1, and four equal groups 2.

The **mutual information** $I$ is how much of your doubt about the class goes away when you learn the cluster.
**Normalised mutual information**, NMI, scales it to lie from 0 to 1:

$$I = H(\text{class}) - H(\text{class, given the cluster}) \qquad\quad \mathrm{NMI} = \frac{I}{\bigl(H(\text{class}) + H(\text{cluster})\bigr)/2}$$
"""

# %% [markdown]
r"""
For the six points:

| Quantity | Reason | Bits |
|---|---|---|
| $H$(class) | two equal classes | 1 |
| $H$(class, given the cluster) | clusters 0 and 2 leave no doubt; cluster 1, a third of the points, leaves 1 bit | 0.33 |
| $I$ | 1 − 0.33 | 0.67 |
| $H$(cluster) | three equal clusters: $\log_2 3$ | 1.58 |

So NMI = 0.67/1.29 = 0.52. The labs in this course show NMI. The second row is also used as a score, under the plain name
**entropy**, and there low is good.

Some methods refuse to place a point. They call it **noise**, with the label −1. `cl.metrics.scores` gives all seven
scores, and the share of noise:
"""

# %%
pd.DataFrame([cl.metrics.scores(list("AAABBB"), [0, 0, 1, 1, 2, 2])], ["six points"]).round(2)

# %% [markdown] tags=["slide"]
r"""
## The lab: scores

Start from a perfect clustering, and damage more and more of its labels. The contingency table is in the middle.
"""

# %% tags=["more"]
cl.labs.scores()

# %% [markdown]
r"""
**Predict, then drag.**

1. Drag to 1, which shuffles every label. Which scores fall to 0?
   <details><summary>Answer</summary>Only NMI and ARI come near it. Accuracy and purity stay above 1/3. Rand stays near 0.56, since most pairs are apart in both partitions by luck. A Rand index of 0.6 can mean nothing at all.</details>
2. Choose the damage `split`, which breaks each class into three. Which scores will not notice?
   <details><summary>Answer</summary>Purity stays at 1 and entropy at 0, since no cluster mixes classes. Never use them to compare different numbers of clusters.</details>
3. clusterlab scores each noise point as a cluster of its own. Choose `noise` and damage everything. Is NMI 0?
   <details><summary>Answer</summary>No, 0.36: a point's private cluster does reveal its class. NMI favours many clusters, while ARI is 0. Read NMI beside the number of clusters and the share of noise.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## With no true labels

An **internal** score asks whether clusters are tight and far apart. The best known is the **silhouette**, the mean over
all points of

$$s_i = \frac{b_i - a_i}{\max(a_i, b_i)}$$

Here $a_i$ is the mean distance from point $i$ to the others in its cluster, and $b_i$ its mean distance to the points of the
nearest other cluster. Near 1 the point is at home, and below 0 it would fit better next door.
"""

# %% [markdown]
r"""
Take four points on a line, in the clusters {0, 2} and {7, 9}:

| Point | $a_i$ | $b_i$ | $s_i$ |
|---|---|---|---|
| 0 | 2 | (7 + 9)/2 = 8 | 6/8 |
| 2 | 2 | (5 + 7)/2 = 6 | 4/6 |

The other two mirror them, so the silhouette is 0.71. Switch the lab's *scores* to `internal` to see it beside four relatives:

| Score | Measures | Good |
|---|---|---|
| SSE | the sum of squared distances from points to their cluster's mean | low |
| Calinski-Harabasz | the scatter between clusters over the scatter within them | high |
| Davies-Bouldin | the spread of two clusters over the gap between their means, for each cluster's worst neighbour | low |
| Dunn | the smallest gap between clusters over the widest cluster; one stray point ruins it | high |

### Where it fails: shapes

Each internal score has its own idea of a good cluster, and the silhouette's is a round one. It prefers the wrong
answer here. (A data set from `cl.datasets.load` keeps its points in `.X` and its classes in `.y`.)
"""

# %% tags=["slide"]
moons = cl.datasets.load("moons", n_samples=300)
halves = cl.KMeans(2, random_state=0).fit_predict(moons.X)
answers = {"the classes": moons.y, "a straight cut": halves}
score = {name: cl.metrics.silhouette(moons.X, labels) for name, labels in answers.items()}
cl.plots.panels({f"{name}: silhouette {score[name]:.2f}": (moons.X, answers[name]) for name in answers})

# %% [markdown] tags=["slide"]
r"""
## Real data: how many kinds of penguin?

A score used to choose among clusterings of the same data is called a **relative** index. Let us choose the number of
clusters, k.
"""

# %% tags=["more"]
tries = {k: cl.KMeans(k, n_init=10, random_state=0).fit_predict(scaled) for k in range(2, 8)}
curves = {
    "silhouette": [cl.metrics.silhouette(scaled, labels) for labels in tries.values()],
    "ARI with the species": [cl.metrics.ari(birds.species, labels) for labels in tries.values()],
}
cl.plots.lines(list(tries), curves, x="k", y="score")

# %% [markdown]
r"""
The silhouette says two, and the biologists say three. When scores disagree, go back to the contingency table,
which pandas calls a `crosstab`.
"""

# %%
pd.crosstab(birds.species, tries[2], colnames=["cluster"])

# %% [markdown]
r"""
Gentoos stand far from the rest, while Adélies and Chinstraps are close neighbours. Two groups is a true fact about these
measurements. The species are another.

Now let Gower's distance see each bird's sex as well. `KMedoids` is a cousin of k-means that takes any distance.
"""

# %%
with_sex = cl.KMedoids(2, metric="mixed").fit_predict(sizes.assign(sex=birds.sex))
pd.crosstab(birds.sex, with_sex, colnames=["cluster"])

# %% [markdown]
r"""
One more column, and the two clusters are females and males. A category's gap is all or nothing, while two numbers
are seldom a whole range apart, so categories weigh heavily. **The distance decides which question you are asking.**

## What it costs

One distance takes time in proportion to $d$. All pairs of $n$ points take $n^2 d$, and storing them for 10,000
points takes 800 MB. The silhouette and Dunn's index need every pair, so use a sample of large data. External scores
need only the contingency table, and are quick even for millions of points.

## Exercises

Write each function in its cell, run that cell, then run the check below it. All inputs are NumPy arrays, except `p`.
Labels are whole numbers from 0.

### 1. Minkowski (easy)

Return the distance between the points `a` and `b`, for a finite `p`.
"""


# %%
def minkowski(a, b, p):
    ### BEGIN SOLUTION
    return np.sum(np.abs(a - b) ** p) ** (1 / p)
    ### END SOLUTION


# %%
cl.check("01.minkowski", minkowski)

# %% [markdown]
r"""
### 2. Standardise (easy)

`X` has one row for each point. Return it with each column at mean 0 and deviation 1. `X.std(axis=0)` gives the
deviations. A constant column has deviation 0, and should become all zeros.
"""


# %%
def standardise(X):
    ### BEGIN SOLUTION
    deviation = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(deviation > 0, deviation, 1)
    ### END SOLUTION


# %%
cl.check("01.standardise", standardise)

# %% [markdown]
r"""
### 3. Jaccard (easy)

`a` and `b` hold 0s and 1s, with at least one 1 between them. Return their Jaccard distance.
"""


# %%
def jaccard(a, b):
    ### BEGIN SOLUTION
    return np.sum(a != b) / np.sum((a == 1) | (b == 1))
    ### END SOLUTION


# %%
cl.check("01.jaccard", jaccard)

# %% [markdown]
r"""
### 4. Purity (medium)

Return the purity of the clusters `labels` against the classes `truth`. `np.bincount` counts how often each number occurs.
"""


# %%
def purity(truth, labels):
    ### BEGIN SOLUTION
    return sum(np.bincount(truth[labels == c]).max() for c in np.unique(labels)) / len(truth)
    ### END SOLUTION


# %%
cl.check("01.purity", purity)

# %% [markdown]
r"""
### 5. The Rand index (medium)

Return the share of pairs that are together in both partitions or apart in both. Two loops are fine.
"""


# %%
def rand(truth, labels):
    ### BEGIN SOLUTION
    pairs = [(i, j) for i in range(len(truth)) for j in range(i)]
    return np.mean([(truth[i] == truth[j]) == (labels[i] == labels[j]) for i, j in pairs])
    ### END SOLUTION


# %%
cl.check("01.rand", rand)

# %% [markdown]
r"""
### 6. The silhouette (hard)

Return the silhouette under Euclidean distance. There are at least two clusters, each of at least two points.
`cl.distances.pairwise(X)` gives all the distances.
"""


# %%
def silhouette(X, labels):
    ### BEGIN SOLUTION
    values = []
    for gaps, own in zip(cl.distances.pairwise(X), labels, strict=True):
        a = gaps[labels == own].sum() / (np.sum(labels == own) - 1)
        b = min(gaps[labels == c].mean() for c in np.unique(labels) if c != own)
        values.append((b - a) / max(a, b))
    return np.mean(values)
    ### END SOLUTION


# %%
cl.check("01.silhouette", silhouette)

# %% [markdown] tags=["slide"]
r"""
## Recap

- Choose the distance by the kind of column: Minkowski, matching or Jaccard, mismatch, Gower.
- Standardise features whose units differ, and drop irrelevant ones.
- With true classes, read the contingency table, then NMI and ARI. Purity and Rand can make a poor clustering look good.
- With none, use an internal score, and remember which shapes it favours.
"""

# %% [markdown]
r"""
Next, [chapter 2](02_kmeans.ipynb) opens the box called k-means.

## References

- Gower, "A general coefficient of similarity and some of its properties", *Biometrics*, 1971.
- Hubert and Arabie, "Comparing partitions", *Journal of Classification*, 1985, for ARI.
- Strehl and Ghosh, "Cluster ensembles", *Journal of Machine Learning Research*, 2002, for NMI. They divide by the geometric mean of the entropies, so check the definition before you compare published scores.
- Rousseeuw, "Silhouettes", *Journal of Computational and Applied Mathematics*, 1987.
- The 333 penguins were measured by Gorman, Williams and Fraser at Palmer Station (CC0). Ada, Bo and Cy are invented.
"""
