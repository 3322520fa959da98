import { z } from "zod";
import { findSpotSource } from "../auto/spot_source.ts";
import type { WriteResult } from "../catalog/write_result.ts";
import {
  adjustmentsSchema,
  type Mask,
  maskSchema,
  MAX_MASKS,
  MAX_SPOTS,
  type Spot,
  spotSchema,
} from "../develop/masks.ts";
import { command } from "../runtime/command.ts";
import type { Writes } from "../runtime/context.ts";
import { originalOf } from "./picture.ts";

const POSITIONS = "Positions are 0 to 1 in the upright, uncropped photo, which render_preview shows with settings " +
  '{"crop":null,"geometry":null}.';
const LIMITS = { masks: MAX_MASKS, spots: MAX_SPOTS };
/** The long edge of the picture in which a spot's source is looked for. */
const SEARCHED_SIZE = 1024;
const itemId = z.int().min(1);

type Lists = { masks: Mask; spots: Spot };

/** Changes a photo's list of masks or of spots, as one step. */
function change<Key extends keyof Lists>(
  { develop }: Writes,
  label: string,
  photo: number,
  key: Key,
  edit: (items: Lists[Key][]) => Lists[Key][],
): Promise<WriteResult> {
  return develop(label, [photo], ({ settings }) => {
    const items = edit((settings[key] ?? []) as Lists[Key][]);
    if (items.length > LIMITS[key]) throw new Error(`A photo can have ${LIMITS[key]} ${key}. Remove one first.`);
    return { [key]: items as Mask[] };
  });
}

const nextId = (items: { id: number }[]): number => Math.max(0, ...items.map(({ id }) => id)) + 1;

function indexOf(items: { id: number }[], wanted: number, noun: string): number {
  const index = items.findIndex(({ id }) => id === wanted);
  if (index >= 0) return index;
  throw new Error(`This photo has no ${noun} ${wanted}. It has: ${items.map(({ id }) => id).join(", ") || "none"}.`);
}

const addMask = command({
  id: "mask.add",
  title: "Add a mask",
  description: `Adjust part of a photo, chosen by gradients, brush strokes, brightness or colour. ${POSITIONS} ` +
    'A darker sky: shapes [{"kind":"linear","from":[0.5,0.1],"to":[0.5,0.5]}], adjust {"exposure":-0.7}.',
  effect: "write",
  accumulates: true,
  targets: "photo",
  params: { ...maskSchema.omit({ id: true }).shape },
  async run({ photo, name, shapes, invert, adjust }, context) {
    let mask = 0;
    const result = await change(context, "Add a mask", photo, "masks", (masks) => [
      ...masks,
      { id: mask = nextId(masks), ...(name && { name }), shapes, ...(invert && { invert }), adjust },
    ]);
    return { ...result, mask };
  },
});

const updateMask = command({
  id: "mask.update",
  title: "Change a mask",
  description:
    "Change a mask. shapes replaces its shapes; adjust is merged into its adjustments. develop.get lists masks.",
  effect: "write",
  targets: "photo",
  params: {
    mask: itemId,
    ...maskSchema.pick({ name: true, shapes: true, invert: true }).partial().shape,
    adjust: adjustmentsSchema.optional(),
  },
  run({ photo, mask, name, shapes, invert, adjust }, context) {
    const given = Object.entries({ name, shapes, invert, adjust }).filter(([, value]) => value !== undefined);
    if (given.length === 0) throw new Error("Give at least one of name, shapes, invert and adjust.");
    return change(context, `Change mask ${mask}`, photo, "masks", (masks) => {
      const index = indexOf(masks, mask, "mask");
      return masks.with(index, {
        ...masks[index],
        ...Object.fromEntries(given),
        adjust: { ...masks[index].adjust, ...adjust },
      });
    });
  },
});

const removeMask = command({
  id: "mask.remove",
  title: "Remove a mask",
  description: "Remove a mask and its adjustments.",
  effect: "write",
  targets: "photo",
  params: { mask: itemId },
  run: ({ photo, mask }, context) =>
    change(context, `Remove mask ${mask}`, photo, "masks", (masks) => masks.toSpliced(indexOf(masks, mask, "mask"), 1)),
});

const addSpot = command({
  id: "spot.add",
  title: "Remove a blemish",
  description: "Retouch dust or a blemish: cover the round spot at [x,y] with pixels from elsewhere. heal blends " +
    `them in; clone copies them. ${POSITIONS}`,
  effect: "write",
  needs: ["developEngine"],
  accumulates: true,
  targets: "photo",
  params: {
    ...spotSchema.pick({ at: true, feather: true, opacity: true }).shape,
    radius: spotSchema.shape.radius.default(0.015).describe("A share of the long edge"),
    mode: spotSchema.shape.mode.default("heal"),
    source: spotSchema.shape.source.optional().describe("Default: the best place nearby"),
  },
  async run({ photo, at, radius, mode, feather, opacity, source: given }, context) {
    const choose = async (): Promise<number[]> => {
      const { path, settings } = await originalOf(context.catalog.developEngine, photo);
      const { rotation = 0, mirrored = false, spots = [] } = settings;
      const uncropped = await context.darkroom.sample({ path, settings: { rotation, mirrored, spots } }, {
        size: SEARCHED_SIZE,
      });
      return findSpotSource(uncropped, at, radius);
    };
    const source = given ?? await choose();
    const softness = { ...(feather !== undefined && { feather }), ...(opacity !== undefined && { opacity }) };
    let spot = 0;
    const result = await change(context, "Add a spot", photo, "spots", (spots) => [
      ...spots,
      { id: spot = nextId(spots), mode, at, source, radius, ...softness },
    ]);
    return { ...result, spot, source };
  },
});

const removeSpot = command({
  id: "spot.remove",
  title: "Remove a spot",
  description: "Take a healed or cloned spot away again. develop.get lists spots.",
  effect: "write",
  needs: ["developEngine"],
  targets: "photo",
  params: { spot: itemId },
  run: ({ photo, spot }, context) =>
    change(context, `Remove spot ${spot}`, photo, "spots", (spots) => spots.toSpliced(indexOf(spots, spot, "spot"), 1)),
});

export const commands = [addMask, updateMask, removeMask, addSpot, removeSpot];
