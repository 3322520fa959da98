import assert from "node:assert/strict";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";

const packetOf = (body: string) =>
  `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about=""
  xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/">${body}</rdf:Description></rdf:RDF>`;
const bag = (name: string, count: number) =>
  `<photoshop:${name}><rdf:Bag>${"\n <rdf:li>xmp.did:01?</rdf:li>".repeat(count)}\n</rdf:Bag></photoshop:${name}>`;

Deno.test("Photoshop's list of ancestors counts against no limit, and is saved as it was", () => {
  const ancestors = bag("DocumentAncestors", 150_000);
  const packet = XmpPacket.parse(packetOf(`${ancestors}<photoshop:City>Köln</photoshop:City>`));
  packet.set("xmp:Rating", "3");
  for (const saved of [packet.toString(), packet.embeddable()]) {
    assert(saved.includes(ancestors));
    assert.equal(XmpPacket.parse(saved).text("photoshop:City"), "Köln");
  }
});

Deno.test("a packet past a limit is refused with that limit", () => {
  const refused = (body: string, cause: RegExp) => assert.throws(() => XmpPacket.parse(packetOf(body)), cause);
  refused(bag("Other", 100_000), /tags, and the limit is 200000/);
  refused('<a xmlns="b">'.repeat(5000), /namespace declarations, and the limit is 5000/);
  refused("<photoshop:City/>".repeat(5001), /5001 properties, and the limit is 5000/);
  refused(" ".repeat(32 << 20), /characters, and the limit/);
});
