"""Fits probes.json again: two logistic regressions that score each of DINOv2's patches as sky and as subject.

    pip install numpy onnxruntime pillow scikit-learn
    python train_probes.py DINO_FOLDER PHOTO_FOLDER

PHOTO_FOLDER has photos and labels.json, which gives for a file's name any of `sky` and `notSky` (boxes that are wholly
so) and `subject` (boxes around it; none if there is no subject). A box is [x0, y0, x1, y1], from 0 to 1.
"""

import json
import sys
from pathlib import Path

import numpy
import onnxruntime
from PIL import Image, ImageEnhance, ImageOps
from sklearn.linear_model import LogisticRegression

SIDE, GRID = 448, 32
CENTRES = (numpy.arange(GRID) + 0.5) / GRID
ROUNDS = 3


def inside(boxes, inset=0):
    """Which patches lie in any of the boxes, once each has lost `inset` of its size on every side."""
    found = numpy.zeros((GRID, GRID), bool)
    for x0, y0, x1, y1 in boxes:
        within = lambda low, high: abs(CENTRES - (low + high) / 2) <= (high - low) * (0.5 - inset)
        found |= numpy.outer(within(y0, y1), within(x0, x1))
    return found.ravel()


def variants(photo, has_sky):
    """There are few skies, so each is also shown grey and dim, and in evening colours."""
    yield photo
    if has_sky:
        yield ImageEnhance.Brightness(ImageOps.grayscale(photo).convert("RGB")).enhance(0.6)
        yield Image.merge("RGB", photo.split()[::-1])


def patches(session, photo):
    """Each patch's token, followed by its product with the token of the whole picture."""
    pixels = numpy.asarray(photo.resize((SIDE, SIDE), Image.BICUBIC)) / 255
    planes = ((pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)
    tokens = session.run(None, {"pixel_values": planes[None].astype("f")})[0][0]
    return numpy.hstack([tokens[1:], tokens[1:] * tokens[0] / 4])


def fit(examples):
    """`examples` are (patches, positive, negative). Each photo's two sides count the same, whatever their areas."""
    sides = [(features[chosen], label) for features, *both in examples for chosen, label in zip(both, (1, 0))]
    sides = [(features[:: 1 + len(features) // 300], label) for features, label in sides if len(features)]
    labels = numpy.concatenate([[label] * len(features) for features, label in sides])
    weights = numpy.concatenate([[(len(features) + 30) ** -1] * len(features) for features, _ in sides])
    return LogisticRegression(C=0.1, max_iter=150).fit(numpy.vstack([it for it, _ in sides]), labels, weights)


def fit_subject(examples):
    """Multiple-instance learning: a box holds background too, so each round's scores say which of its patches count."""
    probe = fit([(features, inside(boxes, 0.3), ~inside(boxes, -0.08)) for features, boxes in examples])
    for _ in range(ROUNDS):
        relabelled = []
        for features, boxes in examples:
            scores = probe.decision_function(features)
            positive = inside(boxes) & (scores > 0) | inside(boxes, 0.42)
            relabelled.append((features, positive, ~positive & (~inside(boxes, -0.08) | (scores < -1.5))))
        probe = fit(relabelled)
    return probe


def main(weights, folder):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", weights)
    session = onnxruntime.InferenceSession(Path(__file__).with_name("dino.onnx").read_bytes(), options)
    skies, subjects = [], []
    for name, labels in json.loads((folder / "labels.json").read_text()).items():
        seen = [patches(session, it) for it in variants(Image.open(folder / name).convert("RGB"), labels.get("sky"))]
        if "sky" in labels:
            skies += [(features, inside(labels["sky"]), inside(labels["notSky"])) for features in seen]
        if "subject" in labels:
            subjects.append((seen[0], labels["subject"]))
    probes = {"sky": fit(skies), "subject": fit_subject(subjects)}
    numbers = lambda probe: " ".join(f"{value:.4g}" for value in [*probe.intercept_, *probe.coef_[0]])
    text = json.dumps({name: numbers(probe) for name, probe in probes.items()}, indent=2)
    Path(__file__).with_name("probes.json").write_text(text + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
