// deno task compile [--target TRIPLE] [--output FILE]: builds the executable, by default dist/lighthand.
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { filesIn } from "../server/cli/setup/folder_copy.ts";
import { deno, type Package, stageSource } from "./packages.ts";

const NEVER_RUN = /\.(map|md|[cm]?ts)$/;

const [MODULES, NOTHING] = [/(?<!\.cjs)$/, /^$/];

/**
 * Of packages that ship many builds, the files that we load: an executable reads all that it embeds at each start, at
 * about 1 ms a megabyte. tests/install/smoke.ts runs each.
 */
const LOADED: Record<string, RegExp> = {
  "@modelcontextprotocol/client": MODULES,
  "@modelcontextprotocol/core": MODULES,
  "@modelcontextprotocol/server": MODULES,
  "dejavu-fonts-ttf": /^ttf\/DejaVuSans\.ttf$/,
  "imagescript": /^wasm\/\w+\/font\./,
  "libheif-js": /^libheif-wasm\/libheif-bundle\.mjs$/,
  "onnxruntime-web": /^dist\/(ort\.node\.min\.mjs|ort-wasm-simd-threaded\.(mjs|wasm))$/,
  "protobufjs": NOTHING,
  "wasm-vips": /^lib\/(?!vips-(jxl|resvg)\.wasm)/,
  "zod": MODULES,
};

function unusedFiles({ name, folder }: Package): string[] {
  const used = (path: string): boolean =>
    path.endsWith("package.json") || (!NEVER_RUN.test(path) && (LOADED[name]?.test(path) ?? true));
  return filesIn(folder).filter((path) => !used(path.replaceAll("\\", "/"))).map((path) => join(folder, path));
}

const { values: { target, output } } = parseArgs({
  args: Deno.args,
  options: { target: { type: "string" }, output: { type: "string", default: "dist/lighthand" } },
});
const executable = resolve(
  (target ?? Deno.build.target).includes("windows") ? output.replace(/(\.exe)?$/, ".exe") : output,
);

using stage = stageSource();
const compile = {
  include: [
    ...stage.files.filter((path) => path.endsWith("_worker.ts")),
    "engine/kernels/kernels.bin",
    "server/table/page",
    "plugin/Lighthand.lrplugin",
  ],
  exclude: stage.packages.flatMap(unusedFiles),
};
// In a file of its own: the list is too long for a command line, and deno.json is embedded.
Deno.writeTextFileSync(join(stage.folder, "compile.json"), JSON.stringify({ ...stage.config, compile }));
// Deno would look for compiled code in the temporary folder, where on Linux another user can put some.
const flags = ["--quiet", "-A", "--no-check", "--no-code-cache", "--config", "compile.json"];
deno(["compile", ...flags, ...target ? ["--target", target] : [], "--output", executable, "main.ts"], stage.folder);
console.log(`${executable}: ${Math.round(statSync(executable).size / 1e6)} MB`);
