vim.bo.commentstring = "# %s"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"

-- Neovim 0.7 has only `start_client`.
local start = vim.lsp.start or vim.lsp.start_client
local client = start({
  name = "prespec",
  cmd = { "prespec", "lsp" },
  root_dir = vim.fn.expand("%:p:h"),
  flags = { debounce_text_changes = 0 },
})
if client then
  vim.lsp.buf_attach_client(0, client)
end
