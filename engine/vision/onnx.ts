import type { InferenceSession, Tensor } from "onnxruntime-web";

type Runtime = typeof import("onnxruntime-web");
export type Input = { data: Float32Array | BigInt64Array; shape: number[] };

let runtime: Promise<Runtime> | undefined;
const sessions = new Map<string, InferenceSession>();

async function startRuntime(): Promise<Runtime> {
  const ort = await import("onnxruntime-web");
  const file = (extension: string): string =>
    import.meta.resolve(`onnxruntime-web/ort-wasm-simd-threaded.${extension}`);
  // Its own threads crash inside a compiled executable, so each of our workers runs a single one.
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = await Deno.readFile(new URL(file("wasm")));
  ort.env.wasm.wasmPaths = { mjs: file("mjs") };
  ort.env.logLevel = "fatal";
  return ort;
}

/** Loads a model once for the life of this worker. */
export async function loadModel(path: string): Promise<InferenceSession> {
  const ort = await (runtime ??= startRuntime());
  if (sessions.has(path)) return sessions.get(path)!;
  try {
    // Without this, weights that are stored quantised are unpacked again at every run.
    const options = { logSeverityLevel: 4, extra: { session: { disable_quant_qdq: "1" } } } as const;
    sessions.set(path, await ort.InferenceSession.create(await Deno.readFile(path), options));
    return sessions.get(path)!;
  } catch (cause) {
    throw new Error(`${path} is not a usable ONNX model (${(cause as Error).message}). Replace it.`, { cause });
  }
}

let zeros = new Float32Array(0);

/** SFace's file lists its weights as inputs too. Nothing reads those, but the runtime insists on being given them. */
function unused(shape: number[]): Input {
  const length = shape.reduce((product, side) => product * side, 1);
  if (zeros.length < length) zeros = new Float32Array(length);
  return { data: zeros.subarray(0, length), shape };
}

/** Runs a model, asking `input` for each of its inputs by name. */
export async function runModel(
  path: string,
  input: (name: string) => Input | undefined,
): Promise<Record<string, Float32Array>> {
  const session = await loadModel(path);
  const { Tensor } = await runtime!;
  const feeds = session.inputMetadata.map((declared): [string, Tensor] => {
    const { data, shape } = input(declared.name) ?? unused(declared.isTensor ? declared.shape.map(Number) : []);
    return [declared.name, new Tensor(data instanceof Float32Array ? "float32" : "int64", data, shape)];
  });
  const outputs = await session.run(Object.fromEntries(feeds));
  return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data as Float32Array]));
}

export function unitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector);
  if (!(length > 0 && length < Infinity)) throw new Error("The model gave an empty answer.");
  return vector.map((value) => value / length);
}
