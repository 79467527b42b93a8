# Plays KDiamond, on any theme and level, wherever its window is. F8 stops it.
version: 1
game: match3
# Scored as KDiamond does. For an untimed game, write "solver: survival" instead.
solver: {use: lookahead, scoring: {piece: 0, step: 1}}

display:
  window: "^KDiamond$" # a regular expression for the title

# With no board and no palette here, both are found at each start. "gridpilot calibrate" writes
# them into this file, which then suits only that theme and level.

match3:
  swap: drag
  stuck: stop # KDiamond never reshuffles; "restart" plays game after game
restart: [{key: enter}, {key: ctrl+n}] # Enter keeps a high score

delays: {press: 20ms, settle: 60ms}
