// deno task release FOLDER [SYSTEM[=EXECUTABLE]...]: makes the files of a release, by default for every system.
// An executable that is given is packed in place of a newly compiled one.
import { hash } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { VERSION } from "../engine/version.ts";
import manifest from "../package.json" with { type: "json" };
import { PROJECT } from "../server/cli/setup/computer.ts";
import type { FolderContent } from "../server/cli/setup/folder_copy.ts";
import { pluginCopy } from "../server/cli/setup/program.ts";
import { thirdPartyNotices } from "./notices.ts";
import { deno, stageSource } from "./packages.ts";

const SYSTEMS: Record<string, { target: string; os: string }> = {
  "macos-apple": { target: "aarch64-apple-darwin", os: "darwin" },
  "macos-intel": { target: "x86_64-apple-darwin", os: "darwin" },
  "windows": { target: "x86_64-pc-windows-msvc", os: "windows" },
  "linux": { target: "x86_64-unknown-linux-gnu", os: "linux" },
};
const MADE_ON_UNIX = 3;

function writeZip(path: string, content: FolderContent, prefix = ""): void {
  const entries: Zippable = {};
  for (const [name, { bytes, runs }] of content) {
    entries[prefix + name] = [bytes, { os: MADE_ON_UNIX, attrs: (runs ? 0o100755 : 0o100644) * 0x10000 }];
  }
  Deno.writeFileSync(path, zipSync(entries));
}

function bundleManifest(os: string, program: string): object {
  const path = `\${__dirname}/${program}`;
  // Claude Desktop can lose the run bit as it unpacks a bundle.
  const start = os === "windows"
    ? { command: path, args: ["mcp", "--connect", "--compact"] }
    : { command: "/bin/sh", args: ["-c", 'chmod +x "$0"; exec "$0" mcp --connect --compact', path] };
  return {
    manifest_version: "0.3",
    name: "lighthand",
    display_name: "Lighthand",
    version: VERSION,
    description: "Find, look at, cull, tag, develop and export photos in Lightroom Classic. Needs Lighthand's plug-in.",
    author: { name: "The Lighthand authors" },
    license: manifest.license,
    server: { type: "binary", entry_point: program, mcp_config: start },
    tools_generated: true,
    prompts_generated: true,
    compatibility: { platforms: [os === "windows" ? "win32" : os] },
  };
}

if (Deno.args.length === 0) throw new Error("Name a folder for the release, as in: deno task release dist/release");
const [output, chosen] = [resolve(Deno.args[0]), Deno.args.slice(1)];
const encode = (text: string): { bytes: Uint8Array } => ({ bytes: new TextEncoder().encode(text) });
using stage = stageSource();
const notices = encode(thirdPartyNotices(stage.packages));
const legal: FolderContent = new Map([
  ["LICENSE", { bytes: Deno.readFileSync(join(PROJECT, "LICENSE")) }],
  ["THIRD-PARTY-NOTICES.md", notices],
]);
mkdirSync(output, { recursive: true });
Deno.writeFileSync(join(output, "THIRD-PARTY-NOTICES.md"), notices.bytes);

for (const choice of chosen.length > 0 ? chosen : Object.keys(SYSTEMS)) {
  const [system, given] = choice.split(/=(.*)/);
  if (!(system in SYSTEMS)) {
    throw new Error(`Unknown system "${system}". Choose from ${Object.keys(SYSTEMS).join(", ")}.`);
  }
  const { target, os } = SYSTEMS[system];
  const program = os === "windows" ? "lighthand.exe" : "lighthand";
  const executable = given ?? join(stage.folder, program);
  if (!given) deno(["task", "compile", "--target", target, "--output", executable], PROJECT);
  const alone: FolderContent = new Map(legal).set(program, { bytes: Deno.readFileSync(executable), runs: true });
  const name = (kind: string): string => join(output, `lighthand-${VERSION}-${system}${kind}`);
  writeZip(name(".zip"), alone);
  if (os === "linux") continue;

  const plugin = pluginCopy({ os, executable, env: {}, home: "", userFolder: "" }, "").content;
  writeZip(name("-plugin.zip"), new Map([...plugin, ...legal]), "Lighthand.lrplugin/");
  const bundle = encode(JSON.stringify(bundleManifest(os, program), null, 2));
  writeZip(name(".mcpb"), alone.set("manifest.json", bundle));
}

const sums = readdirSync(output).filter((name) => name !== "SHA256SUMS").sort()
  .map((name) => `${hash("sha256", Deno.readFileSync(join(output, name)))}  ${name}\n`);
Deno.writeTextFileSync(join(output, "SHA256SUMS"), sums.join(""));
