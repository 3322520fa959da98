import assert from "node:assert/strict";
import { iptcBlock } from "../../../engine/metadata/export/iptc_twins.ts";
import { readIptc } from "../../../engine/metadata/iptc.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";

Deno.test("each form of an XMP time that has a zone becomes IIM's HHMMSS and offset", () => {
  const times = { "15:30:07.25-06:00": "153007-0600", "15:30:07Z": "153007+0000", "15:30+02:00": "153000+0200" };
  for (const [time, expected] of [...Object.entries(times), ["15:30:07", undefined]]) {
    const packet = XmpPacket.empty();
    packet.set("photoshop:DateCreated", `2026-06-14T${time}`);
    const datasets = readIptc(iptcBlock(packet, new Map()));
    assert.deepEqual([55, 60].map((number) => [...datasets.get(number) ?? []][0]), ["20260614", expected]);
  }
});
