-- What Lua's own table library lacks.
local Tables = {}

---@generic T
---@param list T[]
---@return table<T, true>
function Tables.setOf(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

--- Whether two lists without repeats hold the same items, in any order.
---@param a any[]
---@param b any[]
---@return boolean
function Tables.sameItems(a, b)
  return #a == #b and #Tables.among(a, b) == #a
end

--- The items of `list` that are also in `others`.
---@generic T
---@param list T[]
---@param others T[]
---@return T[]
function Tables.among(list, others)
  local kept, isOther = {}, Tables.setOf(others)
  for _, item in ipairs(list) do
    if isOther[item] then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---@generic T
---@param list T[]
---@param offset integer? How many to pass over.
---@param limit integer?
---@return T[]
function Tables.slice(list, offset, limit)
  if not offset and not limit then
    return list
  end
  local part, skipped = {}, offset or 0
  for index = 1, math.min(#list - skipped, limit or #list) do
    part[index] = list[skipped + index]
  end
  return part
end

--- Compares plain data by value.
---@param a any
---@param b any
---@return boolean
function Tables.equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for key, value in pairs(a) do
    if not Tables.equal(value, b[key]) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

return Tables
