import assert from "node:assert/strict";
import { filterSchema } from "../../../engine/catalog/filter.ts";
import { filterInWords, forPeople, originInWords, stepName } from "../../../server/table/page/widgets/wording.ts";

Deno.test("messages lose their advice to a model, and keep names and paths as they are", () => {
  const cases = {
    'There is no collection "Best". list_collections shows them all.': 'There is no collection "Best".',
    "no such photo 9. A search gives the ids in this catalog.": "That photo is no longer in the library.",
    "light.exposure must be between -5 and 5, but is 7.": "Exposure must be between -5 and 5, but is 7.",
    "It has been changed since, to [0,0,0.5,1].": "It has been changed since.",
    "Photo 14: It has no person, so no mask was made.": "It has no person, so no mask was made.",
    "It is missing. photo.relink finds it again.": "It is missing.",
    "It failed. /shoots/get_ready/light.box/photo.jpg is damaged.": undefined,
    "It failed. photo.jpg and crop.png and get_ready.jpg are damaged.": undefined,
  };
  for (const [given, expected = given] of Object.entries(cases)) assert.equal(forPeople(given), expected);
  assert.equal(stepName("Set mixer.red.sat to 5"), "Set Colour mixer red saturation to 5");
  assert.equal(stepName("Set altText, gps"), "Set alt text, position");
});

Deno.test("every condition of a filter has words that show its value", () => {
  for (const key of Object.keys(filterSchema.shape)) {
    const [one, other] = { edited: [true, false], hasGps: [true, false], flag: ["pick", "none"] }[key] ??
      (["keywords", "missing"].includes(key) ? [["a"], ["b"]] : ["1", "2"]);
    if (key !== "names") assert.notDeepEqual(filterInWords({ [key]: one }), filterInWords({ [key]: other }), key);
  }
  assert.equal(originInWords('{"ratingMin":4,"keywords":["Rome"]}'), "4 stars or more, Keyword Rome");
});
