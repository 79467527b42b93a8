# Plays the built-in practice game until no move is left, which survival puts off for a long time.
version: 1
game: match3
solver: {use: survival, greed: 0} # greed, up to 1, trades safety for points

display: {use: practice, window: "^Practice$", mode: untimed}
board:
  region: {x: 32, y: 96, width: 384, height: 384}
  rows: 8
  cols: 8

match3: {stuck: stop}
limits: {time: 10m}
