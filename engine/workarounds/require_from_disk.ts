// In an executable made by Deno 2.9, `require` loads native addons from the disk, but scripts only from the executable.
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { compileFunction } from "node:vm";

/** Loads a CommonJS package. It, and each package that it requires, must be directly in `modules` and have a `main`. */
export function requireFromDisk(modules: string, name: string): unknown {
  const ordinary = createRequire(join(modules, "main.js"));
  const loaded = new Map<string, { exports: unknown }>();
  const fileOf = (folder: string, wanted: string): string | undefined => {
    if (wanted.startsWith(".")) return join(folder, /\.(js|node)$/.test(wanted) ? wanted : `${wanted}.js`);
    if (isBuiltin(wanted)) return undefined;
    return join(modules, wanted, JSON.parse(Deno.readTextFileSync(join(modules, wanted, "package.json"))).main);
  };
  const requireIn = (folder: string) => (wanted: string): unknown => {
    const file = fileOf(folder, wanted);
    if (!file?.endsWith(".js")) return ordinary(file ?? wanted);
    if (!loaded.has(file)) {
      const module = { exports: {} };
      loaded.set(file, module);
      const run = compileFunction(Deno.readTextFileSync(file), ["module", "exports", "require"], { filename: file });
      run(module, module.exports, requireIn(dirname(file)));
    }
    return loaded.get(file)!.exports;
  };
  return requireIn(modules)(name);
}
