import assert from "node:assert/strict";
import { readSettings } from "../../../engine/develop/adobe/camera_raw.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { writeDng } from "../image/synthetic_dng.ts";
import { xmp } from "../library/photos.ts";
import { difference, pixelTest, preview } from "./pixels.ts";

const RAW = { width: 600, height: 400, orientation: 1, raw: true };

function read(attributes: string, look: string) {
  const text = xmp(`crs:ProcessVersion="11.0" ${attributes}`, `<crs:Look>${look}</crs:Look>`);
  return readSettings(XmpPacket.parse(text), RAW, "sidecar");
}

pixelTest("a look's curve and sliders apply under the user's, by its amount, and the rest of it is named", async () => {
  using dir = scratchFolder();
  const look = `<rdf:Description crs:Name="Faded" crs:Amount="0.5"><crs:Parameters>
    <rdf:Description crs:Saturation="-60" crs:RGBTable="574E" crs:LuminanceSmoothing="20">
    <crs:ToneCurvePV2012><rdf:Seq><rdf:li>0, 60</rdf:li><rdf:li>255, 255</rdf:li></rdf:Seq></crs:ToneCurvePV2012>
    </rdf:Description></crs:Parameters></rdf:Description>`;
  const { settings, unsupported } = read('crs:Saturation="-10"', look);
  assert.deepEqual(unsupported, ["LookRGBTable", "LookLuminanceSmoothing"]);
  assert.equal(settings["color.saturation"], -10);
  const path = writeDng(dir.path);
  const same = { "color.saturation": -40, "curve.master": [[0, 30], [255, 255]] };
  assert(difference(await preview(path, settings, 64), await preview(path, same, 64)).max <= 1);
});

Deno.test("Adobe Color alone is no edit, and gives an edited raw its curve", () => {
  const look = '<rdf:Description crs:Name="Adobe Color"/>';
  assert.deepEqual(read("", look).settings, {});
  assert.deepEqual(read('crs:Vibrance="5"', look).settings.look.settings["curve.master"][1], [22, 16]);
});
