// The benchmark's rows for how often the index is wrong.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../../bench/timing.ts";
import { CAMERA_SCENES, loadScene, writeBursts, writeFrame, writePortraits } from "./frames.ts";
import { indexedLibrary } from "./indexed_library.ts";

/** Wallpapers that are drawings. */
const NOT_PHOTOS = /Fossa|Infinite|Painting|umang|analog/;
/** The weights were tuned with other seeds, though on the same photos. */
const SEEDS = [201, 202, 203];

/** Model-labelled: a query, and the start of the name of the one file that it should find. */
const QUERIES = {
  "a cat": "chelsea",
  "a cup of coffee": "coffee",
  "a motorbike": "motorcycle",
  "a rocket on its launch pad": "rocket",
  "an astronaut": "astronaut",
  "a red car": "canon-450d",
  "a laptop on a desk": "canon-5d3",
  "a train on the tracks": "nikon-d5000",
  "a stack of stones": "oppo",
  "a leaf in the snow": "nikon-d3100",
  "a ladybird": "LadyBird",
  "two dogs": "friends",
  "paint brushes": "Picture_1A",
  "half a fig": "Picture_0B",
  "a clock": "greentock",
  "a bird on a tree trunk": "Kleiber",
  "a stream in a forest": "life",
  "a sunset": "sunset",
  "a splash of water": "Aqua",
  "a yellow flower": "YellowFlower",
  "a drop falling into water": "Aqua",
  "the veins of a green leaf": "Blinds",
  "cables against a blue sky": "Bridge",
  "mudflats under a wide sky": "Bridge",
  "a dragonfly": "Dragonfly",
  "an insect on a twig in front of a tree": "Dragonfly",
  "dune grass": "Dune",
  "golden grass by the sea": "Dune",
  "orange petals close up": "FreshFlower",
  "a marigold": "Garden",
  "fresh green grass": "GreenMeadow",
  "a nuthatch": "Kleiber",
  "forget-me-nots": "LadyBird",
  "fruit in a red bowl": "Picture_0B",
  "an artist's tools": "Picture_1A",
  "raindrops on a leaf": "RainDrops",
  "storm clouds": "Storm",
  "a crash barrier beside a road": "Storm",
  "two seeds against an orange background": "TwoWings",
  "a wine bottle on a table": "Wine",
  "pale wood grain": "Wood",
  "autumn woods below a mountain": "aitzgorri",
  "a woman in an orange suit": "astronaut",
  "a wing mirror": "canon-450d",
  "a tablet": "canon-5d3",
  "green eyes and whiskers": "chelsea",
  "a spoon on a saucer": "coffee",
  "a bird under ceiling lamps": "free_",
  "pets looking out of a door": "friends",
  "modern architecture at night": "galaxy",
  "purple flowers": "iphone",
  "white roses": "kodak",
  "a chain hanging by a wall": "leica",
  "a small waterfall among rocks": "life",
  "a garage": "motorcycle",
  "winter": "nikon-d3100",
  "a railway": "nikon-d5000",
  "a cairn": "oppo",
  "a trail towards snowy peaks": "picos",
  "spaceflight at dusk": "rocket",
  "a field of dandelions": "seeding",
  "the sun low over hills": "sunset",
};

export async function realScenes(wallpapers: string, samples: string) {
  const backgrounds = join(wallpapers, "usr/share/backgrounds");
  const photosIn = (folder: string) =>
    readdirSync(folder).filter((name) => /\.(jpg|png)$/.test(name) && !NOT_PHOTOS.test(name)).sort()
      .map((name) => join(folder, name));
  const own = photosIn(backgrounds).filter((path) => path.endsWith(".jpg"));
  const paths = [...CAMERA_SCENES, ...own, ...photosIn(join(backgrounds, "mate/nature")), ...photosIn(samples)];
  const scenes = [];
  for (const path of paths) scenes.push({ name: path.split(/[/\\]/).at(-1)!, ...await loadScene(path) });
  return scenes;
}

type Scenes = Awaited<ReturnType<typeof realScenes>>;

export async function* cullQuality(scenes: Scenes): AsyncGenerator<Row> {
  let [lost, mixed, split] = [0, 0, 0];
  for (const seed of SEEDS) {
    await using lib = await indexedLibrary();
    await writeBursts(lib.at("in"), scenes, seed);
    await lib.importPaths(lib.at("in"));
    const { groups, picks } = await lib.run("index.cull", { set: "all", limit: 50 });
    const picked = await lib.names(picks);
    lost += scenes.length - picked.filter((name) => name.endsWith("best")).length;
    split += picked.length - new Set(picked.map((name) => parseInt(name))).size;
    mixed += groups.filter(({ ids }) => new Set(ids.map((id) => parseInt(lib.nameOf(id)))).size > 1).length;
  }
  const bursts = SEEDS.length * scenes.length;
  const note = `${bursts} bursts of ${scenes.length} photos`;
  yield { job: "Bursts whose unspoilt frame is not picked", ours: 100 * lost / bursts, unit: "%", target: 5, note };
  yield { job: "Groups that mix two scenes", ours: mixed, unit: "", target: 0 };
  yield { job: "Extra picks from bursts that were split or taken for brackets", ours: split, unit: "" };
}

export async function* searchQuality(scenes: Scenes): AsyncGenerator<Row> {
  await using lib = await indexedLibrary();
  for (const [at, scene] of scenes.entries()) await writeFrame(lib.at(`in/${at}.jpg`), scene);
  await lib.importPaths(lib.at("in"));
  const { models } = await lib.run("index.analyze", { set: "all", tasks: ["embeddings"] });
  const ranks = [];
  for (const [query, name] of Object.entries(QUERIES)) {
    const found = await lib.names((await lib.run("index.search", { query })).set);
    ranks.push(found.findIndex((at) => scenes[Number(at)].name.startsWith(name)));
  }
  const note = `${ranks.length} model-labelled queries, ${scenes.length} photos, ${models.embeddings}`;
  const within = (places: number) => 100 * ranks.filter((rank) => rank >= 0 && rank < places).length / ranks.length;
  yield { job: "Searches whose photo comes first", ours: within(1), unit: "%", note };
  yield { job: "Searches whose photo is in the first five", ours: within(5), unit: "%" };
}

/** Four people to a photo. The grouping threshold was checked on these faces, so the rows are not a held-out test. */
export async function* faceQuality(orl: string): AsyncGenerator<Row> {
  await using lib = await indexedLibrary();
  for (let picture = 1; picture <= 10; picture++) {
    for (let first = 1; first <= 40; first += 4) {
      const faces = [0, 1, 2, 3].map((next) => [first + next, picture]);
      await writePortraits(lib.at(`in/${first}-${picture}.jpg`), orl, faces, 1.5);
    }
  }
  await lib.importPaths(lib.at("in"));
  await lib.run("index.analyze", { set: "all", tasks: ["faces"] });
  const faces = (await lib.run("photo.inspect", { set: "all", limit: 100 })).photos.flatMap(({ fileName, index }) =>
    (index.faces ?? []).map(({ group, region }) => ({
      group,
      person: parseInt(fileName) + Math.floor(2 * (region[0] + region[2])),
    }))
  );
  const pairs = (key: (face) => unknown) =>
    [...Map.groupBy(faces, key).values()].reduce((sum, { length }) => sum + length * (length - 1) / 2, 0);
  const right = pairs(({ group, person }) => `${group} ${person}`);
  yield { job: "Faces found", ours: faces.length / 4, unit: "%", note: "400 faces of 40 people, ORL" };
  yield { job: "Pairs in one group that are one person", ours: 100 * right / pairs(({ group }) => group), unit: "%" };
  yield { job: "Pairs of one person that are in one group", ours: 100 * right / (40 * 45), unit: "%" };
}
