"""Every network trains on a stand-in for a GPU, which computes on the CPU but keeps CUDA's rules."""

import sys

import numpy as np
import pytest
import torch
from sklearn.base import clone
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

import clusterlab as cl
from clusterlab.steps import finish

CARD = torch.device("meta")
IRIS = cl.datasets.load("iris")
PAIRS = cl.Constraints.sample(IRIS.y, 30, balanced=True, random_state=0)


def on_card(tensor):
    return getattr(tensor, "on_card", False)


def tensors_in(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]


class PretendCard(TorchFunctionMode):
    """Marks what is sent to CARD, and all that is computed from it."""

    n_computed = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), function.__name__
        marked = any(map(on_card, tensors_in(args, kwargs)))
        if function == torch.Tensor.device.__get__ and marked:
            return CARD
        if name == "to":
            source, where = args
            marked = on_card(where) if isinstance(where, torch.Tensor) else where == CARD
            result = source.to(where.dtype if isinstance(where, torch.Tensor) else source.dtype, copy=True)
        elif kwargs.get("device") == CARD:
            result, marked = function(*args, **kwargs | {"device": "cpu"}), True
        else:
            # CUDA accepts single numbers and indices from the CPU, and nothing else.
            operands = args[:1] + args[2:] if name in ("__getitem__", "__setitem__") else args
            if marked and any(t.ndim and not on_card(t) for t in tensors_in(operands, kwargs)):
                raise RuntimeError(f"{name} got tensors on two devices")
            if marked and name in ("numpy", "__array__") and not kwargs.get("force"):
                raise RuntimeError("NumPy cannot read the card's memory")
            result = function(*args, **kwargs)
        for tensor in tensors_in(result) if marked else []:
            tensor.on_card = True
            self.n_computed += 1
        return result


def choose_the_card(monkeypatch):
    for name, module in list(sys.modules.items()):
        if name.startswith("clusterlab.neural.") and hasattr(module, "choose_device"):
            monkeypatch.setattr(module, "choose_device", lambda name: CARD)


def test_the_stand_in_keeps_the_rules():
    with PretendCard():
        there = torch.ones(2).to(CARD) * 2
        with pytest.raises(RuntimeError, match="two devices"):
            there + torch.ones(2)
        with pytest.raises(RuntimeError, match="cannot read"):
            there.numpy()
        assert (there.to("cpu") + torch.ones(2)).numpy().tolist() == [3, 3]


SHORT = {"max_iter": 3, "input_dropout": 0.1}
MODELS = [
    cl.S3C2(3, labnet=cl.LabNet(epochs=2, dropout=0.1), clunet=cl.CluNet(**SHORT)),
    cl.S3C2.thesis("iris", labnet__epochs=2, clunet__max_iter=3),
    *(method(3, **SHORT) for method in (cl.CluNet, cl.DGraph, cl.DCPR)),
    *(method(3, pretrain_iter=3, update_interval=2, **SHORT) for method in (cl.DEC, cl.IDEC)),
]


@pytest.mark.parametrize("template", MODELS, ids=lambda model: type(model).__name__)
def test_no_tensor_is_left_on_the_wrong_device(template, monkeypatch):
    def probabilities():
        model = clone(template).set_params(random_state=0)
        if isinstance(model, cl.DEC):
            finish(model.steps(IRIS.X))
            for rule in ("target", "gradient"):
                finish(model.feedback_steps(IRIS.X, include=[(70, model.labels_[0])], rule=rule))
        else:
            finish(model.steps(IRIS.X, constraints=PAIRS))
        return model.predict_proba(IRIS.X)

    monkeypatch.setattr("clusterlab.neural.feedback.MOST_STEPS", 21)
    expected = probabilities()
    choose_the_card(monkeypatch)
    with PretendCard() as card:
        np.testing.assert_allclose(probabilities(), expected, atol=1e-5)
    assert card.n_computed > 100
