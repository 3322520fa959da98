// What the benchmark compares embedding with: the model, with nothing around it.
import { serveJobs } from "../../../engine/image/worker_jobs.ts";
import { runModel } from "../../../engine/vision/onnx.ts";

const input = { data: new Float32Array(3 * 224 ** 2).map(Math.random), shape: [1, 3, 224, 224] };

serveJobs({ run: async (model: string) => void await runModel(model, () => input) });
