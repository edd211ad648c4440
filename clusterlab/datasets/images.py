"""MNIST and Fashion-MNIST: 70,000 pictures of 28 x 28 pixels each."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..validation import one_of
from . import store
from .dataset import Dataset

SIDE = 28
PREFIXES = {"train": ["train"], "test": ["t10k"], "all": ["train", "t10k"]}


@dataclass(frozen=True)
class ImageSet:
    address: str
    credit: str
    class_names: list[str]
    # SHA-256 of the uncompressed files, as mirrors compress the same bytes differently.
    checksums: dict[str, str]


IMAGE_SETS = {
    "mnist": ImageSet(
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        "LeCun, Cortes and Burges",
        list("0123456789"),
        {
            "t10k-images-idx3-ubyte": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
            "t10k-labels-idx1-ubyte": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
            "train-images-idx3-ubyte": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
            "train-labels-idx1-ubyte": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
        },
    ),
    "fashion-mnist": ImageSet(
        "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
        "Xiao, Rasul and Vollgraf (2017), Zalando Research",
        ["T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"],
        {
            "t10k-images-idx3-ubyte": "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
            "t10k-labels-idx1-ubyte": "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
            "train-images-idx3-ubyte": "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
            "train-labels-idx1-ubyte": "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
        },
    ),
}


def load_images(name: str, split: str = "train") -> Dataset:
    """One row of float32 pixels from 0 to 1 for each picture."""
    one_of(*PREFIXES).check("split", split)
    pixels = [_read(name, f"{prefix}-images-idx3-ubyte", header=16) for prefix in PREFIXES[split]]
    labels = [_read(name, f"{prefix}-labels-idx1-ubyte", header=8) for prefix in PREFIXES[split]]
    X = np.concatenate(pixels, dtype=np.float32).reshape(-1, SIDE * SIDE)
    X /= 255
    return Dataset(
        name,
        X,
        np.concatenate(labels, dtype=np.int64),
        [f"pixel_{row}_{column}" for row in range(SIDE) for column in range(SIDE)],
        list(IMAGE_SETS[name].class_names),
        image_shape=(SIDE, SIDE),
        credit=IMAGE_SETS[name].credit,
    )


def _read(name: str, file: str, header: int) -> Ints:
    source = IMAGE_SETS[name]

    def fetch() -> bytes:
        packed = store.download(f"{source.address}{file}.gz")
        _unpack(packed, source.checksums[file])  # A bad download must never reach the cache.
        return packed

    path = store.locate(f"{name}/{file}.gz", fetch)
    try:
        return np.frombuffer(_unpack(path.read_bytes(), source.checksums[file]), np.uint8, offset=header)
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}. Delete it and load the data again.") from None


def _unpack(packed: bytes, checksum: str) -> bytes:
    try:
        content = gzip.decompress(packed)
    except OSError, EOFError, zlib.error:
        raise ValueError("it is not a whole gzip file") from None
    if hashlib.sha256(content).hexdigest() != checksum:
        raise ValueError("its checksum is wrong")
    return content
