// Lightroom catalogs with the tables and columns that real ones have, for what the real samples lack.
import { Buffer } from "node:buffer";
import { DatabaseSync } from "node:sqlite";
import { deflateSync } from "node:zlib";

const TABLES = {
  Adobe_variablesTable: "name value",
  Adobe_images: `id_global masterImage copyName rootFile fileFormat fileWidth fileHeight orientation captureTime
    originalCaptureTime rating pick colorLabels`,
  AgLibraryFile: "folder baseName extension importHash sidecarExtensions",
  AgLibraryFolder: "rootFolder pathFromRoot",
  AgLibraryRootFolder: "absolutePath relativePathFromCatalog",
  Adobe_imageDevelopSettings: "image text settingsID",
  Adobe_AdditionalMetadata: "image xmp",
  AgLibraryIPTC: "image caption copyright",
  AgHarvestedExifMetadata: "image hasGPS gpsLatitude gpsLongitude",
  AgHarvestedIptcMetadata: "image locationRef cityRef stateRef countryRef",
  ...Object.fromEntries(["Location", "City", "State", "Country"].map((name) => [`AgInternedIptc${name}`, "value"])),
  AgLibraryKeyword: "parent name keywordType includeOnExport",
  AgLibraryKeywordImage: "image tag",
  AgLibraryCollection: "parent name creationId systemOnly",
  AgLibraryCollectionContent: "collection owningModule content",
  AgLibraryCollectionImage: "image collection",
  AgLibraryFolderStackImage: "image stack position",
  Adobe_libraryImageDevelopSnapshot: "image name text",
};

function compressed(text: string) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(Buffer.byteLength(text));
  return Buffer.concat([length, deflateSync(text)]);
}

/** A new catalog whose photos are in `root`. Dispose of it before it is read. */
export function makeCatalog(path: string, root: string, version = "1300025") {
  const db = new DatabaseSync(path);
  for (const [table, names] of Object.entries(TABLES)) {
    const columns = names.split(/\s+/);
    db.exec(
      `CREATE TABLE ${table} (id_local INTEGER PRIMARY KEY, ${
        columns.map((it) => it === "image" ? "image INTEGER" : it)
      })`,
    );
    if (columns.includes("image")) db.exec(`CREATE INDEX ${table}_image ON ${table} (image)`);
  }
  db.exec("BEGIN");
  const statements = new Map();
  const insert = (table: string, row: object) => {
    const sql = `INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => "?")})`;
    if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
    return Number(statements.get(sql).run(...Object.values(row)).lastInsertRowid);
  };
  insert("Adobe_variablesTable", { name: "Adobe_DBVersion", value: version });
  const rootFolder = insert("AgLibraryRootFolder", { absolutePath: root });
  const topKeyword = insert("AgLibraryKeyword", { includeOnExport: 1 });
  const folders = new Map();

  return {
    insert,
    keyword: (name: string, parent = topKeyword, includeOnExport = 1) =>
      insert("AgLibraryKeyword", { name, parent, includeOnExport }),
    /** With `rules`, a smart one. */
    collection(name: string, { parent = null, type = "collection", rules = "" } = {}) {
      const creationId = `com.adobe.ag.library.${rules ? "smart_collection" : type}`;
      const collection = insert("AgLibraryCollection", { name, parent, creationId, systemOnly: 0 });
      const content = { collection, owningModule: "ag.library.smart_collection", content: `s = { ${rules} }` };
      if (rules) insert("AgLibraryCollectionContent", content);
      return collection;
    },
    photo(file: string, { develop = "", xmp = "", keywords = [], collections = [], caption = null, ...columns } = {}) {
      const [, pathFromRoot = "", baseName, extension] = /^(.*\/)?(.*)\.(.*)$/.exec(file)!;
      if (!folders.has(pathFromRoot)) {
        folders.set(pathFromRoot, insert("AgLibraryFolder", { rootFolder, pathFromRoot }));
      }
      const rootFile = insert("AgLibraryFile", { folder: folders.get(pathFromRoot), baseName, extension });
      const usual = { fileFormat: extension.toUpperCase(), fileWidth: 48, fileHeight: 32, orientation: "AB" };
      const image = insert("Adobe_images", { id_global: `uuid-${rootFile}`, rootFile, ...usual, ...columns });
      insert("Adobe_imageDevelopSettings", { image, text: `s = { ProcessVersion = "15.4", ${develop} }` });
      insert("Adobe_AdditionalMetadata", { image, xmp: compressed(xmp) });
      insert("AgLibraryIPTC", { image, caption });
      for (const tag of keywords) insert("AgLibraryKeywordImage", { image, tag });
      for (const collection of collections) insert("AgLibraryCollectionImage", { image, collection });
      return image;
    },
    [Symbol.dispose]() {
      db.exec("COMMIT");
      db.close();
    },
  };
}

/** Changes a catalog, as work in Lightroom would. */
export function changeCatalog(path: string, sql: string) {
  const db = new DatabaseSync(path);
  db.exec(sql);
  db.close();
}
