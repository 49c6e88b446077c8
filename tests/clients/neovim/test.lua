-- Drives `spelld lsp` from a real Neovim, set up by the Lua blocks of docs/editors.md.
--
--   SPELLD=target/debug/spelld nvim --headless --clean -l tests/clients/neovim/test.lua

local PATIENCE_MS = 30000

local spelld = vim.fs.abspath(assert(vim.env.SPELLD, 'set SPELLD to the binary'))
local repository = vim.fn.fnamemodify(arg[0], ':p:h:h:h:h')
local home = vim.fn.tempname()
local project = home .. '/project'
vim.fn.mkdir(project .. '/.git', 'p')
assert(vim.uv.fs_symlink(spelld, home .. '/spelld'))
vim.env.PATH = home .. ':' .. vim.env.PATH
vim.env.XDG_STATE_HOME = home .. '/state'
vim.o.swapfile = false

local function read(path)
  return table.concat(vim.fn.readfile(path), '\n')
end

local blocks = read(repository .. '/docs/editors.md'):gmatch('```lua\n(.-)```')
local set_up, use_daemon = blocks(), blocks()

local function expect(what, wanted, get)
  local arrived = vim.wait(PATIENCE_MS, function()
    return vim.deep_equal(get(), wanted)
  end, 10)
  assert(arrived, ('%s: wanted %s, got %s'):format(what, vim.inspect(wanted), vim.inspect(get())))
  io.write('ok: ', what, '\n')
end

--- The text under each diagnostic, as Neovim has placed it.
local function underlined()
  return vim.tbl_map(function(it)
    return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function open(name, lines)
  vim.fn.writefile(lines, project .. '/' .. name)
  vim.cmd.edit({ project .. '/' .. name, bang = true })
end

local function choose(word, title)
  assert(vim.fn.search(word, 'cw') > 0)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == title
    end,
  })
end

local daemon

--- Gives the address that the daemon has bound.
local function start_daemon(address)
  local output = ''
  daemon = vim.system({ spelld, 'serve', '--listen', address, '--state-dir', home .. '/daemon' }, {
    stdout = function(_, more)
      output = output .. (more or '')
    end,
  })
  vim.wait(PATIENCE_MS, function()
    return output:find('\n') ~= nil
  end, 10)
  return assert(output:match('listening on (%S+)'), 'the daemon did not start')
end

local function stop_daemon()
  if daemon then
    daemon:kill('sigterm')
    daemon:wait()
    daemon = nil
  end
end

local function in_process()
  assert(loadstring(set_up))()
  open('notes.md', { '🌻 We recieve zorblat and quuxify, not `ketle`.' })
  expect('findings after an emoji', { 'recieve', 'zorblat', 'quuxify' }, underlined)

  choose('recieve', 'Change "recieve" to "receive"')
  local fixed = '🌻 We receive zorblat and quuxify, not `ketle`.'
  expect('a quick fix', fixed, vim.api.nvim_get_current_line)
  expect('the fixed word is no finding', { 'zorblat', 'quuxify' }, underlined)

  choose('zorblat', 'Add "zorblat" to my dictionary')
  expect('a word added to my dictionary', { 'quuxify' }, underlined)
  choose('quuxify', 'Add "quuxify" to this project\'s dictionary')
  expect("a word added to the project's", {}, underlined)
  assert(read(home .. '/state/spelld/words/en.txt') == 'zorblat')
  assert(read(project .. '/.spelld-words.txt') == 'quuxify')

  vim.cmd.normal('A 🌻 gardn')
  expect('a finding while typing', { 'gardn' }, underlined)
  open('main.rs', { 'pub async fn parse_headr(buf: &mut usize) {}' })
  expect('source code', { 'headr' }, underlined)
  open('.git/COMMIT_EDITMSG', { 'Mend the ketle', '', '# On branch watr' })
  expect('a commit message', { 'ketle' }, underlined)
end

local function through_a_daemon()
  vim.lsp.enable('spelld', false)
  expect('the first server ends', {}, vim.lsp.get_clients)
  local address = start_daemon('127.0.0.1:0')
  assert(loadstring((use_daemon:gsub('127%.0%.0%.1:50051', address))))()
  vim.lsp.enable('spelld')
  open('shared.txt', { 'The zorblat in the gardn.' })
  expect('a daemon, with my words', { 'gardn' }, underlined)

  local warned = false
  vim.lsp.handlers['window/showMessage'] = function(_, params)
    warned = params.message:find('not being checked') ~= nil
  end
  stop_daemon()
  vim.cmd.normal('A Boild.')
  expect('a warning while the daemon is down', true, function()
    return warned
  end)
  start_daemon(address)
  expect('recovery after its restart', { 'gardn', 'Boild' }, underlined)
end

local passed, failure = xpcall(function()
  in_process()
  through_a_daemon()
end, debug.traceback)
stop_daemon()
if not passed then
  io.stderr:write(failure, '\n')
  vim.cmd.cquit()
end
