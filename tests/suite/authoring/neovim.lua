-- Types into the temporal study, and prints as JSON what the editor saw.

local function find(pattern)
  return vim.fn.searchpos(pattern, "nw")
end

local function milliseconds(action)
  local started = vim.loop.hrtime()
  action()
  return (vim.loop.hrtime() - started) / 1e6
end

local function spread(times)
  table.sort(times)
  return { median = times[math.ceil(#times / 2)], greatest = times[#times] }
end

local function first_error()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
end

local function session()
  local seen = { colours = {} }
  for _, pattern in ipairs({ "^dataset", '"Sex"', "^# Who", "levels(" }) do
    local place = find(pattern)
    table.insert(seen.colours, vim.fn.synIDattr(vim.fn.synID(place[1], place[2], 1), "name"))
  end

  -- This line has a character of two bytes before its column.
  local row = find("= BMXBMI")[1] - 1
  local line = vim.fn.getline(row + 1)
  local function column_offered()
    local position = { line = row, character = vim.fn.strchars(line) }
    local parameters = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = position }
    local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", parameters, 60000) or {})
    for _, item in ipairs(answer and answer.result or {}) do
      if item.label == "BMXWAIST" then
        seen.detail = item.detail
        return true
      end
    end
    return false
  end
  local opening = milliseconds(function()
    for _ = 1, 1200 do
      vim.wait(100)
      if column_offered() then
        return
      end
    end
    error("the columns never came")
  end)

  local diagnostics, completions = {}, {}
  for round = 1, 41 do
    local is_wrong = round % 2 == 1
    local typed = line:gsub("BMXBMI", is_wrong and "BMXWAST" or "BMXBMI")
    diagnostics[round] = milliseconds(function()
      vim.api.nvim_buf_set_lines(0, row, row + 1, true, { typed })
      assert(vim.wait(60000, function()
        return (first_error() ~= nil) == is_wrong
      end, 1))
    end)
    completions[round] = milliseconds(column_offered)
    -- Some pauses are long enough to start a check against the data, which the next keystroke then meets.
    vim.wait(round % 8 == 0 and 700 or 20)
  end
  local found = first_error()
  seen.message = found.message
  seen.underlined = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
  seen.milliseconds = { opening = opening, diagnostics = spread(diagnostics), completions = spread(completions) }
  return vim.json.encode(seen)
end

io.stdout:write((select(2, pcall(session))))
vim.cmd("quitall!")
