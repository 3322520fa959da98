import { z } from "zod";
import type { SpotSearch, WantedSpot } from "../develop/local/spot_search.ts";
import { MAX_SPOTS, SPOT_SEARCH_SIZE, spotSchema } from "../develop/masks.ts";
import { isOrientationKey, settingsOfStage } from "../develop/settings.ts";
import { command } from "../runtime/command.ts";
import type { Context } from "../runtime/context.ts";
import { editList, indexOf, itemId, nextId, POSITIONS } from "./local_edits.ts";

const DEFAULT_RADIUS = { spot: 0.015, stroke: 0.004 };
/** An answer lists this many spots. */
const LISTED = 100;

const oneSpot = z.strictObject({
  at: spotSchema.shape.at.optional().describe("[x,y] of a round spot"),
  points: spotSchema.shape.points.describe("Or a stroke, [[x,y],...]"),
  follow: z.boolean().optional().describe("Move the stroke onto the wire or hair beside it"),
  radius: spotSchema.shape.radius.optional().describe("A share of the long edge (0.015; a stroke 0.004)"),
  mode: spotSchema.shape.mode.optional().describe("Default heal"),
  source: spotSchema.shape.source.optional().describe("Default: the best place nearby"),
  ...spotSchema.pick({ feather: true, opacity: true }).shape,
});

function wantedSpot(
  { at, points, follow, radius, mode = "heal", source, feather, opacity }: z.infer<typeof oneSpot>,
): WantedSpot {
  if (!at === !points) throw new Error("Give each spot either at or points.");
  if (follow && (!points || source)) throw new Error("follow goes with points, and without source.");
  const optional = Object.entries({ points, follow, source, feather, opacity }).filter(([, value]) =>
    value !== undefined
  );
  return {
    mode,
    at: at ?? points![0],
    radius: radius ?? DEFAULT_RADIUS[points ? "stroke" : "spot"],
    ...Object.fromEntries(optional),
  };
}

/** Looks at the photo with its earlier spots healed, unless every spot has its source already. */
async function searchPhoto(
  context: Context<"developEngine">,
  photo: number,
  wanted: WantedSpot[],
  dust: boolean,
): Promise<SpotSearch> {
  if (!dust && wanted.every(({ source }) => source)) return { spots: wanted as SpotSearch["spots"], unfollowed: [] };
  const { originalOf } = await import("./handlers/pictures.ts");
  const { path, settings: all } = await originalOf(context.catalog.developEngine, photo);
  const turns = Object.fromEntries(Object.entries(all).filter(([key]) => isOrientationKey(key)));
  const settings = { ...turns, ...settingsOfStage(all, "lens"), ...settingsOfStage(all, "spots") };
  return await context.darkroom.searchSpots({ path, settings }, { wanted, dust }, SPOT_SEARCH_SIZE);
}

const addSpot = command({
  id: "spot.add",
  title: "Remove blemishes",
  description:
    "Retouch a blemish or a wire with pixels from elsewhere: heal blends them in, clone copies them. Takes a " +
    "round spot, a stroke, or several in spots, as one step. dust: true finds and heals sensor dust in smooth areas. " +
    `For a wire, give a few points along it and follow: true. ${POSITIONS}`,
  effect: "write",
  needs: ["developEngine"],
  accumulates: true,
  targets: "photo",
  params: {
    ...oneSpot.shape,
    spots: z.array(oneSpot).min(1).max(MAX_SPOTS).optional().describe(
      "Several; radius, mode and the like above are their defaults",
    ),
    dust: z.boolean().optional(),
  },
  async run({ photo, at, points, source, spots = [], dust = false, follow, radius, mode, feather, opacity }, context) {
    if (source && !at && !points) throw new Error("source goes with at or points. Each of spots takes its own.");
    const asked = at || points ? [{ at, points, source }, ...spots] : spots;
    if (asked.length === 0 && !dust) throw new Error("Give at, points, spots or dust: true.");
    const wanted = asked.map((spot) =>
      wantedSpot({
        follow: spot.points || asked.length === 1 ? follow : undefined,
        radius,
        mode,
        feather,
        opacity,
        ...spot,
      })
    );
    const { spots: found, unfollowed } = await searchPhoto(context, photo, wanted, dust);
    let firstId = 0;
    const label = found.length === 1 ? "Add a spot" : `Add ${found.length} spots`;
    const result = await context.develop(label, [photo], ({ settings }) =>
      editList(settings, "spots", (present) => {
        firstId = nextId(present);
        return [...present, ...found.map((spot, index) => ({ id: firstId + index, ...spot }))];
      }));
    const warnings = [
      ...result.warnings ?? [],
      ...unfollowed.map((index) => `No line was found beside spot ${firstId + index}, so it is as you drew it.`),
      ...dust && found.length === wanted.length ? ["No dust was found."] : [],
    ];
    const listed = found.slice(0, LISTED).map(({ at, radius, source }, index) => ({
      spot: firstId + index,
      at,
      radius,
      source,
    }));
    const named = dust || spots.length > 0 ? { spots: listed } : { spot: firstId, source: found[0].source };
    return { ...result, ...named, ...(warnings.length > 0 && { warnings }) };
  },
});

const removeSpot = command({
  id: "spot.remove",
  title: "Remove a spot",
  description: "Take a healed or cloned spot or stroke away again. develop.get lists spots.",
  effect: "write",
  needs: ["developEngine"],
  targets: "photo",
  params: { spot: itemId },
  run: ({ photo, spot }, { develop }) =>
    develop(
      `Remove spot ${spot}`,
      [photo],
      ({ settings }) => editList(settings, "spots", (spots) => spots.toSpliced(indexOf(spots, spot, "spot"), 1)),
    ),
});

export const commands = [addSpot, removeSpot];
