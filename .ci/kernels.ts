// deno task kernels: compiles engine/kernels/assembly into kernels.bin, and writes the kernels' TypeScript types.
// Both are committed, so that a checkout runs without a build. With --check it fails if either is out of date.
import { Buffer } from "node:buffer";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

const FOLDER = new URL("../engine/kernels/", import.meta.url);
const OPTIONS =
  "index.ts -o out.wasm -O3 --noAssert --runtime stub --enable simd,relaxed-simd,threads --noExportMemory " +
  "--importMemory --sharedMemory --initialMemory 1 --maximumMemory 32768 --disableWarning 112";
const { SIMD128, RelaxedSIMD, Atomics, BulkMemory, BulkMemoryOpt, NontrappingFPToInt, SignExt } = binaryen.Features;
const FEATURES = SIMD128 | RelaxedSIMD | Atomics | BulkMemory | BulkMemoryOpt | NontrappingFPToInt | SignExt;
/** As in kernels.ts. */
const CONSTANT_BYTES = 4096;
const readSource = (name: string): string => readFileSync(new URL(`assembly/${name}`, FOLDER), "utf8");

async function compile(): Promise<Uint8Array> {
  let binary!: Uint8Array;
  const { error, stderr } = await asc.main(OPTIONS.split(" "), {
    // The compiler adds ".ts" to imports that have it already.
    readFile: (name: string) => name.endsWith(".ts") ? readSource(name.replace(".ts.ts", ".ts")) : null,
    writeFile: (_name: string, content: Uint8Array | string) => void (binary = content as Uint8Array),
  });
  if (error) throw new Error(stderr.toString());
  // A helper that is not inlined costs more than its work. `@inline` would say so, but is not valid TypeScript.
  const module = binaryen.readBinary(binary);
  module.setFeatures(FEATURES);
  binaryen.setOptimizeLevel(3);
  binaryen.setAlwaysInlineMaxSize(2000);
  module.optimize();
  return withConstantsInMemory(module.emitText());
}

/** V8 builds a vector constant anew at each use, from two integer registers. Loading it from memory is quicker. */
function withConstantsInMemory(text: string): Uint8Array {
  const offsets = new Map<string, number>();
  const loading = text.replace(/\(v128\.const i32x4 ([^)]+)\)/g, (constant, lanes: string) => {
    if (lanes.split(" ").every((lane) => Number(lane) === 0)) return constant;
    if (!offsets.has(lanes)) offsets.set(lanes, 16 * offsets.size);
    return `(v128.load (i32.const ${offsets.get(lanes)}))`;
  });
  const words = Uint32Array.from([...offsets.keys()].flatMap((lanes) => lanes.split(" ").map(Number)));
  if (words.byteLength > CONSTANT_BYTES) throw new Error("The kernels have more constants than there is room for.");
  const bytes = Buffer.from(words.buffer).toString("hex").replace(/../g, "\\$&");
  const module = binaryen.parseText(loading.replace(/\)\s*$/, `(data (i32.const 0) "${bytes}"))`));
  module.setFeatures(FEATURES);
  return module.emitBinary();
}

function typesOf(binary: Uint8Array): string {
  const source = readdirSync(new URL("assembly", FOLDER)).map(readSource).join("\n");
  const methods = WebAssembly.Module.exports(new WebAssembly.Module(binary as BufferSource)).map(({ name }) => {
    const [, parameters, result] = new RegExp(`export function ${name}\\(([^)]*)\\): (\\w+)`).exec(source)!;
    const list = parameters.replace(/\s+/g, " ").trim().replace(/,$/, "");
    return `  ${name}(${list}): ${result};`.replace(/: (usize|[if]32)/g, ": number").replace(/: bool/g, ": boolean");
  });
  const head = "// deno-fmt-ignore-file\n// Written by `deno task kernels`. Each kernel is described in assembly/.\n";
  return `${head}\nexport interface Kernels {\n${methods.join("\n")}\n}\n`;
}

const binary = await compile();
for (const [name, content] of Object.entries({ "kernels.bin": binary, "kernel_types.ts": typesOf(binary) })) {
  const file = new URL(name, FOLDER);
  if (!Deno.args.includes("--check")) writeFileSync(file, content);
  else if (!readFileSync(file).equals(Buffer.from(content))) {
    throw new Error(`${name} is stale: run deno task kernels.`);
  }
}
