# Plays the built-in practice game, which needs no desktop. Ctrl-C stops it.
version: 1
game: match3
solver: lookahead # or classic, survival or greedy; "gridpilot plugins" lists them

display:
  use: practice
  window: "^Practice$"
  mode: timed # or untimed, which ends with no move left
  kinds: 7

# The board starts at 32, 96, and a cell is 48 pixels. The palette is learnt at the start.
board:
  region: {x: 32, y: 96, width: 384, height: 384}
  rows: 8
  cols: 8

restart: [{key: ctrl+n}]
limits: {time: 10m}
