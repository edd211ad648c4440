# %% [markdown] tags=["slide"]
r"""
# 8 · Soft clusters

**A penguin's measurements fall halfway between two species. What should a clustering say?**
"""

# %% [markdown]
r"""
k-means names one cluster, as firmly as for the most typical bird in the colony. "Half and half" would be more
honest, and more useful: it tells the biologist which bird to look at again. A **soft** clustering gives each point a
share in every cluster. This chapter builds two of them. Then come two more relatives of k-means: one finds k by
itself, and one has lines for centres.

| | |
|---|---|
| **You will learn to** | compute fuzzy memberships and Gaussian responsibilities, and tell them apart; run EM; choose k by description length or by peaks of density; cluster around lines and planes |
| **You need** | chapter 2: k-means; the normal distribution, variance and logarithms |
| **Time** | 70 minutes, and 45 for the exercises |
"""

# %%
import numpy as np
from scipy.stats import norm

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## The idea

Keep the two moves of k-means, but soften both:

1. **Share:** every point divides itself among the clusters. Its shares add up to 1.
2. **Update:** every centre moves to a mean of *all* the points, weighted by their shares.
"""

# %% tags=["more"]
x = np.linspace(-8, 12, 401)
narrow, wide = norm.pdf(x, 0, 1), norm.pdf(x, 4, 2)  # Two bell curves.
shares = {
    "k-means": np.where(x < 2, 1, 0),
    "fuzzy c-means": (x - 4) ** 2 / (x**2 + (x - 4) ** 2),
    "Gaussian mixture": narrow / (narrow + wide),
}
cl.plots.lines(x, shares, x="position of the point", y="share of the cluster at 0")

# %% [markdown]
r"""
There are two clusters on this line, a narrow one at 0 and one twice as wide at 4. k-means jumps from all to nothing
halfway between them. The soft methods slide, but they disagree about points far from both. The formulas will show why.
"""

# %% [markdown] tags=["slide"]
r"""
## Fuzzy c-means

Point $x_i$ has the **membership** $u_{ic}$ in cluster $c$, whose centre $\mu_c$ is at the distance $d_{ic}$. The method
lowers a soft SSE, $J = \sum_i \sum_c u_{ic}^f \, d_{ic}^2$, by taking turns to share and to update:

$$u_{ic} = \frac{d_{ic}^{-2/(f-1)}}{\sum_{b=1}^{k} d_{ib}^{-2/(f-1)}} \qquad\qquad \mu_c = \frac{\sum_i u_{ic}^f \, x_i}{\sum_i u_{ic}^f}$$

The **fuzzifier** $f > 1$ sets the softness. With the usual $f = 2$, shares go as one over the squared distance.
"""

# %% [markdown]
r"""
The sum over all clusters $b$ only makes a point's shares add up to 1. (The c in the name is its inventors' letter for k.)
As in k-means, each formula is the best choice while the other is held still, so $J$ never rises. Without the power
$f$, the best choice would be to give everything to the nearest centre, and we would be back at k-means.

**By hand.** Take the centres 0 and 4, and $f = 2$. The point 1 has the squared distances 1 and 9, so its memberships
are as 1 to 1/9: that is, 0.9 and 0.1. Work out those of the points 2 and 100.

<details><summary>Answer</summary>The point 2 has 0.5 and 0.5. The point 100 has 0.48 and 0.52. Only the ratio of the distances counts, so a wild outlier looks just like a point on the border.</details>
"""

# %% tags=["slide"]
cl.labs.fuzzy()

# %% [markdown]
r"""
Each point's colour is a blend of the clusters' colours, by its memberships.

**Predict, then drag.**

1. Which method do you get as the fuzzifier falls towards 1?
   <details><summary>Answer</summary>k-means. The power 2/(f − 1) grows without limit, so the nearest centre takes everything.</details>
2. What do the memberships tend to as it rises? Will the NMI fall with them?
   <details><summary>Answer</summary>They tend to 1/k, and the colours run together. The NMI hardly moves, since it sees only which share is largest. So how sure the method sounds is your choice of f, not a fact about the data.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Gaussian mixtures

Suppose that each point was made by chance: pick cluster $c$ with probability $w_c$, its **weight**, then draw from a
normal distribution with mean $\mu_c$ and variance $\sigma_c^2$. The density of the points is then

$$p(x) = \sum_{c=1}^{k} w_c \, N_c(x) \qquad\qquad N_c(x) = \frac{1}{\sqrt{2\pi}\,\sigma_c} \exp\left(-\frac{(x - \mu_c)^2}{2\sigma_c^2}\right)$$

We look for the weights, means and variances with the highest **log-likelihood**, $\ell = \sum_i \ln p(x_i)$.
"""

# %% tags=["slide"]
bells = {
    "p(x), their sum": (narrow + wide) / 2,
    "½ N₁, the narrow one": narrow / 2,
    "½ N₂, the wide one": wide / 2,
}
cl.plots.lines(x, bells, x="x", y="density", height=280)

# %% [markdown]
r"""
A normal distribution is also called a **Gaussian**, and its density $N_c$ is the bell curve: high where points are
likely to fall. The figure shows the two clusters from before, each with the weight ½. The product of all the $p(x_i)$ says how likely the model was to make just these points, and the
logarithm turns that product into a sum.

If we knew which cluster had made each point, fitting the bells would be easy.
If we knew the bells, we could work out which had made each point. So once more we take turns.
"""

# %% [markdown] tags=["slide"]
r"""
### Expectation-maximisation (EM)

**E step.** Of the density at $x_i$, cluster $c$ supplies $w_c \, N_c(x_i)$. Its share is the probability that it made the
point (this is **Bayes' rule**), and is called its **responsibility**

$$r_{ic} = \frac{w_c \, N_c(x_i)}{p(x_i)}$$

**M step.** Each cluster now holds $n_c = \sum_i r_{ic}$ points. Fit it to them:

$$w_c = \frac{n_c}{n} \qquad \mu_c = \frac{1}{n_c} \sum_i r_{ic} \, x_i \qquad \sigma_c^2 = \frac{1}{n_c} \sum_i r_{ic} \, (x_i - \mu_c)^2$$
"""

# %% [markdown]
r"""
No round of EM lowers $\ell$, though it may end in a local optimum. With $d$ features the variance becomes a $d$ by $d$
**covariance matrix**. Its entry for two features is the weighted mean of the product of their gaps from $\mu_c$. So the
diagonal holds the variances, and the rest says which features rise together. It describes an ellipse, so each cluster
learns its own size, shape and tilt (`"full"`). To save numbers you can keep the ellipses along the axes (`"diag"`), or
make them all alike (`"tied"`).

**By hand.** Take equal weights, the means 0 and 4, and $\sigma$ = 1 and 2. At the point 2, leaving out the factors that
both share, the densities are $e^{-2}/1 = 0.135$ and $e^{-1/2}/2 = 0.303$. So the responsibilities are 0.31 and 0.69:
halfway in distance is not halfway in probability. Which cluster claims the point −6?

<details><summary>Answer</summary>The far one, with 0.99. The point is 6 standard deviations from the narrow cluster and only 5 from the wide one. That is why the curve in the first figure falls again on the left.</details>
"""

# %% [markdown] tags=["slide"]
r"""
### Choosing k

More Gaussians always fit better, so charge for them. **Minimum description length** (MDL) counts the cost of writing
down the data with the model's help, plus that of the model's $q$ free numbers:

$$\mathrm{MDL} = -\ell + \frac{q}{2} \ln(n d)$$

Start with too many Gaussians, merge the two most alike, run EM, and repeat down to one. Keep the lowest MDL.
"""

# %% [markdown]
r"""
A good code spends few digits on likely points and many on unlikely ones, $-\ln p(x_i)$ for each. That is the first
term. For the second, count: in the plane a further Gaussian brings a weight, two numbers for its mean and three for its
covariance. With 500 points those six cost $3 \ln 1000 = 20.7$, so it must raise $\ell$ by more than that to stay.
`cl.GaussianMixture()` with no k chooses it in this way.
"""

# %% [markdown] tags=["slide"]
r"""
### Watch EM at work

The slider walks through one run, from a random start.
"""

# %% tags=["more"]
cl.labs.mixture()

# %% [markdown]
r"""
**Predict, then drag.**

1. Press Play. One cluster is far wider than the others. Can EM give it all its points, where k-means could not?
   <details><summary>Answer</summary>Yes. Its ellipse grows and the other two shrink, so the borders are curves that hug the small clusters.</details>
2. Stay on the last step and make the covariance `tied`. What is lost?
   <details><summary>Answer</summary>All three ellipses must be the same size, so the borders are straight again and the clusters come out wrong.</details>
3. Go back to `full`, choose `stripes` and try several seeds. Does EM always find them?
   <details><summary>Answer</summary>No. The lab starts from random points, and most runs end with ellipses that lie across the stripes, at a worse likelihood. The seeds 5 and 7 succeed. Outside the lab, <code>cl.GaussianMixture</code> starts by merging many small cells, which avoids that here.</details>
4. Drag k to its far end, `mdl`, and press Play. Which of the two curves has a dip?
   <details><summary>Answer</summary>The description length, at 3. The misfit alone, −ℓ, goes on creeping down as Gaussians are added, but by less than they cost.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Subtractive clustering

Here is a way to find both k and the centres with no random start. Scale each feature to run from 0 to 1. Give each
point a **potential** $P_i$, a soft count of the points within about the radius $R$:

$$P_i = \sum_{j=1}^{n} \exp\left(-\frac{4 \lVert x_i - x_j \rVert^2}{R^2}\right)$$

The point $x^*$ with the highest potential, $P^*$, becomes a centre. Then **subtract** a slightly wider hill, and repeat:

$$P_i \leftarrow P_i - P^* \exp\left(-\frac{4 \lVert x_i - x^* \rVert^2}{(1.5\, R)^2}\right)$$
"""

# %% [markdown]
r"""
A peak above 0.5 of the first is accepted, and one below 0.15 ends the search. One in between is accepted only if it
is far enough from the centres so far. In the end each point joins its nearest centre. The centres also make a good
start for k-means or fuzzy c-means.

**By hand.** Take the points 0, 0.25 and 1, and $R = 0.5$. Each counts 1 for itself. The first two add $e^{-1} = 0.37$ to
each other, and next to nothing to the third. So the potentials are 1.37, 1.37 and 1, and 0.25 wins by a hair. Which
point is the second centre?

<details><summary>Answer</summary>The point 1. Subtracting takes 1.37 · 0.64 = 0.88 from the point 0, which leaves 0.49. The point 1 loses only 0.03.</details>
"""

# %% tags=["slide"]
cl.labs.subtractive()

# %% [markdown]
r"""
The shading shows the potential from above. The chart shows it from the side, with a ring on the highest point.

**Predict, then drag.**

1. Look at the side view at step 0. Why not simply take the four highest points?
   <details><summary>Answer</summary>They all stand on the same hill. Step forward: subtracting flattens that hill, so the next highest point is on another.</details>
2. Go to the last step. How will the number of centres change with the radius?
   <details><summary>Answer</summary>It is 4 from 0.3 to 0.5 and a little beyond, over a dozen at 0.1, and 1 at a radius of 1. You have not escaped choosing: you choose a size of cluster in place of a number.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Median K-flats

Some clusters gather around a line or a plane, a **flat**, instead of a point. Photographs of one face under changing
light do so. Scale each point to length 1, and let $v_c$ be the direction of line $c$ through the origin, also of length 1.
The **dot product** $v_c \cdot x_i$ says how far along that line the point lies, and Pythagoras gives how far off it.
The method lowers the sum of those distances, the **energy**

$$E = \sum_{i=1}^{n} \min_c \sqrt{1 - (v_c \cdot x_i)^2}$$

Again and again it draws one point, and tilts the nearest line towards it, by an amount called the **rate**.
"""

# %% [markdown]
r"""
To take a dot product, multiply entry by entry and add up: (1, 0) · (0.6, 0.8) = 0.6. In NumPy it is `v @ x`.

The distances are not squared, so a far point pulls no harder than a near one. That is what makes a median resist
outliers where a mean does not, and it gives the method its name. In Python it is `cl.MedianKFlats`. Pass `n_dims=2` for planes,
and `affine=True` for flats that need not pass through the origin.

**By hand.** The point (3, 4) scales to (0.6, 0.8). It is 0.8 from the line along (1, 0) and 0.6 from the line along
(0, 1), so it joins the second and adds 0.6 to the energy. The point (−3, −4) does just the same.
"""

# %% tags=["slide"]
cl.labs.flats()

# %% [markdown]
r"""
**Predict, then drag.**

1. Press Play. Will the scattered points drag the lines off course?
   <details><summary>Answer</summary>Hardly. The NMI stays well below 1 only because they belong to no class, and yet each is given to some line. Notice also that opposite ends of a line are one cluster, which no method with centres could manage.</details>
2. Raise the rate to 1. Will the lines settle sooner?
   <details><summary>Answer</summary>They never settle. Each point swings its line far past itself, and the energy stays high.</details>
3. Press Reset and choose `stripes`. Can the lines fit them?
   <details><summary>Answer</summary>No, because every line passes through the origin. Tick <code>affine</code> to set them free, raise the rate to 0.03 and try a few seeds.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where they fail
"""

# %% tags=["more"]
moons, unequal = cl.datasets.load("moons").X, cl.datasets.load("unequal").X
results = {
    "fuzzy c-means": (unequal, cl.FuzzyCMeans(3, random_state=0).fit_predict(unequal)),
    "mixture, k by MDL": (moons, cl.GaussianMixture(random_state=0).fit_predict(moons)),
    "subtractive": (moons, cl.SubtractiveClustering().fit_predict(moons)),
}
cl.plots.panels(results)

# %% [markdown]
r"""
- **Fuzzy c-means** has soft borders in the same places as the hard ones of k-means, so it too splits a big cluster.
- **MDL counts Gaussians, not clusters.** It takes several to pave one crescent. The density is well described, and
  the clusters are wrong.
- **Subtractive clustering** likewise covers a long cluster with several round hills.

A Gaussian can also shrink onto a single point, which sends its density, and so $\ell$, to infinity. clusterlab adds a
tiny floor to every variance. Distrust a Gaussian that holds only a few points.

## What they cost

| Method | Time | Practical size |
|---|---|---|
| fuzzy c-means | $n \cdot k \cdot d$ a round | as k-means |
| Gaussian mixture | $n \cdot k \cdot d^2$ a round, or $n \cdot k \cdot d$ if `"diag"` | each cluster needs several times $d$ points |
| subtractive | $n^2 \cdot d$ | up to 30,000 points |
| median K-flats | $k \cdot d$ for each point drawn, with lines | as k-means |
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: which penguins are in doubt?

Chapter 1's penguins, with their four measurements standardised. We hide the species, and ask MDL how many kinds there are.
"""

# %% tags=["more"]
penguins = cl.datasets.load("penguins").standardized()
models = {k: cl.GaussianMixture(k, random_state=0).fit(penguins.X) for k in range(1, 7)}
cl.plots.lines(list(models), {"description length": [model.mdl_[k] for k, model in models.items()]}, x="k")

# %% [markdown]
r"""
The lowest is at 3, the true number of species, though 2 comes close because two of the species are much alike. Now for
the opening question. `memberships_` holds the responsibilities, and we call a bird doubtful if no cluster has 90% of it.
"""

# %%
model = models[3]
doubtful = model.memberships_.max(axis=1) < 0.9
usual_species = np.array([np.bincount(penguins.y[model.labels_ == c]).argmax() for c in range(3)])
right = usual_species[model.labels_] == penguins.y
for name, birds in [("sure", ~doubtful), ("doubtful", doubtful)]:
    print(f"{birds.sum()} {name} birds, {right[birds].mean():.0%} with their own species")

# %% tags=["slide"]
bills = penguins.X[:, :2]
plot = cl.plots.scatter(bills, model.labels_, feature_names=["bill length", "bill depth"])
rings = {"symbol": "circle-open", "size": 16, "color": "black", "line_width": 2}
plot.add_scatter(x=bills[doubtful, 0], y=bills[doubtful, 1], mode="markers", marker=rings, name="doubtful")

# %% [markdown]
r"""
The model is right far more often where it is sure. Without seeing one species, it has told us which few birds deserve
a second look. Two of them share a ring in the very middle: nobody measured those, and their gaps were filled with
typical values.

## Exercises

Write each function in its cell, run that cell, then run the check below it. `X` has one row for each point. Loops are
fine throughout.

### 1. Memberships (easy)

Return the fuzzy memberships, with a row for each point and a column for each centre. No point lies on a centre.
"""


# %%
def memberships(X, centers, f):
    ### BEGIN SOLUTION
    pull = np.linalg.norm(X[:, None] - centers, axis=2) ** (-2 / (f - 1))
    return pull / pull.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
cl.check("08.memberships", memberships)

# %% [markdown]
r"""
### 2. Potentials (easy)

Return each point's potential at the given `radius`. `X` is scaled already, and a point counts towards its own potential.
"""


# %%
def potentials(X, radius):
    ### BEGIN SOLUTION
    return np.exp(-4 * np.sum((X[:, None] - X) ** 2, axis=2) / radius**2).sum(axis=1)
    ### END SOLUTION


# %%
cl.check("08.potentials", potentials)

# %% [markdown]
r"""
### 3. The energy of some lines (medium)

Return the energy $E$. Each row of `directions` has length 1, but you must scale the rows of `X` yourself.
"""


# %%
def energy(X, directions):
    ### BEGIN SOLUTION
    units = X / np.linalg.norm(X, axis=1, keepdims=True)
    return np.sqrt(1 - (units @ directions.T) ** 2).min(axis=1).sum()
    ### END SOLUTION


# %%
cl.check("08.energy", energy)

# %% [markdown]
r"""
### 4. The M step (medium)

`x` is a plain array of n numbers, and `r` holds their responsibilities, in shape (n, k). Return three arrays of k
numbers: the weights, the means and the variances.
"""


# %%
def maximize(x, r):
    ### BEGIN SOLUTION
    sizes = r.sum(axis=0)
    means = x @ r / sizes
    return sizes / len(x), means, np.sum(r * (x[:, None] - means) ** 2, axis=0) / sizes
    ### END SOLUTION


# %%
cl.check("08.maximize", maximize)

# %% [markdown]
r"""
### 5. The E step (hard)

Return the responsibilities, in shape (n, k). One input has a point so far out that all its densities round to zero,
and 0 / 0 is no answer. Work with logarithms, and subtract each row's largest before you take `np.exp`. Why does that
leave the result unchanged?

<details><summary>Answer</summary>Subtracting from a logarithm divides the number itself. The whole row is divided alike, so its shares stay the same, and its largest entry is now 1.</details>
"""


# %%
def expect(x, weights, means, variances):
    ### BEGIN SOLUTION
    logs = np.log(weights) - np.log(variances) / 2 - (x[:, None] - means) ** 2 / (2 * variances)
    r = np.exp(logs - logs.max(axis=1, keepdims=True))
    return r / r.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
cl.check("08.expect", expect)

# %% [markdown] tags=["slide"]
r"""
## Recap

- Soft methods take turns, as k-means does: share out the points, then refit the clusters.
- Fuzzy memberships come from ratios of distances, and the fuzzifier sets how soft they are.
- A mixture's responsibilities are probabilities, and each cluster learns its own ellipse.
- MDL chooses k by charging for every number in the model. Subtractive clustering counts peaks instead.
- Median K-flats swaps centres for lines and planes.
"""

# %% [markdown]
r"""
Next, [chapter 9](09_constraints.ipynb) lets you tell the method what you know about a few pairs of points.

## References

- Bezdek, *Pattern Recognition with Fuzzy Objective Function Algorithms*, Plenum, 1981.
- Dempster, Laird and Rubin, "Maximum likelihood from incomplete data via the EM algorithm", *Journal of the Royal Statistical Society B*, 1977.
- Bouman, "CLUSTER: an unsupervised algorithm for modeling Gaussian mixtures", Purdue University, 1997, for the search by MDL.
- Chiu, "Fuzzy model identification based on cluster estimation", *Journal of Intelligent and Fuzzy Systems*, 1994.
- Zhang, Szlam and Lerman, "Median K-flats for hybrid linear modeling with many outliers", *ICCV Workshops*, 2009.
- The penguins were measured by Gorman, Williams and Fraser at Palmer Station, Antarctica (CC0).
"""
