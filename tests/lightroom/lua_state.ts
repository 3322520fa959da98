// A real Lua 5.1, driven through its C API so that binary strings and object identity survive the crossing.
import { Buffer, isUtf8 } from "node:buffer";
import wasmoon from "wasmoon-lua5.1";

const REGISTRY = -10000;
const [BOOLEAN, NUMBER, STRING, TABLE, FUNCTION] = [1, 3, 4, 5, 6];
// Where a 32-bit lua_State keeps nCcalls and baseCcalls. Lua 5.1 refuses to yield when they differ.
const [C_CALLS, BASE_C_CALLS] = [52, 54];

/** Several return values. */
export class Values {
  constructor(readonly list) {}
}
export const values = (...list) => new Values(list);

/** A list may have named keys too, as a group of search rules has. Lists of SDK objects are long, and have none. */
function namedEntries(value) {
  if (value instanceof Map) return value;
  if (!Array.isArray(value)) return Object.entries(value);
  return value[0]?.sdkType ? [] : Object.entries(value).filter(([key]) => !(+key >= 0));
}

/**
 * `host(args, thread)` answers Lua's calls with a list of values. A JavaScript object with an `sdkType` crosses as one
 * lasting Lua table, whose metatable is `metatables[sdkType]`.
 */
export async function newLuaState(host) {
  const c = (await wasmoon.LuaApi.initialize()).module;
  const main = c._luaL_newstate();
  c._luaL_openlibs(main);
  const references = new Map();
  const objects = new Map();
  const length = c._malloc(4);
  let scratch = { at: c._malloc(4096), size: 4096 };
  const encoder = new TextEncoder();

  function stage(text) {
    const most = typeof text === "string" ? text.length * 3 + 1 : text.length + 1;
    if (most > scratch.size) scratch = { at: c._realloc(scratch.at, most), size: most };
    const room = c.HEAPU8.subarray(scratch.at, scratch.at + most);
    const size = typeof text === "string" ? encoder.encodeInto(text, room).written : (room.set(text), text.length);
    room[size] = 0;
    return size;
  }

  function pushString(L, text) {
    const size = stage(text);
    c._lua_pushlstring(L, scratch.at, size);
  }

  function pushObject(L, object) {
    if (!references.has(object)) {
      c._lua_createtable(L, 0, 0);
      c._lua_rawgeti(L, REGISTRY, metatables);
      pushString(L, object.sdkType);
      c._lua_rawget(L, -2);
      c._lua_setmetatable(L, -3);
      c._lua_settop(L, -2);
      objects.set(c._lua_topointer(L, -1), object);
      references.set(object, c._luaL_ref(L, REGISTRY));
    }
    c._lua_rawgeti(L, REGISTRY, references.get(object));
  }

  function push(L, value) {
    c._lua_checkstack(L, 4);
    if (value === undefined || value === null) return c._lua_pushnil(L);
    if (typeof value === "number") return c._lua_pushnumber(L, value);
    if (typeof value === "boolean") return c._lua_pushboolean(L, value ? 1 : 0);
    if (typeof value === "string" || value instanceof Uint8Array) return pushString(L, value);
    if (value.sdkType) return pushObject(L, value);
    c._lua_createtable(L, Array.isArray(value) ? value.length : 0, 0);
    if (Array.isArray(value)) {
      value.forEach((item, index) => {
        push(L, item);
        c._lua_rawseti(L, -2, index + 1);
      });
    }
    for (const [key, item] of namedEntries(value)) {
      push(L, key);
      push(L, item);
      c._lua_rawset(L, -3);
    }
  }

  /** A table with a first item, or with nothing, is an array; it keeps its named keys as properties. */
  function readTable(L, at) {
    const object = objects.get(c._lua_topointer(L, at));
    if (object) return object;
    const [list, named] = [[], {}];
    c._lua_checkstack(L, 3);
    for (c._lua_pushnil(L); c._lua_next(L, at); c._lua_settop(L, -2)) {
      const top = c._lua_gettop(L);
      const [key, item] = [read(L, top - 1), read(L, top)];
      if (typeof key === "number") list[key - 1] = item;
      else named[key] = item;
    }
    return list.length || !Object.keys(named).length ? Object.assign(list, named) : named;
  }

  function read(L, at) {
    switch (c._lua_type(L, at)) {
      case BOOLEAN:
        return c._lua_toboolean(L, at) !== 0;
      case NUMBER:
        return c._lua_tonumber(L, at);
      case STRING: {
        const start = c._lua_tolstring(L, at, length);
        const bytes = Buffer.from(c.HEAPU8.buffer, start, c.getValue(length, "i32"));
        return isUtf8(bytes) ? bytes.toString() : new Uint8Array(bytes);
      }
      case TABLE:
        return readTable(L, at);
      case FUNCTION: {
        c._lua_pushvalue(L, at);
        const reference = c._luaL_ref(L, REGISTRY);
        return (...args) => call(() => c._lua_rawgeti(main, REGISTRY, reference), args);
      }
    }
  }

  function readFrom(L, first) {
    const list = [];
    for (let at = first, top = c._lua_gettop(L); at <= top; at++) list.push(read(L, at));
    return list;
  }

  /** Calls on the main thread, so the function is never inside a task. */
  function call(pushFunction, args) {
    const base = c._lua_gettop(main);
    c._lua_checkstack(main, 4);
    const pushed = pushFunction() ?? 0;
    for (const arg of args) push(main, arg);
    const failed = c._lua_pcall(main, pushed + args.length, -1, 0);
    const results = readFrom(main, base + 1);
    c._lua_settop(main, base);
    if (failed) throw new Error(results[0]);
    return results;
  }

  const entry = c.addFunction((L) => {
    const results = host(readFrom(L, 1), L);
    for (const result of results) push(L, result);
    return results.length;
  }, "ii");
  c._lua_createtable(main, 0, 0);
  const metatables = c._luaL_ref(main, REGISTRY);

  return {
    /** Runs a chunk with `host`, `metatables` and `args` as its arguments. */
    run: (source, ...args) =>
      call(() => {
        stage(source);
        if (c._luaL_loadstring(main, scratch.at)) throw new Error(read(main, c._lua_gettop(main)));
        c._lua_pushcclosure(main, entry, 0);
        c._lua_rawgeti(main, REGISTRY, metatables);
        return 2;
      }, args),
    isInsideCCall: (L) => c.getValue(L + C_CALLS, "i16") > c.getValue(L + BASE_C_CALLS, "i16"),
  };
}
