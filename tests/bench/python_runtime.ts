// What the models' speed is compared with: the same graph in Python's onnxruntime, with nothing around it.
import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { cached } from "../engine/index/borrowed.ts";

const SCRIPT = `
import sys, numpy, onnxruntime
graph, folder, side = sys.argv[1:]
options = onnxruntime.SessionOptions()
options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
options.add_session_config_entry("session.force_spinning_stop", "1")
session = onnxruntime.InferenceSession(open(graph, "rb").read(), options)
pixels = numpy.random.rand(1, 3, int(side), int(side)).astype("f")
for line in sys.stdin:
    for _ in range(int(line)): session.run(None, {"pixel_values": pixels})
    print(flush=True)
`;

export async function pythonRuntime({ path, weights }, side: number) {
  const packages = await cached("python-onnxruntime", async (folder) => {
    const args = ["-m", "pip", "install", "--quiet", "--target", folder, "onnxruntime"];
    if (!(await new Deno.Command("python3", { args }).output()).success) throw new Error("pip failed.");
  });
  const child = spawn("python3", ["-c", SCRIPT, path, dirname(weights), `${side}`], {
    env: { ...Deno.env.toObject(), PYTHONPATH: packages, ORT_DISABLE_TELEMETRY: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function run(times: number) {
    child.stdin.write(`${times}\n`);
    if ((await answers.next()).done) throw new Error("Python has ended.");
  }
  await run(1);
  return { run, [Symbol.asyncDispose]: () => Promise.resolve(void child.stdin.end()) };
}
