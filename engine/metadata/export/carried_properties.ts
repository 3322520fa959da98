// Which of a photo's XMP properties a rendered picture carries. Namespaces that we do not know are kept: they are how
// agencies and asset managers label pictures.
import type { PropertyEntry } from "../xmp/packet.ts";

/** Namespaces, by a part of their URI, each with the names in it that are meant. Without names, all are. */
type Selection = [namespace: string, names?: RegExp][];

/** Who made the picture, how to credit and reach them, and on what terms it may be used. */
const RIGHTS: Selection = [
  ["purl.org/dc/elements/", /^(creator|rights)$/],
  ["ns.adobe.com/xap/1.0/rights/"],
  ["ns.adobe.com/photoshop/", /^(Credit|Source|AuthorsPosition|Headline|Instructions)$/],
  ["iptc.org/std/Iptc4xmpCore/", /^CreatorContactInfo$/],
  ["ns.useplus.org/"],
  ["creativecommons.org/ns"],
];

/** Adobe's develop settings and snapshots, and ours. */
const EDITS: Selection = [["ns.adobe.com/camera-raw"], ["urn:lighthand:"]];

const NO_LONGER_TRUE: Selection = [
  // Edits, which are in the pixels now.
  ...EDITS,
  ["darktable.sf.net"],
  ["ns.adobe.com/exif/1.0/aux/", /AlreadyApplied$|^LensDistortInfo$/],
  // The old file, and how its pixels were laid out.
  ["purl.org/dc/elements/", /^format$/],
  ["ns.adobe.com/tiff/", /^(?!Make$|Model$)/],
  [
    "ns.adobe.com/exif/",
    /^(Pixel.Dimension|ColorSpace|Subject(Area|Location)|CFAPattern|Gamma|MakerNote|NativeDigest)$/,
  ],
  ["ns.adobe.com/exif/", /^(ComponentsConfiguration|CompressedBitsPerPixel)$/],
  [
    "ns.adobe.com/photoshop/",
    /^(ColorMode|ICCProfile|SidecarForExtension|History|DocumentAncestors|TextLayers)$|Digest$/,
  ],
  ["ns.adobe.com/xap/1.0/mm/", /^(?!OriginalDocumentID$|PreservedFileName$)/],
  ["ns.adobe.com/xap/1.0/", /^Thumbnails$/],
  ["ns.adobe.com/xmp/note/"],
  // Gain maps, depth maps and videos that were stored with it.
  ["ns.adobe.com/hdr-"],
  ["ns.apple.com/HDRGainMap/"],
  ["ns.apple.com/pixeldatainfo/"],
  ["ns.google.com/photos/dd/"],
  ["ns.google.com/photos/1.0/camera/"],
  ["ns.google.com/photos/1.0/container/"],
  ["ns.google.com/photos/1.0/depthmap/"],
  ["ns.google.com/photos/1.0/image/"],
  ["ns.google.com/photos/1.0/audio/"],
  ["ns.google.com/photos/1.0/focus/"],
];

/** Photo managers' own notes: picks, face outlines, and second copies of keywords and captions that may be out of date. */
const WORKING_NOTES: Selection = [
  ["ns.adobe.com/xmp/1.0/DynamicMedia/", /^(pick|good)$/],
  ["ns.adobe.com/lightroom/", /^(weightedFlatSubject|private\w+)$/],
  ["ns.adobe.com/pdf/", /^Keywords$/],
  ["www.digikam.org/"],
  ["ns.acdsee.com/"],
  ["ns.camerabits.com/"],
  ["ns.iview-multimedia.com/", /^CatalogSets$/],
  ["ns.microsoft.com/photo/", /^(LastKeyword\w+|Rating|RegionInfo)$/],
  ["ns.microsoft.com/expressionmedia/", /^CatalogSets$/],
  ["www.metadataworkinggroup.com/schemas/"],
];

/** True only while the picture keeps its framing. */
const FRAMING: Selection = [["ns.google.com/photos/1.0/panorama/"], ["iptc.org/std/Iptc4xmpExt/", /^ImageRegion$/]];

/** Where a long text is a person's. Elsewhere it is an embedded picture or a program's state. */
const DESCRIPTIVE: Selection = [
  ["purl.org/dc/"],
  ["iptc.org/"],
  ["ns.adobe.com/lightroom/"],
  ["ns.adobe.com/photoshop/"],
  ...RIGHTS,
];
const MAX_OTHER_CHARACTERS = 8000;

function selects(selection: Selection, { namespace, name }: PropertyEntry): boolean {
  return selection.some(([part, names]) => namespace.includes(part) && (!names || names.test(name)));
}

export const isEdit = (property: PropertyEntry): boolean => selects(EDITS, property);
export const isAboutRights = (property: PropertyEntry): boolean => selects(RIGHTS, property);

/** Whether a property holds for a picture rendered from the photo. `reframed` says that it was cropped or turned. */
export function holdsForRendering(property: PropertyEntry, reframed: boolean): boolean {
  if ([NO_LONGER_TRUE, WORKING_NOTES, reframed ? FRAMING : []].some((it) => selects(it, property))) return false;
  return selects(DESCRIPTIVE, property) || JSON.stringify(property.value()).length <= MAX_OTHER_CHARACTERS;
}
