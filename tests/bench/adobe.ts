// How close the rendering is to Adobe Camera Raw's, on a chart that it was measured on.
import { type CaseResult, chartResults, HELD_OUT, isLocal } from "../engine/develop/adobe_chart.ts";
import { darkroom } from "../engine/develop/pixels.ts";
import { median, type Row } from "./timing.ts";

function worst(job: string, results: CaseResult[], target: number): Row {
  const [{ name, difference }] = results.toSorted((a, b) => b.difference - a.difference);
  return { job, note: name, ours: difference, unit: "ΔE00", target };
}

export async function* measure(): AsyncGenerator<Row> {
  const results = await chartResults();
  darkroom.close();
  const middle = (some: CaseResult[]) => ({ ours: median(some.map((it) => it.difference)), unit: "ΔE00", target: 0.8 });
  const heldOut = results.filter(({ name }) => HELD_OUT.test(name));
  yield { job: `Median of ${results.length} cases`, ...middle(results) };
  yield worst("Worst without Highlights, Shadows or Dehaze", results.filter((it) => !isLocal(it)), 2);
  yield worst("Worst with them", results.filter(isLocal), 4);
  yield { job: `Median of the ${heldOut.length} cases that nothing was fitted to`, ...middle(heldOut) };
  yield worst("Worst of those", heldOut, 4);
  if (Deno.env.get("BENCH_ALL")) {
    yield* results.map(({ name, difference }) => ({ job: name, ours: difference, unit: "ΔE00" }));
  }
}
