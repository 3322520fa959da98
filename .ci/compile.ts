// deno task compile [--target TRIPLE] [--output FILE]: builds the executable, by default dist/lighthand.
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { zipSync } from "fflate";
import { NATIVE_PLATFORMS } from "../engine/vision/runtime.ts";
import { filesIn } from "../server/cli/setup/folder_copy.ts";
import { deno, type Package, stageSource } from "./packages.ts";

const { values: { target, output } } = parseArgs({
  args: Deno.args,
  options: { target: { type: "string" }, output: { type: "string", default: "dist/lighthand" } },
});
const triple = target ?? Deno.build.target;
const system = triple.includes("windows") ? "win32" : triple.includes("darwin") ? "darwin" : "linux";
const platform = `${system}/${triple.startsWith("aarch64") ? "arm64" : "x64"}`;
const isNative = NATIVE_PLATFORMS.includes(platform);

const NEVER_RUN = /\.(map|md|[cm]?ts)$/;

const [MODULES, NOTHING] = [/(?<!\.cjs)$/, /^$/];

/**
 * Of packages that ship many builds, the files that we load: an executable reads all that it embeds at each start, at
 * about 1 ms a megabyte. tests/install/smoke.ts runs each.
 */
const LOADED: Record<string, RegExp> = {
  "@mediapipe/face_mesh": /_packed_assets\.data$/,
  "@modelcontextprotocol/client": MODULES,
  "@modelcontextprotocol/core": MODULES,
  "@modelcontextprotocol/ext-apps": /^dist\/src\/(app-with-deps|server\/index)\.js$/,
  "@modelcontextprotocol/server": MODULES,
  "dejavu-fonts-ttf": /^ttf\/DejaVuSans\.ttf$/,
  "imagescript": /^wasm\/\w+\/font\./,
  "libheif-js": /^libheif-wasm\/libheif-bundle\.mjs$/,
  // It goes in as a zip, and the next two serve only its install script.
  "onnxruntime-node": NOTHING,
  "adm-zip": NOTHING,
  "global-agent": NOTHING,
  "onnxruntime-web": isNative ? NOTHING : /^dist\/(ort\.node\.min\.mjs|ort-wasm-simd-threaded\.(mjs|wasm))$/,
  "protobufjs": NOTHING,
  "wasm-vips": /^lib\/(?!vips-resvg\.wasm)/,
  "zod": MODULES,
};

function unusedFiles({ name, folder }: Package): string[] {
  const used = (path: string): boolean =>
    path.endsWith("package.json") || (!NEVER_RUN.test(path) && (LOADED[name]?.test(path) ?? true));
  return filesIn(folder).filter((path) => !used(path.replaceAll("\\", "/"))).map((path) => join(folder, path));
}

/** The native ONNX Runtime for the target, which engine/vision/runtime.ts unpacks at first use. */
function packNativeRuntime(packages: Package[]): Uint8Array {
  // We run models on the processor, so Windows needs no DirectML. On macOS the library is there under two names.
  const binaries = new RegExp(`^bin/[^/]+/${platform}/(?!DirectML|dx|.*\\d\\.\\d+\\.dylib)`);
  const isNeeded = (path: string): boolean =>
    /package\.json$|^dist\/(cjs\/)?[^/]+\.js$/.test(path) || binaries.test(path);
  const files = packages.filter(({ name }) => /^onnxruntime-(node|common)$/.test(name)).flatMap(({ name, folder }) =>
    filesIn(folder).map((path) => path.replaceAll("\\", "/")).filter(isNeeded)
      .map((path) => [`node_modules/${name}/${path}`, Deno.readFileSync(join(folder, path))])
  );
  return zipSync(Object.fromEntries(files), { level: 9, mtime: "2000-01-01" });
}

const executable = resolve(
  system === "win32" ? output.replace(/(\.exe)?$/, ".exe") : output,
);

using stage = stageSource();
const PACKED_RUNTIME = "engine/vision/native_runtime.zip";
if (isNative) Deno.writeFileSync(join(stage.folder, PACKED_RUNTIME), packNativeRuntime(stage.packages));
const compile = {
  include: [
    ...stage.files.filter((path) => path.endsWith("_worker.ts")),
    "engine/kernels/kernels.bin",
    ...stage.files.filter((path) => /\.onnx$|probes\.json$/.test(path)),
    ...isNative ? [PACKED_RUNTIME] : [],
    "engine/image/lens/lensfun.json.gz",
    "server/table/page",
    // The page runs these too, so it needs their source.
    "engine/develop/curves.ts",
    "engine/develop/fit_inside.ts",
    "engine/image/clamp.ts",
    "plugin/Lighthand.lrplugin",
  ],
  exclude: stage.packages.flatMap(unusedFiles),
};
// From source, this option saves reading every module at each start. Here it would leave most of them out.
const unstable = stage.config.unstable.filter((option) => option !== "lazy-dynamic-imports");
// In a file of its own: the list is too long for a command line, and deno.json is embedded.
Deno.writeTextFileSync(join(stage.folder, "compile.json"), JSON.stringify({ ...stage.config, unstable, compile }));
// Deno would look for compiled code in the temporary folder, where on Linux another user can put some.
const flags = ["--quiet", "-A", "--no-check", "--no-code-cache", "--config", "compile.json"];
deno(["compile", ...flags, ...target ? ["--target", target] : [], "--output", executable, "main.ts"], stage.folder);
console.log(`${executable}: ${Math.round(statSync(executable).size / 1e6)} MB`);
