import assert from "node:assert/strict";
import * as fc from "fast-check";
import { z } from "zod";
import { parseArguments } from "../../../engine/runtime/arguments.ts";

const schema = z.strictObject({
  rating: z.int().min(0).max(5),
  title: z.string().refine((text) => text !== "12", "something else"),
  ids: z.array(z.int()).max(100_000),
  flag: z.enum(["pick", "reject"]),
  filter: z.strictObject({ edited: z.boolean() }).partial(),
}).partial();
const parse = (args: unknown) => parseArguments("photo.test", schema, args);

Deno.test("text is read as JSON only where the schema does not want text", () => {
  const given = { rating: "5", title: "[5]", ids: '["3", 4]', filter: '{"edited": "true"}' };
  assert.deepEqual(parse(given), { rating: 5, title: "[5]", ids: [3, 4], filter: { edited: true } });
  assert.equal(given.rating, "5");
  assert.deepEqual(parse('{"rating": 2}'), { rating: 2 });
});

Deno.test("an error says what was wrong and what is allowed", () => {
  assert.throws(() => parse({ ids: Array(100_001).fill(1) }), /a list of at most 100000 items/);
  const cases: [unknown, string][] = [
    [{ rating: 7 }, "rating must be a whole number between 0 and 5, but is 7."],
    [{ rating: "many" }, 'rating must be a whole number between 0 and 5, but is "many".'],
    [{ title: "12" }, 'title must be something else, but is "12".'],
    [{ flag: "keep" }, 'flag must be one of pick, reject, but is "keep".'],
    [{ ids: [1, "x"] }, 'ids[1] must be a whole number, but is "x".'],
    [{ filter: { editd: true } }, 'filter has no field "editd". It takes: edited.'],
    [{ ratng: 1 }, 'photo.test has no argument "ratng". It takes: rating, title, ids, flag, filter.'],
  ];
  for (const [args, message] of cases) assert.throws(() => parse(args), { message });
});

Deno.test("nesting past the limit is refused", () => {
  assert.throws(() => parse({ ids: `${"[".repeat(100_000)}${"]".repeat(100_000)}` }), /nested at most 32/);
});

Deno.test("any JSON is taken or refused with a plain error", async () => {
  const values = fc.oneof(fc.jsonValue(), fc.json());
  await fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...Object.keys(schema.shape), "__proto__"), values), (args) => {
      try {
        assert(schema.safeParse(parse(args)).success);
      } catch (error) {
        assert.equal((error as Error).constructor, Error);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
