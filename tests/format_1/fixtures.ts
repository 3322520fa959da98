/**
 * Data as the released versions stored it in format 1, with their own code. Never make these files again.
 *
 * - `from_0.1`: a library of version 0.1.
 * - `misread`: three photos whose sidecars version 0.2 read in part, and partly wrongly.
 * - `worked_on`: a library and its index after twelve steps of every kind, and a thirteenth that was undone. Line n of
 *   `states.jsonl`, from 0, is what version 0.2 showed after n steps. Its faces and embeddings are generated numbers.
 * - `lightroom`: the state of the Lightroom host after two steps, and a third that was undone.
 */
import { cpSync } from "node:fs";
import { join } from "node:path";

export function copyFixture(name: "from_0.1" | "misread" | "worked_on" | "lightroom", to: string): void {
  cpSync(join(import.meta.dirname!, name), to, { recursive: true });
}
