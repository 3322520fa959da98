import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { InferenceSession, Tensor } from "onnxruntime-web";
import { startRuntime } from "./runtime.ts";

/** An ONNX file, and the file that holds its weights if it does not itself. */
export interface Graph {
  path: string;
  weights?: string;
  /** It runs in a millisecond or two, so threads would spend longer waiting for each other than working. */
  isSmall?: boolean;
}

export type Input = { data: Float32Array | BigInt64Array; shape: number[] };

let started: ReturnType<typeof startRuntime> | undefined;
const sessions = new Map<string, InferenceSession>();

/** One of the graphs in `graphs/`, whose weights are in the publisher's own file. */
export function ourGraph(name: string, weights: string): Graph {
  return { path: fileURLToPath(new URL(`./graphs/${name}.onnx`, import.meta.url)), weights };
}

async function sessionOptions(
  { weights, isSmall }: Graph,
  isNative: boolean,
): Promise<InferenceSession.SessionOptions> {
  const session = {
    // Without this, weights that are stored quantised are unpacked again at every run.
    disable_quant_qdq: "1",
    // Threads that wait by spinning would take the cores from the workers that prepare the next photo.
    force_spinning_stop: "1",
  };
  const options = { logSeverityLevel: 4, intraOpNumThreads: isSmall ? 1 : 0, extra: { session } } as const;
  if (!weights) return options;
  // The native build reads only the weights that it needs, but follows no link, and sees nothing inside an executable.
  if (isNative && weights.endsWith(".safetensors") && !Deno.lstatSync(weights).isSymlink) {
    const folder = { model_external_initializers_file_folder_path: dirname(weights) };
    return { ...options, extra: { session: { ...session, ...folder } } };
  }
  return { ...options, externalData: [{ path: basename(weights), data: await Deno.readFile(weights) }] };
}

/** Loads a model once for the life of this worker. */
export async function loadModel(graph: Graph): Promise<InferenceSession> {
  const { runtime, isNative } = await (started ??= startRuntime());
  const { path } = graph;
  if (sessions.has(path)) return sessions.get(path)!;
  try {
    const options = await sessionOptions(graph, isNative);
    sessions.set(path, await runtime.InferenceSession.create(await Deno.readFile(path), options));
    return sessions.get(path)!;
  } catch (cause) {
    throw new Error(`${path} is not a usable ONNX model (${(cause as Error).message}). Replace it.`, { cause });
  }
}

/** The native runtime's memory and threads belong to the process, so they outlast a worker that does not release them. */
export async function releaseModels(): Promise<void> {
  for (const session of sessions.values()) await session.release();
  sessions.clear();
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
  graph: Graph,
  input: (name: string) => Input | undefined,
): Promise<Record<string, Float32Array>> {
  const session = await loadModel(graph);
  const { Tensor } = (await started!).runtime;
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
