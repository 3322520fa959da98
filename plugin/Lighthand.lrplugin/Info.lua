return {
  LrSdkVersion = 14.0,
  LrSdkMinimumVersion = 14.0,
  LrToolkitIdentifier = "dev.lighthand.lightroom",
  LrPluginName = "Lighthand",
  VERSION = { major = 0, minor = 3, revision = 0 },

  -- Init runs at launch only with both of these: the flag and a menu item.
  LrForceInitPlugin = true,
  LrHelpMenuItems = {
    { title = "Run Lighthand's Tests", file = "TestMenuItem.lua" },
    { title = "Run Lighthand's Tests That Edit", file = "WriteTestMenuItem.lua" },
  },

  LrInitPlugin = "Init.lua",
  LrEnablePlugin = "Enable.lua",
  LrDisablePlugin = "Shutdown.lua",
  -- There is no LrShutdownApp: that hook can hold up quitting and show a dialog.
  LrShutdownPlugin = "Shutdown.lua",
  LrPluginInfoProvider = "Panel.lua",
}
