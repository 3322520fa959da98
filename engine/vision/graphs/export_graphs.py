"""Makes the ONNX graphs in this folder again. Neither users nor CI run it.

    pip install torch torchvision transformers timm onnx onnxscript
    python export_graphs.py siglip|sam|detr|dino FOLDER

FOLDER holds the publisher's config.json and model.safetensors. A graph has no weights of its own: each is an offset into
that file, so users download the publisher's file as it is.
"""

import hashlib
import io
import json
import struct
import sys
from pathlib import Path

import onnx
import torch
import transformers

WEIGHTS = "model.safetensors"
# Smaller tensors may be shapes, which the runtime wants to find in the graph itself.
MIN_EXTERNAL_BYTES = 256


class Graph(torch.nn.Module):
    def __init__(self, model, forward):
        super().__init__()
        self.model = model
        self.forward = forward


def tensor_places(path):
    """The offset of each tensor in a safetensors file, by the digest of its bytes."""
    data = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", data)[0]
    ranges = [it["data_offsets"] for it in json.loads(data[8:start]).values() if "data_offsets" in it]
    return {hashlib.sha1(data[start + begin : start + end]).digest(): start + begin for begin, end in ranges}


def export(name, folder, model, forward, inputs, outputs, dynamic_axes=None):
    whole = io.BytesIO()
    torch.onnx.export(
        Graph(model, forward).eval(), tuple(inputs.values()), whole, input_names=list(inputs), output_names=outputs,
        dynamic_axes=dynamic_axes, opset_version=17, dynamo=False, do_constant_folding=False,
    )
    graph = onnx.load_from_string(whole.getvalue())
    places = tensor_places(folder / WEIGHTS)
    for tensor in graph.graph.initializer:
        offset = places.get(hashlib.sha1(tensor.raw_data).digest())
        if offset is None or len(tensor.raw_data) < MIN_EXTERNAL_BYTES:
            continue
        onnx.external_data_helper.set_external_data(tensor, WEIGHTS, offset, len(tensor.raw_data))
        tensor.ClearField("raw_data")
    shrink(graph.graph)
    Path(__file__).with_name(f"{name}.onnx").write_bytes(graph.SerializeToString())


def fill_instead(node):
    """Turns a large constant that is one number throughout into an operator that fills a tensor."""
    values = onnx.numpy_helper.to_array(node.attribute[0].t)
    if values.size < 1000 or (values != values.flat[0]).any():
        return None
    shape = onnx.helper.make_tensor(f"{node.output[0]} shape", onnx.TensorProto.INT64, [values.ndim], values.shape)
    value = onnx.numpy_helper.from_array(values.ravel()[:1])
    node.CopyFrom(onnx.helper.make_node("ConstantOfShape", [shape.name], list(node.output), value=value))
    return shape


def shrink(graph):
    """The exporter's names are most of a graph's size. Its inferred shapes go too: some are wrong, and none is needed."""
    graph.initializer.extend(filter(None, [fill_instead(node) for node in graph.node if node.op_type == "Constant"]))
    kept = {value.name for value in [*graph.input, *graph.output]} | {""}
    names = {}
    short = lambda name: name if name in kept else names.setdefault(name, f"{len(names):x}")

    def rename(graph):
        del graph.value_info[:]
        for value in [*graph.initializer, *graph.output]:
            value.name = short(value.name)
        for node in graph.node:
            node.name = node.doc_string = ""
            node.input[:] = map(short, node.input)
            node.output[:] = map(short, node.output)
            for attribute in node.attribute:
                if attribute.HasField("g"):
                    rename(attribute.g)
                    for value in attribute.g.output:
                        value.type.tensor_type.ClearField("shape")

    rename(graph)


def siglip(folder):
    model = transformers.SiglipModel.from_pretrained(folder, attn_implementation="eager")
    print("scale", model.logit_scale.exp().item(), "bias", model.logit_bias.item())
    pictures, phrases = model.vision_model, model.text_model
    pixels = {"pixel_values": torch.zeros(1, 3, 224, 224)}
    export("siglip_vision", folder, pictures, lambda it: pictures(it).pooler_output, pixels, ["image_embeds"])
    tokens = {"input_ids": torch.ones(1, 64, dtype=torch.long)}
    export("siglip_text", folder, phrases, lambda it: phrases(it).pooler_output, tokens, ["text_embeds"])


def sam(folder):
    model = transformers.Sam2Model.from_pretrained(folder, attn_implementation="eager")
    pixels = torch.zeros(1, 3, 1024, 1024)
    levels = ["fine", "middle", "coarse"]
    encode = lambda pixels: tuple(model.get_image_embeddings(pixels))
    export("sam_encoder", folder, model, encode, {"pixel_values": pixels}, levels)

    def decode(fine, middle, coarse, points, labels):
        features = [fine, middle, coarse]
        found = model(image_embeddings=features, input_points=points, input_labels=labels, multimask_output=True)
        return found.pred_masks, found.iou_scores

    shapes = [(1, 32, 256, 256), (1, 64, 128, 128), (1, 256, 64, 64)]
    features = {name: torch.zeros(shape) for name, shape in zip(levels, shapes)}
    prompt = {"points": torch.zeros(1, 1, 2, 2), "labels": torch.ones(1, 1, 2, dtype=torch.long)}
    counts = {"points": {2: "count"}, "labels": {2: "count"}}
    export("sam_decoder", folder, model, decode, features | prompt, ["masks", "scores"], counts)


def detr(folder):
    model = transformers.DetrForObjectDetection.from_pretrained(folder, attn_implementation="eager")

    def detect(pixels):
        found = model(pixel_values=pixels)
        return found.logits.softmax(-1), found.pred_boxes

    export("detr", folder, model, detect, {"pixel_values": torch.zeros(1, 3, 640, 640)}, ["classes", "boxes"])


def dino(folder):
    model = transformers.Dinov2Model.from_pretrained(folder, attn_implementation="eager")
    describe = lambda pixels: model(pixels).last_hidden_state
    any_size = {"pixel_values": {2: "height", 3: "width"}}
    export("dino", folder, model, describe, {"pixel_values": torch.zeros(1, 3, 364, 546)}, ["tokens"], any_size)


if __name__ == "__main__":
    with torch.no_grad():
        {"siglip": siglip, "sam": sam, "detr": detr, "dino": dino}[sys.argv[1]](Path(sys.argv[2]))
