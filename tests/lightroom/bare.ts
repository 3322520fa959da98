// For tests: a simulated Lightroom that hosts a plug-in made of a few lines.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../support/scratch.ts";
import { addSynthetic } from "./fill.ts";
import { Lightroom } from "./lightroom.ts";

export const info = (more = "") =>
  `return { LrSdkVersion = 14, LrToolkitIdentifier = "test.other", LrPluginName = "Other", ${more} }`;
export const FORCED =
  'LrInitPlugin = "Init.lua", LrForceInitPlugin = true, LrHelpMenuItems = {{ title = "X", file = "X.lua" }}';

export function writePlugin(folder, files) {
  for (const [name, text] of Object.entries({ "Info.lua": info(), ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** `run(code)` evaluates in a task, with `catalog`, `photo` and `gate(fn)` at hand. */
export async function bareLightroom(files = {}, { platform, plugin, enabled, strict } = {}) {
  await using stack = new AsyncDisposableStack();
  const { path } = stack.use(scratchFolder());
  const app = stack.use(new Lightroom({ folder: path, platform, strict }));
  addSynthetic(app.catalog, 9);
  await app.launch(plugin ?? writePlugin(join(path, "Other.lrplugin"), files), { enabled });
  const prelude = `local catalog = import("LrApplication").activeCatalog()
    local photo = catalog:getAllPhotos()[1]
    local function gate(fn, timeout) return catalog:withWriteAccessDo("Test", fn, timeout) end `;
  const kept = stack.move();
  return { app, run: (code) => app.evaluate(prelude + code), [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
