// ONNX Runtime: Microsoft's native build where there is one, and elsewhere its WebAssembly build, which is far slower.
import { hash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { lighthandHome, privateFolder } from "../home.ts";
import { requireFromDisk } from "../workarounds/require_from_disk.ts";

type OnnxRuntime = typeof import("onnxruntime-web");

/** As `process.platform` and `process.arch` name them. Intel Macs have no build. */
export const NATIVE_PLATFORMS = ["darwin/arm64", "linux/arm64", "linux/x64", "win32/arm64", "win32/x64"];

/** Only an executable has this: the packages of the native build, for its own platform. */
const PACKED = new URL("./native_runtime.zip", import.meta.url);

/** The system cannot load a shared library from inside the executable, so the packages are unpacked once. */
async function unpackedPackages(): Promise<string> {
  const zip = Deno.readFileSync(PACKED);
  const runtimes = privateFolder(lighthandHome(), "runtime");
  const folder = join(runtimes, hash("sha256", zip).slice(0, 16));
  if (existsSync(folder)) return folder;
  const { unzipSync } = await import("fflate");
  const unfinished = mkdtempSync(join(runtimes, "unpacking-"));
  try {
    for (const [name, bytes] of Object.entries(unzipSync(zip))) {
      mkdirSync(dirname(join(unfinished, name)), { recursive: true });
      Deno.writeFileSync(join(unfinished, name), bytes);
    }
    renameSync(unfinished, folder);
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
  return folder;
}

async function startNative(): Promise<OnnxRuntime> {
  // Microsoft's build reports on its use over the network unless it is told not to.
  Deno.env.set("ORT_DISABLE_TELEMETRY", "1");
  if (!existsSync(PACKED)) return await import("onnxruntime-node") as unknown as OnnxRuntime;
  return requireFromDisk(join(await unpackedPackages(), "node_modules"), "onnxruntime-node") as OnnxRuntime;
}

async function startWebAssembly(): Promise<OnnxRuntime> {
  const runtime = await import("onnxruntime-web");
  const file = (extension: string): string =>
    import.meta.resolve(`onnxruntime-web/ort-wasm-simd-threaded.${extension}`);
  // Its own threads crash inside a compiled executable.
  runtime.env.wasm.numThreads = 1;
  runtime.env.wasm.wasmBinary = await Deno.readFile(new URL(file("wasm")));
  runtime.env.wasm.wasmPaths = { mjs: file("mjs") };
  return runtime;
}

/** From source, `LIGHTHAND_ONNX=wasm` asks for WebAssembly on any computer. An executable holds one build only. */
export async function startRuntime(): Promise<{ runtime: OnnxRuntime; isNative: boolean }> {
  const isNative = NATIVE_PLATFORMS.includes(`${process.platform}/${process.arch}`) &&
    (existsSync(PACKED) || Deno.env.get("LIGHTHAND_ONNX") !== "wasm");
  try {
    const runtime = await (isNative ? startNative() : startWebAssembly());
    runtime.env.logLevel = "fatal";
    return { runtime, isNative };
  } catch (cause) {
    throw new Error(`ONNX Runtime cannot start: ${(cause as Error).message}.`, { cause });
  }
}
