"""Import torch, or say how to get one that works. The networks take torch from here."""

try:
    import torch
    from torch import Tensor
    from torch.optim.adam import adam
    from torch.optim.rmsprop import rmsprop
except (ImportError, OSError) as error:  # On Windows a missing DLL is an OSError.
    raise ImportError(
        f"The neural networks need PyTorch, which did not load ({error}). Install it with "
        "`uv pip install torch --torch-backend cpu` or `pip install torch`, then restart the kernel. On "
        "Windows, a DLL error means that the Microsoft Visual C++ Redistributable is missing or old. "
        "The rest of clusterlab works without PyTorch."
    ) from error

__all__ = ["Tensor", "adam", "choose_device", "rmsprop", "torch"]


def choose_device(name: str) -> torch.device:
    """Where to train. "auto" is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ValueError(f"PyTorch finds no device {name!r} on this machine. Use device='auto'.")
    return device
