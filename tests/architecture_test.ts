import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { PROJECT } from "./support/shared.ts";

/** What each place may import, besides itself and the places that belong to no layer. */
const MAY_IMPORT: Record<string, string[]> = {
  "main.ts": ["server/"],
  "server/cli/": ["server/", "bridge/", "engine/"],
  "server/mcp/": ["server/table/", "engine/"],
  "server/http/": ["server/mcp/", "server/table/", "bridge/", "engine/"],
  "server/table/": ["engine/"],
  "bridge/": ["engine/"],
  "engine/commands/": ["engine/"],
  "engine/runtime/": ["engine/catalog/", "engine/develop/darkroom.ts"],
  "engine/catalog/": ["engine/develop/", "engine/metadata/"],
  "engine/library/": ["engine/files/", "engine/catalog/", "engine/develop/", "engine/metadata/", "engine/image/"],
  "engine/files/": ["engine/catalog/", "engine/develop/", "engine/metadata/", "engine/image/"],
  "engine/index/": ["engine/catalog/", "engine/files/", "engine/vision/", "engine/image/"],
  "engine/auto/": ["engine/develop/", "engine/metadata/", "engine/vision/", "engine/image/"],
  "engine/vision/": ["engine/image/"],
  "engine/develop/": ["engine/metadata/", "engine/image/", "engine/kernels/"],
  "engine/metadata/": ["engine/image/"],
  "engine/image/": ["engine/kernels/"],
  "engine/kernels/": [],
  "engine/text/": [],
  "engine/workarounds/": [],
  "engine/home.ts": [],
  "engine/version.ts": [],
};
const ANYWHERE = ["engine/text/", "engine/workarounds/", "engine/home.ts", "engine/version.ts"];

const sources = ["server", "bridge", "engine"]
  .flatMap((top) => readdirSync(join(PROJECT, top), { recursive: true }).map((path) => `${top}/${path}`))
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.tsx?$/.test(path))
  .concat("main.ts");

const imports = new Map(sources.map((path) => {
  const found = readFileSync(join(PROJECT, path), "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]+\.tsx?)"/g);
  return [path, [...found].map(([, target]) => posix.join(posix.dirname(path), target))];
}));

Deno.test("each layer imports only what it may", () => {
  const wrong = [...imports].flatMap(([path, targets]) => {
    const place = Object.keys(MAY_IMPORT).find((prefix) => path.startsWith(prefix));
    if (!place) return `${path} is in no layer`;
    const allowed = [place, ...MAY_IMPORT[place], ...ANYWHERE];
    return targets.filter((target) => !allowed.some((prefix) => target.startsWith(prefix))).map((it) =>
      `${path} -> ${it}`
    );
  });
  assert.deepEqual(wrong, []);
});

Deno.test("no module imports itself, however indirectly", () => {
  const cleared = new Set<string>();
  const cycles: string[] = [];
  const visit = (path: string, trail: string[]): void => {
    if (trail.includes(path)) return void cycles.push([...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (cleared.has(path)) return;
    for (const target of imports.get(path) ?? []) visit(target, [...trail, path]);
    cleared.add(path);
  };
  for (const path of sources) visit(path, []);
  assert(imports.get("main.ts")!.length > 0);
  assert.deepEqual(cycles, []);
});
