// A search model of real weights for machines that cannot get CLIP. MiniLM reads text. ResNet-18 sorts a photo among
// ImageNet's classes, and its vector is MiniLM's for those classes' names, weighted by their probabilities. It has
// CLIP's inputs and outputs, and reaches Lighthand as a user's own model does, under its own name.
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { embedPhrase } from "../../../engine/vision/embedding.ts";
import { cached, fromHub } from "./borrowed.ts";
import { Graph } from "./onnx_writer.ts";

const MINILM = "Xenova/all-MiniLM-L6-v2";
const SOURCES = {
  "minilm.onnx": [
    MINILM,
    "onnx/model_quantized.onnx",
    22972370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  ],
  "words.json": [MINILM, "tokenizer.json", 711661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"],
  "resnet.safetensors": [
    "timm/resnet18.a1_in1k",
    "model.safetensors",
    46807446,
    "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
  ],
  "classes.json": [
    "microsoft/resnet-50",
    "config.json",
    69556,
    "a1be0f56d516d0b55f9844ce0fbfe5fb359195cba6c6c102d41ae6c202c84d5e",
  ],
} as const;

const DESCRIPTION = {
  name: "stand-in-resnet18-minilm",
  vision: "vision.onnx",
  text: "text.onnx",
  tokenizer: "words.json",
  size: 224,
  mean: [0.485, 0.456, 0.406],
  std: [0.229, 0.224, 0.225],
  maxTokens: 77,
  logitScale: 30,
  prompt: "{}",
};

function textEncoder(minilm: Uint8Array): Uint8Array {
  const graph = new Graph();
  return graph.appendedTo(
    minilm,
    graph.node("ReduceMean", ["last_hidden_state"], { axes: [1], keepdims: 0 }, "text_embeds"),
  );
}

function visionEncoder(safetensors: Uint8Array, classVectors: Float32Array[]): Uint8Array {
  const start = 8 + new DataView(safetensors.buffer, safetensors.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(safetensors.subarray(8, start)));
  const graph = new Graph();
  const weight = (name: string) => {
    const { shape, data_offsets: [from, to] } = header[name];
    return graph.constant(name, shape, safetensors.subarray(start + from, start + to));
  };
  const convolve = (input: string, conv: string, norm: string, stride: number) => {
    const pads = Array(4).fill(header[`${conv}.weight`].shape[2] >> 1);
    const output = graph.node("Conv", [input, weight(`${conv}.weight`)], { strides: [stride, stride], pads });
    const statistics = ["weight", "bias", "running_mean", "running_var"].map((part) => weight(`${norm}.${part}`));
    return graph.node("BatchNormalization", [output, ...statistics]);
  };
  const relu = (input: string) => graph.node("Relu", [input]);

  const pooling = { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] };
  let x = graph.node("MaxPool", [relu(convolve("pixel_values", "conv1", "bn1", 2))], pooling);
  for (const block of [1, 2, 3, 4].flatMap((layer) => [`layer${layer}.0`, `layer${layer}.1`])) {
    const halves = `${block}.downsample.0.weight` in header;
    const first = relu(convolve(x, `${block}.conv1`, `${block}.bn1`, halves ? 2 : 1));
    const shortcut = halves ? convolve(x, `${block}.downsample.0`, `${block}.downsample.1`, 2) : x;
    x = relu(graph.node("Add", [convolve(first, `${block}.conv2`, `${block}.bn2`, 1), shortcut]));
  }
  const features = graph.node("Flatten", [graph.node("GlobalAveragePool", [x])]);
  const logits = graph.node("Gemm", [features, weight("fc.weight"), weight("fc.bias")], { transB: 1 });
  const table = new Uint8Array(Float32Array.from(classVectors.flatMap((vector) => [...vector])).buffer);
  const classes = graph.constant("classes", [classVectors.length, classVectors[0].length], table);
  return graph.model(
    "pixel_values",
    graph.node("MatMul", [graph.node("Softmax", [logits]), classes], {}, "image_embeds"),
  );
}

/** A folder for LIGHTHAND_MODELS. */
export const standInModel = () =>
  cached("stand-in", async (folder) => {
    const at = (name: string) => join(folder, name);
    for (const [name, [repository, path, bytes, sha256]] of Object.entries(SOURCES)) {
      await fromHub({ repository, path, bytes, sha256 }, at(name));
    }
    Deno.writeFileSync(at("text.onnx"), textEncoder(Deno.readFileSync(at("minilm.onnx"))));
    const model = { ...DESCRIPTION, text: at("text.onnx"), tokenizer: at("words.json") };
    const vectors = [];
    for (const name of Object.values<string>(JSON.parse(Deno.readTextFileSync(at("classes.json"))).id2label)) {
      vectors.push(await embedPhrase(name, model));
    }
    Deno.writeFileSync(at("vision.onnx"), visionEncoder(Deno.readFileSync(at("resnet.safetensors")), vectors));
    Deno.writeTextFileSync(at("search_model.json"), JSON.stringify(DESCRIPTION));
  });

/** Copies the files of model folders into a new one. */
export function gatherModels(target: string, ...folders: string[]): string {
  Deno.mkdirSync(target);
  for (const folder of folders) {
    for (const name of readdirSync(folder)) copyFileSync(join(folder, name), join(target, name));
  }
  return target;
}
