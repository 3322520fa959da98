import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { decodePacket } from "../../../engine/metadata/xmp/decode_packet.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { xmp } from "../library/photos.ts";

const BODY = xmp('photoshop:City="Köln"');
const WRAPPED = `<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>${BODY}  \n<?xpacket end="w"?>`;
const cityIn = (bytes, place = "embedded") => XmpPacket.parse(decodePacket(bytes, place)).text("photoshop:City");
const utf32 = (text: string) => Buffer.from(Uint32Array.from([...text], (it) => it.codePointAt(0)).buffer);

Deno.test("a packet is read in its own encoding, with or without a byte order mark", () => {
  for (const text of [WRAPPED, `\ufeff${WRAPPED}`, `\n${BODY}\0\0`]) {
    const [narrow, wide] = [Buffer.from(text), Buffer.from(text, "utf16le")];
    for (const bytes of [narrow, wide, Buffer.from(wide).swap16(), utf32(text), utf32(text).swap32()]) {
      for (const place of ["sidecar", "embedded"]) assert.equal(cityIn(bytes, place), "Köln");
    }
  }
  const declared = `<?xml version="1.0" encoding="ISO-8859-1"?>${BODY}`;
  for (const encoding of ["latin1", "utf8"]) assert.equal(cityIn(Buffer.from(declared, encoding), "sidecar"), "Köln");
  assert.equal(cityIn(Buffer.from(BODY, "latin1")), "Köln");
  assert.throws(() => cityIn(Buffer.from(BODY, "latin1"), "sidecar"), /Save it as UTF-8/);
  assert.throws(() => cityIn(Buffer.from(declared.replace("ISO", "OSI"), "latin1")), /unknown encoding "OSI-8859-1"/);
});

Deno.test("a packet ends at its own end, whatever follows", () => {
  const leftover = Buffer.from('\xff\xfeli></rdf:Bag></rdf:RDF></x:xmpmeta><?xpacket end="r"?>', "latin1");
  for (const text of [BODY, WRAPPED, WRAPPED.replace(/<\/?x:xmpmeta[^>]*>/g, "")]) {
    for (const place of ["sidecar", "embedded"]) {
      assert.equal(cityIn(Buffer.concat([Buffer.from(text), leftover]), place), "Köln");
    }
  }
  const quoted = xmp("", "<!-- </x:xmpmeta> --><photoshop:City><![CDATA[</x:xmpmeta>]]></photoshop:City>");
  assert.equal(cityIn(Buffer.from(quoted)), "</x:xmpmeta>");
  assert.equal(decodePacket(Buffer.from(WRAPPED), "sidecar"), WRAPPED);
});

Deno.test("a sidecar with two packets is refused, since saving would drop one", () => {
  assert.throws(() => cityIn(Buffer.from(BODY + BODY), "sidecar"), /not well-formed/);
  assert.throws(() => cityIn(Buffer.from(WRAPPED + WRAPPED), "sidecar"), /not well-formed/);
});
