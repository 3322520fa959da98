import { type OutputOptions, outputSize } from "../../engine/develop/output_options.ts";
import type { Size } from "../../engine/image/orientation.ts";

const FORMATS: Record<string, string | undefined> = {
  jpeg: "JPEG",
  png: "PNG",
  tiff: "TIFF",
  dng: "DNG",
  original: "ORIGINAL",
};
const SPACES: Record<string, string | undefined> = { srgb: "sRGB", adobeRgb: "AdobeRGB", proPhoto: "ProPhotoRGB" };

/** Whether Lightroom's export can be told to do all of this. */
export function canLightroomExport({ format, colorSpace, watermark, metadata }: OutputOptions): boolean {
  const hasOurWatermark = watermark && !watermark.preset;
  return Boolean(FORMATS[format] && SPACES[colorSpace] && !hasOurWatermark && metadata !== "none");
}

/** Every key is set, because one that is left out may come from the user's last export. */
export function exportSettings(options: OutputOptions, developed: Size, watermarkId?: string): Record<string, unknown> {
  const { format, limitKb, sharpen, metadata } = options;
  const resized = format !== "dng" && format !== "original" && options.longEdge !== 0;
  const size = resized && !options.longEdge ? outputSize(developed, options) : undefined;
  const longEdge = size ? Math.max(size.width, size.height) : options.longEdge ?? 0;
  const settings = {
    export_destinationType: "specificFolder",
    export_useSubfolder: false,
    export_postProcessing: "doNothing",
    export_colorSpace: SPACES[options.colorSpace],
    export_bitDepth: options.bitDepth,
    format: FORMATS[format],
    jpeg_quality: options.quality / 100,
    jpeg_useLimitSize: limitKb !== undefined,
    jpeg_limitSize: limitKb ?? 100,
    tiff_compressionMethod: "compressionMethod_ZIP",
    export_bitDepthOthers: options.bitDepth,
    enableHDRDisplay: false,
    DNG_conversionMethod: "preserveRAW",
    DNG_lossyCompression: false,
    DNG_embedRAW: false,
    size_doConstrain: resized,
    size_resizeType: "longEdge",
    size_maxWidth: longEdge,
    size_maxHeight: longEdge,
    size_units: "pixels",
    size_doNotEnlarge: options.dontEnlarge,
    size_resolution: options.ppi,
    size_resolutionUnits: "inch",
    // The default, "ask", would wait on a dialog.
    collisionHandling: "rename",
    reimportExportedPhoto: false,
    renamingTokensOn: false,
    tokens: "{{image_name}}",
    extensionCase: "lowercase",
    outputSharpeningOn: sharpen !== "none",
    outputSharpeningMedia: sharpen === "none" ? "screen" : sharpen,
    outputSharpeningLevel: 2,
    useWatermark: watermarkId !== undefined,
    watermarking_id: watermarkId,
    // This older key means the copyright alone, without the creator and their contact.
    minimizeEmbeddedMetadata: false,
    embeddedMetadataOption: metadata === "all" ? "all" : "copyrightAndContactOnly",
    removeLocationMetadata: options.removeLocation,
    removeFaceMetadata: metadata !== "all",
    metadata_keywordOptions: "lightroomHierarchical",
    // These can be published to Adobe's cloud.
    contentCredentials_include_status: "exclude",
    includeVideoFiles: false,
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [`LR_${key}`, value]));
}
