-- JSON. An empty table is an array, and null decodes to nil.
local Json = {}

local MAX_DEPTH = 64

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
for code = 0, 31 do
  ESCAPES[string.char(code)] = string.format("\\u%04x", code)
end
local UNESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }

---@param value table
---@return boolean
local function isList(value)
  local count = 0
  for key in pairs(value) do
    if type(key) ~= "number" then
      return false
    end
    count = count + 1
  end
  return count == #value
end

--- A column of uuids or dates needs no escapes, and is much quicker to write in one piece.
---@param list any[]
---@return string? json Nil unless all are such texts.
local function encodePlainTexts(list)
  for index = 1, #list do
    if type(list[index]) ~= "string" then
      return nil
    end
  end
  return not table.concat(list):find('[%z\1-\31"\\]') and '["' .. table.concat(list, '","') .. '"]' or nil
end

---@param value any
---@param depth integer
---@return string
local function encode(value, depth)
  local kind = type(value)
  if kind == "string" then
    return '"' .. value:gsub('[%z\1-\31"\\]', ESCAPES) .. '"'
  elseif kind == "number" then
    return value - value == 0 and string.format("%.17g", value) or "null"
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind == "nil" then
    return "null"
  end
  assert(kind == "table" and depth < MAX_DEPTH, "This value cannot be written as JSON.")
  local parts = {}
  if isList(value) then
    local plainTexts = type(value[1]) == "string" and encodePlainTexts(value)
    if plainTexts then
      return plainTexts
    end
    for index = 1, #value do
      parts[index] = encode(value[index], depth + 1)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = encode(tostring(key), depth) .. ":" .. encode(item, depth + 1)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param value any
---@return string
function Json.encode(value)
  return encode(value, 0)
end

---@param at integer
local function fail(at)
  error("Malformed JSON at byte " .. at .. ".", 0)
end

--- Encodes a code point as UTF-8 (RFC 3629), six bits to each trailing byte.
---@param code integer
---@return string
local function utf8(code)
  if code < 0x80 then
    return string.char(code)
  end
  local tail, lead, room = "", 0x80, 0x40
  repeat
    tail = string.char(0x80 + code % 0x40) .. tail
    code, lead, room = math.floor(code / 0x40), lead + room, room / 2
  until code < room
  return string.char(lead + code) .. tail
end

---@param text string
---@param at integer The backslash.
---@return string, integer
local function decodeEscape(text, at)
  local simple = UNESCAPES[text:sub(at + 1, at + 1)]
  if simple then
    return simple, at + 2
  end
  local high, low = text:match("^\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", at)
  if high then
    return utf8(0x10000 + (tonumber(high, 16) - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00), at + 12
  end
  return utf8(tonumber(text:match("^\\u(%x%x%x%x)", at) or fail(at), 16)), at + 6
end

---@param text string
---@param at integer Just after the opening quote.
---@return string, integer
local function decodeString(text, at)
  local plain, after = text:match('^([^"\\]*)"()', at)
  if plain then
    return plain, after
  end
  local parts = {}
  while true do
    local stop = text:find('["\\]', at) or fail(at)
    parts[#parts + 1] = text:sub(at, stop - 1)
    if text:sub(stop, stop) == '"' then
      return table.concat(parts), stop + 1
    end
    parts[#parts + 1], at = decodeEscape(text, stop)
  end
end

local WORDS = { ["true"] = { true }, ["false"] = { false }, null = {} }
local CLOSERS = { ["{"] = "}", ["["] = "]" }

---@param text string
---@param from integer
---@return any, integer
local function decode(text, from)
  local first, at = text:match("^%s*(.?)()", from)
  if first == '"' then
    return decodeString(text, at)
  end
  local closer = CLOSERS[first]
  if not closer then
    local word, after = text:match("^%s*([%w.+-]*)()", from)
    if WORDS[word] then
      return WORDS[word][1], after
    end
    return word:find("^-?%d[%d.eE+-]*$") and tonumber(word) or fail(from), after
  end
  local items, count = {}, 0
  local mark, after = text:match("^%s*(.?)()", at)
  while mark ~= closer do
    count = count + 1
    local key = count
    if closer == "}" then
      key, at = decodeString(text, text:match('^%s*"()', at) or fail(at))
      at = text:match("^%s*:()", at) or fail(at)
    end
    items[key], at = decode(text, at)
    mark, after = text:match("^%s*(.?)()", at)
    at = (mark == "," or mark == closer) and after or fail(at)
  end
  return items, after
end

---@param text string
---@return any
function Json.decode(text)
  local value, at = decode(text, 1)
  if text:find("%S", at) then
    fail(at)
  end
  return value
end

return Json
