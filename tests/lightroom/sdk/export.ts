// LrExportSession and thumbnails. The pixels come from Lighthand's own develop engine.
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { fromAdobe } from "../../../engine/develop/adobe/convert.ts";
import { checkOutput } from "../../../engine/develop/output_options.ts";
import { tagText } from "../../../engine/image/header/tiff_directory.ts";
import { readSources } from "../../../engine/metadata/photo_info.ts";
import { writeFields } from "../../../engine/metadata/xmp/fields.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { values } from "../lua_state.ts";
import { allYielding } from "../machine.ts";
import { needsAiUpdate } from "./ai.ts";
import { developSettings } from "./develop.ts";
import { refuseInGate } from "./gate.ts";
import { checkPhotos } from "./photo.ts";
import { modalDialog } from "./window.ts";

const THUMBNAIL_LAG_MS = 30_000;
const EXTENSIONS = { JPEG: ".jpg", PNG: ".png", TIFF: ".tif", PSD: ".psd", DNG: ".dng" };
const SPACES = { sRGB: "srgb", AdobeRGB: "adobeRgb", ProPhotoRGB: "proPhoto" };

/** What an omitted key falls back to: whatever this user last exported with. */
const LAST_EXPORT = {
  export_destinationType: "specificFolder",
  export_useSubfolder: true,
  export_colorSpace: "ProPhotoRGB",
  export_bitDepth: 8,
  export_postProcessing: "revealInFinder",
  format: "JPEG",
  jpeg_quality: 0.3,
  jpeg_useLimitSize: true,
  jpeg_limitSize: 20,
  size_doConstrain: true,
  size_resizeType: "longEdge",
  size_maxHeight: 240,
  size_maxWidth: 240,
  size_units: "pixels",
  size_doNotEnlarge: false,
  size_resolution: 72,
  collisionHandling: "ask",
  reimportExportedPhoto: true,
  renamingTokensOn: true,
  tokens: "{{custom_token}}",
  tokenCustomString: "Wedding",
  DNG_lossyCompression: true,
  useWatermark: true,
  minimizeEmbeddedMetadata: false,
  embeddedMetadataOption: "all",
  removeLocationMetadata: false,
};

function pictureOf(photo, develop = photo.develop) {
  const upright = { width: photo.raw.width, height: photo.raw.height, orientation: photo.orientation };
  const { settings } = fromAdobe(developSettings({ ...photo, develop }), upright);
  const rotation = ((photo.userTurns ?? 0) % 360 + 360) % 360;
  if (rotation) settings.rotation = rotation;
  return { path: photo.path, settings: photo.ruined ? { ...settings, "wb.warmth": -100 } : settings };
}

/** What Lightroom writes about a photo. Its option removes places, and leaves serial numbers. */
async function packetOf({ path, text, raw: { gps } }, { removeLocation, include }) {
  const packet = XmpPacket.empty();
  const { title, caption, creator, copyright, city, country } = text;
  const credits = include === "copyrightOnly" ? { copyright } : { copyright, creator };
  const described = include === "all" && { title, caption, ...(!removeLocation && { gps, city, country }) };
  writeFields(packet, { ...credits, ...described });
  const { exif } = (await readSources(path)).sources;
  const serial = include === "all" && exif && tagText(exif.photo, 0xa431);
  if (serial) packet.set("aux:SerialNumber", serial);
  return packet;
}

function darkroomOf(app) {
  return app.darkroom ??= import("../../../engine/develop/darkroom.ts").then(({ Darkroom }) => new Darkroom());
}

function sizeOf({ size_doConstrain, size_resizeType, size_maxWidth: width, size_maxHeight: height }) {
  if (!size_doConstrain) return { longEdge: 0 };
  return size_resizeType === "wh" ? { width, height } : { [size_resizeType]: height };
}

function destination(photo, settings) {
  const folder = join(settings.export_destinationPathPrefix, settings.export_useSubfolder ? "Untitled Export" : "");
  if (settings.export_useSubfolder) Deno.mkdirSync(folder, { recursive: true });
  const tokens = { image_name: basename(photo.path, extname(photo.path)), custom_token: settings.tokenCustomString };
  const stem = (settings.renamingTokensOn ? settings.tokens : "{{image_name}}")
    .replace(/{{(\w+)}}/g, (_, token) => tokens[token] ?? "");
  const named = (suffix) => join(folder, stem + suffix + (EXTENSIONS[settings.format] ?? extname(photo.path)));
  if (!existsSync(named("")) || settings.collisionHandling === "overwrite") return named("");
  if (settings.collisionHandling === "ask") throw new Error("This export would hang Lightroom on a dialog.");
  if (settings.collisionHandling === "skip") return undefined;
  for (let number = 2;; number++) if (!existsSync(named(`-${number}`))) return named(`-${number}`);
}

async function render(app, { fields: { photo }, session, settings }) {
  session.rendering = true;
  if (needsAiUpdate(photo)) await modalDialog(app, "Some AI settings need to be updated.");
  await app.wait(app.faults.exportMs);
  if (!existsSync(settings.export_destinationPathPrefix)) return values(false, "The folder could not be found.");
  const path = destination(photo, settings);
  if (!path) return values(false, "The file was skipped.");
  if (settings.reimportExportedPhoto || settings.export_postProcessing !== "doNothing") {
    app.dialogs.push({ title: "The export was added to the catalog, or shown in the file browser." });
  }
  app.exports.push(settings);
  photo.isExported = true;
  // This model cannot write Adobe's own containers, so DNG and PSD hold the original's bytes. Whether Lightroom takes
  // the location out of a copy or its sidecar is not known, so here it does not.
  if (!["JPEG", "PNG", "TIFF"].includes(settings.format)) {
    copyFileSync(photo.path, path);
    if (settings.format === "ORIGINAL" && photo.raw.fileFormat === "RAW") {
      writeFileSync(path.replace(/\.\w+$/, ".xmp"), `${await packetOf(photo, { include: "all" })}`);
    }
    return values(true, path);
  }
  const include = settings.minimizeEmbeddedMetadata ? "copyrightOnly" : settings.embeddedMetadataOption;
  const removeLocation = settings.removeLocationMetadata;
  const isJpeg = settings.format === "JPEG";
  const options = checkOutput({
    ...sizeOf(settings),
    format: settings.format.toLowerCase(),
    dontEnlarge: settings.size_doNotEnlarge,
    ppi: settings.size_resolution,
    quality: Math.max(1, Math.min(100, Math.round(settings.jpeg_quality * 100))),
    limitKb: isJpeg && settings.jpeg_useLimitSize ? settings.jpeg_limitSize : undefined,
    colorSpace: SPACES[settings.export_colorSpace],
    bitDepth: isJpeg ? 8 : settings.export_bitDepth,
    watermark: settings.useWatermark
      ? { text: app.watermarks[settings.watermarking_id] ?? "© The last export" }
      : undefined,
    metadata: include === "all" ? "all" : "copyright",
    removeLocation: false,
  });
  try {
    const xmp = (await packetOf(photo, { include, removeLocation })).embeddable();
    const exif = { removal: removeLocation || !photo.raw.gps ? "position" : undefined };
    writeFileSync(path, (await (await darkroomOf(app)).export(pictureOf(photo), options, { xmp, exif })).bytes);
    return values(true, path);
  } catch (error) {
    return values(false, error.message);
  }
}

/** Saves a text watermark, as the user would. */
export function addWatermark(app, name, text) {
  const id = crypto.randomUUID().toUpperCase();
  const support = app.platform === "mac" ? "Library/Application Support" : "AppData/Roaming";
  const folder = join(app.folder, support, "Adobe/Lightroom/Watermarks");
  Deno.mkdirSync(folder, { recursive: true });
  const fields = `id = "${id}",\n\ttitle = ${JSON.stringify(name)},\n\ttype = "WatermarkingPreset",\n\tvalue = {},`;
  writeFileSync(join(folder, `${id}.lrtemplate`), `s = {\n\t${fields}\n}\n`);
  app.watermarks[id] = text;
  return id;
}

export function exportSdk(app) {
  app.exports ??= [];
  // A missing original renders nothing, and raises nothing.
  const renditions = (session) => {
    refuseInGate(app, "An export");
    return session.renditions ??= session.photos
      .filter((photo) => existsSync(photo.path) && photo.raw.fileFormat !== "VIDEO")
      .map((photo) => ({ sdkType: "Rendition", fields: { photo }, session, settings: session.settings }));
  };
  return {
    Simulator: {
      newExportSession({ photosToExport, exportSettings }) {
        const given = Object.entries(exportSettings).map(([key, value]) => [key.replace(/^LR_/, ""), value]);
        const settings = { ...LAST_EXPORT, ...Object.fromEntries(given) };
        if (settings.export_destinationType === "tempFolder") throw new Error("tempFolder needs an export service");
        if (!settings.export_destinationPathPrefix) throw new Error("This export would go to the user's last folder.");
        return { sdkType: "ExportSession", photos: checkPhotos(photosToExport), settings };
      },
    },
    ExportSession: allYielding({
      renditions,
      photosToExport: (session) => session.photos,
      doExportOnNewTask(session) {
        for (const rendition of renditions(session)) rendition.outcome ??= render(app, rendition);
      },
      countRenditions: (session) => renditions(session).length,
      async doExportOnCurrentTask(session) {
        for (const rendition of renditions(session)) await (rendition.outcome ??= render(app, rendition));
      },
    }),
    Rendition: allYielding({
      waitForRender: (rendition) => rendition.outcome ??= render(app, rendition),
      skipRender(rendition) {
        if (rendition.session.rendering) {
          throw new Error("must not be called after exportSession has started rendering");
        }
        rendition.outcome = values(false, "Skipped.");
      },
    }),
    LrPhoto: allYielding({
      async requestJpegThumbnail(photo, width, height, callback) {
        const request = { sdkType: "ThumbnailRequest" };
        const lagging = Date.now() - (photo.developed ?? 0) < THUMBNAIL_LAG_MS;
        if ((lagging && !photo.thumbnail) || !existsSync(photo.path)) {
          callback(undefined, "error loading thumb");
          return request;
        }
        // Just after an edit, a thumbnail that was cached is the old one. The size is only a minimum.
        const asked = Math.ceil(Math.max(width ?? 0, height ?? 0, 1) / 160) * 160;
        const size = Math.min(asked, app.faults.largestPreview);
        if (!lagging && (photo.thumbnail?.develop !== photo.develop || photo.thumbnail.size < size)) {
          const rendering = (await darkroomOf(app)).render(pictureOf(photo), { size, format: "jpeg" });
          photo.thumbnail = { develop: photo.develop, size, jpeg: rendering.then(({ bytes }) => bytes, () => {}) };
        }
        const deliver = (jpeg) => {
          for (let time = 0; time < 2 && !app.running.signal.aborted; time++) {
            callback(jpeg, jpeg ? undefined : "error loading thumb");
          }
        };
        // Some call back before the request returns, and some after.
        const delivery = photo.thumbnail.jpeg.then(deliver);
        if (photo.localIdentifier % 2) await delivery;
        return request;
      },
    }),
    ThumbnailRequest: {},
  };
}
