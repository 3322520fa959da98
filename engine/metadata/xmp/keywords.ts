import type { XmpPacket } from "./packet.ts";

/** A keyword's names, from the top of its tree. */
export type KeywordPath = readonly string[];

const fold = (name: string): string => name.toLowerCase();
const keyOf = (path: KeywordPath): string => fold(path.join("\n"));

/** Names as another program wrote them, made fit for a tree whose paths are typed with `>`. */
export function keywordPath(names: readonly string[]): KeywordPath {
  return names.flatMap((name) => name.split(">"))
    .map((name) => name.normalize("NFC").replace(/[\s\p{Cc}]+/gu, " ").trim()).filter(Boolean).slice(0, 50);
}

/** Lightroom's or digiKam's tree, and each flat keyword that is not a name in it. */
export function readKeywords(packet: XmpPacket): KeywordPath[] | undefined {
  const flat = packet.list("dc:subject");
  const tree = packet.list("lr:hierarchicalSubject")?.map((path) => keywordPath(path.split("|"))) ??
    packet.list("digiKam:TagsList")?.map((path) => keywordPath(path.split("/")));
  if (!flat && !tree) return undefined;
  const named = new Set(tree?.flat().map(fold));
  const loose = (flat ?? []).map((name) => keywordPath([name])).filter((path) => !named.has(keyOf(path)));
  return [...new Map([...tree ?? [], ...loose].map((path) => [keyOf(path), path])).values()].filter((it) =>
    it.length > 0
  );
}

export function writeKeywords(packet: XmpPacket, keywords: KeywordPath[], inherited: KeywordPath[] = []): void {
  const spelt = (paths: KeywordPath[]): string => JSON.stringify(paths.map((path) => path.join("\n")).sort());
  const stated = readKeywords(packet);
  if (stated ? spelt(stated) === spelt(keywords) : keywords.length + inherited.length === 0) return;
  // A bar inside a name would read back as a level, so such a keyword goes in the flat list alone.
  const tree = keywords.filter((path) => !path.some((name) => name.includes("|")));
  packet.setList("dc:subject", "Bag", [...new Set(keywords.flat())]);
  packet.setList("lr:hierarchicalSubject", "Bag", tree.map((path) => path.join("|")));
  if (packet.get("digiKam:TagsList")) packet.setList("digiKam:TagsList", "Seq", keywords.map((path) => path.join("/")));
}
