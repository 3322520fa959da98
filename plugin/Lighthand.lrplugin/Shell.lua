-- Command lines for LrTasks.execute. Pure, so that both platforms are tested on either.
local Shell = {}

---@param word string
---@param windows boolean?
---@return string
function Shell.quote(word, windows)
  if not windows then
    return "'" .. word:gsub("'", "'\\''") .. "'"
  end
  assert(not word:find('["\r\n]'), "A Windows path cannot hold a double quote or a line break.")
  -- cmd.exe expands %NAME% even inside quotes, and a backslash before a quote would escape it.
  local parts = {}
  for part in (word .. "%"):gmatch("(.-)%%") do
    parts[#parts + 1] = '"' .. part .. part:match("\\*$") .. '"'
  end
  return table.concat(parts, "^%")
end

---@param words string[]
---@param windows boolean?
---@return string
function Shell.join(words, windows)
  local quoted = {}
  for index, word in ipairs(words) do
    quoted[index] = word:find("^[%w-]+$") and word or Shell.quote(word, windows)
  end
  return table.concat(quoted, " ")
end

--- Starts a program that outlives the call, with its output added to `log`.
---@param words string[]
---@param log string
---@param windows boolean?
---@return string
function Shell.detached(words, log, windows)
  local line = Shell.join(words, windows) .. " >> " .. Shell.quote(log, windows) .. " 2>&1"
  -- cmd.exe drops the outermost quotes, and `start` takes its first quoted word for a title.
  return windows and '"start /b "" ' .. line .. '"' or "nohup " .. line .. " < /dev/null &"
end

--- Puts a UTF-8 file's text on the clipboard. clip.exe would garble accents.
---@param path string
---@param windows boolean?
---@return string
function Shell.copyFile(path, windows)
  if not windows then
    return "LANG=en_US.UTF-8 pbcopy < " .. Shell.quote(path)
  end
  -- PowerShell ends a string at a typographic apostrophe too.
  local literal = path:gsub("'", "''"):gsub("\226\128[\152-\155]", "%0%0")
  local script = "Get-Content -Raw -Encoding UTF8 -LiteralPath '" .. literal .. "' | Set-Clipboard"
  return '"powershell -NoProfile -Command ' .. Shell.quote(script, true) .. '"'
end

--- Puts text that is no secret on the clipboard, with no file. Base64 needs no quoting, and keeps accents.
---@param base64 string UTF-8 text.
---@return string
function Shell.copyBase64OnWindows(base64)
  local bytes = "[Convert]::FromBase64String('" .. base64:gsub("%s", "") .. "')"
  return '"powershell -NoProfile -Command "[Text.Encoding]::UTF8.GetString(' .. bytes .. ') | Set-Clipboard""'
end

return Shell
