// deno run -A .ci/lensfun.ts FOLDER: converts Lensfun's XML files to the database in engine/image/lens.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DOMParser, type Element } from "@xmldom/xmldom";
import type { LensfunDatabase, LensfunLens, Measurement } from "../engine/image/lens/lensfun_database.ts";

const childrenOf = (parent: Element, name: string): Element[] =>
  [...parent.childNodes].filter((it) => it.nodeName === name) as Element[];
const textsOf = (parent: Element, name: string): string[] =>
  childrenOf(parent, name).filter((it) => !it.getAttribute("lang")).map((it) => it.textContent!.trim());

function measurements(
  lens: Element,
  name: string,
  termsOf: (term: (name: string, absent?: number) => number, model: string) => number[],
): Measurement[] {
  return [...lens.getElementsByTagName(name)].map((it) => {
    const term = (name: string, absent = 0): number => Number(it.getAttribute(name) || absent);
    return [term("focal"), ...termsOf(term, it.getAttribute("model")!)].map((value) => Number(value.toPrecision(8)));
  });
}

function readLens(lens: Element): LensfunLens {
  const [across, down = 1] = (textsOf(lens, "aspect-ratio")[0] ?? "3:2").split(":").map(Number);
  const [projection] = textsOf(lens, "type").filter((type) => type !== "rectilinear");
  return {
    maker: textsOf(lens, "maker")[0],
    names: textsOf(lens, "model"),
    mounts: textsOf(lens, "mount"),
    crop: Number(textsOf(lens, "cropfactor")[0]),
    aspect: across / down,
    projection,
    distortion: measurements(lens, "distortion", (term, model) => {
      if (model === "poly3") return [1 - term("k1"), 0, term("k1"), 0, 0];
      if (model === "poly5") return [1, 0, term("k1"), 0, term("k2")];
      return [1 - term("a") - term("b") - term("c"), term("c"), term("b"), term("a"), 0];
    }),
    aberration: measurements(
      lens,
      "tca",
      (term) =>
        ["r", "b"].flatMap((color) => [term(`v${color}`, term(`k${color}`, 1)), term(`c${color}`), term(`b${color}`)]),
    ),
    vignetting: measurements(
      lens,
      "vignetting",
      (term) => ["aperture", "distance", "k1", "k2", "k3"].map((name) => term(name)),
    ),
  };
}

const [folder] = Deno.args;
const roots = readdirSync(folder).filter((name) => name.endsWith(".xml")).sort()
  .map((name) =>
    new DOMParser().parseFromString(readFileSync(join(folder, name), "utf8"), "text/xml").documentElement!
  );
const all = (name: string): Element[] => roots.flatMap((root) => childrenOf(root, name));
const database: LensfunDatabase = {
  mounts: Object.fromEntries(all("mount").map((mount) => [textsOf(mount, "name")[0], textsOf(mount, "compat")])),
  cameras: all("camera").map((camera) => {
    const [maker, model, mount, crop] = ["maker", "model", "mount", "cropfactor"].map((name) =>
      textsOf(camera, name)[0]
    );
    return { maker, model, mount, crop: Number(crop) };
  }),
  lenses: all("lens").map(readLens).filter((lens) =>
    lens.distortion.length + lens.aberration.length + lens.vignetting.length > 0
  ),
};
writeFileSync(
  new URL("../engine/image/lens/lensfun.json.gz", import.meta.url),
  gzipSync(JSON.stringify(database), { level: 9 }),
);
console.log(`${database.lenses.length} lenses and ${database.cameras.length} cameras`);
