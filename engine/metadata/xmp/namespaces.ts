export const NAMESPACES = {
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  xmp: "http://ns.adobe.com/xap/1.0/",
  xmpRights: "http://ns.adobe.com/xap/1.0/rights/",
  xmpDM: "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
  dc: "http://purl.org/dc/elements/1.1/",
  crs: "http://ns.adobe.com/camera-raw-settings/1.0/",
  lr: "http://ns.adobe.com/lightroom/1.0/",
  photoshop: "http://ns.adobe.com/photoshop/1.0/",
  exif: "http://ns.adobe.com/exif/1.0/",
  tiff: "http://ns.adobe.com/tiff/1.0/",
  exifEX: "http://cipa.jp/exif/1.0/",
  aux: "http://ns.adobe.com/exif/1.0/aux/",
  Iptc4xmpCore: "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
  Iptc4xmpExt: "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
  "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
  MicrosoftPhoto: "http://ns.microsoft.com/photo/1.0/",
  MP: "http://ns.microsoft.com/photo/1.2/",
  mediapro: "http://ns.iview-multimedia.com/mediapro/1.0/",
  darktable: "http://darktable.sf.net/",
  digiKam: "http://www.digikam.org/ns/1.0/",
  lighthand: "urn:lighthand:xmp:1.0/",
};
export const RDF = NAMESPACES.rdf;
export const XML = "http://www.w3.org/XML/1998/namespace";
export const XMLNS = "http://www.w3.org/2000/xmlns/";

export type Prefix = keyof typeof NAMESPACES;
/** A property under its usual prefix, whatever prefix the packet gives its namespace. */
export type Property = `${Prefix}:${string}`;
