# %% [markdown] tags=["slide"]
r"""
# 13 · LabNet: learning what "similar" means

**Even in an alphabet that you cannot read, you can tell whether two letters are the same. Can a machine learn from that alone?**
"""

# %% [markdown]
r"""
So far we chose the distance, and at most let MPCK-Means stretch it (chapter 9). For handwriting that is not enough: a
slanted 1 and an upright 1 share hardly a pixel. In this chapter a network *learns* the distance from a few hundred
answers of "same" or "different", and then answers that question for every other pair. It is called **LabNet**,
the labelling network, and it is the first half of the method S3C2.

| | |
|---|---|
| **You will learn to** | explain a Siamese network; compute the contrastive loss and one step of training; choose a threshold by precision and recall; recognise collapse and memorising |
| **You need** | chapter 9: must-links and cannot-links; chapter 12: layers, losses and gradient descent |
| **Time** | 50 minutes, and 40 for the exercises |
"""

# %%
import numpy as np
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.neural.backend import torch  # Plain `import torch`, with advice if that fails.

# %% [markdown] tags=["slide"]
r"""
## The idea

If the distance is wrong, **move the points** until it is right. A network $h$ gives each point a new place, its
**embedding**. Training pulls the ends of a must-link together, and pushes the ends of a cannot-link apart.
"""

# %% tags=["more"]
rings = cl.datasets.load("rings", n_samples=300)
pairs = cl.Constraints.sample(rings.y, 60, balanced=True, random_state=0)
labnet = cl.LabNet(n_components=2, output="linear", learning_rate=0.001, random_state=0)
places = [step.extras["embedding"] for step in labnet.steps(rings.X, constraints=pairs)]
moments = {"the data": rings.X} | {f"h(x), epoch {epoch}": places[epoch] for epoch in [0, 7, 100]}
cl.plots.panels({title: (X, rings.y) for title, X in moments.items()}, columns=4)

# %% [markdown]
r"""
This network has two outputs, so we can draw $h(x)$. An epoch is now one pass over the given pairs. At epoch 0 the
weights are random, and the rings are merely bent. Then the plane folds, which lets the inner ring out. By
the end each ring has shrunk to a clump. The colours are for us: LabNet saw only 60 pairs, half of each kind
(`balanced=True`), and most of the 300 points are in none of them. Why do those move too? Because $h$ is one smooth
function of the whole plane. It cannot carry a point away and leave its neighbours behind.
"""

# %% [markdown] tags=["slide"]
r"""
## Twins with one set of weights

Both ends of a pair go through the *same* network. Such a design is called **Siamese**.
"""

# %% tags=["more"]
cl.plots.siamese(labnet)

# %% [markdown]
r"""
Each row is an MLP of chapter 12, with $x$ and $y$ now two points. (In code, `y` still holds the true classes.)
The drawing has two rows, but the computer holds one network and runs it twice. That has three good effects. The
distance from $x$ to $y$ equals the distance from $y$ to $x$. A point is at distance 0 from itself. And each point
has one place, whatever its partner, so $n$ runs of the network give all $n^2$ distances.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

For a pair of points $x$ and $y$, let $d = \lVert h(x) - h(y) \rVert$ be their Euclidean distance in the embedding.
The **contrastive loss** of the pair is

$$\ell = \begin{cases} d^2 & \text{for a must-link} \\ \max(0,\ 1 - d)^2 & \text{for a cannot-link} \end{cases}$$

Training lowers $L$, the mean of $\ell$ over the given pairs. The 1 is called the **margin**.
"""

# %% tags=["slide"]
d = np.linspace(0, 1.5, 61)
cl.plots.lines(d, {"must-link": d**2, "cannot-link": np.maximum(0, 1 - d) ** 2}, x="distance d", y="loss")

# %% [markdown]
r"""
Think of springs. A must-link is a spring that wants length 0. A cannot-link is a spring of length 1 that only
pushes: beyond the margin its loss is flat, and it lets go. Without that limit the network could lower the loss for
ever by inflating the whole picture, and learn nothing. (In this chapter and the next, $d$ is always this distance,
and not the number of features.)

Once trained, LabNet can **label a pair**, that is, call it a must-link or a cannot-link. It uses a **threshold** $T$:

$$\text{must-link if } d^2 < T, \qquad \text{cannot-link otherwise.}$$
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Take the smallest network, $h(x) = w_1 x_1 + w_2 x_2$, and three points: A = (0, 0), B = (0, 2) and C = (1, 0).
A and B must link, and A and C cannot. Start at $w = (0.5, 0.5)$, with learning rate 0.2.

| Pair | $d$ | $\ell$ | Slope of $\ell$ |
|---|---|---|---|
| A, B: must-link | $2 w_2 = 1$ | $(2 w_2)^2 = 1$ | $8 w_2 = 4$, along $w_2$ |
| A, C: cannot-link | $w_1 = 0.5$ | $(1 - w_1)^2 = 0.25$ | $-2 (1 - w_1) = -1$, along $w_1$ |

$L$ is the mean, 0.625, so its gradient is half of each slope: $(-0.5, 2)$. One step leads to $w - 0.2 \cdot (-0.5, 2) = (0.6, 0.1)$.
"""

# %% [markdown]
r"""
Take the next step on paper. Where is $w$ heading? Then run the cell to compare.

The cell uses **PyTorch**. Its *tensors* are arrays that remember how they were computed, so `torch.autograd.grad`
can do the backpropagation of chapter 12 for us, by every tensor marked `requires_grad`. `torch.relu(z)` is $\max(0, z)$.
"""

# %%
A, B, C = torch.tensor([[0.0, 0], [0, 2], [1, 0]])
w = torch.tensor([0.5, 0.5], requires_grad=True)
for _ in range(4):
    pull, push = abs(A @ w - B @ w) ** 2, torch.relu(1 - abs(A @ w - C @ w)) ** 2
    loss = (pull + push) / 2
    print(f"w = ({w[0]:.3f}, {w[1]:.3f})   L = {loss:.3f}")
    w = w - 0.2 * torch.autograd.grad(loss, w)[0]

# %% [markdown]
r"""
The weights head for (1, 0). From two answers, the network has learned that the first feature matters and the second
does not. It will now link C with (1, 2), a point that it has never seen.
"""

# %% [markdown] tags=["slide"]
r"""
## Choosing T

Judge the links on pairs that LabNet was **not** given.

- **Precision:** of the pairs that it links, the share that truly belong together.
- **Recall:** of the pairs that truly belong together, the share that it links.

A small $T$ links only the closest pairs: few mistakes, but many misses. A large $T$ misses nothing, and links
strangers. **Pair F1** of chapter 1 joins the two numbers in one: twice their product over their sum.
"""

# %% [markdown]
r"""
Say that three pairs which belong together have $d^2$ = 0.1, 0.2 and 0.6, and two which do not have 0.4 and 1.5. At $T = 0.3$ two
pairs are linked, both rightly: precision is 1, recall 2/3 and F1 0.8. What are they at $T = 1$?

<details><summary>Answer</summary>Four pairs are linked, and three of those belong together. Precision is 3/4, recall 1 and F1 6/7.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

The main slider walks through the epochs of one training. The lower chart shows precision and recall at this epoch, for every T.
"""

# %% tags=["more"]
cl.labs.labnet()

# %% [markdown]
r"""
**Predict, then drag.**

1. Press Play. Will the two rings go on moving apart for as long as training lasts?
   <details><summary>Answer</summary>No. They stop a little over 1 apart. Past the margin a cannot-link pushes no more, and the later epochs only tighten the clumps.</details>
2. At the last epoch, drag T from 0.3 down to 0.001, then up to 5. Which falls first on each side, precision or recall?
   <details><summary>Answer</summary>Going down, recall: the clumps are not quite points, so a tiny T cuts through them. Going up, precision: past about 1, T reaches across the gap. It ends near 0.55, the share of all pairs that lie on one ring.</details>
3. Press Reset, go to the last epoch and lower the constraints to 4. Will the loss be higher or lower than with 60? And pair F1?
   <details><summary>Answer</summary>Both lower. Four pairs are easy to satisfy in many ways, most of which have nothing to do with rings. A low loss says only that the given pairs are met.</details>
4. Choose the data `digits` and 500 constraints. Can ten classes all be 1 apart in a plane? Compare 2 outputs with 16.
   <details><summary>Answer</summary>They could, by spreading out, but they get in each other's way as they move, and stay crowded. With 16 outputs there is room to pass, and pair F1 is higher, although a flat picture cannot show that room.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

LabNet believes what it is told, and knows nothing else. Here are three embeddings of the rings; the middle one is zoomed out to fit.
(`pdist` lists the distances of all pairs.)
"""

# %% tags=["more"]
careless = cl.Constraints.sample(rings.y, 60, balanced=True, wrong=0.2, random_state=0)
lessons = {"only must-links": pairs[pairs.must], "4 pairs": pairs[:4], "12 of 60 wrong": careless}
labnet.set_params(learning_rate=0.003)  # Faster than before, so that each failure runs its course.
results = {}
for name, given in lessons.items():
    embedding = labnet.fit_transform(rings.X, constraints=given)
    results[f"{name}: largest d is {pdist(embedding).max():.1f}"] = embedding - embedding.mean(0), rings.y
cl.plots.panels(results).update_xaxes(range=[-1.2, 1.2], selector=lambda axis: axis.anchor != "y2")

# %% [markdown]
r"""
- **Only must-links:** sending every point to one place has a loss of 0, and the picture is shrinking towards that.
  This is **collapse**. Cannot-links are what holds it open.
- **Too few pairs:** the loss is almost 0, yet the rings are not two clumps. The network has **memorised** its pairs.
- **Wrong answers:** a wrong pair has the largest loss, so it pulls hardest, and it drags its neighbours with it.

## What it costs

One epoch runs the network on both ends of the $m$ given pairs. So its time grows as $m$ × weights,
however many points there are. Embedding all $n$ points afterwards takes $n$ × weights. The scarce thing is usually the
person who answers the questions.
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: handwritten digits

Each digit is a picture of 8 × 8 pixels. LabNet gets 500 pairs among the first 1,200 pictures. We hold back the rest.
"""

# %% tags=["more"]
digits = cl.datasets.load("digits")  # For MNIST, which downloads 12 MB: cl.datasets.load("mnist")
X, y, X_new, y_new = digits.X[:1200], digits.y[:1200], digits.X[1200:1800], digits.y[1200:1800]
answers = cl.Constraints.sample(y, 500, balanced=True, random_state=0)
reader = cl.LabNet(random_state=0).fit(X, constraints=answers)


def show_pairs(X, ends, titles):
    pictures = [np.hstack(X[pair].reshape(2, *digits.image_shape)) for pair in ends]
    return cl.plots.images(np.pad(pictures, [(0, 0), (1, 1), (1, 1)]), titles, 6).update_layout(height=130)


show_pairs(X, answers.pairs[:6], ["same" if must else "different" for must in answers.must[:6]])

# %% [markdown]
r"""
That is all that it was told: never which digit a picture shows. By default LabNet has 16 sigmoid outputs. On
pictures it also hides a random half of the pixels at each step. This is **dropout**, and it makes memorising harder.

Now we ask about every pair of the held-back pictures. `transform` gives their embedding.
"""

# %% tags=["slide"]
same = pdist(y_new[:, None]) == 0
squared = pdist(reader.transform(X_new), "sqeuclidean")
thresholds = np.geomspace(0.005, 3, 30)
precision, recall = cl.metrics.precision_recall(squared, same, thresholds)
curves = cl.plots.lines(thresholds, {"precision": precision, "recall": recall}, x="threshold T", y="score")
curves.update_xaxes(cl.plots.log_axis(thresholds))

# %% [markdown]
r"""
The curves cross well below the margin. Only one pair in ten truly belongs together, so linking even a few of the
strangers does much harm to precision. Is this better than plain distance between pixels? For a fair test, let each
distance link its closest tenth of the pairs.
"""

# %%
for name, distances in {"pixels": pdist(X_new), "LabNet": squared}.items():
    closest = distances < np.quantile(distances, 0.1)
    print(f"{name}: {same[closest].mean():.0%} of the links are right")

# %% [markdown]
r"""
Where did it gain most? Of the pairs that LabNet rightly links at T = 0.1, here are those farthest apart in pixels. Look for
the 1s with which this chapter began.
"""

# %% tags=["slide"]
ends = np.column_stack(np.triu_indices(len(X_new), 1))  # The pairs, in the order of pdist.
surprising = np.argsort(pdist(X_new) * (same & (squared < 0.1)))[-6:]
show_pairs(X_new, ends[surprising], [f"d² = {value:.2f}" for value in squared[surprising]])

# %% [markdown]
r"""
## Exercises

`H` is an embedding, with one row for each point. `pairs` has two row numbers in each of its rows.

### 1. The twins' distance (easy)

Return the distance $d$ of each pair. `H[pairs[:, 0]]` holds all the first ends at once.
"""


# %%
def twin_distances(H, pairs):
    ### BEGIN SOLUTION
    return np.linalg.norm(H[pairs[:, 0]] - H[pairs[:, 1]], axis=1)
    ### END SOLUTION


# %%
cl.check("13.twin_distances", twin_distances)

# %% [markdown]
r"""
### 2. The contrastive loss (easy)

Return the loss $\ell$ of each pair, not their mean. `d` and `must` are tensors, and `must` is 1 for a must-link and
0 for a cannot-link, so multiplying by it does the work of an `if`. Write `torch.relu(z)` for $\max(0, z)$: NumPy's
functions cannot pass a gradient on.
"""


# %%
def contrastive(d, must):
    ### BEGIN SOLUTION
    return must * d**2 + (1 - must) * torch.relu(1 - d) ** 2
    ### END SOLUTION


# %%
cl.check("13.contrastive", contrastive)

# %% [markdown]
r"""
Your loss can now train the network in the lab. Then experiment. What does a margin of 2 do to the picture, and to the
best T? What if you leave out the `relu`? What if you leave out the must-link term?

<details><summary>Answer</summary>A margin of 2 doubles the picture, so every d² and the best T grow about four times. Without the <code>relu</code> a cannot-link also pulls, and the clumps settle 1 apart. That suits two classes, but no more than three can all be exactly 1 apart in a plane. Without the must-link term nothing gathers a ring: the picture just swells until the cannot-links are met.</details>
"""

# %%
cl.labs.labnet(loss=contrastive)

# %% [markdown]
r"""
### 3. Label every pair (medium)

Return a table of shape (n, n) that is `True` where LabNet calls points $i$ and $j$ a must-link at the threshold `T`.
"""


# %%
def label_pairs(H, T):
    ### BEGIN SOLUTION
    return np.sum((H[:, None] - H) ** 2, axis=2) < T
    ### END SOLUTION


# %%
cl.check("13.label_pairs", label_pairs)

# %% [markdown]
r"""
### 4. Precision and recall (medium)

`squared` holds $d^2$ for some pairs, and `same` is `True` for those that truly belong together. Return the precision and
the recall at the threshold `T`, in that order. At least one pair is linked.
"""


# %%
def precision_and_recall(squared, same, T):
    ### BEGIN SOLUTION
    linked = squared < T
    return same[linked].mean(), linked[same].mean()
    ### END SOLUTION


# %%
cl.check("13.precision_and_recall", precision_and_recall)

# %% [markdown]
r"""
### 5. The gradient, without torch (hard)

For the network `h(x) = x @ w` of the example by hand, return the gradient of $L$ with respect to `w`. Here `must` is
a NumPy array of ones and zeros, and no pair has $d = 0$. Start from $z = (x - y) \cdot w$, so that $d = |z|$, and use
the chain rule. Mind the sign of $z$.
"""


# %%
def gradient(w, X, pairs, must):
    ### BEGIN SOLUTION
    gaps = X[pairs[:, 0]] - X[pairs[:, 1]]
    z = gaps @ w
    slopes = 2 * must * z - 2 * (1 - must) * np.maximum(0, 1 - abs(z)) * np.sign(z)
    return slopes @ gaps / len(pairs)
    ### END SOLUTION


# %%
cl.check("13.gradient", gradient)

# %% [markdown] tags=["slide"]
r"""
## Recap

- A Siamese network runs one set of weights on both ends of a pair.
- The contrastive loss pulls must-links to 0, and pushes cannot-links out to the margin.
- $d^2 < T$ labels every pair. A small $T$ favours precision, and a large one recall.
- With no cannot-links the embedding collapses. With too few pairs it memorises, so judge it on new ones.
"""

# %% [markdown]
r"""
We now have an answer for every pair, but no clusters. The answers may even disagree: A close to B and B close to C,
yet A far from C. Next, [chapter 14](14_clunet.ipynb) turns them into a clustering.

## References

- Bromley, Guyon, LeCun, Säckinger and Shah, "Signature verification using a 'Siamese' time delay neural network", *NIPS*, 1993.
- Hadsell, Chopra and LeCun, "Dimensionality reduction by learning an invariant mapping", *CVPR*, 2006.
- Śmieja, Struski and Figueiredo, "A classification-based approach to semi-supervised clustering with pairwise constraints", *Neural Networks* 127, 2020.
- The digits are Alpaydin and Kaynak's, and come with scikit-learn.
"""
