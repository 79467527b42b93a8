# Plays the match-3 game that an Android phone or emulator shows. It needs adb, and USB debugging.
version: 1
game: match3

display:
  use: adb
  # device: emulator-5554 # as "adb devices" lists it, if there are several

# With no board and no palette here, both are found at each start.
