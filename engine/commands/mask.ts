import { adjustmentsSchema, maskSchema, masksOf } from "../develop/masks.ts";
import { command } from "../runtime/command.ts";
import { editList, indexOf, itemId, nextId, POSITIONS } from "./local_edits.ts";

const addMask = command({
  id: "mask.add",
  title: "Add a mask",
  description:
    "Adjust or blur part of each photo: its sky, subject, background, people (person, with part face for faces), an object in a box or " +
    'under points, gradients, brush strokes, brightness or colour. A darker sky: shapes [{"kind":"sky"}], adjust ' +
    '{"exposure":-0.7}. To blur behind someone on the ground, intersect background with a linear gradient. ' +
    "In a library it answers the share that it covers, and render_preview with overlay shows it. " +
    `Masks by content take seconds a photo, and download up to 412 MB at first use. ${POSITIONS}`,
  effect: "write",
  online: true,
  accumulates: true,
  targets: "photoOrSeveral",
  params: maskSchema.omit({ id: true }).shape,
  async run({ photos, name, shapes, invert, adjust }, context) {
    const { MEASURED_PHOTOS, tryShapes } = await import("./handlers/try_shapes.ts");
    const trials = await tryShapes(context, photos, shapes, invert);
    const ids = new Map<number, number>();
    const result = await context.develop("Add a mask", photos, ({ id: photo, settings }) => {
      const reason = trials.get(photo)?.reason;
      if (reason) return { id: photo, reason };
      return editList(settings, "masks", (masks) => {
        ids.set(photo, nextId(masks));
        return [...masks, { id: nextId(masks), ...(name && { name }), shapes, ...(invert && { invert }), adjust }];
      });
    });
    for (const { id } of result.skipped ?? []) ids.delete(id);
    const added = [...ids].slice(0, MEASURED_PHOTOS).map(([id, mask]) => ({
      id,
      mask,
      coverage: trials.get(id)?.coverage,
    }));
    const [only] = photos.length === 1 ? added : [];
    return { ...result, mask: only?.mask, coverage: only?.coverage, masks: photos.length > 1 ? added : undefined };
  },
});

const updateMask = command({
  id: "mask.update",
  title: "Change a mask",
  description:
    "Change a mask. shapes replaces its shapes; adjust is merged into its adjustments. develop.get lists masks.",
  effect: "write",
  online: true,
  targets: "photo",
  params: {
    mask: itemId,
    ...maskSchema.pick({ name: true, shapes: true, invert: true }).partial().shape,
    adjust: adjustmentsSchema.optional(),
  },
  async run({ photo, mask, name, shapes, invert, adjust }, context) {
    const given = Object.entries({ name, shapes, invert, adjust }).filter(([, value]) => value !== undefined);
    if (given.length === 0) throw new Error("Give at least one of name, shapes, invert and adjust.");
    const [{ settings }] = await context.catalog.developStates([photo]);
    const present = masksOf(settings);
    const wasInverted = present[indexOf(present, mask, "mask")].invert;
    const { tryShapes } = await import("./handlers/try_shapes.ts");
    const trials = shapes && await tryShapes(context, [photo], shapes, invert ?? wasInverted);
    const result = await context.develop(
      `Change mask ${mask}`,
      [photo],
      ({ settings }) =>
        editList(settings, "masks", (masks) => {
          const index = indexOf(masks, mask, "mask");
          const merged = { ...masks[index].adjust, ...adjust };
          return masks.with(index, { ...masks[index], ...Object.fromEntries(given), adjust: merged });
        }),
    );
    return { ...result, coverage: trials?.get(photo)?.coverage };
  },
});

const removeMask = command({
  id: "mask.remove",
  title: "Remove a mask",
  description: "Remove a mask and its adjustments.",
  effect: "write",
  targets: "photo",
  params: { mask: itemId },
  run: ({ photo, mask }, { develop }) =>
    develop(
      `Remove mask ${mask}`,
      [photo],
      ({ settings }) => editList(settings, "masks", (masks) => masks.toSpliced(indexOf(masks, mask, "mask"), 1)),
    ),
});

export const commands = [addMask, updateMask, removeMask];
