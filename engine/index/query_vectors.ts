// Turns a query into the directions that photos are compared with.
import type { SearchModel } from "../vision/search_model.ts";
import type { Vision } from "../vision/vision.ts";

/** The model learnt from captions, which name a man or a bus and seldom a person or a vehicle. */
const BROAD_WORDS: [typed: RegExp, meanings: string[]][] = [
  [/^(an? )?(persons?|people|humans?|someone|somebody)$/i, ["person", "people", "man", "woman", "child"]],
  [/^(an? )?animals?$/i, ["animal", "bird", "insect", "dog", "cat"]],
  [/^(an? )?vehicles?$/i, ["vehicle", "car", "bus", "train", "boat"]],
];

/** By the name of the model. */
const commonVectors = new Map<string, Float32Array[]>();

async function embedAll(vision: Vision, model: SearchModel, phrases: string[]): Promise<Float32Array[]> {
  return await Promise.all(phrases.map((phrase) => vision.run("embedPhrase", phrase, model)));
}

/**
 * A photo's score is its highest dot product with these. Some photos, portraits among them, are far from every phrase.
 * So each direction is a phrase less the mean of the model's common subjects, which takes that distance out.
 */
export async function queryVectors(vision: Vision, model: SearchModel, query: string): Promise<Float32Array[]> {
  const meanings = BROAD_WORDS.find(([typed]) => typed.test(query))?.[1] ?? [query];
  const vectors = await embedAll(vision, model, meanings);
  const common = commonVectors.get(model.name) ?? await embedAll(vision, model, model.commonSubjects);
  commonVectors.set(model.name, common);
  return vectors.map((vector) =>
    vector.map((value, at) => common.reduce((rest, subject) => rest - subject[at] / common.length, value))
  );
}
