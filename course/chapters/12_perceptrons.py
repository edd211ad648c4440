# %% [markdown] tags=["slide"]
r"""
# 12 · Perceptrons

**You can tell a handwritten 3 from an 8 at a glance. Could you write down the rule?**
"""

# %% [markdown]
r"""
Nobody has managed it well. What works is to build a machine with thousands of adjustable numbers, show it examples,
and nudge the numbers whenever it is wrong. That machine is a **neural network**. This chapter builds one from a
single neuron up, and ends by reading digits with it.

For this one chapter every training point comes with its class, so the task is **classification**. Chapters 13 to 15
use the same machine to cluster.

| | |
|---|---|
| **You will learn to** | train a perceptron by hand; say why it cannot learn XOR and why a hidden layer can; choose an activation and a loss; carry out gradient descent and backpropagation |
| **You need** | the product of two matrices, and derivatives with the chain rule. Of the course, only chapter 0 |
| **Time** | 75 minutes, and 50 for the exercises |
"""

# %%
import numpy as np

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## One neuron

A nerve cell gathers signals from other cells, and fires if they add up to enough. The artificial neuron keeps only that.

| In the brain | Its job | In the model |
|---|---|---|
| dendrites | receive signals | the inputs $x_1, \dots, x_d$ |
| synapses | make each signal strong or weak, exciting or calming | the **weights** $w_1, \dots, w_d$ |
| soma, the cell body | adds them up, and compares with a threshold | a sum, plus a **bias** $b$ |
| axon | carries the result to other cells | the output $\hat y$ |
"""

# %% tags=["slide"]
cl.plots.neurons([[[2], [1]]], [[-3]], ["x₁", "x₂", "ŷ"])

# %% [markdown] tags=["more"]
r"""
$$z = w \cdot x + b \qquad \hat y = \begin{cases} 1 & \text{if } z \ge 0 \\ 0 & \text{otherwise} \end{cases}$$
"""

# %% [markdown]
r"""
This is the **perceptron**. Here $w \cdot x = w_1 x_1 + \dots + w_d x_d$ is the **dot product**, `w @ x` in NumPy, and
the neuron **fires** when $\hat y = 1$. The one in the picture computes $z = 2x_1 + x_2 - 3$. With inputs that are 0 or 1, it fires
only when both are 1: it is an AND gate. The places where $z = 0$ form a straight line (with more features, a flat
**hyperplane**). The vector $w$ stands at a right angle to that line and points to the side that fires, and $b$ slides it along.

Real neurons are far more intricate. What we borrow is the plan: many simple units, no one in charge, and all
knowledge held in the weights.
"""

# %% [markdown] tags=["slide"]
r"""
## Learning from mistakes

Start with $w = 0$ and $b = 0$. Take the examples one by one. For an example $x$ whose true class $y$ is 0 or 1:

$$w \leftarrow w + \eta\,(y - \hat y)\,x \qquad b \leftarrow b + \eta\,(y - \hat y)$$

The **learning rate** $\eta$ sets the size of the step; we take 1. Stop after a whole pass with no mistake.
"""

# %% [markdown]
r"""
If the answer was right, $y - \hat y = 0$ and nothing changes. If the neuron should have fired and did not, $x$ is added to
$w$, which raises $z$ for that point by $\lVert x \rVert^2 + 1$. If it fired wrongly, $z$ falls by as much.

### By hand

Learn AND from its four examples, in the order 00, 01, 10, 11. Only the mistakes are listed.

| Pass | $x$ | $z$ | $\hat y$ | $y$ | new $w$ | new $b$ |
|---|---|---|---|---|---|---|
| 1 | (0, 0) | 0 | 1 | 0 | (0, 0) | −1 |
| 1 | (1, 1) | −1 | 0 | 1 | (1, 1) | 0 |
| 2 | (0, 0) | 0 | 1 | 0 | (1, 1) | −1 |
| 2 | (0, 1) | 0 | 1 | 0 | (1, 0) | −2 |

Find the next two mistakes on paper, then run the cell. It ends at the neuron in the picture.
"""

# %%
corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
for step in cl.Perceptron(shuffle=False).steps(corners, [0, 0, 0, 1]):
    print(step.extras["coef"][0], step.extras["intercept"][0], step.caption, sep="\t")

# %% [markdown] tags=["slide"]
r"""
## The perceptron lab

Each stop of the slider is one mistake. A point's colour is its true class, the background is the neuron's answer, and a point
is hollow where the two differ. At the start $z = 0$ everywhere, so there is no line yet and the neuron always fires.
"""

# %% tags=["more"]
cl.labs.perceptron()

# %% [markdown]
r"""
**Predict, then drag.**

1. Will every correction lower the number of wrong points?
   <details><summary>Answer</summary>No. The rule looks at one point only, and the swing of the line can spoil many others. Yet it gets there: if some line separates the classes with room to spare, the number of mistakes is finite (Novikoff, 1962). The narrower the gap, the more it may take.</details>
2. Go to the end and change the seed, which changes the order of the examples. Do you get the same line?
   <details><summary>Answer</summary>No. It stops at the first line that makes no mistake, however closely that shaves a point.</details>
3. Choose the data `XOR` and press Play. When will it stop?
   <details><summary>Answer</summary>Never by itself. No line is right on all four corners, so there is always another mistake.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## XOR needs a hidden layer

**XOR** is 1 when exactly one input is 1. No line does that, but two lines do: XOR is "OR, but not AND".
"""

# %% tags=["more"]
W1, b1 = np.array([[1, 1], [1, 1]]), np.array([-0.5, -1.5])
cl.plots.neurons([W1, [[1], [-1]]], [b1, [-0.5]], ["x₁", "x₂", "OR", "AND", "XOR"])

# %% [markdown]
r"""
Why can no single neuron do it? To fire on 01 and 10 it needs $w_2 + b \ge 0$ and $w_1 + b \ge 0$, so
$w_1 + w_2 + 2b \ge 0$. To stay silent on 00 and 11 it needs $b < 0$ and $w_1 + w_2 + b < 0$, so $w_1 + w_2 + 2b < 0$.
Both cannot hold.

The two middle units form a **hidden layer**, and the whole is a **multilayer perceptron**, or MLP. Signals flow one way,
and each unit hears every unit of the layer before. Think of the hidden layer as giving each point new coordinates.
Here are four clouds before and after, with the units' sharp step softened a little:
"""

# %% tags=["slide"]
xor = np.tile([0, 1, 1, 0], 40)
clouds = np.tile(corners, (40, 1)) + np.random.default_rng(0).normal(0, 0.07, (160, 2))
hidden = 1 / (1 + np.exp(-6 * (clouds @ W1 + b1)))
figure = cl.plots.panels({"x₁ across, x₂ up": (clouds, xor), "OR across, AND up": (hidden, xor)})
figure.add_scatter(x=[0.45, 1.25], y=[-0.05, 0.75], mode="lines", line_color="grey", row=1, col=2)

# %% [markdown]
r"""
The two orange clouds have landed on top of each other, and now one line is enough: that of the output unit, OR − AND = 0.5. **A network moves the points until
the task is easy.** That is the idea behind the next three chapters. With enough units, one hidden layer can approximate
any continuous function on a bounded, closed region. That theorem does not say how to find the weights.
"""

# %% [markdown] tags=["slide"]
r"""
## Activations

To train a hidden unit we ask: if its weights changed a little, would the result get better? A step cannot answer, since
it is flat. So we replace it by an **activation function** $\varphi$ with a slope. The unit's output is $a = \varphi(z)$.
"""

# %% tags=["more"]
from clusterlab.neural.perceptrons.activations import ACTIVATIONS

z, names = np.linspace(-3, 3, 241), ["linear", "step", "sigmoid", "tanh", "relu"]
figure = cl.plots.subplots(1, 5, names, shared_yaxes=True, x_title="sum z", y_title="output a")
for column, name in enumerate(names, start=1):
    figure.add_scatter(x=z, y=ACTIVATIONS[name].forward(z), name=name, showlegend=False, row=1, col=column)
figure.update_yaxes(range=[-1.5, 2.5]).update_layout(height=280, margin={"l": 70, "b": 60})

# %% [markdown]
r"""
| Name | $\varphi(z)$ | Slope $\varphi'$ | Use |
|---|---|---|---|
| linear | $z$ | 1 | outputs that may be any number |
| step | 1 if $z \ge 0$, else 0 | 0 | the perceptron |
| sigmoid | $1 / (1 + e^{-z})$ | $a(1 - a)$ | the probability of a yes |
| tanh | a sigmoid stretched from −1 to 1 | $1 - a^2$ | hidden units in small networks |
| ReLU | $\max(0, z)$ | 1 if $z > 0$, else 0 | the usual hidden unit: its slope does not fade for large $z$ |

One more acts on a whole layer. With $k$ classes, the last layer has one unit for each class $c$. **Softmax** turns their
sums $z_1, \dots, z_k$ into probabilities that keep their order
and add up to 1:

$$p_c = \frac{e^{z_c}}{e^{z_1} + \dots + e^{z_k}}$$

The sums (2, 1, 0) become (0.67, 0.24, 0.09). Adding one number to every $z_c$ changes nothing, so programs subtract
the largest first, and $e^z$ cannot overflow.
"""

# %% [markdown] tags=["slide"]
r"""
## Losses

A **loss** $L$ says in one number how wrong the network is, averaged over the points. Here $p$ is the output, and $t$ the **target**: the output that we want.

| Loss | For one point | Output layer |
|---|---|---|
| squared error | $\sum_c (p_c - t_c)^2$ | linear for quantities; sigmoid for classes |
| hinge | $\max(0,\ 1 - s z)$, with the class as a sign $s = \pm 1$ | linear |
| logistic | $-t \log p - (1 - t) \log(1 - p)$ | sigmoid |
| cross-entropy | $-\sum_c t_c \log p_c$ | softmax |
| KL divergence | $\sum_c t_c \log (t_c / p_c)$ | softmax |
"""

# %% [markdown]
r"""
Here, as in NumPy, $\log$ is the natural logarithm.
For a class, $t$ is **one-hot**: 1 for the true class and 0 for the rest. Cross-entropy is then minus the logarithm of the
probability given to the truth, which statisticians call the negative log-likelihood. The logistic loss is the same thing for a
yes-or-no question. The Kullback-Leibler (**KL**) divergence is cross-entropy less a constant, chosen so that it is 0
when $p = t$. It suits targets that are themselves uncertain, as in chapter 15.

Here is what three of them charge for a point whose answer is yes:
"""

# %% tags=["slide"]
from clusterlab.neural.perceptrons.losses import LOSSES

z, yes = np.linspace(-4, 4, 161), np.ones(1)
curves = {name: [LOSSES[name](each, yes)[0] for each in z] for name in ["hinge", "logistic", "squared_error"]}
cl.plots.lines(z, curves, x="sum z (below 0, the answer is wrong)", y="loss")

# %% [markdown]
r"""
Hinge is content once $z$ passes 1. Logistic always wants a little more. Squared error after a sigmoid goes flat on the
far left, so it learns least from its worst mistakes. That is why classifiers seldom use it.
"""

# %% [markdown] tags=["slide"]
r"""
## Gradient descent

The loss depends on the weights, like the height of a landscape on where you stand. In fog, you feel the slope and step downhill:

$$w \leftarrow w - \eta\, \frac{\partial L}{\partial w}$$

The sign $\partial L / \partial w$ is the slope of $L$ when the weight $w$ changes and all others are held still. The slopes by all
the weights together are the **gradient**, and repeating this step for all at once is **gradient descent**.
"""

# %% [markdown]
r"""
Try it with a single weight and $L = (w - 3)^2$, whose slope is $2(w - 3)$. From $w = 0$ with $\eta = 0.3$, the slope is −6,
so the first step leads to 1.8. The second leads to 2.52. Here are five steps at each of three learning rates:
"""

# %% tags=["slide"]
rates = {"η = 0.05 creeps": 0.05, "η = 0.3 arrives": 0.3, "η = 1.05 runs away": 1.05}
figure = cl.plots.subplots(1, 3, list(rates), shared_yaxes=True, x_title="weight w", y_title="loss L")
for column, rate in enumerate(rates.values(), start=1):
    path = [0.0]
    for _ in range(5):
        path.append(path[-1] - rate * 2 * (path[-1] - 3))
    for w, color in [(np.linspace(-2.2, 8.2), "lightgrey"), (np.array(path), "#0072b2")]:
        figure.add_scatter(x=w, y=(w - 3) ** 2, line_color=color, showlegend=False, row=1, col=column)
figure.update_layout(height=280, margin={"l": 70, "b": 60})

# %% [markdown]
r"""
The steps shrink by themselves as the ground levels out. But too large a rate jumps across the valley and lands higher than it began.
"""

# %% [markdown] tags=["slide"]
r"""
## Backpropagation

A network has thousands of weights, and descent needs the slope by each. A weight changes a sum, which changes an output, which changes
the next sum, and so on up to the loss. The **chain rule** says that the slopes along such a chain multiply.

**Backpropagation** starts at the loss and multiplies backwards, so that the weights share the work. At each sum $z$ it keeps
$\delta = \partial L / \partial z$, the unit's **blame**.
"""

# %% [markdown]
r"""
### By hand

Take one input, one ReLU unit and one linear output, with no biases. Let $x = 2$, $w_1 = 0.5$, $w_2 = 3$ and $t = 1$.

| Forward, read down | Backward, read up |
|---|---|
| $z_1 = x w_1 = 1$ | $\partial L / \partial w_1 = x \delta_1 = 24$ |
| $a_1 = \max(0, z_1) = 1$ | $\delta_1 = \delta_2 w_2 \cdot 1 = 12$ |
| $z_2 = a_1 w_2 = 3$ | $\partial L / \partial w_2 = a_1 \delta_2 = 4$ |
| $L = (z_2 - t)^2 = 4$ | $\delta_2 = 2 (z_2 - t) = 4$ |

Read the right column from the bottom. The output is 2 too high, so its blame is 4. ReLU's slope here is 1, so a nudge to $z_1$ moves $z_2$
by $w_2 = 3$ times as much, and $z_1$ has three times that blame. A nudge to $w_1$ in turn moves $z_1$ by $x = 2$ times as much.

You can always test a slope by nudging the weight and watching the loss. Then we take one step with $\eta = 0.01$.
"""


# %%
def loss(w1, w2):
    return (max(0, 2 * w1) * w2 - 1) ** 2


print(f"slope by w1: {(loss(0.5 + 1e-6, 3) - loss(0.5, 3)) / 1e-6:.2f}")
print(f"loss after one step: {loss(0.5 - 0.01 * 24, 3 - 0.01 * 4):.2f}")

# %% [markdown] tags=["slide"]
r"""
### Whole layers

Layer $l$ turns a row of inputs $a_{l-1}$ into $z_l = a_{l-1} W_l + b_l$ and $a_l = \varphi(z_l)$, where $a_0 = x$ and the matrix $W_l$
has a column for each unit. With $\delta_l$ the row of its blames, the same steps read:

$$\delta_{l-1} = (\delta_l W_l^\top) \odot \varphi'(z_{l-1}) \qquad \frac{\partial L}{\partial W_l} = a_{l-1}^\top \delta_l \qquad \frac{\partial L}{\partial b_l} = \delta_l$$

$W^\top$ is $W$ with rows and columns swapped, `W.T` in NumPy, and $\odot$ multiplies entry by entry.
"""

# %% [markdown]
r"""
In words: blame flows back along the same weights that carried the signal forward, and a weight's slope is the signal
that entered it times the blame at its far end.

The sweep needs a start. With softmax and cross-entropy, **the last layer's blame is simply $p - t$.** To see why, put the softmax into the
loss: $L = \log(e^{z_1} + \dots + e^{z_k}) - \sum_c t_c z_c$. The slope of the first term by $z_c$ is $p_c$, and that of the second is $t_c$.

In practice each step uses a small random **batch** of points, and one pass through all of them is an **epoch**. Give $a$ and $\delta$ a
row for each point of the batch. The product $a^\top \delta$ then adds up the points' slopes by itself, the bias takes the sum of $\delta$'s rows,
and dividing by the number of points makes both a mean.

Unlike the perceptron rule, descent learns from right answers too, as long as their loss has a slope. `cl.MLP` steps with **Adam**, a form of
gradient descent that gives each weight its own step size. This is all of its backpropagation:
"""

# %%
from clusterlab.neural.perceptrons.backpropagation import gradients

cl.source(gradients)

# %% [markdown] tags=["slide"]
r"""
## The network lab

Each small square shows one hidden unit's output over the plane. The border on the left is built from them. `rate` is the learning rate $\eta$.
"""

# %% tags=["more"]
cl.labs.mlp()

# %% [markdown]
r"""
**Predict, then drag.** Press Play once, and leave the slider at the end.

1. What do all the small squares have in common? And with two layers?
   <details><summary>Answer</summary>Each unit of the first layer is a soft perceptron, with one straight edge. Units of the second layer combine those edges, so theirs can bend.</details>
2. Go back to one layer. Take 8 units with the activation `linear`. Are 8 enough?
   <details><summary>Answer</summary>No number is. A linear function of linear functions is linear, so the border stays straight. All the power comes from the bend in the activation.</details>
3. Choose `step`. What will the small squares do during training?
   <details><summary>Answer</summary>Nothing. A step has no slope, so no blame reaches the hidden weights. Only the output layer learns, from whatever edges chance provided.</details>
4. Choose `tanh` and the data `rings`. What is the fewest units that can fence in the inner ring?
   <details><summary>Answer</summary>Three, the sides of a triangle. Two edges leave it open. Three do not succeed from every seed.</details>
5. Choose `spirals`. Find a network that gets every point right.
   <details><summary>Answer</summary>Four units in one layer fall short. Two layers of eight usually manage it.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

**It can get stuck.** Two hidden units are enough for XOR, but descent does not always find them. Spare units help.
"""

# %% tags=["more"]
for units in [2, 8]:
    networks = [cl.MLP((units,), "tanh", random_state=seed).fit(corners, xor[:4]) for seed in range(20)]
    solved = sum(network.score(corners, xor[:4]) == 1 for network in networks)
    print(f"{units} units: {solved} of 20 starts learn XOR")

# %% [markdown] tags=["more"]
r"""
**It can learn by heart.** Here the classes are coin tosses, so there is nothing to learn.
"""

# %% tags=["more"]
rng = np.random.default_rng(0)
noise, tosses = rng.normal(size=(400, 10)), rng.integers(2, size=400)
network = cl.MLP(random_state=0).fit(noise[:100], tosses[:100])
print(f"right on the points it has seen: {network.score(noise[:100], tosses[:100]):.0%}")
print(f"right on new points: {network.score(noise[100:], tosses[100:]):.0%}")

# %% [markdown]
r"""
This is **overfitting**. Always judge a network on points that it has not trained on.

## What it costs

A layer with $d$ inputs and $u$ units has $(d + 1)\,u$ weights and biases. The forward sweep uses each once for each point, and
the backward sweep about twice. So time grows as epochs × points × weights. Nearly all of it is matrix multiplication,
which is why graphics cards made large networks practical.
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: handwritten digits

Each digit is 8 × 8 pixels, so 64 inputs. We train on two thirds of them and test on the rest.
"""

# %% tags=["more"]
digits = cl.datasets.load("digits")
seen = np.random.default_rng(0).permutation(len(digits.X)) < 1200
network = cl.MLP((32,), random_state=0).fit(digits.X[seen], digits.y[seen])
X_test, y_test = digits.X[~seen], digits.y[~seen]
guesses = network.predict(X_test)
wrong = np.flatnonzero(guesses != y_test)[:8]
print(f"{np.mean(guesses == y_test):.1%} of the unseen digits are right. Some of the others:")
titles = [f"{y_test[i]}, read as {guesses[i]}" for i in wrong]
cl.plots.images(X_test[wrong].reshape(-1, 8, 8), titles, columns=8)

# %% [markdown]
r"""
More than nine in ten are right, and nobody wrote a rule. It lies in 2,410 numbers: 65 × 32 in the hidden layer and 33 × 10 in the output.

## Exercises

### 1. Fire (easy)

Return the perceptron's output, 0 or 1, for each row of `X`.
"""


# %%
def fires(w, b, X):
    ### BEGIN SOLUTION
    return (X @ w + b >= 0).astype(int)
    ### END SOLUTION


# %%
cl.check("12.fires", fires)

# %% [markdown]
r"""
### 2. The learning rule (easy)

Show the perceptron one point `x` of class `y`, with $\eta = 1$. End with `return w, b`, changed or not.
"""


# %%
def update(w, b, x, y):
    ### BEGIN SOLUTION
    error = y - int(x @ w + b >= 0)
    return w + error * x, b + error
    ### END SOLUTION


# %%
cl.check("12.update", update)

# %% [markdown]
r"""
Your rule can now drive the lab. Then break it: leave `b` unchanged, and try the data `AND`. Through which point must the line pass?

<details><summary>Answer</summary>The origin. With b = 0 the input (0, 0) has z = 0 and always fires, so AND can never be learned.</details>
"""

# %%
cl.labs.perceptron(update=update)

# %% [markdown]
r"""
### 3. Wire a network (medium)

Choose weights by hand for a network of step units that fires when its two inputs are **equal**. Return `W1, b1, w2, b2`:
a 2 × 2 array with a column for each hidden unit, their two biases, the output's two weights, and its bias.
"""


# %%
def equality_gate():
    ### BEGIN SOLUTION
    return np.array([[1, 1], [1, 1]]), np.array([-0.5, -1.5]), np.array([-1, 1]), 0.5
    ### END SOLUTION


# %%
cl.check("12.equality_gate", equality_gate)

# %% [markdown]
r"""
### 4. Softmax and cross-entropy (medium)

Row `i` of `Z` holds the last layer's sums for a point of class `y[i]`. Return the mean cross-entropy, with natural
logarithms. It must survive a sum of 1000.
"""


# %%
def cross_entropy(Z, y):
    ### BEGIN SOLUTION
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    P = powers / powers.sum(axis=1, keepdims=True)
    return -np.log(P[np.arange(len(y)), y]).mean()
    ### END SOLUTION


# %%
cl.check("12.cross_entropy", cross_entropy)

# %% [markdown]
r"""
### 5. Backpropagation (hard)

The network is `A = np.tanh(X @ W1 + b1)` and then `P`, the softmax of `A @ W2 + b2`. `T` holds the one-hot targets, a row for each
point. Return the slopes of the **mean** cross-entropy by `W1, b1, W2, b2`, in that order. Each has the shape of its own parameter.
"""


# %%
def backpropagate(W1, b1, W2, b2, X, T):
    ### BEGIN SOLUTION
    A = np.tanh(X @ W1 + b1)
    Z = A @ W2 + b2
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    delta2 = (powers / powers.sum(axis=1, keepdims=True) - T) / len(X)
    delta1 = (delta2 @ W2.T) * (1 - A**2)
    return X.T @ delta1, delta1.sum(axis=0), A.T @ delta2, delta2.sum(axis=0)
    ### END SOLUTION


# %%
cl.check("12.backpropagate", backpropagate)

# %% [markdown]
r"""
This network learns from your gradients alone. What happens if you flip their signs?

<details><summary>Answer</summary>Every step goes uphill, and the loss grows without end.</details>
"""

# %%
cl.labs.mlp(backpropagate=backpropagate)

# %% [markdown] tags=["slide"]
r"""
## Recap

- A perceptron is a weighted sum and a step. It draws one line, and learns from mistakes until none is left, if that can be.
- A hidden layer with a bent activation gives the points new coordinates, in which a line may be enough.
- A loss turns "wrong" into a number, and gradient descent lowers it. Backpropagation, the chain rule, supplies the slopes.
- Descent can get stuck, and a network can learn by heart. Test on unseen points.
"""

# %% [markdown]
r"""
Backpropagation never asked where the loss came from. Next, [chapter 13](13_labnet.ipynb) writes one that needs no classes, only pairs.

## References

- McCulloch and Pitts, "A logical calculus of the ideas immanent in nervous activity", 1943.
- Rosenblatt, "The perceptron", *Psychological Review*, 1958; Novikoff, "On convergence proofs on perceptrons", 1962.
- Minsky and Papert, *Perceptrons*, MIT Press, 1969, on what one layer cannot do.
- Rumelhart, Hinton and Williams, "Learning representations by back-propagating errors", *Nature*, 1986.
- The network lab follows Smilkov and Carter's TensorFlow Playground.
"""
