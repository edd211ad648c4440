# %% [markdown] tags=["slide"]
r"""
# 11 · Factorisation

**Could you write every digit with sixteen rubber stamps? What would be on them?**
"""

# %% [markdown]
r"""
You may press each stamp as hard or as lightly as you like, but you cannot take ink off the page. If sixteen will do,
then a picture of 64 pixels is described by sixteen pressures. Finding the stamps is **non-negative matrix
factorisation**, NMF. In this chapter we find them, turn the pressures into clusters, steer those with pairs, and
then check a published claim about the result.

| | |
|---|---|
| **You will learn to** | read X ≈ HWᵀ as parts and codes; do a multiplicative update by hand; add fuzzy clusters and pairs to the objective; compare methods over repeated draws, and see through a flattering score |
| **You need** | the product of two matrices; chapter 8: fuzzy c-means and the dot product; chapter 9: pairs and untouched points. Chapter 7 helps for one rival method |
| **Time** | 60 minutes, and 45 for the exercises |
"""

# %%
import numpy as np
import pandas as pd

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## The idea

Every picture is a sum of a few **parts**. The amounts that it uses are its **code**.
"""

# %% tags=["more"]
digits = cl.datasets.load("digits")
nmf = cl.ConstrainedNMF(16, complement=False, init="random", random_state=0).fit(digits.X)
pictures = np.vstack([digits.X[:8], nmf.components_]).reshape(-1, 8, 8)
titles = [f"digit {digit}" for digit in digits.y[:8]] + [f"part {part}" for part in range(16)]
cl.plots.images(pictures, titles, columns=8)

# %% [markdown]
r"""
The top row shows eight of chapter 10's 1,797 digits. Below are the sixteen parts that were found in all of them.
Nobody told the method about pen strokes. Since parts can only be added, a part that held a whole 8 would be of no
use for a 3: the spare ink could not be removed. So each part shrinks to a stroke that many digits share, and most of
it is blank. The principal components of chapter 1 may be subtracted as well as added, and each of them covers the whole picture.
"""

# %% tags=["slide"]
cl.labs.parts()

# %% [markdown]
r"""
Each point on the left is a digit. Click one to see it rebuilt from the parts.

**Predict, then drag.**

1. What will the part look like if there is only one?
   <details><summary>Answer</summary>A blur of all the digits, close to their mean. Every picture is rebuilt as a lighter or darker copy of it.</details>
2. Drag to 25 parts. The error falls all the way. Will NMI rise all the way, if each picture joins the cluster of its largest part?
   <details><summary>Answer</summary>No. It stalls at about a half or below. The parts turn into strokes, and a stroke is shared by several digits. A good description is not yet a good clustering, and the rest of this chapter is about closing that gap.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

Write the point $x_i$ as a sum of $k$ parts $w_c$, in the amounts $h_{ic}$ that make its code $h_i$. No entry may be negative.

$$x_i \approx h_{i1}\, w_1 + \dots + h_{ik}\, w_k \qquad\text{or, for all points at once,}\qquad X \approx H W^\top$$

$X$ ($n \times d$) has the points as rows, $H$ ($n \times k$) the codes as rows, and $W$ ($d \times k$) the parts as columns.
To lower the error $\lVert X - HW^\top \rVert^2$, take turns, as k-means does:

$$W \leftarrow W \odot \frac{X^\top H}{W H^\top H} \qquad\qquad H \leftarrow H \odot \frac{X W}{H W^\top W}$$
"""

# %% [markdown]
r"""
The **transpose** $W^\top$ is $W$ with its rows and columns swapped, and $\lVert \cdot \rVert^2$ is the sum of the squares
of all entries. The sign $\odot$ multiplies entry by entry, and the fraction bar divides in the same way.

Where do the updates come from? The error has a slope with respect to each entry of $H$, and the table of those slopes is

$$2\,\bigl(\underbrace{HW^\top W}_{\text{down}} - \underbrace{XW}_{\text{up}}\bigr)$$

An entry should shrink if its slope is positive, which is when *down* is the larger. So multiply it by *up over
down*. It moves the right way, stays put when the two balance, and can never turn negative. There is no step size to
choose. Lee and Seung proved that neither update can raise the error. As with k-means, the end depends on the start.

In fact k-means is a factorisation too. Allow each code only a single 1 among zeros: then the parts are the centres,
and the error is the SSE.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Two points, (1, 2) and (2, 4), and one part, so that $W$ and $H$ are each one column. Start with both at (1, 1),
which rebuilds both points as (1, 1).

| Update | Up | Down | Result | Error |
|---|---|---|---|---|
| none | | | | 0 + 1 + 1 + 9 = 11 |
| $W$ | $X^\top H = (3, 6)$ | $W H^\top H = (2, 2)$ | $W = (1.5, 3)$ | 0.25 + 1 + 0.25 + 1 = 2.5 |
| $H$ | $XW = (7.5, 15)$ | ? | ? | ? |
"""

# %% [markdown]
r"""
Finish the last row on paper, and then run the cell.
"""

# %%
X, W, H = np.array([[1, 2], [2, 4]]), np.array([[1.5], [3]]), np.ones((2, 1))
H = H * (X @ W) / (H @ W.T @ W)
print("codes:", H.ravel().round(3), "  rebuilt:", (H @ W.T).round(3).tolist())

# %% [markdown]
r"""
The fit is exact: the second point is twice the first, and so is its code. Halving $H$ and doubling $W$ would fit as
well, so the size of a code means nothing until something else fixes it.
"""

# %% [markdown] tags=["slide"]
r"""
## From codes to clusters: FCM-NMF with pairs

Take as many parts as clusters, and ask for three things at once.

$$\begin{aligned}
J = {} & \sum_{i,c} u_{ic}^{\,f}\, \lVert h_i - \mu_c \rVert^2 && \text{codes form clusters} \\
& + \lambda\, \lVert X - HW^\top \rVert^2 && \text{codes rebuild the points} \\[1ex]
& + \lambda\, \Bigl( 2\alpha^2 \sum_{\text{must}} (h_i \cdot h_j - 1)^2 + 2\beta^2 \sum_{\text{cannot}} (h_i \cdot h_j)^2 \Bigr) && \text{codes respect the pairs}
\end{aligned}$$
"""

# %% [markdown]
r"""
- **The first term** is fuzzy c-means, the FCM of the name, run on the codes. $\mu_c$ is the centre of cluster $c$, $u_{ic}$ the membership of
  point $i$ in it, and $f$ the fuzzifier. We could factorise first and cluster afterwards, but by then the
  factorisation may have thrown away what told the clusters apart. The weight $\lambda$, called `balance`, is 1 by default.
- **The last term** sums over the pairs $(i, j)$. The dot product $h_i \cdot h_j$ measures how far two codes use the same
  parts. A must-link draws it to 1, with weight $\alpha$. A cannot-link draws it to 0, with weight $\beta$, and since no
  entry is negative, that means *no part in common*. The 2 is there because $(i, j)$ and $(j, i)$ both count.

Each round updates $\mu$ and $u$ as in chapter 8, $W$ as above, and $H$ by up over down, with the new forces added. A point
joins the cluster of its largest membership. This is `cl.FCMNMF`. Without the first term it is `cl.ConstrainedNMF`, in
which a point joins its largest part. The lab calls that one NMF. With no pairs it is the plain NMF that found our stamps.

Both accept any table. They scale each column to run from 0 to 1, and add its mirror image $1 - x$ as a further column.
Otherwise a cluster known by its *low* values would have nothing to be built from. For the stamps we turned that off
with `complement=False`, since we wanted ink alone.
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

On the left, chapter 9's 178 wines. In the middle their codes: each part pulls a wine along its own spoke.
"""

# %% tags=["more"]
cl.labs.factorisation()

# %% [markdown]
r"""
**Predict, then drag.**

1. The codes start at random, in one heap. Press Play. Where will they end, and what of the red, broken pairs?
   <details><summary>Answer</summary>In three crowds, one on each spoke: each wine is built mostly from one part. The pairs are mended on the way. J falls in every round, but the NMI starts to climb only when the parts have begun to differ.</details>
2. Stay on the last round, choose 200 pairs and try several seeds. Are pairs a cure for bad starts?
   <details><summary>Answer</summary>No. Some seeds end far lower than others. A chain of must-links can settle on the wrong spoke, and then each of its points holds the others there. That is why, outside the lab, the default is to start from k-means.</details>
3. Choose the start `k-means`. Then switch the method to NMF. How will the codes change?
   <details><summary>Answer</summary>They spread out between the spokes. Without the fuzzy term, nothing rewards a code for lying near the others of its cluster.</details>
4. Back with FCM-NMF, lower alpha and beta to 0.1. Do the pairs keep an eighth of their pull?
   <details><summary>Answer</summary>Far less. The weights are squared, so about a seventieth is left, and about as many pairs stay broken as if there were no pull at all.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

Two moons and 200 pairs. Its accuracy on all points says that FCM-NMF has nearly understood them. Beside it is a
rival, CCSR, which works on a graph of neighbours.
"""

# %% tags=["more"]
moons = cl.datasets.load("moons", n_samples=300)
pairs = cl.Constraints.sample(moons.y, 200, random_state=0)
untouched, pictures = ~pairs.touched(300), {}
for title, method in {"FCM-NMF": cl.FCMNMF, "CCSR": cl.CCSR}.items():
    labels = method(2, random_state=0).fit_predict(moons.X, constraints=pairs)
    for scope, rows in {"all": np.arange(300), "untouched": untouched}.items():
        accuracy = cl.metrics.accuracy(moons.y[rows], labels[rows])
        pictures[f"{title}, {scope}: {accuracy:.0%}"] = moons.X[rows], labels[rows]
cl.plots.panels(pictures, columns=4)

# %% [markdown]
r"""
The second panel shows only the points that no pair touches, and there the border is as straight as ever. Each point has
a code of its own, so a pair can move its two ends and leave their neighbours behind. All that reaches the others is a
small change in $W$. In CCSR's graph a pair reaches the neighbours too, so it follows the moons.

CCSR is one of three older methods against which FCM-NMF was first measured:

| Method | Works on | What a pair does |
|---|---|---|
| `PMF`, penalised matrix factorisation | $X$, with parts of any sign | a must-link earns a reward for overlapping codes, and a cannot-link pays a fine |
| `SSNMF`, semi-supervised NMF | the $n \times n$ table of similarities | it raises or lowers one entry, before the table is factorised |
| `CCSR`, constrained clustering by spectral regularisation | the embedding of chapter 7 | it helps to choose how to stretch the whole embedding, before k-means runs on it |

## What it costs

With $m$ pairs, a round of FCM-NMF, constrained NMF or PMF takes time $(n \cdot d + m) \cdot k$, much like a round of
k-means. But multiplicative steps are short, so hundreds of rounds are usual. SSNMF stores $n^2$ similarities, which
limits it to some thousands of points. CCSR pays mostly for its embedding.
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: checking a claim

Tao, Yu and Wang report that FCM-NMF with random pairs reaches an accuracy of **0.931** on chapter 9's 178 wines,
and **0.9586** on wdbc, 569 breast tumours that are benign or malignant.

One draw of pairs proves little. `cl.experiments.run` repeats every method on every data set and pair count.
"""

# %% tags=["more"]
methods = [cl.FCMNMF, cl.ConstrainedNMF, cl.PMF, cl.SSNMF, cl.CCSR]
quietly = {"progress": False, "store": False}
results = cl.experiments.run(methods, ["wine", "wdbc"], counts=[0, 200, 500], repeats=3, **quietly)
results[["method", "dataset", "count", "repeat", "scope", "points", "accuracy"]].tail(4).round(3)

# %% tags=["slide"]
curves = cl.plots.mean_curves(results, ["accuracy", "nmi", "pair_f1"])
for row, published in [(1, 0.931), (2, 0.9586)]:
    curves.add_hline(published, row=row, col=1, line={"dash": "dot", "width": 1.5})
curves

# %% [markdown]
r"""
The table has a row for each run, and the curves are its means. The dotted lines mark the published figures. Three draws
make wide bands; the authors used twenty. Pair F1, on the right, is what they call the F-measure.

With 500 pairs FCM-NMF passes both figures, and every method does better than with none. But where two bands overlap,
this experiment gives no firm ranking. And on the wines it passes with no pairs at all, so that figure says little about
pairs. Before celebrating the other, ask what its pairs gave away.
"""

# %% [markdown] tags=["slide"]
r"""
### Obeying or learning?

The same runs of FCM-NMF, scored on all the tumours and on those in no pair.
"""

# %% tags=["more"]
ours = results[(results.method == "FCMNMF") & (results.dataset == "wdbc")]
cl.plots.mean_curves(ours, "accuracy", ["all", "untouched"])

# %% [markdown]
r"""
Five hundred pairs touch all but about a hundred of the 569 tumours. With only two classes, a cannot-link says as much
as a must-link, so the pairs come close to handing over the labels. On the untouched tumours the accuracy shows no
sign of rising, though so few of them make a wide band. The claim holds, but it shows that the method *obeys* pairs, not that it *learns* much from them. A doctor with a
new patient needs the second.
"""

# %% [markdown] tags=["slide"]
r"""
### Do the weights matter?

The authors say that α and β matter a good deal. Here is the accuracy with 200 pairs at nine settings.
"""

# %% tags=["more"]
surface = []
for alpha in [0.1, 0.5, 0.9]:
    for beta in [0.1, 0.5, 0.9]:
        model = cl.FCMNMF(None, alpha=alpha, beta=beta)  # None: as many clusters as there are classes.
        runs = cl.experiments.run(model, ["wine", "wdbc"], counts=200, repeats=2, **quietly)
        surface.append(runs.assign(alpha=alpha, beta=beta))
cl.plots.mean_map(pd.concat(surface), "alpha", "beta", "accuracy")

# %% [markdown]
r"""
The corner where both are small scores like the method without pairs. Larger weights mend more pairs: on wine the
surface soon levels off, while on wdbc it is still climbing at 0.9. Do not pick the brightest cell and report its score:
you would be using the true labels to choose, and some of its lead is luck.

For the whole experiment, with twenty draws and more counts, run `clusterlab reproduce fcm-nmf` in a terminal.

## Exercises

Write each function in its cell, run that cell, then run the check below it. `X` is (n, d), `H` is (n, k) and `W` is
(d, k). In NumPy, `@` multiplies matrices, `.T` is the transpose, and `*` and `/` work entry by entry.

### 1. The error (easy)

Return $\lVert X - HW^\top \rVert^2$.
"""


# %%
def rebuild_error(X, H, W):
    ### BEGIN SOLUTION
    return np.sum((X - H @ W.T) ** 2)
    ### END SOLUTION


# %%
cl.check("11.rebuild_error", rebuild_error)

# %% [markdown]
r"""
### 2. Better parts (easy)

Return $W$ after one multiplicative update.
"""


# %%
def update_parts(X, H, W):
    ### BEGIN SOLUTION
    return W * (X.T @ H) / (W @ H.T @ H)
    ### END SOLUTION


# %%
cl.check("11.update_parts", update_parts)

# %% [markdown]
r"""
### 3. The whole loop (medium)

Do `rounds` rounds, each of which updates $W$ and then, using the new $W$, updates $H$. Return `H, W`. For a challenge,
let your `update_parts` do both: $X^\top \approx WH^\top$ is the same problem with the roles swapped.
"""


# %%
def factorise(X, H, W, rounds):
    ### BEGIN SOLUTION
    for _ in range(rounds):
        W = update_parts(X, H, W)
        H = update_parts(X.T, W, H)
    return H, W
    ### END SOLUTION


# %%
cl.check("11.factorise", factorise)

# %% [markdown]
r"""
### 4. The price of the pairs (medium)

Return the last term of $J$, without $\lambda$. `must_link` and `cannot_link` are lists of pairs `(i, j)`.
"""


# %%
def pair_penalty(H, must_link, cannot_link, alpha, beta):
    ### BEGIN SOLUTION
    together = sum((H[i] @ H[j] - 1) ** 2 for i, j in must_link)
    apart = sum((H[i] @ H[j]) ** 2 for i, j in cannot_link)
    return 2 * alpha**2 * together + 2 * beta**2 * apart
    ### END SOLUTION


# %%
cl.check("11.pair_penalty", pair_penalty)

# %% [markdown]
r"""
### 5. The pull of the pairs (hard)

Work out the slope of `pair_penalty` with respect to every entry of $H$, and return it as an array of the same shape.
Start with one must-link: what is the slope of $(h_i \cdot h_j - 1)^2$ with respect to $h_i$? When it passes, find the
term with a minus sign. That one joins *up* in the update of $H$, and the others join *down*.

<details><summary>Answer</summary>By the chain rule, the slope is 2 (hᵢ · hⱼ − 1) hⱼ. So a must-link pushes a code up in the parts that its partner uses.</details>
"""


# %%
def pair_gradient(H, must_link, cannot_link, alpha, beta):
    ### BEGIN SOLUTION
    slope = np.zeros_like(H)
    for pairs, weight, target in [(must_link, alpha, 1), (cannot_link, beta, 0)]:
        for i, j in pairs:
            miss = H[i] @ H[j] - target
            slope[i] += 4 * weight**2 * miss * H[j]
            slope[j] += 4 * weight**2 * miss * H[i]
    return slope
    ### END SOLUTION


# %%
cl.check("11.pair_gradient", pair_gradient)

# %% [markdown] tags=["slide"]
r"""
## Recap

- NMF writes each point as a sum of parts. With no subtraction, the parts become pieces that many points share.
- Multiplying by *up over down* lowers the error and keeps every entry non-negative.
- FCM-NMF learns the codes and their clusters together. Pairs act on the dot products of codes.
- A pair moves its own two points and few others. Repeat the draws, and score the untouched points too.
"""

# %% [markdown]
r"""
For a pair to teach us about other points, the code must be a *function* of the point, one flexible enough to bend.
Chapters [12](12_perceptrons.ipynb) to 14 build such a function.

## References

- Lee and Seung, "Algorithms for non-negative matrix factorization", *NIPS*, 2000.
- Tao Xingliu, Yu Lu and Wang Xiaoying, Army Engineering University, Nanjing: an article in Chinese on FCM-NMF with
  pairs. The objective, scaling and start used here are a reconstruction.
- Zhang, Zong, Liu and Luo, "Constrained clustering with nonnegative matrix factorization", *IEEE TNNLS*, 2016.
- Wang, Li and Zhang, *SDM*, 2008, for PMF; Chen, Rege, Dong and Hua, *Knowledge and Information Systems*, 2008, for
  SSNMF; Li, Liu and Tang, *CVPR*, 2009, for CCSR.
- Wine (Forina et al.), wdbc (Wolberg, Street and Mangasarian) and the digits (Alpaydin and Kaynak) are from the UCI
  Machine Learning Repository.
"""
