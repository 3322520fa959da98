import { z } from "zod";
import { centredFrame, cropFurther, developedSize } from "../../engine/develop/crop.ts";
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { contentShapes, type Mattes } from "../../engine/develop/mattes.ts";
import type { Picture } from "../../engine/develop/picture.ts";
import type { Rect } from "../../engine/develop/setting_values.ts";
import { checkOutput, outputParams, shapeFor, SIZE_OPTIONS } from "../../engine/develop/output_options.ts";
import { formatOfPath } from "../../engine/files/export/extensions.ts";
import { sizeWarnings } from "../../engine/files/export/size_warnings.ts";
import { CONFLICTS } from "../../engine/files/conflict.ts";
import { lighthandHome, userPath } from "../../engine/home.ts";
import { parseArguments } from "../../engine/runtime/arguments.ts";
import { renderPlaces } from "./render_places.ts";
import { chooseSettings, pairOf, type SettingsChoice } from "./render_settings.ts";
import { UsageError } from "./usage.ts";

interface RenderOptions extends SettingsChoice {
  output: string;
  size?: string;
  opt: string[];
}

const optionsSchema = z.strictObject({ ...outputParams, conflict: z.enum(CONFLICTS).optional() });
/** `lighthand render`: develops one photo into one file, with no library. */
export async function render(input: string, choice: RenderOptions): Promise<number> {
  const [source, target] = [userPath(input), userPath(choice.output)];
  const { conflict, watermark, ...asked } = exportOptions(choice);
  const options = checkOutput({
    ...asked,
    format: formatOfPath(target, asked.format, source),
    watermark: watermark?.image ? { ...watermark, image: userPath(watermark.image) } : watermark,
  });
  const places = renderPlaces(source, target, options, conflict);

  const darkroom = new Darkroom({ home: lighthandHome() });
  try {
    // The workers start while this thread loads the XMP reader.
    if (options.format !== "original" && options.format !== "dng") darkroom.warmUp();
    const [{ readPhotoFile }, { FolderNames }, { produceFile }] = await Promise.all([
      import("../../engine/files/photo_file.ts"),
      import("../../engine/files/folder_names.ts"),
      import("../../engine/files/export/produce_file.ts"),
    ]);
    const file = await readPhotoFile(source, new FolderNames());
    if (file.info.fileType === "video") throw new Error(`${source} is a video, which cannot be developed.`);
    if (file.faults.length > 0) throw new Error(`${file.faults.join(" ")} Repair it, or move it away.`);
    const { settings, warnings } = await chooseSettings(file, choice);
    for (const warning of [...file.warnings, ...warnings]) console.error(`lighthand: ${warning}`);

    const place = await places.choose(target, options.format === "original" ? "short" : undefined);
    const developed = developedSize(file.info, settings);
    const shape = shapeFor(developed, options);
    const frame = shape && await aroundSubject(darkroom, { path: source, settings }, centredFrame(developed, shape));
    const framed = frame ? cropFurther(file.info, settings, frame) : settings;
    const mattes = place && await mattesFor(darkroom, { path: source, settings }, options.format);
    const made = place && await produceFile(darkroom, file, { ...file.metadata, settings: framed }, options, mattes);
    const written = made && await places.write(place, made.content, made.xmp);
    if (!written) {
      console.error(`lighthand: ${target} already exists, and was left as it is.`);
      return 0;
    }
    const { width, height } = made;
    const remarks = [...made.warnings ?? [], ...sizeWarnings([made], asked.print ? options : asked)];
    for (const warning of remarks) console.error(`lighthand: ${warning}`);
    console.log(JSON.stringify({ ...written, width, height, bytes: Deno.statSync(written.path).size }));
    return 0;
  } finally {
    darkroom.close();
  }
}

function exportOptions({ opt, size }: RenderOptions): z.output<typeof optionsSchema> {
  const given: Record<string, unknown> = {};
  for (const [key, value] of opt.map((pair) => pairOf("--opt", pair))) {
    const [name, field] = key.split(".");
    given[name] = field ? { ...given[name] as object, [field]: value } : value;
  }
  const sized = SIZE_OPTIONS.find((name) => name in given);
  if (size !== undefined && !/^\d+$/.test(size)) {
    throw new UsageError(`--size must be a whole number of pixels, but is "${size}".`);
  }
  if (size !== undefined && sized) throw new UsageError(`Give one size, not --size with --opt ${sized}.`);
  return parseArguments("--opt", optionsSchema, sized ? given : { ...given, longEdge: Number(size ?? 0) });
}

async function aroundSubject(darkroom: Darkroom, picture: Picture, centred: Rect): Promise<Rect> {
  const { findAttention, leavesChoice, placeFrame } = await import("../../engine/auto/framing.ts");
  if (!leavesChoice(centred)) return centred;
  const { visionAt } = await import("../../engine/vision/vision.ts");
  return placeFrame(centred, await findAttention(darkroom, visionAt(lighthandHome()), picture)).rect;
}

/** Without a library nothing is kept, so masks by content are found at each run. */
async function mattesFor(darkroom: Darkroom, picture: Picture, format: string): Promise<Mattes> {
  const mattes: Mattes = {};
  const sought = format === "original" || format === "dng" ? [] : contentShapes(picture.settings);
  const downloading = { signal: new AbortController().signal, expect(): void {}, advance(): void {}, isOptional: true };
  for (const { key, shape, mask } of sought) {
    try {
      if (shape.name) throw new Error("Only a library knows people by name.");
      const [{ findMatte }, { visionAt }] = await Promise.all([
        import("../../engine/auto/find_mattes.ts"),
        import("../../engine/vision/vision.ts"),
      ]);
      mattes[key] ??= await findMatte(darkroom, visionAt(lighthandHome()), picture, shape, downloading);
    } catch (error) {
      console.error(`lighthand: Mask ${mask.id} is left out. ${(error as Error).message}`);
    }
  }
  return mattes;
}
