import { legacyText, uint } from "../image/header/bytes.ts";

/** The texts of IPTC-IIM's application record, by the number of their dataset. A dataset may be repeated. */
export type IptcDatasets = Map<number, Set<string>>;

/** Higher numbers hold previews and programs' own data. */
const LAST_TEXT_DATASET = 199;

/** One dataset, and where it lies in its block. */
interface IptcRecord {
  record: number;
  dataset: number;
  value: Uint8Array;
  start: number;
  end: number;
}

export function* iptcRecords(block: Uint8Array): Generator<IptcRecord> {
  for (let at = 0, start; (start = block.indexOf(0x1c, at)) >= 0;) {
    const [record, dataset] = block.subarray(start + 1, start + 3);
    let length = uint(block.subarray(start + 3, at = start + 5));
    // With its top bit set, this is the length of the length.
    if (length > 0x7fff) length = uint(block.subarray(at, at += length & 0x7fff));
    const value = block.subarray(at, at += length);
    yield { record, dataset, value, start, end: Math.min(at, block.length) };
  }
}

export function readIptc(block: Uint8Array): IptcDatasets {
  const found: IptcDatasets = new Map();
  for (const { record, dataset, value } of iptcRecords(block)) {
    if (record !== 2 || dataset > LAST_TEXT_DATASET) continue;
    const text = legacyText(value).replaceAll("\0", "").replace(/\r\n?/g, "\n").trim();
    if (text) found.set(dataset, (found.get(dataset) ?? new Set<string>()).add(text));
  }
  return found;
}

/** A date (`19870605`) and its time (`123000+0200`), which are two datasets, as one text. */
export function iptcTime(datasets: IptcDatasets, dateDataset: number, timeDataset: number): string | undefined {
  const [[date], [time = ""]] = [dateDataset, timeDataset].map((dataset) => datasets.get(dataset) ?? []);
  return date && `${date} ${time.replace(/^(\d\d)(\d\d)(\d\d)/, "$1:$2:$3")}`;
}
