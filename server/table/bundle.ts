// Joins a page's modules into one script as it is first served, so that a checkout needs no build.
import { transform } from "sucrase";

/** The packages that a page may import. */
const PACKAGES: Record<string, string> = {
  "preact": import.meta.resolve("preact"),
  "preact/hooks": import.meta.resolve("preact/hooks"),
  "preact/jsx-runtime": import.meta.resolve("preact/jsx-runtime"),
  "@preact/signals": import.meta.resolve("@preact/signals"),
  "@preact/signals-core": import.meta.resolve("@preact/signals-core"),
  "@modelcontextprotocol/ext-apps/app-with-deps": import.meta.resolve("@modelcontextprotocol/ext-apps/app-with-deps"),
};

/** Runs the first module. Each is its code, and the places in the list of the modules that it imports. */
const LOADER = `(modules) => {
  const loaded = [];
  const load = (index) => {
    const [run, imports] = modules[index];
    if (!loaded[index]) run(loaded[index] = {}, (name) => load(imports[name]));
    return loaded[index];
  };
  load(0);
}`;

function asCommonJs(url: string): string {
  const language = url.endsWith(".tsx") ? ["typescript", "jsx"] as const : ["typescript"] as const;
  return transform(Deno.readTextFileSync(new URL(url)), {
    transforms: [...url.endsWith("js") ? [] : language, "imports"],
    disableESTransforms: true,
    jsxRuntime: "automatic",
    jsxImportSource: "preact",
    production: true,
  }).code;
}

export function bundle(entry: URL): string {
  const urls = [entry.href];
  const modules: string[] = [];
  for (const url of urls) {
    const code = asCommonJs(url);
    const imports: Record<string, number> = {};
    for (const [, name] of code.matchAll(/\brequire\(['"]([^'"]+)['"]\)/g)) {
      const target = name.startsWith(".") ? new URL(name, url).href : PACKAGES[name];
      if (!target) throw new Error(`${url} imports ${name}, which a page cannot use.`);
      imports[name] = urls.includes(target) ? urls.indexOf(target) : urls.push(target) - 1;
    }
    modules.push(`[function (exports, require) {${code}\n}, ${JSON.stringify(imports)}]`);
  }
  return `(${LOADER})([\n${modules.join(",\n")}\n]);`;
}
