// deno task bench [SUITE...]. Run it on a quiet machine; it prints the tables of docs/speed.md.
import { cpus } from "node:os";
import type { Row } from "./timing.ts";

const SUITES = [
  "develop",
  "shoot",
  "masks",
  "adobe",
  "demosaic",
  "corrections",
  "style",
  "judgement",
  "server",
  "features",
  "library",
  "catalog",
  "lightroom",
  "index",
  "table",
  "stress",
];

const figure = (value: number, unit = "ms"): string =>
  `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`.trim();

function line({ job, ours, against, theirs, unit, target, note }: Row): string {
  const judged = theirs === undefined ? ours : ours / theirs;
  const cells = [
    note ? `${job} (${note})` : job,
    figure(ours, unit),
    theirs === undefined ? "" : `${figure(theirs, unit)}, ${against}`,
    theirs === undefined ? "" : judged.toFixed(judged < 0.1 ? 3 : 2),
    target === undefined ? "" : `${target}: ${judged <= target ? "met" : "**missed**"}`,
  ];
  return `| ${cells.join(" | ")} |`;
}

const unknown = Deno.args.find((name) => !SUITES.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". There are: ${SUITES.join(", ")}.`);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Deno ${Deno.version.deno}`);
for (const suite of Deno.args.length > 0 ? Deno.args : SUITES) {
  console.log(`\n### ${suite}\n\n| Job | Lighthand | Beside | Ratio | Target |\n|---|---|---|---|---|`);
  const { measure } = await import(`./${suite}.ts`);
  for await (const row of measure()) console.log(line(row));
}
Deno.exit(0);
