import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { photoBytes, writeFile, xmp } from "../../engine/library/photos.ts";
import { filesIn } from "../../engine/library/scratch_library.ts";
import { meanBrightness } from "../../support/brightness.ts";
import { lighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

function workplace() {
  const dir = scratchFolder();
  const at = (name: string) => join(dir.path, name);
  writeFile(at("in.jpg"), photoBytes());
  const render = (...args: string[]) => lighthand(["render", "in.jpg", ...args], { home: at("home"), cwd: dir.path });
  return { ...dir, at, render };
}

Deno.test("render applies the sidecar, then a settings file, then --set, and replaces its output", async () => {
  using place = workplace();
  const brightness = async (...args: string[]) => {
    const { code, stderr } = await place.render("-o", "out.png", ...args);
    assert.equal(code, 0, stderr);
    return meanBrightness(Deno.readFileSync(place.at("out.png")));
  };
  writeFile(place.at("in.xmp"), xmp('crs:Exposure2012="-2"'));
  writeFile(place.at("windows.json"), Buffer.from('\ufeff{\r\n"light": {"exposure": 1}\r\n}\r\n', "utf16le"));
  writeFile(place.at("look.xmp"), xmp('crs:Exposure2012="+1.00"'));
  const dark = await brightness();
  const bright = await brightness("--settings", "windows.json");
  assert(bright > dark + 50);
  assert.equal(await brightness("--settings", "look.xmp", "--set", "Exposure2012=-2"), dark);
});

Deno.test("render replaces an original that it has exported", async () => {
  using place = workplace();
  const codeFor = async (path: string) => (await place.render("-o", path, "--opt", "format=original")).code;
  Deno.utimeSync(place.at("in.jpg"), 1e9, 1e9);
  assert.deepEqual([await codeFor("out/in.jpg"), await codeFor("out/in.jpg"), await codeFor("in.jpg")], [0, 0, 1]);
});

Deno.test("render takes a preset, a size and export options", async () => {
  using place = workplace();
  const { lines: [presets] } = await lighthand(["run", "presets.list"], { home: place.at("home") });
  const options = [
    "--size",
    "24",
    "--opt",
    "bitDepth=16",
    "--opt",
    "watermark.text=2026",
    "--preset",
    presets.result.presets[0].id,
  ];
  const { lines, stderr } = await place.render("-o", "new/out.TIF", ...options);
  assert.partialDeepStrictEqual(lines[0], { path: place.at("new/out.TIF"), width: 24, height: 16 }, stderr);
});

Deno.test("render refuses bad input with the cause, and writes nothing", async () => {
  using place = workplace();
  writeFile(place.at("bad.json"), "{light: 1}");
  const refusals: [string[], number, RegExp][] = [
    [["-o", "./in.jpg"], 1, /the photo itself/],
    [["-o", "o.jpg", "--set", "light.exposure=7"], 1, /between -5 and 5/],
    [["-o", "o.jpg", "--set", "light.exposure"], 2, /NAME=VALUE/],
    [["-o", "o.jpg", "--opt", "qualty=80"], 1, /no argument "qualty"/],
    [["-o", "o.jpg", "--settings", "bad.json"], 1, /bad\.json: .*JSON/],
  ];
  for (const [args, status, message] of refusals) {
    const { code, stderr } = await place.render(...args);
    assert.match(stderr, message);
    assert.equal(code, status, stderr);
  }
  assert.deepEqual(filesIn(place.path), ["bad.json", "in.jpg"]);
});

Deno.test("render never replaces a camera's file by default, however its name is spelt", async () => {
  using place = workplace();
  const camera = photoBytes({ camera: "Cam", taken: "2026:01:14 09:30:00" });
  const spared = { "in.JPEG": camera, "other/IMG_9.JPG": camera, "cut.jpg": camera.subarray(0, 400), "in.tif": "scan" };
  for (const [name, content] of Object.entries(spared)) {
    const before = Deno.readFileSync(writeFile(place.at(name), content));
    const { code, stderr } = await place.render("-o", name.replace(/[^/]*$/, (it) => it.toLowerCase()));
    assert.match(stderr, /may be a camera's own file/, name);
    assert.deepEqual([code, Deno.readFileSync(place.at(name))], [1, before]);
  }
  const overwrite = async (name: string) => (await place.render("-o", name, "--opt", "conflict=overwrite")).code;
  assert.deepEqual([await overwrite("in.jpeg"), await overwrite("other/IMG_9.JPG")], [1, 0]);
  assert(camera.equals(Deno.readFileSync(place.at("in.JPEG"))));
});

Deno.test("render replaces its own output beside the photo, and says when it is smaller than asked", async () => {
  using place = workplace();
  writeFile(place.at("in.jpg"), photoBytes({ camera: "Cam", taken: "2026:01:14 09:30:00" }));
  for (const args of [["in.jpeg"], ["in.png"], ["in.tif"], ["in.webp", "--opt", "metadata=none"]]) {
    for (const size of ["24", "100"]) {
      const { code, stderr } = await place.render("--size", size, "-o", ...args);
      assert.deepEqual([code, /smaller than asked \(48 x 32\)/.test(stderr)], [0, size === "100"], stderr);
    }
  }
});
