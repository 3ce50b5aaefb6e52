function love.conf(settings)
  settings.identity = "lantern-lake"
  settings.window.title = "Lantern Lake"
  settings.window.width, settings.window.height = 1280, 720
  settings.window.resizable, settings.window.highdpi = true, true
end
