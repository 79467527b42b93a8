# Plays KDiamond on a screen of its own, on Linux. Your mouse stays yours, also under Wayland or SSH.
version: 1
game: match3
solver: {use: lookahead, scoring: {piece: 0, step: 1}} # scored as KDiamond does

display:
  use: virtual # you see and steer it on the monitor page
  launch: [kdiamond] # the game's program, then its arguments

restart: [{key: enter}, {key: ctrl+n}] # Enter keeps a high score
