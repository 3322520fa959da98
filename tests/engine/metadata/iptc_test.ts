import assert from "node:assert/strict";
import { iptcBlock } from "../../../engine/metadata/iptc_twins.ts";
import { readIptc } from "../../../engine/metadata/iptc.ts";
import { describe } from "../../../engine/metadata/precedence.ts";
import { readSources } from "../../../engine/metadata/photo_info.ts";
import { blankedFile } from "../../../engine/metadata/private/blank_file.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { exiftool, writeWithExiftool } from "../../support/exiftool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram } from "../../support/shared.ts";
import { photoBytes, writeFile } from "../library/photos.ts";

import { packet } from "./sources.ts";

const ignore = missingProgram("exiftool");
const change = (path: string, ...tags: string[]) => writeWithExiftool(...tags, path);

Deno.test("each form of an XMP time that has a zone becomes IIM's HHMMSS and offset", () => {
  const times = { "15:30:07.25-06:00": "153007-0600", "15:30:07Z": "153007+0000", "15:30+02:00": "153000+0200" };
  for (const [time, expected] of [...Object.entries(times), ["15:30:07", undefined]]) {
    const packet = XmpPacket.empty();
    packet.set("photoshop:DateCreated", `2026-06-14T${time}`);
    const datasets = readIptc(iptcBlock(packet, new Map()));
    assert.deepEqual([55, 60].map((number) => [...datasets.get(number) ?? []][0]), ["20260614", expected]);
  }
});

Deno.test("a date without its day or month has zeros for them in IIM", () => {
  for (const [date, expected] of [["1987", "19870000"], ["1987-06", "19870600"]]) {
    const datasets = readIptc(iptcBlock(packet(`photoshop:DateCreated="${date}"`), new Map()));
    assert.deepEqual([...datasets.get(55)], [expected]);
  }
});

Deno.test("IPTC's list of people with details gives their names", () => {
  const people = `<e:PersonInImageWDetails xmlns:e="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"><rdf:Bag>
    <rdf:li rdf:parseType="Resource"><e:PersonName><rdf:Alt><rdf:li xml:lang="x-default">Ada</rdf:li></rdf:Alt>
    </e:PersonName></rdf:li></rdf:Bag></e:PersonInImageWDetails>`;
  assert.deepEqual(describe({ sidecars: [packet("", people)] }).people, ["Ada"]);
});

Deno.test("IIM wins over XMP where its digest shows that it was changed alone", { ignore }, async () => {
  using dir = scratchFolder();
  const path = writeFile(`${dir.path}/a.jpg`, photoBytes());
  const credit = "The Harbour Picture Agency and its partners";
  const read = async () => {
    const { caption, credit, source } = describe((await readSources(path)).sources).fields;
    return [caption, credit, source];
  };
  const inXmp = ["-XMP:Description=Old", `-XMP:Credit=${credit}`, "-XMP-photoshop:Source=Łódź"];
  const inIim = ["-IPTC:Caption-Abstract=Other", `-IPTC:Credit=${credit.slice(0, 32)}`, "-IPTC:Source=??d?"];
  await change(path, ...inXmp, ...inIim, "-IPTC:City=Rome", "-IPTCDigest=new");
  assert.deepEqual(await read(), ["Old", credit, "Łódź"]);

  const blanked = writeFile(`${dir.path}/b.jpg`, blankedFile(Deno.readFileSync(path), path, "private"));
  const [tags] = await exiftool(blanked);
  assert.deepEqual([tags["Photoshop:IPTCDigest"], tags["IPTC:City"]], [tags["File:CurrentIPTCDigest"], undefined]);

  await change(path, "-IPTC:Caption-Abstract=New");
  assert.deepEqual(await read(), ["New", credit, "Łódź"]);
});
