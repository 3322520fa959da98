// The rows that a catalog has for each photo.
import type { DatabaseSync } from "node:sqlite";
import { z } from "zod";
import { optionalNumber, optionalText, text } from "./columns.ts";
import { hasTable } from "./open.ts";

const side = z.number().min(0).max(1e7).nullable().catch(null);

const imageRow = z.object({
  id: z.number(),
  uuid: text,
  masterUuid: optionalText,
  copyName: optionalText,
  folder: optionalNumber,
  fileName: text,
  /** `TIME:NAME:BYTES` */
  importHash: optionalText.catch(null),
  fileFormat: text,
  /** As stored, before any turn. */
  fileWidth: side,
  fileHeight: side,
  orientation: optionalText,
  captureTime: optionalText,
  /** Set once the user has corrected `captureTime`. */
  originalCaptureTime: optionalText,
  rating: optionalNumber,
  pick: optionalNumber,
  colorLabels: optionalText,
  /** A Lua table. */
  develop: z.unknown(),
  /** `default` until the photo is edited. */
  settingsID: optionalText,
  /** The metadata that has no column of its own. Its keywords, marks and settings are stale. */
  xmp: z.unknown(),
  caption: optionalText,
  copyright: optionalText,
  altTextAccessibility: optionalText.optional(),
  extDescrAccessibility: optionalText.optional(),
  hasGPS: optionalNumber,
  gpsLatitude: optionalNumber,
  gpsLongitude: optionalNumber,
  location: optionalText,
  city: optionalText,
  state: optionalText,
  country: optionalText,
});

export type ImageRow = z.output<typeof imageRow>;

/** What other tables say about photos, by the photo's id. */
export interface Links {
  keywords: Map<number, number[]>;
  collections: Map<number, number[]>;
  /** The keywords that name confirmed faces. */
  faces: Map<number, number[]>;
  snapshots: Map<number, number[]>;
  /** The uuid of the top photo of its stack. */
  stackTops: Map<number, string>;
}

const interned = (table: string, column: string): string =>
  `(SELECT value FROM AgInternedIptc${table} WHERE id_local = places.${column})`;

const IMAGES = `
  SELECT iptc.*, image.id_local AS id, image.id_global AS uuid, image.copyName,
    (SELECT id_global FROM Adobe_images WHERE id_local = image.masterImage) AS masterUuid,
    folder, baseName || iif(extension = '', '', '.' || extension) AS fileName, importHash,
    fileFormat, image.fileWidth, image.fileHeight, orientation, captureTime, originalCaptureTime,
    rating, pick, colorLabels, settings.text AS develop, settingsID, xmp, hasGPS, gpsLatitude, gpsLongitude,
    ${interned("Location", "locationRef")} AS location, ${interned("City", "cityRef")} AS city,
    ${interned("State", "stateRef")} AS state, ${interned("Country", "countryRef")} AS country
  FROM Adobe_images AS image
  CROSS JOIN AgLibraryFile AS file ON file.id_local = rootFile
  LEFT JOIN Adobe_imageDevelopSettings AS settings ON settings.image = image.id_local
  LEFT JOIN Adobe_AdditionalMetadata AS more ON more.image = image.id_local
  LEFT JOIN AgLibraryIPTC AS iptc ON iptc.image = image.id_local
  LEFT JOIN AgHarvestedExifMetadata AS exif ON exif.image = image.id_local
  LEFT JOIN AgHarvestedIptcMetadata AS places ON places.image = image.id_local`;

/** Masters, and then virtual copies. Some catalogs hold a photo's settings twice, and the first counts. */
export function* imageRows(db: DatabaseSync): Generator<ImageRow> {
  for (const which of ["IS NULL", "IS NOT NULL"]) {
    let last: unknown;
    for (const row of db.prepare(`${IMAGES} WHERE +image.masterImage ${which} ORDER BY image.id_local`).iterate()) {
      if (row.id !== last) yield imageRow.parse(row);
      last = row.id;
    }
  }
}

export function readLinks(db: DatabaseSync): Links {
  const lists = (sql: string): Map<number, number[]> => {
    const rows = db.prepare(`SELECT image, json_group_array(item) AS items FROM (${sql}) GROUP BY image`).all();
    return new Map(rows.map(({ image, items }) => [image as number, JSON.parse(items as string)]));
  };
  const faces =
    `SELECT image, tag AS item FROM AgLibraryKeywordFace JOIN AgLibraryFace AS shown ON shown.id_local = face
    WHERE userPick AND NOT coalesce(userReject, 0)`;
  const stacked = db.prepare(
    `SELECT image, first_value(id_global) OVER (PARTITION BY stack ORDER BY position) AS top
     FROM AgLibraryFolderStackImage JOIN Adobe_images ON Adobe_images.id_local = image`,
  ).all();
  return {
    keywords: lists("SELECT image, tag AS item FROM AgLibraryKeywordImage ORDER BY id_local"),
    collections: lists("SELECT image, collection AS item FROM AgLibraryCollectionImage"),
    // Faces came with Lightroom 6.
    faces: hasTable(db, "AgLibraryKeywordFace") ? lists(faces) : new Map(),
    snapshots: lists("SELECT image, id_local AS item FROM Adobe_libraryImageDevelopSnapshot ORDER BY id_local"),
    stackTops: new Map(stacked.map(({ image, top }) => [image as number, top as string])),
  };
}

/** What a catalog can hold and a library cannot, each with the query that counts it. */
const NOT_BROUGHT: [what: string, table: string, condition?: string][] = [
  ["develop history steps", "Adobe_libraryImageDevelopHistoryStep", "name NOT LIKE 'Import%'"],
  ["keyword synonyms", "AgLibraryKeywordSynonym"],
  ["published collections", "AgLibraryPublishedCollection", "NOT coalesce(systemOnly, 0)"],
  ["stacks inside collections", "AgLibraryCollectionStack"],
  ["face outlines (the names do come)", "AgLibraryFace"],
  ["plug-ins' metadata", "AgPhotoProperty"],
  ["plug-ins' searchable metadata", "AgSearchablePhotoProperty"],
  ["comments", "AgPhotoComment"],
  [
    "JPEGs that Lightroom hides behind their raws (import their folders)",
    "AgLibraryFile",
    "sidecarExtensions LIKE '%jp%g%'",
  ],
];

export function countNotBrought(db: DatabaseSync): [what: string, count: number][] {
  return NOT_BROUGHT.filter(([, table]) => hasTable(db, table)).map(([what, table, condition = "true"]) => {
    const { count } = db.prepare(`SELECT count(*) AS count FROM ${table} WHERE ${condition}`).get()!;
    return [what, count as number];
  });
}
