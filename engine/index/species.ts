import { createHash } from "node:crypto";
import { yieldToServer } from "../catalog/batches.ts";
import { chunksOf } from "../catalog/chunks.ts";
import { transaction } from "../catalog/database.ts";
import type { Downloading } from "../vision/model_store.ts";
import type { SearchModel } from "../vision/search_model.ts";
import type { Vision } from "../vision/vision.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { analysesOf, noteAnalysis } from "./schema.ts";
import { NOT_SPECIES, SPECIES } from "./species_names.ts";
import { dot, vectorsOf } from "./vectors.ts";

/** Measured: below this share, most suggestions were wrong. */
const SURE = 0.7;

export interface Suggestion {
  /** A species; "unsure"; or "none", when the photo seems to show no animal or plant. */
  name: string;
  confidence: number;
  /** With "unsure": the likeliest few. */
  maybe?: string[];
}

/** `cosines` has one value for each of `names`, followed by those of things that are no species. */
export function suggestion(names: string[], cosines: number[], logitScale: number): Suggestion {
  const highest = Math.max(...cosines);
  const weights = cosines.map((cosine) => Math.exp(logitScale * (cosine - highest)));
  const total = weights.reduce((sum, weight) => sum + weight);
  const rounded = (weight: number): number => Math.round(100 * weight / total) / 100;
  const other = weights.slice(names.length).reduce((sum, weight) => sum + weight, 0);
  if (other / total >= 0.5) return { name: "none", confidence: rounded(other) };
  const likeliest = names.map((name, at) => ({ name, weight: weights[at] })).sort((a, b) => b.weight - a.weight);
  const [{ name, weight }] = likeliest;
  if (weight / total >= SURE) return { name, confidence: rounded(weight) };
  return { name: "unsure", confidence: rounded(weight), maybe: likeliest.slice(0, 3).map((it) => it.name) };
}

/** Compares the photos' vectors with those of species' names. Returns what the suggestions are recorded under. */
export async function suggestSpecies(
  index: PhotoIndex,
  vision: Vision,
  model: SearchModel,
  { photos, species }: { photos: number[]; species?: string[] },
  counter: Downloading,
): Promise<string> {
  const { db } = index;
  const names = [...new Set(species ?? SPECIES)];
  // Alone, "lily" and "robin" are taken for people's names, and "crane" for a machine.
  const phrases = [...names.map((name) => `a ${name} in nature`), ...NOT_SPECIES];
  const recordedAs = `${model.name}+${createHash("sha256").update(phrases.join("\n")).digest("hex").slice(0, 8)}`;
  const table = await vectorsOf(index, model.name);
  const labels: Float32Array[] = [];
  for (const chunk of chunksOf(photos, 200)) {
    const [embedded, suggested] = [analysesOf(db, "embeddings", chunk), analysesOf(db, "species", chunk)];
    const due = chunk.filter((id) =>
      table.has(id) && (suggested.get(id)?.model !== recordedAs || suggested.get(id)?.stamp !== embedded.get(id)?.stamp)
    );
    if (due.length > 0 && labels.length === 0) {
      counter.expect(phrases.length);
      for (const phrase of phrases) {
        counter.signal.throwIfAborted();
        labels.push(await vision.run("embedPhrase", phrase, model));
        counter.advance(1);
      }
    }
    transaction(db, () => {
      for (const id of due) {
        const found = suggestion(names, labels.map((label) => dot(label, table.get(id)!)), model.logitScale);
        db.prepare("INSERT OR REPLACE INTO species VALUES (?, ?)").run(id, JSON.stringify(found));
        noteAnalysis(db, "species", id, { model: recordedAs, stamp: embedded.get(id)!.stamp });
      }
    });
    await yieldToServer(counter.signal);
  }
  return recordedAs;
}
