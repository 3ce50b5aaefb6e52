function love.conf(settings)
  settings.identity = "test"
  settings.gammacorrect = os.getenv("GAMMA") ~= nil
  settings.window.width, settings.window.height = 160, 90
  settings.window.msaa = tonumber(os.getenv("MSAA")) or 0
  settings.window.vsync = 0
end
