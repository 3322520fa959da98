import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Package } from "./packages.ts";

/** Debian and Ubuntu keep these licences' texts, which some packages name but leave out. */
const COMMON_LICENCES = "/usr/share/common-licenses";

const PREFACE = `# Third-party notices

Lighthand is under the MIT licence. Its executable also holds the software below, unmodified unless it says so.

- **Deno** (MIT), with V8 (BSD 3-Clause), SQLite (public domain) and the Rust crates that Deno is built from:
  https://github.com/denoland/deno
- **libvips** and its codecs, in wasm-vips (LGPL and others, listed under wasm-vips): https://github.com/kleisauke/wasm-vips
- **LibRaw**, in libraw-wasm (LGPL 2.1 or CDDL 1.0, used under the LGPL), Copyright LibRaw LLC:
  https://github.com/LibRaw/LibRaw and https://github.com/ybouane/LibRaw-Wasm
- **libheif** and **libde265**, in libheif-js (LGPL 3): https://github.com/strukturag/libheif,
  https://github.com/strukturag/libde265 and https://github.com/catdad-experiments/libheif-js
- **ImageScript** (MIT or AGPL, used under MIT), and the **DejaVu Sans** font.
- The **Lensfun** project's lens database, by its contributors, converted to JSON (CC BY-SA 3.0):
  https://github.com/lensfun/lensfun and https://creativecommons.org/licenses/by-sa/3.0/

This product includes DNG technology under license by Adobe.

Each LGPL library is a WebAssembly module of its own, and its source is at the address above. To use another build of
one, point its line in Lighthand's deno.json at that build, and run from source or use \`deno task compile\`.

It holds **ONNX Runtime** (MIT), Copyright Microsoft Corporation: https://github.com/microsoft/onnxruntime, and the face
models of Google's **MediaPipe** (Apache 2.0). Other models are downloaded when first used.`;

function section(title: string, texts: string[]): string {
  return [`## ${title}`, ...texts.map((text) => `~~~~\n${text.trim()}\n~~~~`)].join("\n\n");
}

function packageSection({ name, version, folder }: Package): string {
  const read = (file: string): string => Deno.readTextFileSync(join(folder, file));
  const { license = "see below", author } = JSON.parse(read("package.json"));
  const files = readdirSync(folder).filter((file) =>
    /^(licen[cs]e|notice|third.?party)/i.test(file) && !/agpl/i.test(file)
  );
  const by = author ? `, by ${author.name ?? author}` : "";
  return section(`${name} ${version} (${license}${by})`, files.map(read));
}

/** The licence of everything in the executable. */
export function thirdPartyNotices(packages: Package[]): string {
  const common = ["LGPL-2.1", "LGPL-3", "GPL-3", "Apache-2.0"]
    .map((name) => section(name, [Deno.readTextFileSync(join(COMMON_LICENCES, name))]));
  return `${[PREFACE, ...new Set(packages.map(packageSection)), ...common].join("\n\n")}\n`;
}
