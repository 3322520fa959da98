// LrPathUtils and LrFileUtils, on the real disk.
import fs from "node:fs";
import path from "node:path";
import { values } from "../lua_state.ts";
import { cocoaTime } from "./text.ts";

const stat = (file) => fs.statSync(file, { throwIfNoEntry: false });
const withoutExtension = (file) => file.slice(0, file.length - path.extname(file).length);

/** File calls report a failure in their return values. */
const reporting = (failure, fn) => (...args) => {
  try {
    return fn(...args) ?? true;
  } catch (error) {
    return values(failure, error.message);
  }
};

const entries = (recursive, filesOnly) => (folder) =>
  !stat(folder) ? [] : fs.readdirSync(folder, { recursive }).map((name) => path.join(folder, name))
    .filter((file) => !filesOnly || stat(file).isFile());

const toFreePlace = (fn) =>
  reporting(false, (from, to) => {
    if (stat(to)) throw new Error("The destination exists.");
    fn(from, to);
  });

export function fileSdk(app) {
  const support = app.platform === "mac" ? "Library/Application Support" : "AppData/Roaming";
  const standard = {
    home: "",
    temp: "Temp",
    desktop: "Desktop",
    pictures: "Pictures",
    documents: "Documents",
    appData: `${support}/Adobe/Lightroom`,
    appPrefs: `${support}/Adobe/Lightroom/Preferences`,
  };
  return {
    LrPathUtils: {
      child: (folder, name) => path.join(folder, name),
      parent: (file) => path.dirname(file) === file ? undefined : path.dirname(file),
      leafName: (file) => path.basename(file),
      extension: (file) => path.extname(file).slice(1),
      addExtension: (file, extension) => `${file}.${extension}`,
      removeExtension: withoutExtension,
      replaceExtension: (file, extension) => `${withoutExtension(file)}.${extension}`,
      isRelative: (file) => !path.isAbsolute(file),
      makeAbsolute: (file, base) => path.resolve(base, file),
      makeRelative: (file, base) => path.relative(base, file),
      isAbsolute: (file) => path.isAbsolute(file),
      standardizePath: (file) => path.resolve(file.replace(/^~/, app.folder)),
      getStandardFilePath(name) {
        if (!(name in standard)) throw new Error(`Unknown standard path: ${name}`);
        const folder = path.join(app.folder, standard[name]);
        fs.mkdirSync(folder, { recursive: true });
        return folder;
      },
    },
    LrFileUtils: {
      exists: (file) => stat(file) ? (stat(file).isDirectory() ? "directory" : "file") : false,
      readFile: (file) => fs.readFileSync(file),
      createAllDirectories: reporting(false, (folder) => void fs.mkdirSync(folder, { recursive: true })),
      createDirectory: reporting(false, (folder) => void fs.mkdirSync(folder)),
      isReadable: (file) => Boolean(stat(file)),
      isWritable: (file) => Boolean(stat(file)?.mode & 0o200),
      isEmptyDirectory: (folder) => Boolean(stat(folder)?.isDirectory()) && fs.readdirSync(folder).length === 0,
      chooseUniqueFileName(file) {
        let free = file;
        for (let number = 2; stat(free); number++) free = `${withoutExtension(file)}-${number}${path.extname(file)}`;
        return free;
      },
      delete: reporting(false, (file) => fs.rmSync(file, { recursive: true })),
      copy: toFreePlace(fs.copyFileSync),
      move: toFreePlace(fs.renameSync),
      resolveAllAliases: (file) => stat(file) ? fs.realpathSync(file) : file,
      fileAttributes(file) {
        const found = stat(file);
        return found ? { fileSize: found.size, fileModificationDate: cocoaTime(found.mtimeMs) } : {};
      },
      files: entries(false, true),
      recursiveFiles: entries(true, true),
      directoryEntries: entries(false, false),
      recursiveDirectoryEntries: entries(true, false),
    },
    Simulator: {
      /** Lua's own file calls use the Windows code page, and Lightroom's paths are UTF-8. */
      isUnsafeForIo(file) {
        const unsafe = app.strict && app.platform === "windows" && /\P{ASCII}/u.test(file);
        if (unsafe) app.refusals.push(`Lua's io cannot open ${file} on Windows.`);
        return unsafe;
      },
      readFile: reporting(undefined, (file) => fs.readFileSync(file)),
      writeFile: reporting(
        undefined,
        (file, data, append) => fs.writeFileSync(file, data, { flag: append ? "a" : "w" }),
      ),
    },
  };
}
